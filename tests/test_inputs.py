"""Hard input files: each line of fixtures/inputs/cases.jsonl, and the cases that need more steps."""

import io
import json
import os
import shutil
import threading
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pypdf
import pytest

import hsn_nb as hsn
from hsn_nb.cli import main
from hsn_nb.readers import file_reading, files
from hsn_nb.readers.documents import convert_to_documents
from tools.pdf import build_pdf
from tools.record_writers import build_docx, build_zip

INPUT_DIRECTORY = Path(__file__).parent / "fixtures/inputs"
CASES = list(map(json.loads, (INPUT_DIRECTORY / "cases.jsonl").read_text("utf-8").splitlines()))
FORMAT_BY_COMMAND = {"read": "jsonl", "keywords": "jsonl", "topics": "json"}
# Every other case must be read, even if cases.jsonl allows a refusal.
REFUSAL_CAUSES = {
    "notes.csv": "--text-column",
    "headerless.csv": "--text-column",
    "cp1250.csv": "offset 15",
    "hi.csv": "language",
}


def summarize_documents(documents):
    """Compute each value that a case can expect of `hsn read`."""
    first = documents[0]
    marks = [document["skip"] for document in documents]
    return {
        "records": len(documents),
        "with_abstract": sum(bool(document["text"]) for document in documents),
        "with_year": sum(document.get("year") is not None for document in documents),
        "duplicates": marks.count("duplicate"),
        "filler": marks.count("filler"),
        "first_id": first["id"],
        "first_title": first["title"].rstrip("."),
        "first_year": first.get("year"),
        "first_keyphrases": first.get("keyphrases"),
        "texts": "\n".join(document["text"] for document in documents),
        "ids": [document["id"] for document in documents],
        "text_by_id": {document["id"]: document["text"] for document in documents},
    }


def summarize_phrases(groups):
    phrases = [item["phrase"].lower() for group in groups for item in group["keyphrases"]]
    assert phrases
    return {"phrases": "\n".join(phrases), "whole_phrases": phrases}


def assert_expectation(actual, key, expected):
    name, _, relation = key.rpartition("_")
    if "phrases" in key.split("_"):
        expected = [phrase.lower() for phrase in expected]
    if relation == "include":
        assert [item for item in expected if item not in actual[name]] == []
    elif relation == "exclude":
        assert [item for item in expected if item in actual[name]] == []
    elif key == "not_whole_phrases":
        assert set(expected).isdisjoint(actual["whole_phrases"])
    elif key == "text_by_id":
        assert expected.items() <= actual[key].items()
    else:
        assert actual[key] == (expected.rstrip(".") if key == "first_title" else expected)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["file"], *case["command"]]))
def test_case_gives_expected_result(capsys, case):
    command, *options = case["command"]
    expected = dict(case["expected"])
    must_refuse = expected.pop("must_refuse", False)
    may_refuse = expected.pop("may_refuse", False) or must_refuse
    path = INPUT_DIRECTORY / case["file"]
    status = main([command, str(path), *options, "--format", FORMAT_BY_COMMAND[command]])
    stdout, stderr = capsys.readouterr()
    if status or must_refuse:
        assert (status, may_refuse) == (1, True), stderr
        assert REFUSAL_CAUSES[case["file"]] in stderr
        return
    rows = (
        json.loads(stdout)["topics"]
        if command == "topics"
        else list(map(json.loads, stdout.splitlines()))
    )
    actual = summarize_documents(rows) if command == "read" else summarize_phrases(rows)
    for key, value in expected.items():
        assert_expectation(actual, key, value)


SIX_PAPERS = pd.read_csv(INPUT_DIRECTORY / "six.csv")
SIX_TEXTS = SIX_PAPERS["abstract"].tolist()
FIRST, SECOND, THIRD = SIX_TEXTS[:3]


