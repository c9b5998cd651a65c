"""Edge cases: missing values, tiny and huge inputs, markup, boilerplate and determinism."""

import os
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hsn_nb as hsn
from hsn_nb.cleaning.boilerplate import BOILERPLATE_RULES
from hsn_nb.cleaning.markup import MARKUP_RULES, clean_texts
from hsn_nb.keywords.registry import KEYWORD_METHODS, NAMED_METHODS
from hsn_nb.labeling.registry import LABELING_METHODS


def extract_phrases(text, title=""):
    """Return all candidate phrases of one document, which must have at least one."""
    document = pd.DataFrame({"title": [title], "text": text})
    phrases = hsn.extract_keywords(document, "tfidf", n=99)["phrase"].tolist()
    assert phrases
    return phrases


def test_empty_and_numeric_cells_keep_their_rows(papers, caplog):
    unusable = pd.DataFrame({"id": list("abcde"), "text": ["", None, np.nan, 3.5, "And so it is."]})
    result = hsn.extract_topics(pd.concat([papers, unusable]), 3)
    assert result.documents["id"][-5:].tolist() == list("abcde")
    assert result.documents["topic"][-5:].isna().all()
    [message] = caplog.messages
    assert message.startswith("5 of 65 documents")
    assert len(result.topics) == 3
    assert (result.topics["name"] != "").all()


@pytest.mark.parametrize("method", LABELING_METHODS)
@pytest.mark.parametrize(
    "texts", [5, 1, ["bee"], ["Bees hum.", "Cats purr."], ["The bee. " * 50] * 3]
)
def test_tiny_corpus_is_labeled_and_explorable(papers, tmp_path, method, texts):
    result = hsn.extract_topics(papers[:texts] if isinstance(texts, int) else texts, method=method)
    labeled_topics = set(result.keyphrases["topic"])
    assert labeled_topics == set(result.topics.query("name != '(no phrase)'")["topic"])
    if method not in ("hsn-paper", "ngram-tf-itf", "tpr"):  # these list no single word
        assert labeled_topics == set(result.topics["topic"])
    assert np.isfinite(result.keyphrases["score"]).all()
    assert result.tree(0).empty == (0 not in labeled_topics)
    assert result.network(0).is_directed()
    for phrase in result.keyphrases["phrase"][:1]:
        assert result.why(phrase)["documents"] > 0
    if method == "hsn":
        hsn.report(result, tmp_path / "a.html")
        assert result.centralities(0).shape[1] == 8 and hsn.explore(result).status.value == ""


def test_topic_without_documents_has_keyphrases_or_says_that_it_has_none(result):
    for method in LABELING_METHODS:
        reranked = result.rerank(method, tau=1.0)
        if method in ("hsn", "lda"):
            assert reranked.keyphrases["topic"].nunique() == len(result.topics)
        else:
            assert reranked.keyphrases.empty
            assert set(reranked.topics["name"]) == {"(no phrase)"}


@pytest.mark.parametrize(
    ("docs", "n_topics", "remedy"),
    [
        (["A bee.", "A cat."], 3, "at most 2"),
        (["It is.", ""], None, "no document has a noun"),
        ([], None, "at least one"),
    ],
)
def test_insufficient_text_error_states_remedy(docs, n_topics, remedy):
    with pytest.raises(hsn.InputError, match=f"(?i){remedy}"):
        hsn.extract_topics(docs, n_topics)


@pytest.mark.parametrize("method", KEYWORD_METHODS)
def test_degenerate_texts_get_finite_scores(method):
    texts = ["- bees\n- wasps\n- ants", "honey " * 40, "Garden.", "", "of the", "!!! 123"]
    keywords = hsn.extract_keywords(texts, method)
    assert {"0", "2"} <= set(keywords["id"]) <= {"0", "1", "2"}
    assert np.isfinite(keywords["score"]).all()
    for text_without_nouns in texts[3:]:
        assert hsn.extract_keywords(text_without_nouns, method).empty


def test_ten_megabyte_text_is_not_truncated():
    text = "The garden has a pond and an old wall. " * 270_000 + "We saw the purple heron."
    table = hsn.extract_keywords(text, n=20).set_index("phrase")
    assert table.loc["purple heron", "end"] == len(text) - 1


TERMS = [
    "self-driving car",
    "COVID-19",
    "SARS-CoV-2",
    "C++",
    "5G",
    "p53",
    "Alzheimer's disease",
    "E. coli",
    "data",
    "social media",
    "higher education",
    "LED",
    "AIDS",
    "United States",
    "type 2 diabetes",
]


@pytest.mark.parametrize("term", TERMS)
def test_technical_term_keeps_its_surface_form(term):
    assert term in extract_phrases(f"This is about the {term} in the town.")


def test_acronym_is_distinct_from_lowercase_word():
    assert {"LED", "lead", "AIDS", "aid"} <= set(
        extract_phrases("The LED and the lead. The aid is for AIDS.")
    )


def test_phrases_exclude_determiners_and_pronouns():
    assert extract_phrases(
        "The document is long. Each document has it. Our other documents do."
    ) == ["document"]


def test_phrases_stop_at_titles_commas_and_stop_words():
    phrases = extract_phrases("Water quality is low in rivers, lakes and ponds.", "On soil erosion")
    assert {phrase.lower() for phrase in phrases} == {
        "soil erosion",
        "water quality",
        "rivers",
        "lakes",
        "ponds",
    }


