"""The scikit-learn estimators follow its conventions, with one output row for each text."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from hsn_nb import InputError
from hsn_nb.estimators import KeyphraseVectorizer, TopicExtractor

# The checks that need no numeric input. `check_estimator` skips every check of a text estimator.
CHECK_NAMES = [
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_valid_tag_types",
    "check_mixin_order",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_get_params_invariance",
    "check_set_params",
]


def densify(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


@pytest.fixture(scope="module", params=[TopicExtractor(3), KeyphraseVectorizer()], ids=repr)
def estimator(request, papers):
    return clone(request.param).fit(papers["text"])


@pytest.mark.parametrize(
    "check_name", [name for name in CHECK_NAMES if hasattr(estimator_checks, name)]
)
def test_estimator_check_passes(estimator, check_name):
    getattr(estimator_checks, check_name)(type(estimator).__name__, clone(estimator))


def test_transform_requires_fit(estimator):
    with pytest.raises(NotFittedError):
        clone(estimator).transform(["A text."])


def test_fit_transform_equals_transform_after_pickling(estimator, papers):
    texts = [*papers["text"], papers["text"][0], "", "Erratum"]
    refitted = clone(estimator)
    expected = densify(refitted.fit_transform(iter(texts)))
    restored = pickle.loads(pickle.dumps(refitted))
    np.testing.assert_allclose(densify(restored.transform(texts)), expected, atol=1e-6)
    assert expected.shape == (len(texts), len(restored.get_feature_names_out()))
    np.testing.assert_allclose(expected[-3], expected[0])


def test_row_does_not_depend_on_its_batch(estimator, papers):
    texts = [papers["text"][0] + " More follows.", "", None, papers["text"][1]]
    rows = [densify(estimator.transform([text]))[0] for text in texts]
    np.testing.assert_allclose(
        densify(estimator.transform(pd.Series(texts, [7, 7, 3, 1]))), rows, atol=1e-6
    )
    assert [row.any() for row in rows] == [True, False, False, True]


def test_text_is_not_read_as_a_path(estimator, papers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zz.txt").write_text(papers["text"][0])
    assert not densify(estimator.transform(["zz.txt"])).any()


@pytest.mark.parametrize("texts", ["one text", [], [1, 2], np.array([["a", "b"]]), None])
def test_invalid_input_is_rejected(estimator, texts):
    with pytest.raises(InputError, match="X must"):
        estimator.transform(texts)


def test_pipeline_classifies_held_out_texts(estimator, papers):
    pipeline = make_pipeline(clone(estimator), LogisticRegression())
    assert cross_val_score(pipeline, papers["text"], np.arange(60) % 3, cv=2).min() > 0.9


def test_topic_columns_follow_curation(papers):
    extractor = TopicExtractor(3).set_output(transform="pandas").fit(papers["text"])
    extractor.result_.merge(0, 1).rename(0, "Merged")
    table = extractor.transform(papers["text"])
    assert table.shape == (60, 2)
    assert table.columns[0] == "0: Merged"
    assert (
        extractor.predict(papers["text"]).tolist() == extractor.result_.documents["topic"].tolist()
    )


def test_vectorizer_parameters_limit_the_counts(papers):
    counts = KeyphraseVectorizer(max_features=4, binary=True).fit_transform(papers["text"])
    assert (counts.shape[1], counts.max()) == (4, 1)
    with pytest.raises(InputError, match="min_df=61"):
        KeyphraseVectorizer(min_df=61).fit(papers["text"])