@pytest.fixture
def read_content(tmp_path, monkeypatch):
    """Change to an empty directory, and return a function that writes a file there and reads it."""
    monkeypatch.chdir(tmp_path)

    def write_and_read(name, content, **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hsn.read_documents(name, **options)

    return write_and_read


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """Change to a directory that has six.csv, two directories with a copy of it, and private.txt."""
    monkeypatch.chdir(tmp_path)
    for name in (".", "papers", "My exports"):
        Path(name).mkdir(exist_ok=True)
        shutil.copy(INPUT_DIRECTORY / "six.csv", name)
    Path("private.txt").write_text("The secret password is in the drawer.")


@pytest.mark.parametrize("source", ["papers", "./My exports", "My exports", ["papers"], "papers/*"])
def test_directory_is_read_by_name(working_directory, source):
    assert convert_to_documents(source)["text"].tolist() == SIX_TEXTS


@pytest.mark.parametrize(
    "source",
    [
        "papres",
        "six.cvs",
        "./My exprots",
        "papers/old",
        "data/*",
        ["six.csv", "typo.csv"],
        ["six.csv", "typo"],
        [Path("six.csv"), "a typo"],
    ],
)
def test_mistyped_path_is_an_error(working_directory, source):
    with pytest.raises(hsn.InputError, match="no such file"):
        hsn.extract_topics(source)


@pytest.mark.parametrize("name", ["private.txt", "papers"])
def test_wrapped_text_is_never_a_path(working_directory, name):
    for source in (hsn.Text(name), [hsn.Text(name)], pd.Series([name])):
        assert hsn.annotate(source).documents["text"].tolist() == [name]


def test_visitor_text_does_not_read_local_file(working_directory):
    Path("honey bees").write_text("The secret password is in the drawer.")
    assert "secret" in hsn.extract_keywords("honey bees").to_csv()
    text = hsn.Text("honey bees")
    assert hsn.extract_keywords(text)["phrase"][0] == text
    assert hsn.summarize(text)["sentence"].tolist() == [text]
    assert hsn.extract_topics(text).documents["text"].tolist() == [text]
    for draw_chart in (hsn.charts.highlight, hsn.charts.network):
        specification = draw_chart("honey bees").to_json(validate=False)
        assert "honey" in specification and "secret" not in specification


def test_polars_and_arrow_tables_give_their_rows():
    polars = pytest.importorskip("polars")
    columns = {"id": [2**60 + 1, None], "title": ["A", "B"], "abstract": [FIRST, SECOND]}
    for table in (polars.DataFrame(columns), pa.table(columns), columns):
        documents = convert_to_documents(table)
        assert documents["text"].tolist() == [FIRST, SECOND]
        assert documents["id"][0] == str(2**60 + 1)
    for column in (polars.Series(SIX_TEXTS), pa.array(SIX_TEXTS)):
        assert convert_to_documents(column)["text"].tolist() == SIX_TEXTS


@pytest.mark.parametrize("build_table", [pd.DataFrame, pa.table])
def test_column_options_apply_to_tables(build_table):
    table = build_table({"ref": ["a"], "Abstract": [FIRST], "Answer": ["Late"]})
    documents = hsn.read_documents(table, id_column="ref", text_column="Answer")
    assert documents.iloc[0][["id", "text", "Abstract"]].tolist() == ["a", "Late", FIRST]
    pd.testing.assert_frame_equal(convert_to_documents(documents), documents)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipe_is_read_completely(tmp_path):
    lines = [f"The bus number {index} is always late." for index in range(30_000)]
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(
        target=(tmp_path / "pipe").write_text, args=["\n".join(lines)], daemon=True
    ).start()
    assert hsn.read_documents(tmp_path / "pipe", split="lines")["text"].tolist() == lines


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("long.parquet", "parent", [1234567890123456789, None]),
        ("big-number.jsonl", "post", [1234567890123456789]),
        ("long-ids.jsonl", "reply_to", [None, 1234567890123456789, 5]),
        ("long-ids.jsonl", "p", [1.5e-12, 0.123456789012345, 2]),
    ],
)
def test_json_lines_output_keeps_every_digit(run_cli, name, column, expected):
    lines = run_cli("read", INPUT_DIRECTORY / name, "--format", "jsonl").splitlines()
    assert [json.loads(line)[column] for line in lines] == expected


def test_integers_stay_exact_across_batches(read_content, monkeypatch):
    monkeypatch.setattr("hsn_nb.readers.json_records.BATCH_RECORD_COUNT", 1)
    rows = [{"text": "a", "n": 2**60 + 1, "m": 2**70}, {"text": "b"}, {"text": "c", "n": 0.5}]
    documents = read_content("a.jsonl", "\n".join(map(json.dumps, rows)))
    assert (documents["n"][0], documents["m"][0]) == (2**60 + 1, 2**70)