@pytest.mark.parametrize("convert_case", [str.title, str.upper])
def test_title_case_does_not_change_phrases(convert_case):
    title = "deep neural networks for the detection of breast cancer"
    assert extract_phrases("", convert_case(title)) == extract_phrases("", title)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Schrödinger equation", "Schrödinger equation"),
        ("Schro\u0308dinger equation", "Schrödinger equation"),
        (r"Schr\"odinger equation", "Schrödinger equation"),
        (r"Schr{\"o}dinger equation", "Schrödinger equation"),
        (r"$\mathbb{R}^n$ manifold", "manifold"),
        (r"\emph{convex hull}", "convex hull"),
        ("vitamin D<sub>3</sub>", "vitamin D3"),
        ("R&amp;D budget", "R&D budget"),
        ("code (https://example.org/my_code, me@example.org)", "code"),
    ],
)
def test_markup_is_removed_from_phrases(markup, expected):
    assert extract_phrases(f"It is about the {markup}.") == [expected]


@pytest.mark.parametrize(
    "template",
    [
        "{} © 2016 Elsevier Ltd. All rights reserved.",
        "© 2016 Elsevier Ltd. All rights reserved. {}",
        "{} Crown Copyright © 2013 Published by Elsevier B.V.",
        "{} (C) 2010 Wiley Periodicals, Inc.",
        "© The Author(s) 2025. {}",
        "BACKGROUND: {}",
        "Materials and methods: {}",
    ],
)
def test_boilerplate_does_not_change_phrases(template):
    abstract = "We show that the coral reef is in danger, and that it depends on the water quality of the lagoon."
    assert extract_phrases(template.format(abstract)) == extract_phrases(abstract)


@pytest.mark.parametrize(
    "text", ["蜜蜂正在消失，我们不知道原因。", "Die Bienen sterben, und wir wissen nicht warum."]
)
def test_non_english_text_error_names_language(text):
    for extract in (hsn.extract_keywords, hsn.extract_topics):
        with pytest.raises(hsn.InputError, match="language"):
            extract([text])


@pytest.mark.parametrize(
    "method",
    [
        *(name for name, spec in NAMED_METHODS.items() if not spec.uses_corpus_statistics),
        "katz",
        "closeness",
    ],
)
def test_batching_does_not_change_keywords(news, method, monkeypatch):
    monkeypatch.setattr("hsn_nb.keywords.extraction.BATCH_TOKEN_COUNT", 1500)
    batched = hsn.extract_keywords(news.documents[:30], method)
    for index in (0, 7, 29):
        expected = hsn.extract_keywords(news.documents[index : index + 1], method)
        actual = batched[batched["id"] == str(index)].reset_index(drop=True)
        assert not expected.empty
        pd.testing.assert_frame_equal(actual, expected, check_exact=True)


def test_output_is_independent_of_hash_seed_and_thread_count(run_python):
    code = "from hsn_nb.cli import main\nfor m in ('hsn', 'hsn-paper'): main(['topics', '--sample', '--format', 'json', '--method', m])\nmain(['keywords', '--sample'])"
    first_output, second_output = (
        run_python(code, env=os.environ | {"PYTHONHASHSEED": n, "OMP_NUM_THREADS": n}) for n in "12"
    )
    assert first_output == second_output
    assert len(first_output) > 10_000


MARKUP_FRAGMENTS = [
    *"$\\{}<>/&;@.-:© \n",
    "\\'",
    "<sub>",
    "&amp;",
    "http://",
    "Copyright ",
    "2020",
    "bee",
    "É",
    "Results",
    "😀",
]


@given(st.lists(st.sampled_from(MARKUP_FRAGMENTS), max_size=30).map("".join))
def test_cleaning_preserves_offsets(text):
    cleaned = clean_texts(pa.array([text], pa.large_string()))
    cleaned = clean_texts(cleaned, BOILERPLATE_RULES)
    assert len(cleaned[0].as_py()) == len(text)
    tokens = hsn.annotate([f"It is the bee of the {text}"])
    assert len(tokens.start) >= 6
    assert (tokens.start < tokens.end).all()
    assert (tokens.end[:-1] <= tokens.start[1:]).all()


@given(
    st.lists(
        st.sampled_from(["the", "honey", "bees", "wild", ",", ".", "of", "Café", "😀", "sting"]),
        max_size=25,
    ).map(" ".join)
)
def test_keyword_offsets_match_phrase(text):
    text += ". The garden is in the town."  # guarantees a keyword
    keywords = hsn.extract_keywords(text)
    assert not keywords.empty
    for row in keywords.itertuples():
        assert text[row.start : row.end].lower() == row.phrase.lower()


@pytest.mark.timeout(15)
@pytest.mark.parametrize(
    "unit",
    ["$a ", "<a ", "\\(", "\\cite{", "a.", "a@", "© A ", "Results ", "&#", " ", "\n ", "www."],
)
def test_cleaning_patterns_avoid_catastrophic_backtracking(unit):
    """The timeout is the check: linear patterns need about 1 s, quadratic ones 25 s or more."""
    line = unit * (300_000 // len(unit))
    for rule in [*MARKUP_RULES, *BOILERPLATE_RULES]:
        re.sub(rule.pattern, rule.replace_match, line)
