"""Keyphrase lists, names, phrase trees and topic summaries."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hsn_nb as hsn
from hsn_nb.groups.document_groups import DocumentGroups
from hsn_nb.labeling.context import LabelingContext
from hsn_nb.labeling.name_candidates import has_common_word
from hsn_nb.labeling.registry import LABELING_METHODS
from hsn_nb.labeling.settings import Settings
from hsn_nb.phrases.corpus import Corpus
from hsn_nb.results.group_labels import GroupLabels

SHUFFLED_DOCUMENT_COUNT = 60
SUBJECTS = {
    "leopards": "The leopards (Panthera pardus) are near the livestock",
    "seabirds": "The seabirds nest on the cliffs",
    "salmon": "The salmon swim past the dams",
    "bats": "The bats sleep in the caves",
}


def label_groups(corpus, labels, method="hsn", **settings):
    groups = DocumentGroups.from_labels(labels, labels.max() + 1).restrict_to(corpus.is_included)
    return GroupLabels(LabelingContext(corpus, groups, Settings(**settings)), method)


@pytest.fixture(scope="module")
def ecology():
    """Build four groups of 12 papers that share one subject, and return them with their labels."""
    rows = [
        {
            "title": f"Capture-recapture for {subject}",
            "text": (
                f"Methods. {sentence} in plot {index}. We count {subject} by the capture-recapture {noun} at site {index}. "
                f"Our data on {subject} come from camera traps in year {index}."
            ),
        }
        for subject, sentence in SUBJECTS.items()
        for index, noun in enumerate(["method", "analysis", "methodology"] * 4)
    ]
    return Corpus(hsn.annotate(pd.DataFrame(rows))), np.arange(4).repeat(12)


@pytest.fixture(scope="module")
def shuffled_corpora():
    """Return the same news stories, with their group labels, in two orders."""
    documents = hsn.load_sample()[:SHUFFLED_DOCUMENT_COUNT]
    labels = np.arange(SHUFFLED_DOCUMENT_COUNT) % 3
    orders = [np.arange(len(labels)), np.random.default_rng(0).permutation(len(labels))]
    return [(Corpus(hsn.annotate(documents.iloc[order])), labels[order]) for order in orders]


@pytest.mark.parametrize("method", LABELING_METHODS)
def test_labels_do_not_depend_on_row_order(shuffled_corpora, method):
    original, shuffled = (label_groups(*pair, method, n=30) for pair in shuffled_corpora)
    assert_frame_equal(original.keyphrases, shuffled.keyphrases, atol=1e-5)
    assert original.names == shuffled.names
    assert_frame_equal(original.build_tree(0, 4, 3), shuffled.build_tree(0, 4, 3))


def test_names_state_each_subject_once(ecology):
    labels = label_groups(*ecology)
    for name, subject in zip(labels.names.values(), SUBJECTS, strict=True):
        assert name.startswith(subject)
        assert "Panthera" not in name
        assert "recapture" not in name


def test_phrases_are_spelled_as_when_whole_and_may_contain_of_the():
    texts = ["We see clouds.", "We see cloud cover and cloud height."]
    texts += ["It is osteonecrosis of the jaw.", "We treat osteonecrosis of the jaw."]
    concepts = Corpus(hsn.annotate(texts)).concepts
    phrase_ids = concepts.find_phrase_ids(["cloud", "osteonecrosis of the jaw"])
    assert concepts.get_surface_forms(phrase_ids) == ["clouds", "osteonecrosis of the jaw"]


def test_names_of_short_texts_include_verbs():
    verbs = ["activate", "cancel", "replace"]
    openings = ["How do I", "Can you", "I want to", "Where can I", "Please help me"]
    texts = [f"{opening} {verb} my card?" for verb in verbs for opening in openings]
    labels = label_groups(Corpus(hsn.annotate(texts)), np.arange(3).repeat(5))
    for verb, name in zip(verbs, labels.names.values(), strict=True):
        assert verb in name


def test_names_of_short_texts_without_verbs():
    labels = label_groups(Corpus(hsn.annotate(["The coral reef", "The honey bee"])), np.arange(2))
    assert labels.names == {0: "coral reef", 1: "honey bee"}


def test_corpus_subject_is_reported_once(ecology):
    labels = label_groups(*ecology)
    assert sum("recapture" in phrase.lower() for phrase in labels.subject_phrases) == 1
    assert not labels.keyphrases["phrase"].isin(labels.subject_phrases).any()


def test_variants_are_listed_once_and_hidden_together(ecology):
    corpus, labels = ecology
    single_group = np.zeros_like(labels)
    phrases = label_groups(corpus, single_group, n=30).keyphrases["phrase"]
    assert phrases.str.contains("recapture").sum() == 1
    for method in ("hsn", "hsn-paper"):
        hidden = label_groups(corpus, single_group, method, stop_phrases="capture-recapture method")
        assert not hidden.keyphrases["phrase"].str.contains("recapture").any()


@pytest.mark.parametrize("level", ["theme", "topic", "subtopic"])
def test_names_are_distinct_and_cover_their_documents(fitted, level):
    labels = fitted.state.get_labels(level)
    sizes = labels.context.groups.count_documents()
    assert len(set(labels.names.values())) == len(labels.names)
    for group_id, phrases in labels.name_phrases.items():
        incidence = labels.scores.index.get_incidence_matrix(
            labels.scores.index.find_phrase_ids(phrases)
        )
        counts = incidence[labels.context.get_own_rows(group_id)].sum(axis=0)
        assert (counts >= 0.1 * sizes[group_id]).all()
        assert not any(has_common_word(phrases[0], other) for other in phrases[1:])


def test_name_adds_to_parent_name(fitted):
    labels = fitted.state.get_labels("subtopic")
    sibling_counts = np.bincount(labels.parent_ids[labels.context.groups.group_ids])
    for group_id, phrases in labels.name_phrases.items():
        parent_id = labels.parent_ids[group_id]
        is_inherited = set(phrases) <= set(labels.parent.name_phrases[parent_id])
        assert sibling_counts[parent_id] == 1 or not is_inherited


@pytest.mark.parametrize("method", ["hsn", "hsn-paper"])
def test_counts_are_of_own_documents_when_collections_overlap(ecology, method):
    corpus, labels = ecology
    probabilities = 0.2 + 0.2 * np.eye(4, dtype=np.float32)[labels]
    groups = DocumentGroups.from_probabilities(probabilities, 0.1)
    group_labels = GroupLabels(LabelingContext(corpus, groups, Settings(tau=0.1)), method)
    node_counts = dict(group_labels.build_network(0).nodes(data="documents"))
    assert groups.membership[[0]].sum() == 48
    assert group_labels.keyphrases["documents"].max() == 12
    assert group_labels.build_tree(0, 4, 3)["documents"].max() == 12
    assert max(node_counts.values()) == 12


def test_tree_has_kinds_and_stated_hyponyms_but_no_trivial_children():
    texts = [
        "We treat postmenopausal osteoporosis with bisphosphonates such as alendronate.",
        "We prevent osteoporosis with bisphosphonates. The osteoporosis rates are low.",
        "We diagnose osteoporosis by the osteoporosis method. The results are in a table.",
    ]
    documents = [f"{text} It is trial {index}." for index, text in enumerate(texts * 6)]
    labels = label_groups(Corpus(hsn.annotate(documents)), np.zeros(len(documents), int))
    edges = labels.build_tree(0, 4, 3).query("depth > 0")
    assert set(zip(edges["parent"], edges["phrase"], strict=True)) == {
        ("osteoporosis", "postmenopausal osteoporosis"),
        ("bisphosphonates", "alendronate"),
    }


@pytest.mark.parametrize("method", ["hsn", "lda"])
def test_topics_with_empty_collections_have_keyphrases_and_names(result, method):
    reranked = result.rerank(method, tau=1.0)
    assert reranked.keyphrases["topic"].nunique() == len(result.topics)
    assert "(no phrase)" not in reranked.topics["name"].tolist()


def test_two_lambda_measures_are_both_used(result):
    measures = {
        lambda graph: dict(graph.in_degree()): 1,
        lambda graph: dict(graph.out_degree()): 1,
    }
    scores = result.rerank("hsn-paper", measures=measures).state.get_labels().scores
    first, second = (scores.table[name] for name in scores.component_columns)
    assert not first.equals(second)


def test_topic_summary_quotes_statements_of_different_documents(fitted):
    summary = hsn.summarize(fitted, topic=0)
    documents = fitted.get_documents(0).set_index("id")
    assert summary["id"].nunique() == len(summary) == 3
    for row in summary.itertuples():
        assert documents.loc[row.id, row.field][row.start : row.end] == row.sentence
        assert len(row.sentence.split()) >= 8
