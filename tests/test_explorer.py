"""The explorer's logic, driven in process, and what a report embeds."""

import json

import pandas as pd
import pytest

import hsn_nb as hsn
from hsn_nb.phrases.corpus import Corpus
from hsn_nb.results.result import Result
from hsn_nb.results.state import TopicState
from hsn_nb.views import report_documents
from hsn_nb.views.report import build_page_data, render_report


@pytest.fixture(scope="module")
def fitted_papers(papers):
    return hsn.extract_topics(papers, 3)


@pytest.fixture
def app(fitted_papers):
    return hsn.explore(fitted_papers.rerank())


def click_button(app, label, count=1):
    for _ in range(count):
        app.curation.buttons[label].click()


def test_hide_acts_once_on_the_clicked_phrase(app):
    app.phrase_dropdown.index = 1
    app.view_buttons.value = "Methods"
    app._handle_click({"phrase": "site"})
    assert "“site”" in app.pane.content.value
    click_button(app, "Hide", 2)
    assert app.result.settings.stop_phrases == ("site",)
    assert app.status.value == "Hid “site”."
    app.phrase_dropdown.index = 1
    app.search_box.value = "hive"
    assert app.curation.buttons["Hide"].disabled


def test_merge_and_rename_act_once_and_revert_after_load(app, tmp_path):
    app.topic_dropdown.value = 1
    app.curation.name_box.value = "Mine"
    click_button(app, "Rename", 2)
    app.curation.merge_dropdown.value = 2
    click_button(app, "Merge", 2)
    assert app.status.value == "Merged topic 2 into topic 1."
    assert app.result.topics["name"][1] == "Mine"
    app.curation.directory_box.value = str(tmp_path)
    click_button(app, "Save")

    loaded = hsn.explore(hsn.load(tmp_path))
    assert len(loaded.curation.edit_dropdown.options) == 2
    loaded.curation.edit_dropdown.value = 1
    click_button(loaded, "Take back", 2)
    assert loaded.result.edits["action"].tolist() == ["rename"]
    assert len(loaded.topic_dropdown.options) == 3


def test_save_includes_the_preview_and_confirms_replacement(app, fitted_papers, tmp_path):
    fitted_papers.rerank().rename(0, "Other work").save(tmp_path)
    app.controls.sliders["tau"].value = 0.8
    assert "Preview" in app.controls.notice.value
    app.curation.directory_box.value = str(tmp_path)
    click_button(app, "Replace")
    click_button(app, "Save", 2)
    assert "Not saved" in app.status.value
    assert hsn.load(tmp_path).topics["name"][0] == "Other work"
    assert app.result.edits.empty

    click_button(app, "Replace")
    assert hsn.load(tmp_path).settings.tau == 0.8
    assert "Preview" not in app.controls.notice.value
    click_button(app, "Undo")
    assert app.controls.sliders["tau"].value == app.result.settings.tau == 0.3


@pytest.mark.parametrize(
    ("setting", "value"), [("tau", 0.95), ("eta", 0.1), ("confidence", 0.3), ("top_r", 2)]
)
def test_preview_equals_a_fresh_extraction(result, news, setting, value):
    app = hsn.explore(result)
    app.topic_dropdown.value = 2
    initial_table = app.preview.keyphrases
    app.controls.sliders[setting].value = value
    # A new corpus shares no cache with the explorer.
    state = result.state
    expected = Result(
        TopicState(state.fit, Corpus(news), "hsn", state.settings.replace(**{setting: value}))
    )
    assert not expected.keyphrases.equals(initial_table)
    pd.testing.assert_frame_equal(app.preview.keyphrases, expected.keyphrases, check_exact=True)
    expected_spec = hsn.charts.tree(expected, 2).to_dict(validate=False)
    assert app.chart.spec | {"title": None} == expected_spec | {"title": None}
    names = [label.split("  ")[1] for label, _ in app.topic_dropdown.options]
    assert names == expected.topics["name"].tolist()


def test_preview_sends_its_chart_before_naming_the_topics(app):
    is_named = []
    app.chart.observe(
        lambda _: is_named.append("names" in vars(app.preview.state.get_labels())), "spec"
    )
    app.controls.sliders["tau"].value = 0.8
    assert is_named == [False]
    assert "names" in vars(app.preview.state.get_labels())


def test_pane_lists_as_many_documents_as_the_count(app):
    for index, (label, _) in enumerate(app.phrase_dropdown.options[1:], 1):
        app.phrase_dropdown.index = index
        assert label.endswith(f"({app.pane.content.value.count('<details>')})")
    for level in ("theme", "subtopic"):
        app.level_dropdown.value = level
        count = len(app.result.get_documents(app.topic_dropdown.value, level=level))
        assert app.pane.page_label.value.endswith(f" of {count}")
    app.search_box.value = "sites"
    assert app.pane.page_label.value == f"1–30 of {len(app.result.search('site'))}"
    assert "<mark>site</mark>" in app.pane.content.value


def test_every_offered_view_draws(app, result):
    assert "Trends" not in hsn.explore(result).view_buttons.options
    assert {"Trends", "Growth", "Groups"} < set(app.view_buttons.options)
    for view_name in app.view_buttons.options:
        app.view_buttons.value = view_name
        assert (app.status.value, bool(app.chart.spec)) == ("", True)


def test_views_state_that_no_phrase_passes(fitted_papers):
    strict = fitted_papers.rerank("hsn-paper", eta=1.0)
    assert strict.keyphrases.empty
    assert strict.tree(0).empty
    assert set(strict.compare(methods=["lda", "hsn-paper"])["hsn-paper"]) == {""}
    assert {topic["name"] for topic in strict.to_dict()["topics"]} == {"(no phrase)"}
    app = hsn.explore(strict)
    assert len(app.phrase_dropdown.options) == 1
    for view_name, notice in (("Scores", "passes hsn-paper"), ("Methods", "no phrase")):
        app.view_buttons.value = view_name
        assert notice in json.dumps(app.chart.spec)
    groups = build_page_data(strict, None)["groups"]
    assert all(group["notice"] and not group["phrases"] for group in groups)


def test_result_without_phrases_saves_and_exports(fitted_papers, tmp_path):
    strict = fitted_papers.rerank("hsn-paper", eta=1.0)
    for extension in ("csv", "xlsx", "graphml", "json"):
        strict.export(tmp_path / f"export.{extension}")
    assert (tmp_path / "export.csv").read_text().count("\n") == 1
    strict.save(tmp_path / "saved")
    pd.testing.assert_frame_equal(hsn.load(tmp_path / "saved").topics, strict.topics)


def test_report_leaves_out_private_columns(papers):
    survey = papers[["text"]].assign(author="Jane Private", source=["web", "phone"] * 30)
    data = build_page_data(hsn.extract_topics(survey, 3), "source")
    assert "Jane" not in json.dumps(data)
    assert "phone" not in json.dumps(data["documents"])
    assert "phone" in json.dumps(data["comparisons"])


def test_report_says_when_texts_are_left_out(fitted_papers, monkeypatch):
    assert "of the text of" not in render_report(fitted_papers, "", None)
    monkeypatch.setattr(report_documents, "MAX_DATA_BYTES", 0)
    assert "lacks all or part of the text of" in render_report(fitted_papers, "", None)


def test_report_does_not_import_altair(run_python):
    modules = run_python("import hsn_nb.views.report, sys; print(*sys.modules)").split()
    assert {"altair", "vl_convert", "networkx"}.isdisjoint(modules)
