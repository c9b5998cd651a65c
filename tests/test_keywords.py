"""The contract of every keyword method, and the format of saved models."""

import inspect
import json
import re
import shutil
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hsn_nb as hsn
from hsn_nb.core.model_files import read_archive
from hsn_nb.graphs.cooccurrence import CooccurrenceConfig
from hsn_nb.keywords import extraction
from hsn_nb.keywords.registry import KEYWORD_METHODS, NAMED_METHODS
from hsn_nb.keywords.statistical.tfidf import score_tfidf
from hsn_nb.keywords.supervised import genex
from hsn_nb.keywords.supervised.salience import load_default_ranker
from hsn_nb.keywords.supervised.training import TRAINABLE_KINDS
from hsn_nb.nlp.lexicon import WEIGHTS_DIRECTORY

# Models without `kind` and `version`, trained on invented text, and the output of that release.
UNVERSIONED_DIRECTORY = Path(__file__).parent / "fixtures" / "rankers-unversioned"
STORED_KINDS = ("ranker", "kea")
ALL_NAMES = [*KEYWORD_METHODS, *TRAINABLE_KINDS]
SMALL_BATCH_TOKEN_COUNT = 300
NON_DEFAULT_OPTIONS = {
    "directed": True,
    "expand": False,
    "links": "sentence",
    "measure": "strength",
    "neighbours": 1,
    "nodes": "phrases",
    "scope": "collection",
    "stop_words": True,
    "threshold": 2,
    "weight": "jaccard",
    "window": 4,
    "words": 5,
}


@pytest.fixture(scope="module")
def stories():
    tokens = hsn.annotate(hsn.load_sample()[:6])
    assert len(tokens) > 2 * SMALL_BATCH_TOKEN_COUNT
    return tokens


@pytest.fixture(scope="module")
def labelled(news):
    """Label 30 stories with the top phrases of the default method."""
    stories = news.select_documents(np.arange(len(news.documents)) < 30)
    phrases = hsn.extract_keywords(stories, n=4).groupby("id")["phrase"].agg(list)
    documents = stories.documents.assign(keyphrases=stories.documents["id"].map(phrases))
    return replace(stories, documents=documents)


