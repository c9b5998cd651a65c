"""The time and peak memory of `hsn topics` from 10,000 to 1,000,000 documents."""

import gzip
from pathlib import Path

from benchmarks.common import (
    CACHE_DIRECTORY,
    HSN_EXECUTABLE,
    BenchmarkContext,
    measure_process,
    publish_table,
)

COPY_COUNT = 10


def write_million_documents(bench: BenchmarkContext) -> Path:
    """Cache ten copies of arxiv-100k, with the titles shifted so that no document is a duplicate."""
    path = CACHE_DIRECTORY / "million.jsonl.gz"
    if path.exists():
        return path
    documents = bench.read_dataset("arxiv-100k")
    # Sorted by category, a shifted title stays with a text of its own category.
    order = documents["labels"].str[0].argsort(kind="stable")
    documents = documents.iloc[order][["id", "title", "text"]]
    CACHE_DIRECTORY.mkdir(exist_ok=True)
    temporary_path = path.with_suffix(".part")
    with gzip.open(temporary_path, "wt", compresslevel=1, encoding="utf-8") as file:
        for copy_index in range(COPY_COUNT):
            ids = documents["id"] + f"-{copy_index}"
            titles = documents["title"].shift(copy_index, fill_value="")
            documents.assign(id=ids, title=titles).to_json(file, orient="records", lines=True)
    temporary_path.rename(path)
    return path


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish the table "scale"."""
    paths = {
        "10,000": bench.get_dataset_path("arxiv-10k"),
        "100,000": bench.get_dataset_path("arxiv-100k"),
        "1,000,000": write_million_documents(bench),
    }
    measurements = {
        size: measure_process(HSN_EXECUTABLE, "topics", path, "--topics", 20, "--format", "json")
        for size, path in paths.items()
    }
    baseline_seconds = measurements["10,000"].seconds
    rows = {
        size: {
            "seconds": measurement.seconds,
            "times 10,000": measurement.seconds / baseline_seconds,
            "MB": measurement.megabytes,
        }
        for size, measurement in measurements.items()
    }
    publish_table("scale", rows, "Documents")