def test_error_escapes_control_characters(run_cli):
    message = run_cli("read", INPUT_DIRECTORY / "escape-header.csv", "--text-column", "z", status=1)
    assert "\x1b" not in message and "'b'" in message


def test_sheet_with_stray_cell_is_refused_before_loading(monkeypatch):
    monkeypatch.delattr("python_calamine.CalamineWorkbook")
    with pytest.raises(hsn.InputError, match="AE1048576"):
        hsn.read_documents(INPUT_DIRECTORY / "stray-cell.xlsx")


@pytest.mark.parametrize(
    ("name", "options", "row_count", "note"),
    [
        ("hidden.xlsx", {}, 3, "Left out hidden sheets: 'Excluded'"),
        ("hidden.xlsx", {"sheet": "Excluded"}, 1, "workbook"),
        ("codebook.xlsx", {}, 6, "Used 'Data', not 'Codebook'"),
        ("codebook.xlsx", {"sheet": "Data"}, 6, "Text column: 'comment'"),
        ("codebook.xlsx", {"text_column": "comment"}, 6, "Used 'Data', not 'Codebook'"),
        ("two-lists.json", {"records_key": "test"}, 2, "JSON"),
        ("headerless.csv", {"text_column": "column 1"}, 6, "table"),
        ("notes.csv", {"text_column": "Title"}, 3, "table"),
        ("pubmed-summary.csv", {}, 4, "Only titles are used"),
        ("one-bad-byte.csv", {}, 3, "decoded as windows-1252"),
        ("abstracts.docx", {"split": "paragraphs"}, 4, "Word"),
    ],
)
def test_option_settles_reading_and_summary_names_choice(caplog, name, options, row_count, note):
    assert len(hsn.read_documents(INPUT_DIRECTORY / name, **options)) == row_count
    [message] = caplog.messages
    assert note in message


def test_directory_leaves_out_readme_empty_file_and_own_output(tmp_path, run_cli, caplog):
    path = shutil.copy(INPUT_DIRECTORY / "six.csv", tmp_path)
    result = hsn.extract_topics(path, 2)
    for name in ("a.csv", "a.xlsx", "a.json"):
        result.export(tmp_path / name)
    for table in ("topics", "trees", "documents"):
        result.export(tmp_path / f"{table}.csv", table=table)
    for command, extension in [("topics", "json"), ("keywords", "jsonl"), ("keywords", "csv")]:
        output = run_cli(command, path, "--format", extension)
        (tmp_path / f"{command}.{extension}").write_text(output, "utf-8")
    (tmp_path / "README.md").write_text("The search was run on Monday.")
    (tmp_path / "empty.txt").touch()
    assert hsn.read_documents(tmp_path)["text"].tolist() == SIX_TEXTS
    for note in ("'README.md' (documentation)", "'empty.txt' (no documents)", "and 4 more (output"):
        assert note in caplog.messages[-1]
    assert len(hsn.read_documents(tmp_path / "documents.csv")) == 6


def test_damaged_archive_member_is_an_error(read_content):
    members = {"a.csv": SIX_PAPERS.to_csv(), "b.ris": "TY  - JOUR\nTI  - Be"}
    with pytest.raises(hsn.InputError, match=r"^a\.zip.b\.ris: .*truncated"):
        read_content("a.zip", build_zip(members))


def test_archive_past_a_limit_is_refused_before_decompression(read_content, monkeypatch):
    monkeypatch.delattr(zipfile.ZipFile, "read")
    monkeypatch.setattr(file_reading, "MAX_ARCHIVE_MEMBER_COUNT", 1)
    with pytest.raises(hsn.InputError, match="has 2 files"):
        read_content("a.zip", build_zip({"a.txt": "a", "b.txt": "b"}))
    monkeypatch.setattr(files, "RATIO_EXEMPT_BYTES", 1000)
    for content in (build_zip({"a.txt": "a" * 10**6}), build_docx("a" * 10**6)):
        with pytest.raises(hsn.InputError, match="100 times"):
            read_content("a.zip", content)


