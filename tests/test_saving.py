"""Saved formats load whole, and no output replaces different work."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import hsn_nb as hsn

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def study(papers):
    return hsn.extract_topics(papers, 3)


@pytest.fixture
def input_path(papers, tmp_path):
    path = tmp_path / "papers.csv"
    papers[["id", "title", "text"]].to_csv(path, index=False)
    return path


def assert_contains(actual, expected):
    """Assert that each record of `actual` has the keys and values of its record in `expected`."""
    for name, records in expected.items():
        for actual_record, record in zip(actual[name], records, strict=True):
            assert {key: actual_record[key] for key in record} == record


@pytest.mark.parametrize("name", ["format-1-curated", "format-2"])
def test_saved_format_loads_as_it_was_saved(name, papers, tmp_path):
    expected = json.loads((FIXTURES / name / "expected.json").read_text("utf-8"))
    directory = shutil.copytree(FIXTURES / name, tmp_path / name)
    result = hsn.load(directory)
    assert_contains(result.to_dict(), expected)
    assert sorted(result.edits["action"]) == ["hide", "merge", "merge_synonyms", "rename"]
    assert result.assign(papers)["topic"].equals(result.documents["topic"][: len(papers)])
    assert result.subtopics["documents"].sum() == result.themes["documents"].sum() == len(papers)

    result.save(directory)
    assert_contains(hsn.load(directory).to_dict(), expected)


def test_study_can_be_saved_repeatedly(study, tmp_path):
    study.save(tmp_path)
    study.rename(0, "First").save(tmp_path)
    hsn.load(tmp_path).rerank(n=5).rename(1, "Second").save(tmp_path)
    assert hsn.load(tmp_path).topics["name"].tolist()[:2] == ["First", "Second"]


def test_save_rejects_replacing_edits_made_elsewhere(study, tmp_path):
    study.save(tmp_path)
    hsn.load(tmp_path).rename(0, "Theirs").save(tmp_path)
    with pytest.raises(hsn.InputError, match="overwrite=True"):
        study.rename(0, "Mine").save(tmp_path / "missing/..")
    assert hsn.load(tmp_path).topics["name"][0] == "Theirs"
    assert [path.name for path in tmp_path.iterdir()] == ["result.hsn"]
    study.save(tmp_path, overwrite=True)
    assert hsn.load(tmp_path).topics["name"][0] == "Mine"


def test_command_replaces_curated_study_only_with_overwrite(run_cli, input_path, tmp_path):
    arguments = (
        "topics",
        input_path,
        "--save",
        tmp_path / "review",
        "--report",
        tmp_path / "a.html",
    )
    run_cli(*arguments)
    run_cli(*arguments)  # identical output replaces nothing
    hsn.load(tmp_path / "review").rename(0, "Mine").save(tmp_path / "review")
    assert "--overwrite" in run_cli(*arguments, status=1)
    assert hsn.load(tmp_path / "review").topics["name"][0] == "Mine"
    run_cli(*arguments, "--overwrite")
    assert hsn.load(tmp_path / "review").topics["name"][0] != "Mine"


@pytest.mark.parametrize(("option", "name"), [("--export", "mine.csv"), ("--report", "mine.html")])
def test_command_detects_existing_file_behind_missing_directory(run_cli, tmp_path, option, name):
    (tmp_path / name).write_text("mine")
    message = run_cli("topics", "--sample", option, tmp_path / "no" / ".." / name, status=1)
    assert "exists" in message
    assert "--overwrite" in message
    assert (tmp_path / name).read_text() == "mine"


def test_report_replaces_only_its_own_page(study, papers, tmp_path):
    path = tmp_path / "report.html"
    hsn.report(study, path)
    hsn.report(study.rename(0, "Mine"), path)
    with pytest.raises(hsn.InputError, match="overwrite=True"):
        hsn.report(hsn.extract_topics(papers, 2), path)


def test_excel_export_keeps_every_row_and_digit(papers, tmp_path):
    notes = ["𝑥" * 20_000 + "y" * 20_000, *(["short"] * 59)]
    result = hsn.extract_topics(papers.assign(note=notes, number=12345678901234567890), 3)
    result.export(tmp_path / "a.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    columns = {cells[0]: cells[1:] for cells in workbook["documents"].iter_cols(values_only=True)}
    parts = zip(columns["note"], columns["note (part 2)"], strict=True)
    assert [first + (second or "") for first, second in parts] == notes
    assert set(columns["number"]) == {"12345678901234567890"}
    assert workbook["subtopics"].max_row == len(result.subtopics) + 1
    assert set(columns["subtopic"]) == set(result.subtopics["subtopic"])
