"""The documentation agrees with the package."""

import re
from pathlib import Path

import pytest

from hsn_nb.graphs import measures
from hsn_nb.keywords import summarization
from hsn_nb.keywords.graph_based import multipartiterank
from hsn_nb.labeling import subsumption
from hsn_nb.readers import arxiv, documents, files, prose
from hsn_nb.topic_models import fitting
from hsn_nb.views import report_documents

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")


def read_page(name):
    return (ROOT / "nbs" / name).read_text("utf-8")


def test_readme_shows_its_real_output(capsys, monkeypatch, tmp_path):
    code, expected = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", README, re.S).groups()
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out == expected

    def read_labels(path):
        return re.findall(r">([^<]+)</text>", path.read_text("utf-8"))

    assert read_labels(tmp_path / "tree.svg") == read_labels(ROOT / "nbs/images/tree.svg")


def test_readme_links_exist():
    links = re.findall(r"\]\(([^)#]+)", README)
    assert links and [link for link in links if not (ROOT / link).exists()] == []


def test_headline_figures_are_on_the_benchmark_page():
    headlines = README.partition("## Headline figures")[2].partition("\n## ")[0]
    figures = re.findall(r"\*\*([\d,.]+)\*\*", headlines)
    assert figures
    tables = "".join(path.read_text("utf-8") for path in ROOT.glob("nbs/reference/benchmarks/*"))
    assert [figure for figure in figures if f"| {figure} |" not in tables] == []


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("Documents", documents.MAX_DOCUMENTS),
        ("Characters in one text", documents.MAX_TEXT_LENGTH),
        ("One file, unpacked", files.MAX_FILE_BYTES["whole"] // files.MB),
        ("A JSON Lines file", files.MAX_FILE_BYTES["line by line"] // files.MB),
        ("Pages of a PDF", prose.MAX_PDF_PAGES),
        ("an arXiv query", arxiv.MAX_RESULTS),
        ("Topics", fitting.MAX_TOPICS),
        ("Pairs of phrases", subsumption.MAX_PHRASE_PAIRS),
        ("a quadratic measure", measures.MAX_NODE_COUNTS["quadratic"]),
        ("information centrality", measures.MAX_NODE_COUNTS["cubic"]),
        ("multipartiterank", multipartiterank.MAX_OCCURRENCES),
        ("Pairs of sentences", summarization.MAX_SENTENCE_PAIRS),
        ("A report's data may have", report_documents.MIN_DATA_BYTES),
        ("for a large corpus up to", report_documents.MAX_DATA_BYTES),
    ],
)
def test_stated_limits(words, limit):
    assert re.search(rf"{words}[^\d\n]*{limit:,}(?![\d,])", read_page("reference/limits.qmd"))


def test_papers_page_links_name_existing_functions():
    links = re.findall(r"\[`(\w+)`\]\(\.\./(\d[\w/]+\.ipynb)\)", read_page("teaching/papers.qmd"))
    assert len(links) > 50
    assert [name for name, notebook in links if f"def {name}(" not in read_page(notebook)] == []