def test_bibtex_letters_are_decoded(read_content):
    title = r"S{\o}rensen index, Gau{\ss}ian noise, \L{}\'od\'z, na\"{\i}ve c\oe ur, $\alpha$"
    documents = read_content("a.bib", f"@article{{a, title={{{title}}}}}")
    assert documents["title"][0] == r"Sørensen index, Gaußian noise, Łódź, naïve cœur, $\alpha$"


def test_aes_encrypted_pdf_without_password_is_read(read_content):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(build_pdf([FIRST])))
    writer.encrypt("", "owner", algorithm="AES-128")
    buffer = io.BytesIO()
    writer.write(buffer)
    assert read_content("a.pdf", buffer.getvalue())["text"][0] == FIRST


def test_text_dates_give_years(read_content):
    documents = read_content("a.csv", "text,Date\na,31-Jul-18\nb,1-Jan-99\nc,7/31/05\n")
    assert documents["year"].tolist() == [2018, 1999, 2005]


def test_explicit_encoding_reports_offset_beyond_first_block(read_content):
    valid_content = b'{"text": "%s"}\n' % (b"a" * files.MB)
    with pytest.raises(hsn.InputError, match=f"offset {len(valid_content) + 1} "):
        read_content("a.jsonl", valid_content + b'"\xe9"', encoding="utf-8")


def test_bug_is_not_blamed_on_the_file(read_content, monkeypatch):
    monkeypatch.delattr("hsn_nb.readers.formats.parse_delimited")
    with pytest.raises(NameError):
        read_content("a.csv", "text\nBees")


READABLE_LAYOUTS = {
    "unknown-columns.txt": f"who\tanswer\na\t{FIRST}\nb\t{SECOND}\n",
    "index-column.csv": f",answer\n0,{FIRST}\n1,{SECOND}\n",
    "question.csv": f"What did you like about it?\n{FIRST}\n{SECOND}\n",
    "category.csv": f"who,answer,about\na,{FIRST},Title\nb,{SECOND},Summary\n",
    "title-row.csv": f"Summary,,\nwho,answer,age\na,{FIRST},3\nb,{SECOND},4\n",
    "empty-text.csv": f"text,Abstract (English)\n,{FIRST}\n,{SECOND}\n",
    "type-not-first.ris": f"ID  - 1\nTY  - JOUR\nAB  - {FIRST}\nER  -\nID  - 2\nTY  - JOUR\nAB  - {SECOND}\nER  -\n",
    "form.csv": f"Timestamp,Why\n2024/01/02 10:11:12 AM GMT,{FIRST}\n2024/01/02 10:11:13 AM GMT,{SECOND}\n",
    "tags.json": json.dumps({"tags": ["a"], "answers": [{"said": FIRST}, {"said": SECOND}]}),
    "ids.json": json.dumps({"a": FIRST, "b": SECOND}),
    "keyed.json": json.dumps({"a": {"text": FIRST}, "b": {"text": SECOND}}),
    "split.json": SIX_PAPERS[:2].to_json(orient="split"),
    "index.json": SIX_PAPERS[:2].to_json(orient="index"),
    "schema.json": SIX_PAPERS[:2].to_json(orient="table"),
    "strings.json": json.dumps({"title": "My review", "abstracts": [FIRST, SECOND]}),
    "hits.json": json.dumps(
        {"hits": {"hits": [{"_source": {"body": text}} for text in (FIRST, SECOND)]}}
    ),
    "pages.jsonl": "\n".join(
        json.dumps({"message": {"items": [{"abstract": text}]}}) for text in (FIRST, SECOND)
    ),
    "references.jsonl": "\n".join(
        json.dumps({"abstract": text, "references": [{"title": "x"}]}) for text in (FIRST, SECOND)
    ),
}


@pytest.mark.parametrize("name", READABLE_LAYOUTS)
def test_unusual_layout_gives_every_text(read_content, name):
    assert read_content(name, READABLE_LAYOUTS[name])["text"].tolist() == [FIRST, SECOND]


