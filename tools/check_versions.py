"""Run the main job against the wheel, with the lowest declared versions or on the newest Python."""

import argparse
import sys
import tempfile
from configparser import ConfigParser
from pathlib import Path

from tools.check_wheel import ROOT, install_wheel, run_command

WRITE_INPUT = "import hsn_nb; hsn_nb.load_sample().to_csv('papers.csv', index=False)"
COMMAND_LINES = [
    "hsn topics papers.csv --report report.html --save study --export topics.xlsx",
    "hsn keywords papers.csv --format csv > keywords.csv",
]
CHECK_OUTPUTS = """
import html
import platform
from importlib.metadata import version
from pathlib import Path

import pandas as pd

import hsn_nb as hsn

documents = pd.read_csv("papers.csv")
topics = hsn.load("study").topics
assert len(topics) > 1
workbook = pd.read_excel("topics.xlsx", sheet_name=None, engine="calamine")
assert len(documents) in map(len, workbook.values())
report_text = html.unescape(Path("report.html").read_text("utf-8"))
assert all(name in report_text for name in topics["name"])
assert "<svg" in hsn.charts.overview(hsn.load("study")).to_svg()
assert pd.read_csv("keywords.csv")["id"].nunique() == len(documents)
versions = ", ".join(f"{name} {version(name)}" for name in ["numpy", "pandas", "spacy"])
print(f"The main job found {len(topics)} topics on Python {platform.python_version()}, {versions}.")
"""
# The main job does not import these, so a wrong lower bound or a broken wheel would go unnoticed.
IMPORT_LAZY_LIBRARIES = "import anywidget, networkx, nltk, pypdf, sklearn, spacy; spacy.blank('fr')"


def install_lowest_versions(directory: Path) -> None:
    """Install the wheel with the lowest version of each requirement that settings.ini allows."""
    settings = ConfigParser(interpolation=None)
    settings.read(ROOT / "settings.ini", encoding="utf-8")
    requirements = settings["package"]["requirements"].strip().splitlines()
    install_wheel(directory, "--resolution", "lowest-direct", *requirements)


def install_on_newest_python(directory: Path, conda: str) -> None:
    """Install the wheel on the newest Python of conda-forge, using the executable `conda`."""
    prefix = directory / "python"
    create = (conda, "create", "--yes", "--quiet", "--prefix", prefix)
    run_command(*create, "--channel", "conda-forge", "python", directory=directory)
    install_wheel(directory, python=prefix / "bin/python")


def run_main_job(directory: Path) -> None:
    """Find, save, export and load topics, extract keywords, and check the output files."""
    # The sample is read from gensim, which the environment under test may not have.
    run_command(sys.executable, "-c", WRITE_INPUT, directory=directory)
    for command_line in COMMAND_LINES:
        run_command("sh", "-c", command_line, directory=directory)
    run_command("python", "-c", IMPORT_LAZY_LIBRARIES, directory=directory)
    run_command("python", "-c", CHECK_OUTPUTS, directory=directory, show_output=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", choices=["lowest", "newest"])
    parser.add_argument("--conda", default="micromamba", help="micromamba, mamba or conda")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        if options.versions == "lowest":
            install_lowest_versions(Path(temporary_directory))
        else:
            install_on_newest_python(Path(temporary_directory), options.conda)
        run_main_job(Path(temporary_directory))
