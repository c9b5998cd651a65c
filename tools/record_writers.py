"""Write records in every input format, as input for the tests and the benchmarks.

A record is (id, title, text, year). The id is numeric, because PubMed and Scopus require it.
"""

import csv
import gzip
import io
import json
import textwrap
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd

Record = tuple[str, str, str, int]
Records = Sequence[Record]

HEADER = ["ID", "Title", "Abstract", "Year"]
SCOPUS_ID_PREFIX = "2-s2.0-"
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
ODS_NAMESPACE = "urn:oasis:names:tc:opendocument:xmlns"
LINE_WIDTH = 80


def format_records(template, records: Records, escape_cell=str, prefix="", suffix="") -> str:
    """Fill `template` with each record's id, title, text, year, number and the record count."""
    parts = [
        template.format(*(escape_cell(str(cell)) for cell in record), number, len(records))
        for number, record in enumerate(records, 1)
    ]
    return prefix + "".join(parts) + suffix


def wrap_lines(text: str, indent: str = "") -> str:
    """Wrap `text` at spaces."""
    lines = textwrap.wrap(text, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
    return f"\n{indent}".join(lines)


def build_zip(members: dict[str, str | bytes]) -> bytes:
    """Build a zip archive from file names and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_docx(body: str) -> bytes:
    """Build a Word file around the XML of its `body`."""
    document = f'<w:document xmlns:w="{WORD_NAMESPACE}"><w:body>{body}</w:body></w:document>'
    return build_zip({"word/document.xml": document})


def write_delimited(records: Records, separator: str = ",") -> str:
    """Write CSV or TSV."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([HEADER, *records])
    return buffer.getvalue()


def write_excel(records: Records) -> bytes:
    """Write an Excel workbook."""
    buffer = io.BytesIO()
    pd.DataFrame(records, columns=HEADER).to_excel(buffer, index=False, engine="xlsxwriter")
    return buffer.getvalue()


def write_ods(records: Records) -> bytes:
    """Write an OpenDocument spreadsheet."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = format_records(
        f"<table:table-row>{cell * 4}</table:table-row>", [HEADER, *records], escape
    )
    namespaces = " ".join(
        f'xmlns:{name}="{ODS_NAMESPACE}:{name}:1.0"' for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="a">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return build_zip(
        {"mimetype": mimetype, "META-INF/manifest.xml": "<a/>", "content.xml": content}
    )


def write_word_table(records: Records) -> bytes:
    """Write a Word file with one table."""
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    rows = format_records(f"<w:tr>{cell * 4}</w:tr>", [HEADER, *records], escape)
    return build_docx(f"<w:tbl>{rows}</w:tbl>")


def write_json(records: Records, build_item: Callable[..., object], *wrapper_keys: str) -> str:
    """Write a JSON list of `build_item(*record)`, nested under `wrapper_keys`."""
    value: object = [build_item(*record) for record in records]
    for key in reversed(wrapper_keys):
        value = {key: value}
    return json.dumps(value)


def build_plain_item(*record: object) -> dict[str, object]:
    """Build an object with the names of `HEADER`."""
    return dict(zip(HEADER, record, strict=True))


def build_csl_item(record_id: str, title: str, text: str, year: int) -> dict[str, object]:
    """Build a CSL item."""
    return {
        "id": record_id,
        "title": title,
        "abstract": text,
        "issued": {"date-parts": [[year, 4]]},
    }


def build_crossref_item(record_id: str, title: str, text: str, year: int) -> dict[str, object]:
    """Build a Crossref work."""
    abstract = f"<jats:title>Abstract</jats:title><jats:p>{escape(text)}</jats:p>"
    return build_csl_item(record_id, title, abstract, year) | {"title": [title]}


def build_citation_item(record_id: str, title: str, text: str, year: int) -> dict[str, object]:
    """Build a Semantic Scholar citation."""
    return {
        "citingPaper": {
            "paperId": record_id,
            "title": title,
            "abstract": text or None,
            "year": year,
        }
    }


def build_openalex_item(record_id: str, title: str, text: str, year: int) -> dict[str, object]:
    """Build an OpenAlex work."""
    positions = defaultdict(list)
    for position, word in enumerate(text.split()):
        positions[word].append(position)
    return {
        "id": record_id,
        "title": title,
        "abstract_inverted_index": positions or None,
        "publication_year": year,
    }


RIS = "TY  - JOUR\nID  - {0}\nTI  - {1}\nAB  - {2}\nPY  - {3}\nER  - \n\n"
BIBTEX = "@article{{{0},\n title = {{{1}}},\n abstract = {{{2}}},\n year = {{{3}}}\n}}\n"
ATOM = "<entry><id>{0}</id><title>{1}</title><summary>{2}</summary><published>{3}-01-31</published></entry>"
PUBMED_XML = (
    "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><Journal><JournalIssue><PubDate>"
    "<Year>{3}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{1}</ArticleTitle><Abstract>"
    "<AbstractText>{2}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
)
ENDNOTE_XML = (
    "<record><rec-number>{0}</rec-number><titles><title><style>{1}</style></title></titles>"
    "<dates><year>{3}</year></dates><abstract><style>{2}</style></abstract></record>"
)
PUBMED_REPORT = "{4}. J Bees. {3} May;1:2.\n\n{1}\n\nLi W.\n\n{2}\n\nPMID: {0}\n\n\n"
SCOPUS_REPORT = (
    f"Li W.\n{{1}}\n({{3}}) J Bees, 1\nhttps://example.org/record.uri?eid={SCOPUS_ID_PREFIX}{{0}}\n\n"
    "ABSTRACT: {2}\nSOURCE: Scopus\n\n"
)
PROQUEST_REPORT = (
    "_" * 60 + "\n\nDocument {4} of {5}\n\n{1}\n\nAbstract: {2}\n\nPublication year: {3}\n\n"
    "ProQuest document ID: {0}\n\n"
)

# The file name and the writer of each format
WRITERS: dict[str, tuple[str, Callable[[Records], str | bytes]]] = {
    "BibTeX": ("a.bib", partial(format_records, BIBTEX)),
    "CSV": ("a.csv", write_delimited),
    "CSV, gzip": ("a.csv.gz", lambda records: gzip.compress(write_delimited(records).encode(), 1)),
    "TSV": ("a.txt", partial(write_delimited, separator="\t")),
    "Excel": ("a.xlsx", write_excel),
    "OpenDocument": ("a.ods", write_ods),
    "Parquet": ("a.parquet", lambda records: pd.DataFrame(records, columns=HEADER).to_parquet()),
    "JSON": ("a.json", lambda records: write_json(records, build_plain_item)),
    "JSON Lines": (
        "a.jsonl",
        lambda records: "\n".join(json.dumps(build_plain_item(*record)) for record in records),
    ),
    "OpenAlex": ("a.json", lambda records: write_json(records, build_openalex_item, "results")),
    "RIS": ("a.ris", partial(format_records, RIS)),
    "PubMed": (
        "a.nbib",
        partial(
            format_records,
            "PMID- {0}\nTI  - {1}\nAB  - {2}\nDP  - {3} May\n\n",
            escape_cell=partial(wrap_lines, indent=" " * 6),
        ),
    ),
    "Web of Science": (
        "a.txt",
        partial(
            format_records,
            "PT J\nUT {0}\nTI {1}\nAB {2}\nPY {3}\nER\n\n",
            prefix="FN Clarivate\nVR 1.0\n",
            suffix="EF",
        ),
    ),
    "Atom": (
        "a.xml",
        partial(format_records, ATOM, escape_cell=escape, prefix="<feed>", suffix="</feed>"),
    ),
    "PubMed XML": (
        "a.xml",
        partial(
            format_records,
            PUBMED_XML,
            escape_cell=escape,
            prefix="<PubmedArticleSet>",
            suffix="</PubmedArticleSet>",
        ),
    ),
    "PubMed abstracts": ("a.txt", partial(format_records, PUBMED_REPORT, escape_cell=wrap_lines)),
    "EndNote XML": (
        "a.xml",
        partial(
            format_records,
            ENDNOTE_XML,
            escape_cell=escape,
            prefix="<xml><records>",
            suffix="</records></xml>",
        ),
    ),
    "EndNote": (
        "a.enw",
        partial(format_records, "%0 Journal Article\n%M {0}\n%T {1}\n%X {2}\n%D {3}\n\n"),
    ),
    "RefWorks": (
        "a.txt",
        partial(format_records, "RT Journal Article\nID {0}\nT1 {1}\nAB {2}\nYR {3}\n\n"),
    ),
    "Crossref": (
        "a.json",
        lambda records: write_json(records, build_crossref_item, "message", "items"),
    ),
    "CSL": ("a.json", lambda records: write_json(records, build_csl_item)),
    "Semantic Scholar": (
        "a.json",
        lambda records: write_json(records, build_citation_item, "data"),
    ),
    "Scopus text": (
        "a.txt",
        partial(format_records, SCOPUS_REPORT, prefix="Scopus\nEXPORT DATE: 1 May 2024\n\n"),
    ),
    "Cochrane": (
        "a.txt",
        partial(format_records, "Record #{4} of {5}\nID: {0}\nTI: {1}\nAB: {2}\nYR: {3}\n\n"),
    ),
    "ProQuest": ("a.txt", partial(format_records, PROQUEST_REPORT)),
    "zip of RIS": (
        "a.zip",
        lambda records: build_zip({"exports/a.ris": format_records(RIS, records)}),
    ),
    "Word table": ("a.docx", write_word_table),
}


def write_records(records: Records, format_name: str, directory: Path) -> Path:
    """Write `records` to a file in `directory`, and return its path."""
    file_name, serialize = WRITERS[format_name]
    content = serialize(records)
    path = directory / file_name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
