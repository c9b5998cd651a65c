"""The explorer and the report in Chromium, with every external request blocked."""

import csv
import io
import os
import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import hsn_nb as hsn
from tools.browser import (
    CHROMIUM_PATH,
    DESKTOP_VIEWPORT,
    PHONE_VIEWPORT,
    get_cell_outputs,
    launch_browser,
    load_report,
    open_browser_page,
    open_notebook_page,
)

XSS_PAYLOAD = "</script><img src=x onerror=window.xssRan=1>"
XSS_PHRASE = f"fire {XSS_PAYLOAD}"
FORMULA_TITLE = '=1+1, "Müller\'s owls" in Đakovo, C++ and GPT模型\nER  - '
PRIVATE_NOTE = "do not share"
WIDGET_CODE = """import hsn_nb as hsn
result = hsn.load('study')
display(hsn.explore(result), hsn.charts.overview(result), hsn.explore_keywords('The coral reef.'))
display(hsn.explore(hsn.load('strict')))"""
GERMAN_TEXT = (
    "Die Bienen sind nicht mehr auf der Wiese, und der Imker hat das mit den Kindern gesehen. " * 3
)
# Opens a route, and pairs each count that it shows with the number of documents behind that count.
FOLLOW_COUNTS_SCRIPT = """hash => {
  const selectHref = (href) => {
    history.replaceState(null, "", href);
    return selectRows(readRoute()).length;
  };
  const parseCount = (text) => Number(text.replace(/\\D/g, ""));
  const selectedCount = selectHref(hash);
  renderPage();
  const totals = [getElement("total").textContent, getElement("list-status").textContent.split(" of ")[1]];
  const linkPairs = [...document.querySelectorAll("a[data-count]")].map((link) => [
    parseCount(link.querySelector(".count")?.textContent ?? link.dataset.count),
    selectHref(link.getAttribute("href")),
  ]);
  return [...totals.map((text) => [parseCount(text), selectedCount]), ...linkPairs];
}"""
LABEL_FAULTS_SCRIPT = """() => {
  const clipped = [...document.querySelectorAll(".cell:has(.count)")].filter(isOverflowing);
  const labels = [...document.querySelectorAll(".map-label")];
  const isApart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
  const overlapping = labels.filter((label) => labels.some((other) =>
    other !== label && !isApart(label.getBoundingClientRect(), other.getBoundingClientRect())));
  return [...clipped, ...overlapping].map((element) => element.textContent);
}"""

pytestmark = pytest.mark.skipif(
    not CHROMIUM_PATH and not os.environ.get("CI"), reason="requires chromium on PATH"
)


@pytest.fixture(scope="module")
def browser():
    with launch_browser() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def study():
    """Fit the sample as a bibliographic export, with a duplicate and with markup in every field."""
    texts = hsn.load_sample()["text"].tolist()
    rows = np.arange(len(texts) + 1)
    documents = pd.DataFrame(
        {
            "text": [*texts, texts[5]],
            "title": [XSS_PAYLOAD, FORMULA_TITLE, *[""] * (len(rows) - 2)],
            "year": 2000 + rows % 4,
            "Authors": f"Doe, J.; {XSS_PAYLOAD}",
            "Source title": np.where(rows % 2, "Gazette", XSS_PAYLOAD),
            "DOI": [
                '10.1000/a"b?c',
                "javascript:window.xssRan=1",
                *(f"10.1000/{row}" for row in rows[2:]),
            ],
            "Cited by": rows,
            "note": PRIVATE_NOTE,
        }
    )
    result = hsn.extract_topics(documents, n_topics=5)
    return result.merge_synonyms(XSS_PHRASE, "firefighters").rename(1, XSS_PAYLOAD)


