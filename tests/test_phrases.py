"""Phrase indexes and statistics depend neither on the order of the documents nor on the batches."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hsn_nb as hsn
from hsn_nb.phrases import batches, index, phrase_statistics
from hsn_nb.phrases.corpus import Corpus
from hsn_nb.phrases.spans import group_spans
from hsn_nb.phrases.usage_counts import count_extensions

# Spellings that tie, conflicting definitions, and texts that would join across documents.
SENTENCES = [
    "The dataset is large.",
    "We publish large data sets.",
    "We need data-sets and neural networks.",
    "A neural network (NN) predicts quality of life.",
    "The nearest neighbour (NN) is known.",
    "The NN improves the quality of life",
    "They fund research and development.",
    "It is a deep neural network",
    "(NN) is an acronym.",
    "Network science of the",
]
TEXTS = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map(" ".join)
INDEX_NAMES = ["word_index", "concepts", "noun_phrases", "ngrams"]


def describe_corpus(tokens, rows):
    """Return all that labeling reads from a corpus, with the documents in the order `rows`."""
    corpus = Corpus(tokens, {"research": "science"})
    statistics = corpus.phrase_statistics
    description = {
        "frequent ids": statistics.phrase_ids,
        "features": statistics.features.to_numpy(),
        "containment": statistics.containment.toarray(),
    }
    for name, incidence in statistics.incidence_by_context.items():
        description[name] = incidence[rows].toarray()
    for name in INDEX_NAMES:
        phrases = getattr(corpus, name)
        description[name] = phrases.incidence[rows].toarray()
        description[f"{name} forms"] = phrases.get_surface_forms(np.flatnonzero(phrases.has_spans))
    return description


@settings(max_examples=10)
@given(st.lists(TEXTS, min_size=6, max_size=12, unique=True), st.randoms(use_true_random=True))
def test_order_and_batches_do_not_change_phrases(texts, random):
    order = random.sample(range(len(texts)), len(texts))
    documents = pd.DataFrame({"text": texts})
    with patch.object(phrase_statistics, "MAX_PHRASE_COUNT", 15):
        expected = describe_corpus(hsn.annotate(documents), np.arange(len(texts)))
        with (
            patch.object(batches, "BATCH_TOKEN_COUNT", 50),
            patch.object(index, "SPAN_CHUNK_SIZE", 30),
        ):
            actual = describe_corpus(hsn.annotate(documents.iloc[order]), np.argsort(order))
    np.testing.assert_equal(actual, expected)


def test_extension_does_not_cross_a_sentence_boundary():
    tokens = hsn.annotate(["We study the coral", "reef fish are the prey"])
    first = np.flatnonzero(tokens.forms[tokens.form_ids] == "reef")
    spans = group_spans(tokens, first, np.array([1]), is_whole=np.array([False]))
    _, columns = count_extensions(tokens, spans).nonzero()
    assert tokens.lemmas[columns % len(tokens.lemmas)].tolist() == ["fish"]


@pytest.mark.parametrize(("split_index", "is_merged"), [(None, True), (22, False)])
def test_acronym_definition_does_not_cross_a_document_boundary(split_index, is_merged):
    text = "It is a neural network (NN) that we train."
    texts = [text] if split_index is None else [text[:split_index], text[split_index:]]
    acronym_id, expansion_id = Corpus(hsn.annotate(texts)).concepts.find_phrase_ids(
        ["NN", "neural network"]
    )
    assert (acronym_id == expansion_id) == is_merged


def test_documents_without_phrases_have_empty_statistics():
    corpus = Corpus(hsn.annotate(["It is.", "They were."]))
    assert corpus.phrase_statistics.features.empty
    assert corpus.concepts.find_phrase_ids(["fire"]).tolist() == [-1]