@pytest.fixture(scope="module")
def methods(labelled):
    """Map each method name to itself, and each trainable kind to a model."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(genex, "CHILD_COUNT", 20)
        models = {kind: hsn.train_keywords(labelled, kind) for kind in TRAINABLE_KINDS}
    return {name: name for name in KEYWORD_METHODS} | models


@pytest.fixture(params=ALL_NAMES)
def method(request, methods):
    """Each method name, then each kind of trained model."""
    return methods[request.param]


@pytest.fixture(scope="module")
def symbol_text():
    return hsn.annotate(
        "The quality of life → α ≤ 5 % ± β → α. The quality of life is € 5 ★ ★ in x y towns. "
        "Old gardens © and old gardens § need α = β + γ → ∑ 🙂 rain."
    )


@pytest.mark.parametrize("name", ALL_NAMES)
def test_method_never_returns_symbols(name, methods, symbol_text):
    phrases = hsn.extract_keywords(symbol_text, methods[name], n=100)["phrase"].tolist()
    assert phrases
    assert [phrase for phrase in phrases if not re.match(r"(?=.*[a-z]{2})\w.*\w$", phrase)] == []


@pytest.mark.parametrize("name", ALL_NAMES)
def test_method_applies_vocabulary_and_stop_phrases(name, methods, symbol_text):
    vocabulary = ["Quality of Life", "garden", "rain", "river"]
    actual = hsn.extract_keywords(
        symbol_text, methods[name], candidates=vocabulary, stop_phrases="rain"
    )
    assert dict(zip(actual["phrase"], actual["count"], strict=True)) == {
        "quality of life": 2,
        "gardens": 2,
    }
    assert np.isfinite(actual["score"]).all()


def test_stop_phrase_is_replaced_by_the_next_phrase(stories):
    story = stories.documents["text"][0]
    expected = hsn.extract_keywords(story, n=6)["phrase"].tolist()
    actual = hsn.extract_keywords(story, n=5, stop_phrases=[expected[0].upper()])
    assert actual["phrase"].tolist() == expected[1:]


def test_vocabulary_keeps_scores_and_collection_scope(stories):
    expected = hsn.extract_keywords(stories, "textrank", n=5, scope="collection")
    actual = hsn.extract_keywords(
        stories, "textrank", scope="collection", candidates=expected["phrase"]
    )
    assert actual["score"].tolist() == expected["score"].tolist()


def test_vocabulary_matches_whole_words_within_a_sentence():
    text = "We saw the rapist. A data set is in R. Ice is cold, like ice. Cream is not."
    actual = hsn.extract_keywords(text, candidates=["therapist", "dataset", "R", "ice cream"])
    assert sorted(actual["phrase"]) == ["R", "data set"]
    assert hsn.extract_keywords(["", "The bee."], candidates=["wasp"]).empty


def test_chinese_vocabulary_matches_terms_of_any_word_count():
    terms = ["自然语言处理", "深度学习的一种新方法"]  # the first ends in a stop word
    text = "自然语言处理是深度学习的一种新方法。"
    actual = hsn.extract_keywords(text, language="zh", candidates=terms)
    assert sorted(actual["phrase"]) == sorted(terms)


@pytest.mark.parametrize("candidates", [[], [" "], [3], 3, "missing.txt"])
def test_invalid_vocabulary_is_rejected(candidates):
    with pytest.raises(hsn.InputError, match="candidates"):
        hsn.extract_keywords("The bee.", candidates=candidates)


def test_no_two_names_give_the_same_ranking(methods, news):
    stories = news.select_documents(np.arange(len(news.documents)) < 12)
    names_by_ranking = {}
    for name in ALL_NAMES:
        ranking = tuple(hsn.extract_keywords(stories, methods[name])["phrase"])
        names_by_ranking.setdefault(ranking, []).append(name)
    assert [names for names in names_by_ranking.values() if len(names) > 1] == []


@pytest.mark.parametrize("kind", TRAINABLE_KINDS)
def test_model_learns_and_survives_saving(kind, methods, labelled, tmp_path):
    path = tmp_path / "model.npz"
    methods[kind].save(path)
    assert read_archive(path)["kind"] == kind
    actual = hsn.extract_keywords(labelled, hsn.load_ranker(path))
    pd.testing.assert_frame_equal(actual, hsn.extract_keywords(labelled, methods[kind]))
    metrics = hsn.evaluate_keywords(actual, labelled.documents, k=10, match="exact")
    assert metrics["recall"][0] > 25  # a random ranking of the n-grams has about 5


def test_kea_breaks_ties_and_removes_subphrases(methods, stories):
    table = hsn.extract_keywords(stories, methods["kea"], n=20)
    for _, rows in table.groupby("id"):
        assert rows["score"].is_unique
        phrases = [f" {phrase} " for phrase in rows["phrase"]]
        assert not any(phrase in "|".join(phrases[:rank]) for rank, phrase in enumerate(phrases))


def test_candidate_type_selects_noun_phrases(labelled):
    model = hsn.train_keywords(labelled, "kea", candidate_type="noun_phrases")
    actual = hsn.extract_keywords("The old garden is a small forest.", model)
    assert sorted(actual["phrase"]) == ["old garden", "small forest"]


THESAURUS_FILES = {
    "terms.csv": "term,relation,other\nriver,RT,fish\nstream,USE,river\nwater pollution\n",
    "terms.rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:skos="http://www.w3.org/2004/02/skos/core#">
        <skos:Concept rdf:about="a"><skos:prefLabel xml:lang="fr">fleuve</skos:prefLabel>
        <skos:prefLabel xml:lang="en">river</skos:prefLabel><skos:altLabel>stream</skos:altLabel>
        <skos:related rdf:resource="b"/></skos:Concept>
        <skos:Concept rdf:about="b"><skos:prefLabel>fish</skos:prefLabel></skos:Concept>
        <skos:Concept rdf:about="c"><skos:prefLabel>water pollution</skos:prefLabel></skos:Concept>
        </rdf:RDF>""",
}


