"""Topic extraction, curation, saving and export."""

import csv
import json
import signal
import subprocess
import weakref
import zipfile
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from pandas.testing import assert_frame_equal

import hsn_nb as hsn
from hsn_nb.labeling.registry import LABELING_METHODS


@pytest.mark.parametrize("engine", ["sparse", "gensim"])
def test_planted_topics_are_recovered_without_generic_phrases(papers, engine):
    result = hsn.extract_topics(papers, 3, engine=engine)
    assert hsn.evaluate_topics(result)["nmi"] > (95 if engine == "sparse" else 40)
    assert "experimental results" not in result.keyphrases["phrase"].tolist()


def test_fitted_gensim_model_keeps_topic_ids(papers):
    words = [text.lower().replace(".", "").split() for text in papers["text"]]
    dictionary = Dictionary(words)
    dictionary.filter_extremes(2, 0.5)
    bags = [dictionary.doc2bow(document) for document in words]
    lda = LdaModel(bags, 3, dictionary, passes=20, random_state=1)
    is_equal = hsn.extract_topics(papers, engine=lda).documents["topic"] == lda.inference(bags)[
        0
    ].argmax(axis=1)
    assert is_equal.mean() > 0.9


def test_extraction_ignores_gold_columns(papers):
    assert_frame_equal(
        hsn.extract_topics(papers, 3).keyphrases,
        hsn.extract_topics(papers.drop(columns=["keyphrases", "labels"]), 3).keyphrases,
    )


@pytest.mark.parametrize("method", LABELING_METHODS)
def test_tree_counts_equal_evidence_counts(result, method):
    result = result.rerank(method)
    tree = result.tree(1)
    counts = result.evidence(tree["phrase"].tolist(), 1).groupby("phrase")["id"].nunique()
    assert counts.to_dict() == dict(zip(tree["phrase"], tree["documents"], strict=True))
    assert result.keyphrases.groupby("topic")["score"].is_monotonic_decreasing.all()


def test_spelling_variants_merge_into_one_phrase():
    forms = [
        "convolutional neural networks (CNNs)",
        "Convolutional Neural Network",
        "CNN",
        "convolutional neural-network",
    ]
    result = hsn.extract_topics(
        [f"We rely on the {form} in trial {i}." for i, form in enumerate(forms * 2)], 1
    )
    assert result.why("CNN")["documents"] == 8
    assert result.keyphrases["phrase"].str.contains("CNN|[Cc]onvolutional").sum() == 1


def test_synonyms_and_stop_phrases(result):
    expected_ids = set(result.evidence(["Israel", "Gaza Strip"])["id"])
    result.merge_synonyms("the Levant", "Israel", "Gaza Strip").hide("FIREFIGHTER")
    listed = set(result.keyphrases["phrase"])
    assert "the Levant" in listed and not listed & {"Israel", "Gaza Strip", "firefighters"}
    assert set(result.evidence("the Levant")["id"]) == expected_ids
    assert "hidden" in result.why("firefighters")["verdict"]


@pytest.mark.parametrize(
    "change",
    [
        {"tau": 0.9},
        {"eta": 0.05},
        {"top_r": 2},
        {"damping": 0.2},
        {"n_keywords": 3},
        {"measures": {"harmonic": 1, "katz": 2}},
    ],
)
def test_each_setting_changes_keyphrases(result, change):
    paper = result.rerank("hsn-paper")
    assert not paper.rerank(**change).keyphrases.equals(paper.keyphrases)


def test_split_and_assign(papers):
    result = hsn.extract_topics(papers, 1)
    subtopics = result.split(0, 3)
    assert hsn.evaluate_topics(subtopics)["nmi"] == 100
    assert_frame_equal(subtopics.assign(papers), subtopics.documents)


def score_titles(context):
    rows = [(t, title, 1) for t in range(len(context)) for title in context.documents(t)["title"]]
    return (
        pd.DataFrame(rows, columns=["topic", "phrase", "score"])
        .groupby(["topic", "phrase"], as_index=False)
        .sum()
    )


