"""Compare the built-in tagger with spaCy's: coarse tag agreement and throughput."""

import gzip
import time
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd
import spacy
from spacy.language import Language
from spacy.tokens import Doc

import hsn_nb as hsn
from benchmarks.common import BenchmarkContext, publish_table
from hsn_nb.nlp.lexicon import load_lexicon, restore_case
from hsn_nb.nlp.pos_tags import Tag
from hsn_nb.nlp.tagger import load_tagger
from hsn_nb.nlp.tokenizer import TokenizedTexts, factorize_strings

COARSE_TAGS = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective"}  # any other tag is "other"
AGREEMENT_DOCUMENT_COUNT = 1000
BUILTIN_TIMED_DOCUMENT_COUNT = 10_000
SPACY_TIMED_DOCUMENT_COUNT = 1000


def coarsen_tags(tag_names: Iterable[str]) -> np.ndarray:
    """Map each tag name to "noun", "adjective" or "other"."""
    return np.array([COARSE_TAGS.get(name, "other") for name in tag_names])


def read_treebank(bench: BenchmarkContext) -> tuple[list[list[str]], list[str]]:
    """Read the EWT test set: the forms of each sentence, and the gold tag of each token."""
    path = bench.data_directory / "treebanks/en_ewt-ud-test.conllu.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = [block for block in file.read().split("\n\n") if block]
    sentences = []
    gold_tags = []
    for block in blocks:
        rows = [line.split("\t") for line in block.splitlines()]
        token_rows = [row for row in rows if row[0].isdigit()]  # ID, FORM, LEMMA, UPOS, ...
        sentences.append([row[1] for row in token_rows])
        gold_tags += [row[3] for row in token_rows]
    return sentences, gold_tags


def tag_gold_tokens(sentences: list[list[str]], nlp: Language | None) -> list[str]:
    """Tag pre-tokenized `sentences` with `nlp`, or with the built-in tagger if it is None."""
    if nlp is not None:
        docs = nlp.pipe(Doc(nlp.vocab, forms) for forms in sentences)
        return [token.pos_ for doc in docs for token in doc]
    form_ids, forms = factorize_strings([*chain.from_iterable(sentences)])
    sentence_ids = np.arange(len(sentences)).repeat([*map(len, sentences)])
    lengths = np.array([*map(len, forms.to_pylist())])[form_ids]
    tokens = TokenizedTexts(forms, form_ids, sentence_ids, np.zeros_like(lengths), lengths)
    in_title = np.zeros(len(form_ids), dtype=bool)
    tokens = restore_case(tokens, sentence_ids, in_title, load_lexicon())
    return [Tag(tag).name for tag in load_tagger().predict_tags(tokens, sentence_ids)]


def compute_agreement(tag_names: Iterable[str], reference_names: Iterable[str]) -> float:
    """Compute the percentage of tokens with equal coarse tags."""
    return 100 * (coarsen_tags(tag_names) == coarsen_tags(reference_names)).mean()


def measure_throughput(documents: pd.DataFrame, nlp: Language | None) -> int:
    """Measure tokens per second on one worker, rounded down to a multiple of 100."""
    start_time = time.perf_counter()
    if nlp is None:
        token_count = len(hsn.annotate(documents[:BUILTIN_TIMED_DOCUMENT_COUNT], workers=1))
    else:
        token_count = sum(map(len, nlp.pipe(documents["text"][:SPACY_TIMED_DOCUMENT_COUNT])))
    return int(token_count / (time.perf_counter() - start_time) / 100) * 100


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish each tagger's agreement with the teacher and the treebank, and its throughput."""
    small_model = spacy.load("en_core_web_sm", exclude=["ner", "parser", "lemmatizer"])
    documents = bench.read_dataset("arxiv-10k")
    sample = documents[:AGREEMENT_DOCUMENT_COUNT]
    sentences, gold_tags = read_treebank(bench)
    teacher_table = hsn.annotate(sample, nlp="en_core_web_lg").to_frame()
    rows = {}
    for name, nlp in {"Built-in": None, "`en_core_web_sm`": small_model}.items():
        table = hsn.annotate(sample, nlp=nlp).to_frame()
        aligned = table.merge(
            teacher_table, on=["document", "start", "end", "form"], suffixes=("", "_teacher")
        )
        rows[name] = {
            "with the teacher": compute_agreement(aligned["pos"], aligned["pos_teacher"]),
            "with EWT test": compute_agreement(tag_gold_tokens(sentences, nlp), gold_tags),
            "tokens a second": measure_throughput(documents, nlp),
        }
    baseline_throughput = rows["`en_core_web_sm`"]["tokens a second"]
    for row in rows.values():
        row["ratio"] = row["tokens a second"] / baseline_throughput
    publish_table("tagger", rows)