@pytest.mark.parametrize("file_name", THESAURUS_FILES)
def test_command_line_trains_kea_with_a_thesaurus(file_name, run_cli, tmp_path):
    text = "The pollution of water is in the garden. The fish is in a river or a stream."
    documents_path = tmp_path / "documents.csv"
    pd.DataFrame({"text": [text], "keyphrases": ["river"]}).to_csv(documents_path, index=False)
    (tmp_path / file_name).write_text(THESAURUS_FILES[file_name], encoding="utf-8")
    path = tmp_path / "kea.npz"
    run_cli("train", "kea", documents_path, "--thesaurus", tmp_path / file_name, "--out", path)
    model = hsn.load_ranker(path)
    assert len(model.thesaurus.relations) == 1
    actual = hsn.extract_keywords([text, "No term."], model)
    assert actual.set_index("phrase")["count"].to_dict() == {
        "river": 2,
        "fish": 1,
        "pollution of water": 1,
    }

    content = path.read_bytes()
    assert "--overwrite" in run_cli("train", "kea", documents_path, "--out", path, status=1)
    assert "--overwrite" in run_cli("train", "vectors", "--out", path, status=1)
    assert path.read_bytes() == content
    run_cli("train", "kea", documents_path, "--out", path, "--overwrite")
    assert hsn.load_ranker(path).thesaurus is None


def test_command_line_applies_vocabulary_and_stop_phrases(run_cli, tmp_path):
    (tmp_path / "story.txt").write_text("The bee and the wasp are in the garden.")
    (tmp_path / "terms").write_text("bees\nwasps\n")
    arguments = ("--candidates", tmp_path / "terms", "--stop-phrase", "bee")
    assert run_cli("keywords", tmp_path / "story.txt", *arguments).strip().endswith(": wasp")


def test_method_gives_same_finite_scores_batched_and_unbatched(method, stories, monkeypatch):
    expected = hsn.extract_keywords(stories, method)
    assert expected["id"].nunique() == len(stories.documents)
    assert np.isfinite(expected["score"]).all()
    monkeypatch.setattr(extraction, "BATCH_TOKEN_COUNT", SMALL_BATCH_TOKEN_COUNT)
    actual = hsn.extract_keywords(stories, method)
    pd.testing.assert_frame_equal(actual, expected, check_exact=True)


def test_method_accepts_empty_and_one_word_texts(method):
    assert hsn.extract_keywords("", method).empty
    actual = hsn.extract_keywords(["", "Garden."], method)
    assert actual[["id", "phrase"]].to_numpy().tolist() == [["1", "Garden"]]
    assert np.isfinite(actual["score"]).all()


@pytest.mark.parametrize("name", NAMED_METHODS)
def test_each_declared_option_changes_the_result(name, news):
    stories = news.select_documents(np.arange(len(news.documents)) < 40)
    default = hsn.extract_keywords(stories, name)
    for option in sorted(NON_DEFAULT_OPTIONS.keys() & NAMED_METHODS[name].options):
        actual = hsn.extract_keywords(stories, name, **{option: NON_DEFAULT_OPTIONS[option]})
        assert not actual.empty, option
        assert not actual.equals(default), option
    with pytest.raises(hsn.InputError, match="no option 'undeclared'"):
        hsn.extract_keywords(stories, name, undeclared=1)


@pytest.mark.parametrize("name", KEYWORD_METHODS)
def test_spec_matches_function_signature(name):
    spec = KEYWORD_METHODS[name]
    expected = list(inspect.signature(spec.score_phrases).parameters)[1:]
    if "graph_options" in expected:
        expected.remove("graph_options")
        expected += [field.name for field in fields(CooccurrenceConfig)]
    assert spec.name == name
    assert sorted(spec.options) == sorted(expected)
    assert ("scope" in spec.options) == ("collection" in spec.scopes)


@pytest.mark.parametrize(("name", "expected"), [("textrank", True), ("tfidf", False)])
def test_batching_follows_the_spec(name, expected, stories, monkeypatch):
    calls = []

    def record_call(function, tokens, workers):
        calls.append(tokens)
        return function(tokens)

    monkeypatch.setattr(extraction, "map_document_batches", record_call)
    hsn.extract_keywords(stories, name)
    assert bool(calls) == expected


def test_user_function_is_never_batched(stories, monkeypatch):
    expected = hsn.extract_keywords(stories, "tfidf")
    monkeypatch.setattr(extraction, "BATCH_TOKEN_COUNT", SMALL_BATCH_TOKEN_COUNT)
    pd.testing.assert_frame_equal(hsn.extract_keywords(stories, score_tfidf), expected)


def test_user_function_receives_options():
    def score_named(tokens, factor=1):
        candidates = hsn.Candidates.of(tokens)
        return candidates, factor * candidates.count

    def score_variadic(tokens, **options):
        return score_named(tokens, **options)

    for function in (score_named, score_variadic):
        assert hsn.extract_keywords("The bee.", function, factor=3)["score"].tolist() == [3]
    with pytest.raises(hsn.InputError, match="Its options: factor"):
        hsn.extract_keywords("The bee.", score_named, window=3)


