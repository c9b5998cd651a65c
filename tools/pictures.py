"""pictures.py DATA: render nbs/images from the samples and DATA/arxiv-10k. Requires `chromium` on PATH."""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, expect

import hsn_nb as hsn
from tools.browser import (
    get_cell_outputs,
    launch_browser,
    load_report,
    open_browser_page,
    open_notebook_page,
)

IMAGE_DIRECTORY = Path(__file__).parents[1] / "nbs/images"
WIDGET_CODE = """import hsn_nb as hsn
docs = hsn.load_sample()
display(hsn.explore(hsn.extract_topics(docs)), hsn.explore_keywords(docs.text[0]))"""


def render_arxiv_overview(browser: Browser, working_directory: Path, data_directory: Path) -> None:
    """Save a screenshot of the themes, topics and subtopics of 10,000 arXiv abstracts."""
    result = hsn.extract_topics(data_directory / "arxiv-10k.jsonl.gz", n_topics=20)
    report_path = working_directory / "arxiv.html"
    hsn.report(result, report_path, title="10,000 arXiv abstracts")
    with open_browser_page(browser, report_path.as_uri()) as page:
        load_report(page, report_path.as_uri())
        page.screenshot(path=IMAGE_DIRECTORY / "arxiv.png")


def render_images(browser: Browser, working_directory: Path) -> None:
    """Save the tree chart, and screenshots of the report and both widgets."""
    readme_result = hsn.extract_topics(hsn.load_sample("abstracts"), n_topics=12, n_themes=4)
    hsn.charts.tree(readme_result, topic=0, children=2).save(IMAGE_DIRECTORY / "tree.svg")

    result = hsn.extract_topics(hsn.load_sample())
    topic = result.why("Hamas")["topic"]

    report_path = working_directory / "report.html"
    hsn.report(result, report_path, title="Australian news, late 2001")
    with open_browser_page(browser, report_path.as_uri()) as page:
        load_report(page, f"{report_path.as_uri()}#view=map")
        page.screenshot(path=IMAGE_DIRECTORY / "report.png")

    with open_notebook_page(browser, working_directory, WIDGET_CODE) as page:
        page.set_viewport_size({"width": 1600, "height": 2600})
        explorer, playground = get_cell_outputs(page, 2)
        explorer.locator(".hsn-topic select").select_option(index=topic)
        expect(explorer.locator("svg.marks")).to_contain_text("Hamas")
        explorer.locator(".role-mark text", has_text="Hamas").first.click()
        expect(explorer.locator(".hsn-documents mark").first).to_be_visible()
        expect(playground.locator("svg.marks")).to_be_visible()
        page.mouse.move(0, 0)  # closes the tooltip
        explorer.screenshot(path=IMAGE_DIRECTORY / "explorer.png")
        playground.screenshot(path=IMAGE_DIRECTORY / "playground.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory, launch_browser() as chromium:
        render_arxiv_overview(chromium, Path(directory), Path(sys.argv[1]))
        render_images(chromium, Path(directory))
