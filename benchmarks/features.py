"""The time and peak memory of the operations on a result, the views and the commands."""

import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import psutil

import hsn_nb as hsn
from benchmarks.common import (
    HSN_EXECUTABLE,
    BenchmarkContext,
    measure_process,
    publish_table,
    write_input_file,
)
from hsn_nb.labeling.registry import LABELING_METHODS

Jobs = Iterator[tuple[str, Callable[[], object]]]  # (row label, function to measure)

MEMORY_SAMPLE_INTERVAL_SECONDS = 0.01
WARM_UP_DOCUMENT_COUNT = 30
PATH_MEASURES = ("closeness", "betweenness")  # the slowest kind


def generate_keyword_jobs(documents: pd.DataFrame, _directory: Path) -> Jobs:
    """Yield annotation, then keywords and summaries."""
    yield "annotate", partial(hsn.annotate, documents)
    tokens = hsn.annotate(documents)
    extract_keywords = partial(hsn.extract_keywords, tokens)
    yield "keywords, after annotating", partial(extract_keywords, "salience")
    for measure in PATH_MEASURES:
        yield f"keywords by `{measure}`", partial(extract_keywords, "network", measure=measure)
    for method in ("lexrank", "textrank"):
        yield f"summaries: `{method}`", partial(hsn.summarize, tokens, method=method)


def generate_view_jobs(result: hsn.Result, text: str) -> Jobs:
    """Yield each chart, rendered to SVG, and each widget."""

    def render_chart(name: str, *arguments: object) -> str:
        return getattr(hsn.charts, name)(*arguments).to_svg()

    for names, arguments in [
        (["overview", "topic_map", "trends"], [result]),
        (["tree", "phrases", "comparison"], [result, 0]),
        (["network", "highlight"], [text]),
    ]:
        for name in names:
            yield f"chart: `{name}`", partial(render_chart, name, *arguments)
    explorers = []
    yield "explorer: open", lambda: explorers.append(hsn.explore(result))
    yield "explorer: slider", lambda: setattr(explorers[0].controls.sliders["tau"], "value", 0.4)
    yield "keyword widget", lambda: hsn.explore_keywords(text)


def generate_topic_jobs(documents: pd.DataFrame, directory: Path) -> Jobs:
    """Yield topic extraction, then the operations on its result. Each job must be run in turn."""
    tokens = hsn.annotate(documents.assign(year=2000 + documents.index % 20))
    results = []
    yield "topics, after annotating", lambda: results.append(hsn.extract_topics(tokens))
    result = results[0]
    for method in LABELING_METHODS:
        yield f"rerank: `{method}`", partial(result.rerank, method)
    phrase = result.keyphrases["phrase"][0]
    yield "tree", lambda: result.tree(0)
    yield "network", lambda: result.network(0)
    yield "why and evidence", lambda: (result.why(phrase, 0), result.evidence(phrase, 0))
    yield "assign", lambda: result.assign(tokens)
    yield "subtopics", lambda: result.subtopics
    yield "search", lambda: result.search(phrase)
    yield "trends of phrases", lambda: result.estimate_trends(level="phrase")
    yield "compare groups", lambda: result.compare_groups("year")
    yield "add 100 documents", lambda: result.rerank().add_documents(documents[:100]).topics
    yield "split", lambda: result.split(0).keyphrases
    yield "save", lambda: result.save(directory / "saved")
    yield "load", lambda: hsn.load(directory / "saved")
    yield "report", lambda: hsn.report(result, directory / "a.html")
    for extension in ("csv", "xlsx", "graphml", "json"):
        path = directory / f"a.{extension}"
        yield f"export .{extension}", partial(result.export, path, overwrite=True)
    yield from generate_view_jobs(result, documents["text"].iloc[0])


def measure_job(job: Callable[[], object]) -> tuple[float, float]:
    """Run `job`; return its time in seconds and its peak increase of resident memory in MB."""
    process = psutil.Process()
    finished = threading.Event()
    memory_samples = [process.memory_info().rss]

    def sample_memory() -> None:
        while not finished.wait(MEMORY_SAMPLE_INTERVAL_SECONDS):
            memory_samples.append(process.memory_info().rss)

    threading.Thread(target=sample_memory).start()
    start = time.perf_counter()
    try:
        job()
    finally:
        finished.set()
    return time.perf_counter() - start, (max(memory_samples) - memory_samples[0]) / 2**20


def format_cost(seconds: float, megabytes: float) -> str:
    """Format a table cell as "seconds (MB)"."""
    decimals = 1 if seconds >= 1 else 2
    return f"{seconds:.{decimals}f} ({megabytes:,.0f})"


def measure_functions(documents: pd.DataFrame) -> dict[str, str]:
    """Measure every job in this process. Returns the table cell of each."""
    cells = {}
    with tempfile.TemporaryDirectory() as directory:
        for generate_jobs in (generate_keyword_jobs, generate_topic_jobs):
            for name, job in generate_jobs(documents, Path(directory)):
                try:
                    cells[name] = format_cost(*measure_job(job))
                except hsn.InputError:
                    cells[name] = "refused"
    return cells


def measure_commands(documents: pd.DataFrame) -> dict[str, str]:
    """Measure each command as a whole process. Returns the table cell of each."""
    path = write_input_file(documents)
    cells = {}
    with tempfile.TemporaryDirectory() as directory:
        output_options = ["--report", Path(directory, "a.html"), "--save", Path(directory, "saved")]
        for label, arguments in {
            "`hsn read`": ["read", path, "--format", "jsonl"],
            "`hsn keywords`": ["keywords", path, "--format", "jsonl"],
            "`hsn topics`": ["topics", path],
            "`hsn topics --report --save`": ["topics", path, *output_options],
        }.items():
            measurement = measure_process(HSN_EXECUTABLE, *arguments)
            cells[label] = format_cost(measurement.seconds, measurement.megabytes)
    return cells


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish the table "features"."""
    abstracts = bench.read_dataset("arxiv-recent-15k").sample(
        10_000, random_state=0, ignore_index=True
    )
    corpora = {
        "300": abstracts[:300],
        "10,000": abstracts,
        "50 papers": bench.read_dataset("kp-semeval2010")[:50],
    }
    measure_functions(abstracts[:WARM_UP_DOCUMENT_COUNT])  # imports modules and loads weights
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for size, documents in corpora.items():
        for name, cell in (measure_functions(documents) | measure_commands(documents)).items():
            rows[name][size] = cell
    publish_table("features", rows, "Seconds (MB)")