@pytest.mark.parametrize("measure", ["in_degree", "out_strength", "hubs", "authorities", "lin"])
def test_directional_measure_defaults_to_directed_graph(measure, stories):
    actual = hsn.extract_keywords(stories, measure)
    assert actual.equals(hsn.extract_keywords(stories, measure, directed=True))
    assert not actual.equals(hsn.extract_keywords(stories, measure, directed=False))


@pytest.mark.parametrize("kind", STORED_KINDS)
def test_unversioned_model_gives_recorded_scores(kind):
    expected = json.loads((UNVERSIONED_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
    model = hsn.load_ranker(UNVERSIONED_DIRECTORY / f"{kind}.npz")
    actual = hsn.extract_keywords(expected["texts"], model, n=4)
    recorded = pd.DataFrame(expected[kind])
    pd.testing.assert_frame_equal(actual[list(recorded)], recorded, check_dtype=False)


@pytest.mark.parametrize("kind", STORED_KINDS)
def test_unversioned_model_keeps_its_scores_when_saved(kind, stories, tmp_path):
    model = hsn.load_ranker(UNVERSIONED_DIRECTORY / f"{kind}.npz")
    model.save(tmp_path / "model.npz")
    actual = hsn.extract_keywords(stories, hsn.load_ranker(tmp_path / "model.npz"))
    pd.testing.assert_frame_equal(actual, hsn.extract_keywords(stories, model))


def test_saved_default_ranker_keeps_its_fixed_terms(stories, tmp_path):
    load_default_ranker().save(tmp_path / "model.npz")
    model = hsn.load_ranker(tmp_path / "model.npz")
    assert model.formula_weight > 0
    pd.testing.assert_frame_equal(
        hsn.extract_keywords(stories, model), hsn.extract_keywords(stories)
    )


def test_default_ranks_candidates_beyond_its_shortlist(stories):
    table = hsn.extract_keywords(stories, n=1000)
    assert table["rank"].max() > 2 * load_default_ranker().shortlist_size
    assert np.isfinite(table["score"]).all()


@pytest.mark.parametrize("kind", STORED_KINDS)
@pytest.mark.parametrize(
    ("version", "message"), [(99, "Upgrade"), (1, "missing"), ("x", "integer")]
)
def test_load_ranker_rejects_newer_or_damaged_file(kind, version, message, tmp_path):
    path = tmp_path / "model.npz"
    np.savez(path, kind=kind, version=version)
    with pytest.raises(hsn.InputError, match=message):
        hsn.load_ranker(path)


@pytest.mark.parametrize("file_name", ["namer.npz", "lexicon.npz"])
def test_load_ranker_rejects_other_weight_files(file_name):
    with pytest.raises(hsn.InputError, match="not a keyword ranker"):
        hsn.load_ranker(WEIGHTS_DIRECTORY / file_name)


@pytest.mark.parametrize("kind", STORED_KINDS)
@pytest.mark.parametrize(
    "source", [UNVERSIONED_DIRECTORY / "kea.npz", Path(__file__)], ids=["model", "text"]
)
def test_save_replaces_a_different_file_only_with_overwrite(kind, source, methods, tmp_path):
    path = Path(shutil.copy(source, tmp_path))
    with pytest.raises(hsn.InputError, match="overwrite=True"):
        methods[kind].save(path)
    assert path.read_bytes() == source.read_bytes()
    methods[kind].save(path, overwrite=True)
    hsn.load_ranker(path).save(path)  # equal content is not an overwrite
    assert path.read_bytes() != source.read_bytes()


@pytest.mark.parametrize(
    ("file_name", "kind"), [("keywords.npz", "ranker"), ("namer.npz", "scorer")]
)
def test_shipped_model_has_kind_and_version(file_name, kind):
    archive = read_archive(WEIGHTS_DIRECTORY / file_name)
    assert archive["kind"] == kind
    assert archive["version"] == 1


def test_a_batch_without_sentences_does_not_change_the_summary(monkeypatch):
    tokens = hsn.annotate(["", " ".join(hsn.load_sample("abstracts")["text"][:5])])
    expected = hsn.summarize(tokens)
    monkeypatch.setattr(extraction, "BATCH_TOKEN_COUNT", SMALL_BATCH_TOKEN_COUNT)
    pd.testing.assert_frame_equal(hsn.summarize(tokens), expected)
