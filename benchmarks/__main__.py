"""python -m benchmarks DATA [PART ...] [--peers PYTHON]"""

import argparse
import logging
from importlib import import_module
from pathlib import Path

from benchmarks.common import BenchmarkContext

PARTS = [
    "topics",
    "labeling",
    "keywords",
    "tagger",
    "trends",
    "readers",
    "speed",
    "scale",
    "views",
    "features",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the directory of data sets")
parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}; by default all")
parser.add_argument("--peers", default=".venv-peers/bin/python", help="the peers' interpreter")
options = parser.parse_args()
logging.getLogger("hsn_nb").setLevel(logging.ERROR)
for part in options.parts or PARTS:
    import_module(f"benchmarks.{part}").run_benchmark(BenchmarkContext(options.data, options.peers))
