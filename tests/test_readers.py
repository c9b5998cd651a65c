"""Reading every input format, including the variants that services and editors produce."""

import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hsn_nb as hsn
from tools.pdf import build_pdf

ROWS = [
    ["Schrödinger’s bee", 'It dances, "often"; it stings.', "2019"],
    ["Wasps", "", "2020"],
    ["Ants", "They march.", "2021"],
]
HEADER = ["Title", "Abstract", "Year"]


def build_csv(rows, separator=",", newline="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=newline).writerows(rows)
    return buffer.getvalue()


def build_workbook(*sheets):
    workbook = openpyxl.Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def format_rows(template):
    return "".join(
        template.format(*row).replace("AB  - \n", "").replace("AB \n", "") for row in ROWS
    )


def build_openalex_works():
    def build_inverted_index(text):
        words = text.split()
        return {word: [i for i, w in enumerate(words) if w == word] for word in words} or None

    return [
        {
            "title": title,
            "abstract_inverted_index": build_inverted_index(abstract),
            "publication_year": int(year),
        }
        for title, abstract, year in ROWS
    ]


CSV_TEXT = build_csv([HEADER, *ROWS])
TABLE = pd.DataFrame(ROWS, columns=HEADER)
VALID_FILES = {
    "clean.csv": CSV_TEXT,
    "semicolons.csv": build_csv([HEADER, *ROWS], ";"),
    "sep-line.csv": "sep=;\n" + build_csv([HEADER, *ROWS], ";"),
    "tabs.txt": build_csv([HEADER, *ROWS], "\t"),
    "utf16.csv": CSV_TEXT.encode("utf-16"),
    "bom.csv": CSV_TEXT.encode("utf-8-sig"),
    "windows.csv": CSV_TEXT.encode("cp1252"),
    "crlf.csv": build_csv([HEADER, *ROWS], newline="\r\n"),
    "case.CSV": build_csv([[" TITLE", "abstract ", "YEAR"], *ROWS]),
    "blank-rows.csv": build_csv([[], HEADER, ["", "", ""], *ROWS, [], []]),
    "title-row.csv": build_csv([["My review, 2021"], [], HEADER, *ROWS]),
    "dimensions.csv": build_csv(
        [["About the data: exported today", "", ""], ["Title", "Abstract", "PubYear"], *ROWS]
    ),
    "zotero.csv": build_csv([["Title", "Abstract Note", "Publication Year"], *ROWS]),
    "ieee.csv": '"Document Title","Abstract","Publication Year"\n'
    + format_rows('"{}","{}","{}"\n'),
    "scopus.csv": "Title,Abstract,Funding Text 1,Year\n"
    + build_csv(
        [
            [title, abstract or "[No abstract available]", "x", "y", year]
            for title, abstract, year in ROWS
        ]
    ),
    "compressed.csv.gz": gzip.compress(CSV_TEXT.encode()),
    "book.xlsx": build_workbook(
        [["Notes"], ["Searched on Monday"]], [["My review"], [], HEADER, *ROWS]
    ),
    "table.parquet": TABLE.to_parquet(),
    "records.json": TABLE.to_json(orient="records", indent=1),
    "columns.json": TABLE.to_json(),
    "snapshot.json": TABLE.to_json(orient="records", lines=True),
    "powershell.jsonl": TABLE.to_json(orient="records", lines=True, force_ascii=False).encode(
        "utf-16"
    ),
    "openalex.json": json.dumps({"meta": {"count": 3}, "results": build_openalex_works()}),
    "pages.jsonl": "\n".join(json.dumps({"results": [work]}) for work in build_openalex_works()),
    "scopus.ris": "\ufeff"
    + format_rows("TY  - JOUR\nTI  - {}\nAB  - {}\nPY  - {}\nER  - \n\n").removesuffix(
        "ER  - \n\n"
    ),
    "old.ris": format_rows("TY  - JOUR\nT1  - {}\nN2  - {}\nY1  - {}///\nER  -\n"),
    "wos.txt": "FN Clarivate\nVR 1.0\n"
    + format_rows("PT J\nTI {}\nAB {}\nPY {}\nER\n\n").replace("; it", ";\n   it")
    + "EF",
    "wos-tab.txt": ("PT\tTI\tAB\tPY\n" + format_rows("J\t{}\t{}\t{}\n")).encode("utf-16"),
    "pubmed.nbib": format_rows("PMID- {2}\nTI  - {0}\nAB  - {1}\nDP  - {2} Feb\n\n").replace(
        "; it", ";\n      it"
    ),
    "refs.bib": "Scopus\nEXPORT DATE: today\n"
    + format_rows("@ARTICLE{{Li,\n title = {{{}}},\n abstract = {{{}}},\n year = {}\n}}\n"),
    "feed.xml": f"<feed xmlns='http://www.w3.org/2005/Atom'>{format_rows('<entry><title>{}</title><summary>{}</summary><published>{}-01-01</published></entry>')}</feed>",
}
VALID_FILES |= {  # copied from a web page, retyped by a word processor, or saved on an old Mac
    "pasted.ris": VALID_FILES["old.ris"].replace("  - ", "\xa0\xa0-\xa0"),
    "dashes.nbib": VALID_FILES["pubmed.nbib"].replace("  - ", "  – "),
    "mac.bib": VALID_FILES["refs.bib"].replace("\n", "\r"),
}


def write_file(directory, name, content):
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory / name


def get_rows(documents):
    return documents[["title", "text", "year"]].astype(str).to_numpy().tolist()


@pytest.mark.parametrize("name", VALID_FILES)
def test_every_format_yields_same_documents(tmp_path, name):
    documents = hsn.read_documents(write_file(tmp_path, name, VALID_FILES[name]))
    assert get_rows(documents) == ROWS
    assert documents["id"].is_unique


INVALID_FILES = {
    "empty.csv": ("", "empty"),
    "header.csv": ("Title,Abstract\n", "no records"),
    "quote.csv": (CSV_TEXT[:50], "unclosed quotation mark"),
    "short.csv": (CSV_TEXT[:-10], "truncated"),
    "wide.csv": ("Title,Abstract\nBees, wasps,They dance, often,and sting.\n", "quotation marks"),
    "ambiguous.csv": ("a,b\nBees dance all day long,Wasps sting all day long\n", "text_column"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
    "partial.csv.gz": (VALID_FILES["compressed.csv.gz"][:-20], "truncated"),
    "partial.xlsx": (VALID_FILES["book.xlsx"][:2000], "truncated"),
    "partial.parquet": (VALID_FILES["table.parquet"][:-30], "truncated"),
    "partial.json": (VALID_FILES["records.json"][:-30], "truncated"),
    "partial.jsonl": (VALID_FILES["snapshot.json"][:-30], "line 3"),
    "partial.ris": (VALID_FILES["old.ris"][:-25], "truncated"),
    "partial.txt": (VALID_FILES["wos.txt"][:-20], "truncated"),
    "partial.bib": (VALID_FILES["refs.bib"][:-25], "truncated"),
    "partial.xml": (VALID_FILES["feed.xml"][:-25], "truncated"),
    "partial.pdf": (build_pdf(["Bees"])[:-100], "truncated"),
    "login.csv": ("<!DOCTYPE html><html><body>Sign in</body></html>", "HTML"),
    "error.pdf": ("Access denied", "indicates PDF"),
    "entities.xml": (
        '<?xml version="1.0"?><!DOCTYPE f [<!ENTITY a "b">]><feed>&a;</feed>',
        "entities",
    ),
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_error_names_file_and_cause(tmp_path, run_cli, name):
    content, cause = INVALID_FILES[name]
    message = run_cli("read", write_file(tmp_path, name, content), status=1)
    assert name in message and cause in message and message.count("\n") == 1


def test_read_documents_reads_prose_files(tmp_path):
    write_file(tmp_path, "a.md", "---\ntitle: Bees\n---\nThey *dance*.")
    write_file(tmp_path, "b.pdf", build_pdf(["Wasps sting."]))
    write_file(tmp_path, "c.txt", "Ants march.\nMoths fly.\n")
    documents = hsn.read_documents(tmp_path)
    assert documents["text"].tolist() == ["They dance.", "Wasps sting.", "Ants march.\nMoths fly."]
    assert documents["title"][0] == "Bees"
    assert len(hsn.read_documents(tmp_path / "*.txt", split="lines")) == 2


def test_column_options_override_detection_and_keep_other_columns(tmp_path):
    path = write_file(
        tmp_path,
        "a.csv",
        "ref,text,Answer,skip,ISSN\n007,no,Bees dance.,yes,0123\n007,no,Ants.,no,0456\n",
    )
    documents = hsn.read_documents(path, id_column="REF", text_column="answer")
    assert documents["id"].tolist() == ["007", "007#2"]
    assert documents.iloc[0][["text", "text (own)", "skip (own)", "ISSN"]].tolist() == [
        "Bees dance.",
        "no",
        "yes",
        "0123",
    ]
    with pytest.raises(hsn.InputError, match="The columns are: 'ref'"):
        hsn.read_documents(path, text_column="body")


def test_read_documents_uses_given_encoding(tmp_path):
    path = write_file(tmp_path, "a.csv", "text\nPčele plešu.\n".encode("cp1250"))
    assert hsn.read_documents(path, encoding="cp1250")["text"][0] == "Pčele plešu."


def test_read_documents_logs_one_summary(tmp_path, caplog):
    for name in ("clean.csv", "wos.txt"):
        write_file(tmp_path, name, VALID_FILES[name])
    hsn.read_documents(tmp_path)
    assert caplog.messages == [
        "Read 6 documents from 2 files (table, Web of Science); 2 without text; 3 marked as duplicates. "
        "Text column: 'Abstract'; 'AB'."
    ]


def test_duplicates_and_filler_do_not_change_topics(papers):
    filler = pd.DataFrame(
        {"id": ["f"], "title": "ICB 2020", "text": "The proceedings contain 9 papers. The pollen."}
    )
    result = hsn.extract_topics(pd.concat([papers, *[papers[:3]] * 9, filler]), 3)
    pd.testing.assert_frame_equal(result.keyphrases, hsn.extract_topics(papers, 3).keyphrases)
    assert result.documents["topic"].isna().tolist() == [False] * 87 + [True]


def test_read_documents_rejects_decompression_bomb(tmp_path):
    block = gzip.compress(b"a " * 2**23)
    with pytest.raises(hsn.InputError, match="100 times"):
        hsn.read_documents(write_file(tmp_path, "bomb.txt.gz", block * 1000))
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "x")
        archive.filelist[0].file_size = 10**9
    with pytest.raises(hsn.InputError, match="100 times"):
        hsn.read_documents(tmp_path / "bomb.xlsx")


CELL_STRATEGY = st.text('abcé ,;"\t\n|', max_size=30).map(lambda cell: f"x{cell}y")


@given(
    st.lists(st.tuples(CELL_STRATEGY, CELL_STRATEGY), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_csv_round_trip_preserves_cells(tmp_path, rows, separator):
    documents = hsn.read_documents(
        write_file(tmp_path, "a.csv", build_csv([("Title", "Abstract"), *rows], separator))
    )
    assert [*zip(documents["title"], documents["text"], strict=True)] == rows


@given(st.sampled_from(sorted(VALID_FILES)), st.integers(0, 400), st.binary(max_size=4))
def test_corrupted_file_yields_documents_or_input_error(tmp_path, name, offset, random_bytes):
    content = write_file(tmp_path, name, VALID_FILES[name]).read_bytes()
    try:
        documents = hsn.read_documents(
            write_file(tmp_path, name, content[:offset] + random_bytes + content[offset + 3 :])
        )
    except hsn.InputError as error:
        assert name in str(error)
    else:
        assert documents["id"].is_unique and documents["text"].notna().all()


def test_year_column_is_parsed_regardless_of_header_case(tmp_path):
    paths = [write_file(tmp_path, name, VALID_FILES[name]) for name in ("refs.bib", "clean.csv")]
    assert hsn.read_documents(paths)["year"].tolist() == [2019, 2020, 2021] * 2
    suffixed_years = hsn.read_documents(
        write_file(tmp_path, "a.csv", "text,year\nBees,2019a\nAnts,2020\n")
    )
    assert (
        suffixed_years["year"].tolist() == [2019, 2020]
        and suffixed_years["year (own)"][0] == "2019a"
    )
    ordinal_years = hsn.read_documents(
        write_file(tmp_path, "b.csv", "text,year\nBees,first\nAnts,second\n")
    )
    assert ordinal_years["year"].tolist() == ["first", "second"]