@pytest.mark.parametrize("method", ["hsn", "hsn-paper", score_titles])
def test_loaded_result_equals_original(papers, tmp_path, method):
    # The published method needs a phrase that subsumes the others of its subject.
    broad_phrases = ["honey bee", "coral reef", "wind turbine"] * (len(papers) // 3)
    papers = papers.assign(title=papers["title"] + " and the " + broad_phrases)
    original = hsn.extract_topics(
        papers.assign(topic="mine"), 4, method=method, synonyms={"hive": "nest"}
    )
    original.merge(0, 3).rename(1, "Mine").hide("tide").save(tmp_path)
    loaded, phrase = hsn.load(tmp_path), original.keyphrases["phrase"][0]
    views = [
        lambda r: r.documents,
        lambda r: r.topics,
        lambda r: r.tree(0),
        lambda r: r.evidence(phrase),
        lambda r: r.compare(1),
    ]
    for view in [
        *views,
        lambda r: r.assign(papers),
        lambda r: r.split(0, 2).topics[["documents"]],
        lambda r: hsn.summarize(r, topic=0),
    ]:
        assert_frame_equal(view(loaded), view(original))
    assert loaded.why(phrase).equals(original.why(phrase)) and nx.utils.graphs_equal(
        loaded.network(0), original.network(0)
    )
    assert phrase not in loaded.hide(phrase).keyphrases["phrase"].tolist()
    assert loaded.documents["topic (own)"][0] == "mine"


def test_format_1_loads_with_curation():
    result = hsn.load(Path(__file__).parent / "fixtures/format-1")
    assert result.topics["name"][0] == "Renamed"
    assert result.topics["documents"].tolist() == [20, 20, 20]
    assert result.documents["keyphrases"].map(len).eq(2).all()
    assert result.settings.stop_phrases == ("tide",)
    assert result.rerank("tpr").keyphrases["topic"].nunique() == 3


def test_killed_save_preserves_earlier_file(result, tmp_path, run_python):
    result.rename(0, "Earlier").save(tmp_path)
    code = "import os, sys, numpy, hsn_nb\nr = hsn_nb.load(sys.argv[1]).rename(0, 'Later')\nnumpy.save = lambda *a, **k: os.kill(os.getpid(), 9)\nr.save(sys.argv[1])"
    with pytest.raises(subprocess.CalledProcessError) as killed:
        run_python(code, tmp_path)
    assert killed.value.returncode == -signal.SIGKILL
    assert_frame_equal(hsn.load(tmp_path).topics, result.topics)


def test_other_files_are_never_overwritten(result, tmp_path):
    for name in ("result.hsn", "a.csv", "a.html"):
        (tmp_path / name).write_text("mine")
    operations = [
        lambda: result.save(tmp_path),
        lambda: result.save(tmp_path / "a.csv"),
        lambda: hsn.load(tmp_path),
    ]
    for operation in [
        *operations,
        lambda: result.export(tmp_path / "a.csv"),
        lambda: hsn.report(result, tmp_path / "a.html"),
    ]:
        with pytest.raises(hsn.InputError):
            operation()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"] * 3


def test_load_rejects_newer_format(tmp_path):
    with zipfile.ZipFile(tmp_path / "result.hsn", "w") as archive:
        archive.writestr(
            "manifest.json",
            json.dumps({"format": "hsn_nb result", "version": 99, "written_by": "9.0"}),
        )
    with pytest.raises(hsn.InputError, match="Upgrade"):
        hsn.load(tmp_path)


def test_exports_keep_formulas_as_text(papers, tmp_path):
    result = hsn.extract_topics(papers.assign(note="=1+1"), 3).rename(0, "=HYPERLINK(1)")
    for name in ("a.csv", "a.xlsx", "a.graphml", "a.json"):
        result.export(tmp_path / name, "documents")
    assert {
        row["note"]
        for row in csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    } == {"'=1+1"}
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book["topics"]["B2"].value == "=HYPERLINK(1)"
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert len(nx.read_graphml(tmp_path / "a.graphml")) == sum(
        len(result.network(t)) for t in range(3)
    )
    assert {
        item["cluster"]
        for item in json.loads((tmp_path / "a.json").read_text())["network"]["items"]
    } == {1, 2, 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_topics": 0}, "n_topics.*0"),
        ({"n": 2.5}, r"\bn\b.*2.5"),
        ({"method": "hns"}, "'hns'.*hsn-paper"),
        ({"tua": 0.3}, "'tua'.*tau"),
        ({"seed": -1}, "seed.*-1"),
        ({"engine": 7}, "engine.*7"),
        ({"measures": ["x"]}, "'x'.*pagerank"),
        ({"language": "xq"}, "language='xq'"),
    ],
)
def test_invalid_option_is_named_in_error(papers, options, message):
    with pytest.raises(hsn.InputError, match=message):
        hsn.extract_topics(papers, **options)


def test_undo_stack_releases_old_states(result):
    first_state = weakref.ref(result.state)
    for index in range(25):
        result.rename(0, f"Name {index}")
    assert first_state() is None
    for _ in range(20):
        result.undo()
    assert result.topics["name"][0] == "Name 4"
    with pytest.raises(hsn.InputError, match="nothing to undo"):
        result.undo()


def test_settings_cannot_diverge_from_keyphrases(result):
    with pytest.raises(AttributeError):
        result.settings = result.settings.replace(n=3)
