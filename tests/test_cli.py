"""The commands produce the same results as the Python API, and report invalid input."""

import io
import json

import pandas as pd
import pytest

import hsn_nb as hsn
from hsn_nb.views.report import build_page_data
from hsn_nb.views.report_documents import encode_data


@pytest.fixture
def export_path(papers, tmp_path):
    """Write `papers` as a CSV file with the column names of a Scopus export."""
    path = tmp_path / "export.csv"
    table = papers.assign(keyphrases=papers["keyphrases"].str.join("; "))
    table = table.rename(columns={"text": "Abstract", "keyphrases": "Author Keywords"})
    table.to_csv(path, index=False)
    return path


@pytest.fixture
def run_csv_command(run_cli):
    """Return a function that runs `hsn` with `--format csv` and parses the output."""

    def run_and_parse(*arguments):
        return pd.read_csv(io.StringIO(run_cli(*arguments, "--format", "csv")))

    return run_and_parse


def test_topics_matches_python_api_in_each_format(run_cli, run_csv_command, export_path):
    expected = hsn.extract_topics(export_path, 3, n=4, seed=2)
    arguments = ("topics", export_path, "--topics", 3, "--top", 4, "--seed", 2)
    assert json.loads(run_cli(*arguments, "--format", "json")) == expected.to_dict()
    assert run_csv_command(*arguments)["phrase"].tolist() == expected.keyphrases["phrase"].tolist()
    assert run_cli(*arguments) == f"{expected}\n"
    assert expected.outline(2) in run_cli(*arguments, "--trees")
    actual_trees = run_csv_command(*arguments, "--trees")
    expected_trees = pd.concat(map(expected.tree, range(3)))
    assert actual_trees["phrase"].tolist() == expected_trees["phrase"].tolist()


def test_topics_writes_output_files_without_overwriting(run_cli, export_path, tmp_path):
    result_directory = tmp_path / "study"
    report_path = tmp_path / "report.html"
    workbook_path = tmp_path / "topics.xlsx"
    outputs = ("--save", result_directory, "--report", report_path, "--export", workbook_path)
    run_cli("topics", export_path, "--synonym", "hive=nest", "--stop-phrase", "tide", *outputs)
    saved_result = hsn.load(result_directory)
    assert saved_result.settings.synonyms == {"hive": "nest"}
    page_data = build_page_data(saved_result, by=None)
    assert page_data["trends"]
    assert encode_data(page_data) in report_path.read_text("utf-8")
    assert "exists" in run_cli("topics", export_path, *outputs, status=1)
    assert "exists" in run_cli("topics", export_path, "--export", workbook_path, status=1)


def test_title_option_sets_the_report_title_as_text(run_cli, tmp_path):
    report_path = tmp_path / "report.html"
    run_cli("topics", "--sample", "--report", report_path, "--title", "Bees & <wasps>")
    page = report_path.read_text("utf-8")
    assert "<title>Bees &amp; &lt;wasps&gt;</title>" in page
    assert "<h1>Bees &amp; &lt;wasps&gt;</h1>" in page


def test_keywords_prints_one_line_per_document(run_cli, run_csv_command, tmp_path):
    path = tmp_path / "documents.csv"
    path.write_text("id,text\na,\nb,The coral reef.\nc,It is.\n")
    output = run_cli("keywords", path, "--top", 1, "--format", "jsonl")
    actual = [
        (record["id"], [keyphrase["phrase"] for keyphrase in record["keyphrases"]])
        for record in map(json.loads, output.splitlines())
    ]
    assert actual == [("a", []), ("b", ["coral reef"]), ("c", [])]
    keywords = run_csv_command("keywords", path, "--method", "degree", "--links", "sentence")
    assert keywords["start"][0] == len("The ")


@pytest.mark.parametrize(
    ("command", "output_format", "metric"),
    [("topics", "json", "agreement"), ("keywords", "jsonl", "f1")],
)
def test_evaluate_scores_saved_run_like_new_run(
    run_cli, run_csv_command, export_path, tmp_path, command, output_format, metric
):
    run_path = tmp_path / "run"
    run_path.write_text(run_cli(command, export_path, "--format", output_format))
    arguments = ("evaluate", command, export_path)
    expected = run_csv_command(*arguments)[metric]
    actual = run_csv_command(*arguments, "--run", run_path)[metric]
    assert actual.tolist() == expected.tolist()
    assert expected.min() > 20
    assert "not the output" in run_cli(*arguments, "--run", export_path, status=1)


def test_sweep_has_highest_nmi_at_true_topic_count(run_csv_command, export_path):
    metrics = run_csv_command("evaluate", "topics", export_path, "--sweep", 2, 3, 8)
    assert metrics.set_index("n_topics")["nmi"].idxmax() == 3


def test_evaluate_blind_test_reads_csv_and_excel_sheets(run_csv_command, papers, tmp_path):
    hsn.blind_test(hsn.extract_topics(papers, 3), tmp_path / "test", methods=["hsn", "lda"])
    key_path = tmp_path / "test/key.csv"
    key = pd.read_csv(key_path)
    ranks = key.assign(rank=key["method"].map({"hsn": 1, "lda": 2}))
    sheet = ranks.pivot(index="topic", columns="letter", values="rank")
    csv_path = tmp_path / "one.csv"
    excel_path = tmp_path / "two.xlsx"
    sheet.to_csv(csv_path, sep=";", encoding="utf-16")
    sheet.rename(columns=str.lower).to_excel(excel_path, startrow=2)
    summary = run_csv_command("evaluate", "blind-test", csv_path, excel_path, "--key", key_path)
    actual = summary[["method", "mean", "people"]].to_numpy().tolist()
    assert actual == [["hsn", 1, 2], ["lda", 2, 2]]


@pytest.mark.parametrize("kind", ["keywords", "kea"])
def test_ranker_option_uses_trained_ranker(run_cli, run_csv_command, papers, tmp_path, kind):
    # Every paper contains this generic phrase, which only a trained ranker ranks highly.
    gold_keyword = "experimental results"
    path = tmp_path / "papers.csv"
    papers.assign(keyphrases=gold_keyword).to_csv(path, index=False)
    ranker_path = tmp_path / "ranker.npz"
    run_cli("train", kind, path, "--out", ranker_path)

    actual = run_csv_command("keywords", path, "--ranker", ranker_path)
    expected = hsn.extract_keywords(path, hsn.load_ranker(ranker_path))
    assert actual["phrase"].tolist() == expected["phrase"].tolist()

    arguments = ("evaluate", "keywords", path, "--top", 2)
    default_recall = run_csv_command(*arguments)["recall"]
    trained_recall = run_csv_command(*arguments, "--ranker", ranker_path)["recall"]
    assert default_recall.max() < 30
    assert trained_recall.min() > 60


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["topics"], "--sample"),
        (["topics", "a.csv", "--sample"], "cannot be combined"),
        (["topics", "missing.csv"], "no such file"),
        (["topics", "--sample", "--topics", 999], "at most"),
        (["topics", "--sample", "--report", "a.csv"], ".html"),
        (["topics", "--sample", "--synonym", "hive"], "OLD=NEW"),
        (["topics", "--sample", "--measure", "katz=high"], "NAME=WEIGHT"),
        (["keywords", "--sample", "--method", "kea"], "trained"),
        (["keywords", "--sample", "--window", 3], "no option"),
        (["evaluate", "keywords", "--sample"], "no keywords"),
    ],
)
def test_invalid_input_prints_one_error_message(run_cli, arguments, expected_message):
    assert expected_message in run_cli(*arguments, status=1)
