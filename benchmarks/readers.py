"""The CPU time of the readers of bibliographic exports on 10,000 records, and on ten times as many."""

import re
import tempfile
import time
from pathlib import Path

import hsn_nb as hsn
from benchmarks.common import BenchmarkContext, publish_table
from tools.record_writers import Records, write_records

RECORD_COUNTS = (10_000, 100_000)
WARM_UP_RECORD_COUNT = 10
FORMAT_NAMES = (
    *(
        "BibTeX",
        "PubMed XML",
        "PubMed abstracts",
        "EndNote XML",
        "EndNote",
        "RefWorks",
        "Crossref",
        "CSL",
    ),
    *("Semantic Scholar", "Scopus text", "Cochrane", "ProQuest", "zip of RIS", "Word table"),
)


def load_records(context: BenchmarkContext) -> Records:
    """Load arXiv's abstracts, without the characters that some formats would have to escape."""
    documents = context.read_dataset("arxiv-100k")
    reserved = re.compile(r"[\s\x00-\x1f{}@\\]+")
    pairs = zip(documents["title"], documents["text"], strict=True)
    return [
        (str(index + 1), reserved.sub(" ", title), reserved.sub(" ", text), 2000 + index % 20)
        for index, (title, text) in enumerate(pairs)
    ]


def measure_reading(records: Records, format_name: str) -> float:
    """Write `records` in a format, and return the CPU seconds that `read_documents` takes."""
    with tempfile.TemporaryDirectory() as directory:
        path = write_records(records, format_name, Path(directory))
        start = time.process_time()
        documents = hsn.read_documents(path)
        seconds = time.process_time() - start
    assert len(documents) == len(records), format_name
    return seconds


def run_benchmark(context: BenchmarkContext) -> None:
    """Measure every format, and publish the table."""
    records = load_records(context)
    rows = {}
    for format_name in FORMAT_NAMES:
        measure_reading(records[:WARM_UP_RECORD_COUNT], format_name)
        small, large = (measure_reading(records[:count], format_name) for count in RECORD_COUNTS)
        rows[format_name] = {"10,000": f"{small:.2f}", "100,000": large, "Ratio": large / small}
        print(format_name, rows[format_name], flush=True)
    publish_table("readers", rows, "CPU seconds")
