"""Shared by all benchmarks: data sets, peer programs, process measurement and the results page."""

import gzip
import hashlib
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import hsn_nb as hsn

BENCHMARK_DIRECTORY = Path(__file__).parent
RESULTS_DIRECTORY = BENCHMARK_DIRECTORY.parent / "nbs/reference/benchmarks"
CACHE_DIRECTORY = (
    BENCHMARK_DIRECTORY.parent / ".bench"
)  # inputs derived from the data, and the peers' outputs
HSN_EXECUTABLE = Path(sysconfig.get_path("scripts"), "hsn")
DIGEST_LENGTH = 16  # hexadecimal digits in the name of a cached file
MAX_ERROR_LENGTH = 2000  # characters of a failed command's standard error
MIN_VALUE_WITHOUT_DECIMALS = 200

# A process inherits its parent's peak memory, so a small intermediate process measures the command.
MEASUREMENT_SCRIPT = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"\\n{time.perf_counter() - start} {megabytes}", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class ProcessMeasurement:
    """The cost and the output of one command."""

    seconds: float  # wall-clock time
    megabytes: float  # peak resident memory of its largest process
    stdout: str
    stderr: str


def measure_process(*command: object) -> ProcessMeasurement:
    """Run `command` and measure it. Raises `RuntimeError` if it fails."""
    arguments = [sys.executable, "-c", MEASUREMENT_SCRIPT, *map(str, command)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as stdout:
        process = subprocess.run(arguments, stdout=stdout, stderr=subprocess.PIPE, text=True)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{process.stderr[-MAX_ERROR_LENGTH:]}")
        stderr, _, measurement_line = process.stderr.strip().rpartition("\n")
        seconds, megabytes = map(float, measurement_line.split())
        stdout.seek(0)
        return ProcessMeasurement(seconds, megabytes, stdout.read(), stderr.strip())


def write_input_file(documents: pd.DataFrame) -> Path:
    """Cache the ids, titles and texts of `documents` in a file named by its content hash."""
    content = documents[["id", "title", "text"]].to_json(orient="records", lines=True).encode()
    path = CACHE_DIRECTORY / f"{hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]}.jsonl.gz"
    if not path.exists():
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(content, compresslevel=5))
    return path


@dataclass(frozen=True)
class BenchmarkContext:
    """Access to the data sets and to the peers, which are the programs that we compare with."""

    data_directory: Path  # the directory of data sets
    peer_interpreter: str  # the Python of the environment in which the peers are installed

    def get_dataset_path(self, name: str) -> Path:
        """Return the path of the data set `name`."""
        return self.data_directory / f"{name}.jsonl.gz"

    def read_dataset(self, name: str) -> pd.DataFrame:
        """Read the documents of the data set `name`."""
        return hsn.read_documents(self.get_dataset_path(name))

    def run_peer(self, *arguments: object) -> ProcessMeasurement:
        """Run and measure peers.py with `arguments`."""
        return measure_process(self.peer_interpreter, BENCHMARK_DIRECTORY / "peers.py", *arguments)

    def get_peer_output_path(
        self, task: str, peer: str, documents: pd.DataFrame, *arguments: object
    ) -> Path:
        """Return the path of a peer's output. It is cached, since some peers take minutes."""
        input_path = write_input_file(documents)
        digest = input_path.name[:DIGEST_LENGTH]
        output_path = CACHE_DIRECTORY / "-".join(map(str, [digest, peer, *arguments]))
        if not output_path.exists():
            output = self.run_peer(task, peer, input_path, *arguments).stdout
            output_path.write_text(output, encoding="utf-8")
        return output_path


def format_cell(value: str | float) -> str:
    """Format one table cell. A missing value is empty."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, int) or abs(value) >= MIN_VALUE_WITHOUT_DECIMALS:
        return f"{value:,.0f}"
    return f"{value:.1f}"


def publish_table(
    name: str, rows: Mapping[str, Mapping[str, str | float]], corner: str = ""
) -> None:
    """Print `rows` as a Markdown table, and write it between the markers `name` on their page.

    `corner` is the header of the column of row labels.
    """
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [[corner, *columns], [":---------", *["--:"] * len(columns)]]
    for label, row in rows.items():
        lines.append([label, *(format_cell(row.get(column, "")) for column in columns)])
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    print(f"{name}\n{table}", flush=True)
    start_marker = f"<!-- {name} -->\n"
    end_marker = f"<!-- end of {name} -->"
    (path,) = [
        path for path in RESULTS_DIRECTORY.iterdir() if start_marker in path.read_text("utf-8")
    ]
    page, match_count = re.subn(
        f"{start_marker}.*?{end_marker}",
        f"{start_marker}\n{table}\n{end_marker}",
        path.read_text("utf-8"),
        flags=re.DOTALL,
    )
    assert match_count == 1, f"Expected one pair of markers for {name!r}; found {match_count}."
    path.write_text(page, "utf-8")
