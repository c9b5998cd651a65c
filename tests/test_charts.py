"""Every chart saves as an image and escapes user text."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import hsn_nb as hsn
from hsn_nb.groups.document_groups import DocumentGroups
from hsn_nb.views.layout import draw_arrowheads
from hsn_nb.views.topic_charts import tabulate_trends

XSS_PAYLOAD = "</script><img src=x onerror=alert(1)>"
VEGA_PATH_COLUMN = "a.b[0]"  # Vega would parse this name as a nested field
DRAW_FUNCTIONS = {
    "overview": hsn.charts.overview,
    "topic_map": hsn.charts.topic_map,
    "trends": lambda result: hsn.charts.trends(result, VEGA_PATH_COLUMN),
    "tree": lambda result: hsn.charts.tree(result, 0),
    "phrases": lambda result: hsn.charts.phrases(result, 0),
    "comparison": lambda result: hsn.charts.comparison(result, 0),
    "network": lambda _: hsn.charts.network(f"The bee {XSS_PAYLOAD} and the img.", nodes="words"),
    "highlight": lambda _: hsn.charts.highlight(f"The bee {XSS_PAYLOAD} and the hive."),
}


@pytest.fixture(scope="module")
def result_with_xss_payload(papers):
    documents = papers.assign(**{VEGA_PATH_COLUMN: [XSS_PAYLOAD, "plain"] * 30})
    return hsn.extract_topics(documents, 3).rename(0, XSS_PAYLOAD)


@pytest.mark.parametrize("chart_name", DRAW_FUNCTIONS)
def test_chart_saves_and_escapes_user_text(result_with_xss_payload, tmp_path, chart_name):
    chart = DRAW_FUNCTIONS[chart_name](result_with_xss_payload)
    for extension in ("svg", "png"):
        chart.save(tmp_path / f"chart.{extension}")
    svg = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert "img" in "".join(svg.itertext())
    assert svg.find(".//{*}img") is None
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert "</script" not in chart.to_json()


def test_result_html_escapes_topic_names(result_with_xss_payload):
    html = result_with_xss_payload._repr_html_()
    assert "<img" not in html
    assert "&lt;img" in html


@pytest.mark.parametrize(
    "values",
    [
        np.arange(60) * 2 + 1900,
        np.linspace(0, 1, 60),
        pd.date_range("2001", periods=60, freq="90D"),
        [f"v{index}" for index in range(60)],
        [True, False] * 30,
        [["a"], ["b"]] * 30,
    ],
)
def test_tabulate_trends_counts_every_document_for_any_dtype(papers, values):
    topics = DocumentGroups.from_labels(np.array([0, 1, 2] * 20), 3)
    table = tabulate_trends(papers.assign(skip="", metadata=values), topics, "metadata")
    assert table.groupby("topic")["documents"].sum().tolist() == [20, 20, 20]
    assert 1 < table["group"].nunique() <= 31


def test_trends_follow_merged_topics(papers):
    result = hsn.extract_topics(papers, 3).merge(0, 2)
    table = tabulate_trends(result.documents, result.state.context.groups, "year")
    actual = table.pivot(index="group", columns="topic", values="documents")
    documents = result.documents.query("skip == ''")
    np.testing.assert_array_equal(actual, pd.crosstab(documents["year"], documents["topic"]))


@pytest.mark.parametrize("draw_chart", [hsn.charts.network, hsn.charts.highlight])
def test_text_chart_accepts_empty_text(draw_chart):
    assert "<svg" in draw_chart("").to_svg()


def test_arrowheads_of_crossing_edges_do_not_overlap():
    positions = np.array([[0.0, 100], [100, 100], [50, 20], [50, 180]])
    chart = draw_arrowheads(positions, [(0, 1), (2, 3)], np.array([200, 200]))
    rightward, downward = chart.data["values"]
    assert (rightward["angle"], downward["angle"]) == (90, 180)
    assert np.hypot(rightward["x"] - downward["x"], rightward["y"] - downward["y"]) > 14


def test_network_draws_every_edge_of_a_small_directed_graph():
    text = "The cat saw the dog. The dog saw a very very old cat."
    options = {"nodes": "words", "links": "adjacent", "directed": True}
    edge_count = hsn.word_network(text, **options).number_of_edges()
    svg = hsn.charts.network(text, **options).to_svg()
    assert svg.count('aria-roledescription="line mark"') == edge_count
    assert svg.count("angle: ") == edge_count
    assert "angle: " not in hsn.charts.network(text, nodes="words").to_svg()