@pytest.fixture(scope="module")
def report_page(browser, study, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    hsn.report(study, path, title=XSS_PAYLOAD)
    with open_browser_page(browser, path.as_uri(), "blob:") as page:
        yield page, path.as_uri()


@pytest.fixture
def open_report(report_page):
    """Return a function that loads the report at a route. Any script error fails the test."""
    page, url = report_page
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_route(viewport=DESKTOP_VIEWPORT, **route):
        page.set_viewport_size(viewport)
        load_report(page, f"{url}#{urlencode(route)}")
        return page

    yield open_route
    assert errors == []
    assert page.evaluate("window.xssRan") is None


def get_listed_ids(page):
    """Page through the whole list, and return its document ids."""
    more_button = page.get_by_role("button", name="Show more")
    while more_button.count():
        more_button.click()
    return page.locator(".document").evaluate_all("items => items.map(item => item.dataset.id)")


def test_report_search_equals_python_search(open_report, study):
    page = open_report()
    queries = ["QANTAS", "rat", "war", "fires police", '"asylum seeker"', "“west bank", "women"]
    queries += ["the", "muller owl", "DAKOVO", "c++", "c", "模型 gpt", "al-Qaeda", "(*", "say said"]
    queries += [study.documents["text"][5][:60]]
    search = "queries => queries.map(query => searchRows(query).map(row => data.documents.id[row]))"
    expected = [study.search(query)["id"].tolist() for query in queries]
    assert page.evaluate(search, queries) == expected
    assert list(map(len, expected[8:11])) == [1, 1, 1]

    page.fill("#search", "fire")
    expect(page.locator("#list-status")).to_have_text(f"30 of {len(study.search('fire'))}")
    assert get_listed_ids(page) == study.search("fire")["id"].tolist()
    assert set(map(str.lower, page.locator("mark").all_text_contents())) == {"fire", "fires"}


def test_every_count_equals_its_documents(open_report):
    page = open_report()
    routes = [{}, {"group": "theme-0"}, {"group": "topic-0"}, {"group": "subtopic-0"}]
    routes += [{"query": "police"}, {"phrase": XSS_PHRASE}, {"year": 2001}]
    routes += [{"view": "trends"}, {"view": "trends", "table": "Themes"}]
    for route in routes:
        pairs = page.evaluate(FOLLOW_COUNTS_SCRIPT, f"#{urlencode(route)}")
        assert len(pairs) > 5
        assert [shown for shown, _ in pairs] == [listed for _, listed in pairs], route


def test_lists_equal_those_of_the_result(open_report, study):
    page = open_report(group="topic-0")
    assert get_listed_ids(page) == study.get_documents(0)["id"].tolist()
    expect(page.locator("#total")).to_have_text(f"{study.topics['documents'][0]} documents")

    topic = study.why(XSS_PHRASE)["topic"]
    page = open_report(group=f"topic-{topic}")
    page.locator(".bar-row.strong", has_text="onerror").first.click()
    expect(page.locator("mark").first).to_have_text("firefighters", ignore_case=True)
    expected = set(study.evidence(XSS_PHRASE, topic)["id"]) & set(study.get_documents(topic)["id"])
    assert set(get_listed_ids(page)) == expected


def test_address_keeps_the_state_and_keyboard_suffices(open_report):
    page = open_report()
    for selector in (".cell:not(.parent)", ".bar-row.strong", ".document .title"):
        previous_url = page.url
        page.locator(selector).first.press("Enter")
        page.wait_for_function(
            "url => location.href !== url && formatRoute({}) === location.hash", arg=previous_url
        )
    reader = page.locator("#reader")
    expect(reader.locator("mark").first).to_be_visible()
    expected = (reader.inner_text(), page.locator("#panel").text_content())

    load_report(page, page.url)
    assert (reader.inner_text(), page.locator("#panel").text_content()) == expected
    reader.click(position={"x": 3, "y": 60})
    reader.locator(".text").dblclick()
    expect(reader).to_be_visible()
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("document="))
    page.go_back()
    expect(reader).to_be_visible()


def test_map_points_and_labels_lead_to_documents_and_topics(open_report):
    page = open_report(view="map")
    page.locator(".map-label").first.click()
    expect(page).to_have_url(re.compile("group=topic"))
    page.locator(".map-label").evaluate_all("labels => labels.forEach(label => label.remove())")
    x, y, document_id = page.evaluate(
        """() => {
          const { rows } = groupsByKey.get(route.group), { clientWidth, clientHeight } = document.querySelector(".map");
          const { x, y, id } = data.documents;
          return [...projectPoint(fitCamera(rows, clientWidth, clientHeight), x[rows[0]], y[rows[0]]), id[rows[0]]];
        }"""
    )
    page.locator("canvas").click(position={"x": x, "y": y})
    expect(page.locator("#reader .small").last).to_have_text(f"id {document_id}")


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT])
def test_views_fit_the_screen_and_escape_user_text(open_report, viewport):
    page = open_report(viewport)
    expect(page.locator("h1")).to_have_text(XSS_PAYLOAD)
    for view in ("map", "trends", "compare", "methods", "overview"):
        page.click(f"#tab-{view}")
        expect(page.locator(f"#tab-{view}")).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        assert page.evaluate(LABEL_FAULTS_SCRIPT) == []
        assert page.locator("img").count() == 0
    assert page.locator(".cell .name:empty").count() == 0
    assert PRIVATE_NOTE not in page.evaluate("JSON.stringify(data)") + page.content()


def download_export(view, label):
    with view.page.expect_download() as download:
        view.get_by_role("button", name=label).click()
    return download.value.path().read_bytes().decode("utf-8-sig")


