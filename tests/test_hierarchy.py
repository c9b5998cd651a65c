"""The topic model and its three levels: invariants, curation and added documents."""

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import hsn_nb as hsn
from hsn_nb.topic_models import vector_model

LEVELS = ("theme", "topic", "subtopic")
RECIPE = "Whisk the eggs with sugar, fold in sifted flour and bake the cake for forty minutes."


def get_tables(result):
    return [result.themes, result.topics, result.subtopics]


def assert_results_equal(actual, expected):
    for actual_table, expected_table in zip(get_tables(actual), get_tables(expected), strict=True):
        assert_frame_equal(actual_table, expected_table)


def assert_levels_nest(result):
    themes, topics, subtopics = (table.set_index(table.columns[0]) for table in get_tables(result))
    assert topics.groupby("theme")["documents"].sum().equals(themes["documents"])
    assert subtopics.groupby("topic")["documents"].sum().equals(topics["documents"])
    for level, table in zip(LEVELS, (themes, topics, subtopics), strict=True):
        sizes = [len(result.get_documents(group_id, level=level)) for group_id in table.index]
        assert sizes == table["documents"].tolist()


@pytest.mark.parametrize("engine", ["vectors", "sparse", "gensim"])
def test_row_order_changes_nothing(engine, monkeypatch):
    monkeypatch.setattr(vector_model, "SAMPLE_SIZE", 80)
    monkeypatch.setattr(vector_model, "SAMPLE_SIZE_PER_TOPIC", 1)
    documents = hsn.load_sample()[:120]
    expected = hsn.extract_topics(documents, 3, engine=engine)
    actual = hsn.extract_topics(documents.sample(frac=1, random_state=0), 3, engine=engine)
    assert_results_equal(actual, expected)
    assert_frame_equal(actual.keyphrases, expected.keyphrases)
    assert_frame_equal(actual.shares.sort_index(), expected.shares.sort_index(), check_exact=True)


def test_batches_give_same_probabilities_in_threads_and_sequentially(news, monkeypatch):
    monkeypatch.setattr(vector_model, "SAMPLE_SIZE", 100)
    model = hsn.extract_topics(news).state.fit.model
    expected = model.predict_probabilities(news)
    monkeypatch.setattr(vector_model, "BATCH_DOCUMENT_COUNT", 64)
    threaded = model.predict_probabilities(news)
    with joblib.parallel_config(backend="sequential"):
        np.testing.assert_array_equal(model.predict_probabilities(news), threaded)
    np.testing.assert_allclose(threaded, expected, atol=1e-4)


def test_batches_run_on_dask(news, monkeypatch):
    from dask.distributed import Client

    monkeypatch.setattr(vector_model, "SAMPLE_SIZE", 100)
    monkeypatch.setattr(vector_model, "BATCH_DOCUMENT_COUNT", 64)
    model = hsn.extract_topics(news).state.fit.model
    expected = model.predict_probabilities(news)
    with (
        Client(processes=False, dashboard_address=None) as client,
        joblib.parallel_config(backend="dask"),
    ):
        actual = model.predict_probabilities(news, workers=-1)
        assert client.cluster.scheduler.n_tasks > 0
    np.testing.assert_array_equal(actual, expected)


def test_default_topic_count_recovers_planted_subjects():
    rng = np.random.default_rng(0)
    subjects = [
        "bee pollen hive nectar queen honey wax swarm",
        "galaxy star quasar telescope redshift nebula orbit comet",
        "bank loan inflation mortgage interest credit debt currency",
        "tumor surgery patient chemotherapy biopsy nurse clinic dose",
    ]
    texts = [", ".join(rng.choice(subject.split(), 12)) for subject in subjects * 40]
    result = hsn.extract_topics(pd.DataFrame({"text": texts, "labels": list("abcd") * 40}))
    assert len(result.topics) == 4
    assert hsn.evaluate_topics(result)["nmi"] == 100
    assert result.topics["stability"].min() == 1


def test_short_texts_are_grouped_by_their_verbs():
    actions = ["was declined", "got declined", "was stolen", "got stolen"]
    texts = [f"My card {number} {action}" for number in range(4) for action in actions]
    topics = hsn.extract_topics(texts, 2).documents["topic"]
    assert topics.tolist() in ([0, 0, 1, 1] * 4, [1, 1, 0, 0] * 4)


def test_unrelated_document_gets_no_topic(fitted, papers):
    assigned = fitted.assign([RECIPE, "Israeli troops entered the Gaza Strip, Arafat said."])
    assert assigned["topic"].isna().tolist() == [True, False]
    assert assigned.loc[0, ["share", "theme"]].isna().all()

    with_recipe = pd.concat([papers, pd.DataFrame({"id": ["cake"], "text": [RECIPE]})])
    topics = hsn.extract_topics(with_recipe, 3).documents["topic"]
    assert topics.isna().tolist() == [False] * len(papers) + [True]


@pytest.mark.parametrize(
    "texts",
    [
        ["Bees dance."],
        ["Bees dance."] * 60,
        ["bee", "reef"],
        ["Bees dance.", "", "123", "Reefs die."],
    ],
)
def test_degenerate_corpus_has_all_levels(texts):
    result = hsn.extract_topics(texts)
    assert result.topics["documents"].sum() > 0
    assert_levels_nest(result)


