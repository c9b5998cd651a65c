"""One table, written in every format and saved again in ordinary ways, is read back unchanged."""

import random

import pytest

import hsn_nb as hsn
from tools.record_writers import SCOPUS_ID_PREFIX, WRITERS, write_records

# Punctuation, non-ASCII letters, and words that are tags or column names in some format
WORDS = [
    *("bee", "Schrödinger’s", "café", "5%", "R&D", "a<b", '"so"', "it,", "and;", "x|y", "(1999)"),
    *("ER", "TY", "AB", "-", "Abstract", "title", "Methods:", "2.", "µm", "007", "dance."),
]
BINARY_EXTENSIONS = (".gz", ".xlsx", ".ods", ".parquet", ".zip", ".docx")
TEXT_FORMATS = [
    name for name, (file_name, _) in WRITERS.items() if not file_name.endswith(BINARY_EXTENSIONS)
]
RESAVES = {
    "CRLF and BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: f"\n{text}\n\n".encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


def generate_records(seed):
    """Generate one to eight records. Ids exceed a float's precision, and some texts are empty."""
    rng = random.Random(seed)

    def generate_sentence(max_word_count):
        return " ".join(["The", *rng.choices(WORDS, k=rng.randint(1, max_word_count)), "end."])

    return [
        (
            str(rng.randrange(10**18, 9 * 10**18)),
            generate_sentence(12),
            generate_sentence(60) if rng.random() < 0.8 else "",
            rng.randint(1900, 2030),
        )
        for _ in range(rng.randint(1, 8))
    ]


def read_records(path):
    documents = hsn.read_documents(path)
    documents["id"] = documents["id"].str.removeprefix(SCOPUS_ID_PREFIX)
    return list(documents[["id", "title", "text", "year"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("format_name", WRITERS)
def test_format_preserves_ids_titles_texts_and_years(tmp_path, format_name):
    for seed in range(3):
        records = generate_records(f"{format_name} {seed}")
        assert read_records(write_records(records, format_name, tmp_path)) == records


@pytest.mark.parametrize("format_name", TEXT_FORMATS)
def test_resaved_file_gives_same_records(tmp_path, format_name):
    records = generate_records(format_name)
    path = write_records(records, format_name, tmp_path)
    text = path.read_text("utf-8")
    for name, resave in RESAVES.items():
        path.write_bytes(resave(text))
        assert read_records(path) == records, name