def test_documents_are_citable_and_export_as_text(open_report, study):
    page = open_report(query="onerror")
    item = page.locator(".document")
    expect(item).to_contain_text(f"Doe, J.; {XSS_PAYLOAD} · 2000 · {XSS_PAYLOAD} · 0 citations")
    expect(item.locator("[target]")).to_have_attribute("href", "https://doi.org/10.1000/a")
    item.get_by_role("checkbox").check()
    page.fill("#search", "owl")
    expect(item).to_contain_text("Müller")
    expect(item.locator("[target]")).to_have_count(0)
    item.get_by_role("checkbox").check()

    records = list(
        csv.DictReader(io.StringIO(download_export(page.locator("body"), "CSV"), newline=""))
    )
    assert [record["title"] for record in records] == [XSS_PAYLOAD, f"'{FORMULA_TITLE}"]
    ris_lines = download_export(page.locator("body"), "RIS").splitlines()
    assert ris_lines.count("ER  - ") == 2
    assert {"AU  - Doe, J.", "PY  - 2001", "T2  - Gazette"} <= set(ris_lines)


@pytest.fixture(scope="module")
def notebook_directory(study, tmp_path_factory):
    directory = tmp_path_factory.mktemp("notebook")
    study.save(directory / "study")
    texts = study.documents["text"][:12].tolist()
    hsn.extract_topics(texts, 2, method="hsn-paper", eta=1.0).save(directory / "strict")
    return directory


@pytest.fixture(scope="module")
def outputs(browser, notebook_directory):
    """Run `WIDGET_CODE` in JupyterLab, and return a locator for each output."""
    with open_notebook_page(browser, notebook_directory, WIDGET_CODE) as page:
        names = ["explorer", "overview", "playground", "strict_explorer"]
        locators = dict(zip(names, get_cell_outputs(page, len(names)), strict=True))
        locators["explorer"].get_by_text("Curate", exact=True).click()
        yield locators


@pytest.fixture
def explorer(outputs, study):
    """Return the explorer at the tree of topic 0. A test must revert its own edits."""
    explorer = outputs["explorer"]
    explorer.locator(".hsn-topic select").select_option(index=0)
    click_button(explorer, "Tree")
    expect(explorer.locator("svg.marks")).to_contain_text("Topic 0Broad")
    return explorer


def click_button(output, label):
    output.locator("button", has_text=re.compile(f"^{label}")).click()


def test_explorer_lists_as_many_documents_as_it_counts(explorer, study):
    document_count = int(study.topics["documents"][0])
    expect(explorer.locator(".hsn-topic option").first).to_contain_text(study.topics["name"][0])
    expect(explorer).to_contain_text(f"1–30 of {document_count}")
    document_list = explorer.locator(".hsn-documents .list")
    document_list.evaluate("list => list.scrollTo(0, 500)")
    click_button(explorer, "Next")
    expect(explorer).to_contain_text("31–")
    expect(document_list.locator("details")).to_have_count(min(document_count - 30, 30))
    assert document_list.evaluate("list => list.scrollTop") == 0
    assert document_list.bounding_box()["x"] > explorer.locator("svg.marks").bounding_box()["x"]

    node = study.tree(0).query("documents <= 30").iloc[0]
    explorer.get_by_label(
        re.compile(f"summary: {node['phrase']}: {node['documents']} doc")
    ).first.click()
    expect(document_list).to_contain_text(f"It is in {node['documents']} doc")
    expect(document_list.locator("details")).to_have_count(int(node["documents"]))


def test_explorer_fits_a_wide_chart_to_a_phone_until_it_is_enlarged(explorer):
    click_button(explorer, "Overview")
    chart = explorer.locator("svg.marks")
    expect(chart).to_contain_text("Color shows the theme")
    enlarge_button = explorer.get_by_role("button", name="Enlarge chart")
    expect(enlarge_button).to_be_hidden()
    original_viewport = explorer.page.viewport_size
    explorer.page.set_viewport_size(PHONE_VIEWPORT)
    try:
        expect(enlarge_button).to_be_visible()
        assert chart.bounding_box()["width"] <= explorer.bounding_box()["width"]
        enlarge_button.click()
        assert chart.bounding_box()["width"] == pytest.approx(float(chart.get_attribute("width")))
    finally:
        explorer.page.set_viewport_size(original_viewport)


