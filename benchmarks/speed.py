"""The speed of topics and keywords against the peers. Runs are interleaved, to equalize load."""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import (
    CACHE_DIRECTORY,
    HSN_EXECUTABLE,
    BenchmarkContext,
    ProcessMeasurement,
    measure_process,
    publish_table,
    write_input_file,
)
from hsn_nb.commands.evaluate import read_run
from hsn_nb.evaluation.topic_metrics import score_topics

TOPIC_REPEAT_COUNT = 7
KEYWORD_REPEAT_COUNT = 5
HELP_REPEAT_COUNT = 5
TOPIC_COUNT = 20
SEED = 0
DOCUMENT_COUNT = 10_000  # of arxiv-10k
YAKE_DOCUMENT_COUNT = 1000  # YAKE is too slow for all of them
KEYWORD_METHODS = (
    "salience",
    "selectivity",
    "textrank",
    "singlerank",
    "positionrank",
    "multipartiterank",
)
OTHER_CORPORA = {  # row heading: data set name
    "15,000 recent arXiv abstracts": "arxiv-recent-15k",
    "5,000 abstracts on bone biology": "authorkw-bone-biology",
    "1,299 PubMed abstracts": "kp-pubmed",
    "2,112 BBC articles": "labels-bbc",
    "5,000 newsgroup posts": "labels-20newsgroups",
}
THROUGHPUT_SCRIPT = """
import sys, time
from hsn_nb import extract_keywords, read_documents
documents = read_documents(sys.argv[1])
start = time.perf_counter()
extract_keywords(documents, sys.argv[2])
print(time.perf_counter() - start)
"""
LATENCY_SCRIPT = """
import statistics, timeit
from hsn_nb import extract_keywords, load_sample
text = load_sample().text[0][:500]
print(statistics.median(timeit.repeat(lambda: extract_keywords(text), number=1, repeat=101)))
"""


def measure_topic_programs(bench: BenchmarkContext) -> dict[str, list[ProcessMeasurement]]:
    """Measure each topic program on arxiv-10k: the fast ones repeatedly, the slow ones once."""
    path = bench.get_dataset_path("arxiv-10k")
    command = (HSN_EXECUTABLE, "topics", path, "--topics", TOPIC_COUNT, "--format", "json")

    def run_peer(name: str) -> ProcessMeasurement:
        return bench.run_peer("topics", name, path, TOPIC_COUNT, SEED)

    fast_programs = {
        "`hsn topics`": partial(measure_process, *command, "--method", "hsn"),
        "`--method hsn-paper`": partial(measure_process, *command, "--method", "hsn-paper"),
        "scikit-learn NMF, n-gram labels": partial(run_peer, "nmf"),
    }
    slow_programs = {
        "tomotopy with its labels": partial(run_peer, "tomotopy"),
        "gensim Phrases and LDA": partial(run_peer, "gensim"),
    }
    measurements = defaultdict(list)
    for repeat_index in range(TOPIC_REPEAT_COUNT):
        programs = fast_programs | slow_programs if repeat_index == 0 else fast_programs
        for name, run_program in programs.items():
            measurements[name].append(run_program())
    return measurements


def publish_topic_speed(bench: BenchmarkContext) -> None:
    """Publish the median time, the peak memory and the NMI of each topic program."""
    documents = bench.read_dataset("arxiv-10k")
    measurements = measure_topic_programs(bench)
    baseline_seconds = median(repeat.seconds for repeat in measurements["`hsn topics`"])
    output_path = CACHE_DIRECTORY / "run.json"
    rows = {}
    for name, repeats in measurements.items():
        output_path.write_text(repeats[0].stdout)
        keyphrases, topic_by_id = read_run(output_path, "topics")
        metrics = score_topics(keyphrases, documents.assign(topic=documents["id"].map(topic_by_id)))
        seconds = median(repeat.seconds for repeat in repeats)
        rows[name] = {
            "seconds": seconds,
            "times ours": seconds / baseline_seconds,
            "MB": repeats[0].megabytes,
            "NMI": metrics["nmi"],
        }
    publish_table("topic speed", rows, "Whole process")


def time_keyword_peer(bench: BenchmarkContext, peer: str, path: Path) -> float:
    """Return the extraction time, in seconds, that peers.py reports on standard error."""
    return float(bench.run_peer("keywords", peer, path).stderr.split()[-1])


def time_script(script: str, *arguments: object) -> float:
    """Run `script` in a new interpreter, and return the seconds that it prints."""
    return float(measure_process(sys.executable, "-c", script, *arguments).stdout)


def publish_keyword_speed(bench: BenchmarkContext) -> None:
    """Publish the median throughput of each keyword method and peer, excluding imports."""
    path = bench.get_dataset_path("arxiv-10k")
    yake_path = write_input_file(bench.read_dataset("arxiv-10k")[:YAKE_DOCUMENT_COUNT])
    rates = defaultdict(list)  # documents per second
    for _ in range(KEYWORD_REPEAT_COUNT):
        for method in KEYWORD_METHODS:
            seconds = time_script(THROUGHPUT_SCRIPT, path, method)
            rates[f"`{method}`"].append(DOCUMENT_COUNT / seconds)
        rates["rake-nltk"].append(DOCUMENT_COUNT / time_keyword_peer(bench, "rake-nltk", path))
        rates["YAKE"].append(YAKE_DOCUMENT_COUNT / time_keyword_peer(bench, "yake", yake_path))
    median_rates = {name: median(values) for name, values in rates.items()}
    rows = {
        name: {
            "abstracts a second": int(rate),
            "times rake-nltk": f"{rate / median_rates['rake-nltk']:.2f}",
            "times YAKE": rate / median_rates["YAKE"],
        }
        for name, rate in median_rates.items()
    }
    publish_table("keyword speed", rows, "After imports")


def publish_default_speed(bench: BenchmarkContext) -> None:
    """Publish the median times of the default method and of rake-nltk on `OTHER_CORPORA`."""
    rows = {}
    for heading, name in OTHER_CORPORA.items():
        path = bench.get_dataset_path(name)
        default_times, peer_times = [], []
        for _ in range(KEYWORD_REPEAT_COUNT):
            default_times.append(time_script(THROUGHPUT_SCRIPT, path, "salience"))
            peer_times.append(time_keyword_peer(bench, "rake-nltk", path))
        rows[heading] = {
            "seconds": f"{median(default_times):.2f}",
            "times as fast as rake-nltk": median(peer_times) / median(default_times),
        }
    publish_table("default speed", rows, "`salience`, after imports")


def publish_latency() -> None:
    """Publish the median latency of one short text and of `hsn --help`."""
    help_runs = [measure_process(HSN_EXECUTABLE, "--help") for _ in range(HELP_REPEAT_COUNT)]
    latencies = {
        "One text of 500 characters, once warm": time_script(LATENCY_SCRIPT),
        "`hsn --help`": median(measurement.seconds for measurement in help_runs),
    }
    rows = {name: {"milliseconds": 1000 * seconds} for name, seconds in latencies.items()}
    publish_table("latency", rows)


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish the tables "keyword speed", "default speed", "latency" and "topic speed"."""
    publish_keyword_speed(bench)
    publish_default_speed(bench)
    publish_latency()
    publish_topic_speed(bench)