def test_curation_keeps_levels_nested_and_survives_saving(result, tmp_path):
    other_theme_topic = result.topics.query("theme != theme[0]")["topic"].iloc[0]
    result.merge(0, other_theme_topic).merge(0, 1, level="theme").rename(0, "All", level="theme")
    separate = result.split(0, 3)
    first, second, _ = result.subtopics.query("topic == 0")["subtopic"]
    assert len(separate.topics) == 3
    result.merge(first, second, level="subtopic").rename(first, "Mine", level="subtopic")
    assert_levels_nest(result)
    assert result.themes["name"][0] == "All"
    assert result.subtopics.query("topic == 0")["name"].tolist()[0] == "Mine"

    result.save(tmp_path)
    loaded = hsn.load(tmp_path)
    assert_results_equal(loaded, result)
    assert_frame_equal(loaded.edits, result.edits)

    loaded.revert_edit(0)
    assert loaded.edits["action"].tolist() == ["merge", "rename"]
    assert other_theme_topic in loaded.topics["topic"].tolist()
    assert_levels_nest(loaded)


def test_subtopics_of_different_topics_are_not_merged(result):
    first, second = result.subtopics.groupby("topic")["subtopic"].first()[:2]
    with pytest.raises(hsn.InputError, match="Merge those topics first"):
        result.merge(first, second, level="subtopic")
    with pytest.raises(hsn.InputError, match=r"'themes'.*theme, topic, subtopic"):
        result.rename(0, "Mine", level="themes")


@pytest.mark.parametrize(
    "edit",
    [
        lambda result: result.rename(1, "Mine"),
        lambda result: result.merge(1, 2),
        lambda result: result.merge(0, 1, level="theme"),
        lambda result: result.split(1, 4),
        lambda result: result.hide(["Qantas", "Israel"]),
        lambda result: result.merge_synonyms("airline", "Qantas"),
        lambda result: result.adopt(result.rerank(n=3)),
    ],
)
def test_undo_and_revert_restore_tables(fitted, result, edit):
    edit(result)
    assert len(result.edits) == 1
    assert not all(map(pd.DataFrame.equals, get_tables(result), get_tables(fitted)))
    assert_results_equal(result.revert_edit(0), fitted)
    assert_results_equal(result.undo().undo(), fitted)


def test_added_documents_keep_ids_names_and_curation(tmp_path):
    documents = hsn.load_sample()[["text"]].assign(year=[2001] * 250 + [2002] * 50)
    result = hsn.extract_topics(documents[:250], 6).merge(0, 5).rename(1, "Mine").hide("Sydney")
    result.split(1, 2)
    result.save(tmp_path)
    extended = hsn.load(tmp_path).add_documents(documents[250:].reset_index(drop=True))

    assert extended.documents["id"].tolist() == [str(row) for row in range(300)]
    assert_frame_equal(extended.documents[:250], result.documents)
    expected_topics = result.assign(documents[250:])["topic"].tolist()
    assert extended.documents["topic"][250:].tolist() == expected_topics
    for actual, expected in zip(get_tables(extended), get_tables(result), strict=True):
        assert_frame_equal(actual.iloc[:, :2], expected.iloc[:, :2])
        assert actual["documents"].sum() > expected["documents"].sum() + 30
    assert "Sydney" not in extended.keyphrases["phrase"].tolist()
    assert "2002" in hsn.charts.trends(extended).to_json()
    assert_levels_nest(extended)

    extended.save(tmp_path)
    assert_results_equal(hsn.load(tmp_path), extended)


def test_adding_known_documents_changes_no_count(result):
    expected = result.topics["documents"].tolist()
    result.add_documents(hsn.load_sample()[:20])
    assert result.topics["documents"].tolist() == expected
    assert result.documents["id"].is_unique


class SubjectEncoder:
    """A multilingual encoder that knows two subjects."""

    def encode(self, texts):
        return [
            [("bee" in text) + ("abeille" in text), ("reef" in text) + ("récif" in text), 0.1]
            for text in texts
        ]


def test_multilingual_embeddings_group_subjects_across_languages(tmp_path):
    templates = [
        "The bee of {} is in the hive with the queen.",
        "The reef of {} is in the sea with the fish.",
        "Une abeille de {} vole dans le jardin et sur les fleurs.",
        "Le récif de {} est dans la mer avec les poissons et les algues.",
    ]
    texts = [template.format(1990 + index) for index in range(15) for template in templates]
    result = hsn.extract_topics(texts, 2, embeddings=SubjectEncoder())
    assert result.documents["topic"].tolist() in ([0, 1] * 30, [1, 0] * 30)
    assert result.topics["documents"].tolist() == [30, 30]
    new_text = ["Les abeilles sont dans la ruche et dans les champs."]
    assert result.assign(new_text)["topic"][0] == result.documents["topic"][0]

    result.save(tmp_path)
    with pytest.raises(hsn.InputError, match="embeddings is required"):
        hsn.load(tmp_path).assign(new_text)
    assigned = hsn.load(tmp_path).assign(new_text, embeddings=SubjectEncoder().encode(new_text))
    assert assigned["topic"][0] == result.documents["topic"][0]


def test_embedding_array_determines_topics():
    texts = [f"Report number {index} on the matter." for index in range(60)]
    planted = np.arange(60) % 3
    result = hsn.extract_topics(texts, 3, embeddings=np.eye(3)[planted])
    assert result.documents.groupby(planted)["topic"].nunique().tolist() == [1, 1, 1]
    assert result.documents["topic"].nunique() == 3
    with pytest.raises(hsn.InputError, match="engine='sparse'"):
        hsn.extract_topics(texts, 3, embeddings=np.eye(3)[planted], engine="sparse")