def test_explorer_searches_and_exports_as_the_report_does(explorer, open_report):
    report_page = open_report()
    for query, title in (("onerror", XSS_PAYLOAD), ("muller owl", "Müller")):
        report_page.fill("#search", query)
        report_page.locator(
            ".document", has=report_page.locator(".title", has_text=title)
        ).get_by_role("checkbox").check()
        explorer.get_by_placeholder("words or").fill(query)
        explorer.get_by_placeholder("words or").press("Enter")
        expect(explorer.locator("summary b")).to_contain_text([title])
        expect(explorer.locator("summary")).to_have_count(1)
        explorer.get_by_role("checkbox").check()
    expect(explorer.locator("summary mark")).to_have_text(["Müller", "owls"])
    expect(explorer).to_contain_text("Export 2 selected")

    assert download_export(explorer, "RIS") == download_export(report_page.locator("body"), "RIS")
    actual, expected = (
        list(csv.reader(io.StringIO(download_export(view, "CSV"), newline="")))
        for view in (explorer, report_page.locator("body"))
    )
    assert actual == expected
    click_button(explorer, "Clear")
    expect(explorer.get_by_role("checkbox")).not_to_be_checked()


def test_explorer_merges_once_and_takes_it_back(explorer):
    topic_options = explorer.locator(".hsn-topic option")
    explorer.locator(".hsn-topic select").select_option(index=1)
    expect(explorer.get_by_label("Name", exact=True)).to_have_value(XSS_PAYLOAD)
    explorer.get_by_label("Merge", exact=True).select_option(index=2)
    explorer.get_by_role("button", name="Merge into topic 1").dblclick()
    edit = explorer.locator("option", has_text="Merged topic")
    expect(edit).to_have_text(["Merged topic 2 into topic 1."])
    expect(topic_options).to_have_count(4)
    expect(topic_options.nth(1)).to_contain_text(XSS_PAYLOAD)

    explorer.get_by_label("Edits").select_option(label="Merged topic 2 into topic 1.")
    click_button(explorer, "Take back")
    expect(topic_options).to_have_count(5)


def test_explorer_saves_its_preview_and_undo_resets_the_slider(explorer, notebook_directory):
    slider = explorer.locator(".hsn-tau")
    for label in ("Reset", "Save"):
        explorer.get_by_label("Directory").fill(label)
        slider.locator(".noUi-handle").press("ArrowRight")
        expect(explorer).to_contain_text("Preview with tau = 0.35")
        expect(explorer.locator("svg.marks")).to_contain_text("previewed with tau = 0.35")
        click_button(explorer, label)
        expect(explorer.locator("svg.marks")).not_to_contain_text("previewed")
        expect(slider).to_contain_text("0.300" if label == "Reset" else "0.350")
    expect(explorer).to_contain_text("Saved to Save.")
    assert hsn.load(notebook_directory / "Save").settings.tau == 0.35
    click_button(explorer, "Undo")
    expect(slider).to_contain_text("0.300")


def test_explorer_hides_the_clicked_phrase_once(explorer, study):
    topic = study.why(XSS_PHRASE)["topic"]
    chart = explorer.locator("svg.marks")
    document_list = explorer.locator(".hsn-documents .list")
    explorer.locator(".hsn-topic select").select_option(index=topic)
    expect(chart).to_contain_text(f"Topic {topic}")
    explorer.get_by_label("Phrase", exact=True).select_option(index=1)
    click_button(explorer, "Methods")
    expect(chart).to_contain_text("textrank")
    assert (
        chart.evaluate("svg => svg.getBoundingClientRect().right")
        <= document_list.bounding_box()["x"]
    )
    chart.locator(".role-mark text", has_text="fire").filter(has_text="<").first.click()
    expect(document_list.locator("mark").first).to_have_text("firefighters", ignore_case=True)
    expect(document_list).to_contain_text(XSS_PAYLOAD)

    explorer.get_by_role("button", name="Hide “fire").dblclick()
    expect(explorer).to_contain_text(f"Hid “{XSS_PHRASE}”.")
    click_button(explorer, "Tree")
    expect(chart).to_contain_text("Broad to narrow")
    expect(explorer.locator("option", has_text="Hid “")).to_have_count(1)
    click_button(explorer, "Undo")
    expect(explorer).to_contain_text("Took back: Hid")


def test_notebook_shows_no_stale_or_substituted_content(outputs):
    expect(outputs["overview"].locator("canvas, svg").first).to_be_attached()
    strict_explorer = outputs["strict_explorer"]
    expect(strict_explorer.locator("svg.marks")).to_contain_text("No phrase of this topic passes")
    expect(strict_explorer.locator(".hsn-topic option").first).to_contain_text("(no phrase)")
    expect(strict_explorer.locator(".widget-toggle-button")).to_have_text(
        ["Tree", "Scores", "Methods", "Overview", "Map"]
    )

    playground = outputs["playground"]
    expect(playground.locator("svg.marks")).to_contain_text("coral reef")
    playground.locator("textarea").fill(GERMAN_TEXT)
    playground.locator("textarea").blur()
    expect(playground).to_contain_text("Language box")
    expect(playground.locator("svg.marks, mark")).to_have_count(0)
