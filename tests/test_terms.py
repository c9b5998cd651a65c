"""Terms are kept whole, as keyword candidates and as topic concepts."""

import numpy as np
import pytest
import spacy

import hsn_nb as hsn
from hsn_nb.nlp.pos_tags import is_word
from hsn_nb.phrases.corpus import Corpus
from hsn_nb.phrases.spans import find_noun_phrases, join_span_text

TERMS = [
    ("en", "Genetically modified crops are common.", "genetically modified crops"),
    ("en", "We use spatially explicit capture-recapture.", "spatially explicit capture-recapture"),
    ("en", "Chromium(VI) is toxic.", "chromium(VI)"),
    ("en", "Wells contain iron (III) oxide.", "iron(III) oxide"),
    ("pt", "É a qualidade de vida.", "qualidade de vida"),
    ("en", "Poly(lactic acid) is brittle.", "poly(lactic acid)"),
    ("en", "We blend poly(3-hydroxybutyrate) with starch.", "poly(3-hydroxybutyrate)"),
    ("en", "It oxidizes the NAD(P)H in cells.", "NAD(P)H"),
    ("en", "How do I top up?", "top up"),
    ("en", "I can't log in", "log in"),
    ("en", "Why was my card declined?", "card declined"),
    ("es", "Suben los tipos de interés.", "tipos de interés"),
    ("fr", "Il a peur pour les taux d'intérêt.", "taux d'intérêt"),
    ("hi", "शहर में वायु प्रदूषण है।", "वायु प्रदूषण"),
]


def list_candidates(tokens, **options):
    spans = find_noun_phrases(tokens, **options)
    return join_span_text(tokens, spans.first, spans.length).to_pylist()


@pytest.mark.parametrize(("language", "text", "term"), TERMS)
def test_term_is_a_candidate_and_a_concept(language, text, term):
    tokens = hsn.annotate([text], language)
    assert term in list_candidates(tokens)
    assert term in list_candidates(tokens, include_nested=True)
    concepts = Corpus(tokens).concepts
    assert concepts.get_surface_forms(concepts.find_phrase_ids([term])) == [term]


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("We grow genetically modified crops.", "modified crops"),
        ("We saw a significantly higher yield.", "significantly higher yield"),
        ("How do I top up?", "top"),
        ("We reduce chromium(VI) in wells.", "VI"),
        ("We train a network(CNN) on it.", "network(CNN)"),
    ],
)
def test_fragment_is_not_a_candidate(text, fragment):
    assert fragment not in list_candidates(hsn.annotate([text]), include_nested=True)


def test_published_candidates_have_only_adjectives_and_nouns():
    tokens = hsn.annotate(["We fit spatially explicit models.", "Why was my card declined?"])
    assert list_candidates(tokens, include_participles=False) == ["explicit models", "card"]


def test_bracketed_name_is_one_token_with_a_pipeline():
    tokens = hsn.annotate(["We blend poly(lactic acid) films."], nlp=spacy.blank("en"))
    assert "poly(lactic acid)" in list_candidates(tokens, include_nested=True)


def test_symbols_are_not_words():
    tokens = hsn.annotate(["The sum = 3 ± 1 % of $ § ∑ 😀 → costs"])
    forms = tokens.forms[tokens.form_ids[np.flatnonzero(is_word(tokens.pos))]]
    assert forms.tolist() == ["the", "sum", "of", "costs"]