REFUSED_LAYOUTS = {
    "labeled.txt": (f"Title: A\nAbstract: {FIRST}\n\nTitle: B\nAbstract: {SECOND}\n", "--split"),
    "ovid.txt": (
        f"<1>\nTitle\n  A\nAbstract\n  {FIRST}\n<2>\nTitle\n  B\nAbstract\n  {SECOND}\n",
        "--split",
    ),
    "headerless.csv": (f"1,{FIRST}\n2,{SECOND}\n", "'column 2'"),
    "comments.csv": (f"Title,Comments\nBees,{FIRST}\n", "--text-column"),
    "arrays.json": (json.dumps([["a", FIRST], ["b", SECOND]]), "no column names"),
    "nested.json": (
        json.dumps([{"content": [{"speaker": "a", "said": FIRST}]}]),
        "no column contains prose",
    ),
    "lists.json": (
        json.dumps({"a": [{"answer": FIRST}], "b": [{"meaning": SECOND}]}),
        "--records-key",
    ),
    "query.json": (
        json.dumps({"text": "soil", "papers": [{"text": FIRST}, {"text": SECOND}]}),
        "--records-key",
    ),
    "error.json": ('{"error": "Too many requests, try again later"}', "no records"),
    "unknown.xml": (f"<?xml version='1.0'?><a><b>{FIRST}</b></a>", "XML or HTML"),
    "rich.txt": (r"{\rtf1\ansi Bees}", "not text"),
}


@pytest.mark.parametrize("name", REFUSED_LAYOUTS)
def test_structured_data_is_never_read_as_prose(read_content, name):
    content, remedy = REFUSED_LAYOUTS[name]
    with pytest.raises(hsn.InputError, match=remedy):
        read_content(name, content)


TITLE = "Soil moisture sensors in vineyards"
# Rows of (title, text, DOI, file), and the indices of the duplicates
DUPLICATE_CASES = {
    "translated": (
        [(TITLE, FIRST, "10.1/A", "a"), ("Capteurs", "Le sol.", "doi:10.1/a", "b")],
        {1},
    ),
    "merged export": ([("A", FIRST, "10.1/a", "a"), ("A.", f"Aim: {FIRST}", "10.1/a", "a")], {0}),
    "passages": ([(TITLE, FIRST, "10.1/a", "a"), (TITLE, SECOND, "10.1/a", "a")], set()),
    "different DOIs": ([(TITLE, FIRST, "10.1/a", "a"), (TITLE, FIRST, "10.1/b", "b")], set()),
    "no DOI": ([(TITLE, f"Aim: {FIRST}", "", "a"), (TITLE.upper(), FIRST, "10.1/a", "b")], {1}),
    "equal lengths": ([(TITLE, f"{FIRST} a", "", "a"), (TITLE, f"{FIRST} b", "", "a")], {0}),
}


@pytest.mark.parametrize("name", DUPLICATE_CASES)
def test_duplicate_marks_do_not_depend_on_row_order(name):
    rows, expected = DUPLICATE_CASES[name]
    table = pd.DataFrame(rows, columns=["title", "text", "doi", "file"])
    for ordered_table in (table, table[::-1]):
        documents = convert_to_documents(ordered_table)
        assert set(documents["id"][documents["skip"] == "duplicate"].astype(int)) == expected


def test_reading_again_keeps_one_copy_and_clears_foreign_marks():
    documents = convert_to_documents([FIRST, FIRST, SECOND])
    documents.loc[2, "skip"] = "foreign"
    again = convert_to_documents(documents[::-1])
    assert again["skip"].tolist() == ["", "duplicate", ""]
    assert again.columns.tolist() == documents.columns.tolist()


@pytest.mark.parametrize(
    "name",
    ["pubmed-abstract-text.txt", "scopus-plain.txt", "cochrane-plain.txt", "endnote-tagged.enw"],
)
def test_bibliographic_fields_are_kept(name):
    first = hsn.read_documents(INPUT_DIRECTORY / name).iloc[0]
    assert first["authors"].startswith("Author") and first["journal"].startswith("Invent")


def test_sample_without_gensim_names_remedy(monkeypatch):
    monkeypatch.setattr("hsn_nb.readers.samples.find_spec", lambda name: None)
    with pytest.raises(hsn.InputError, match="gensim"):
        hsn.load_sample()
