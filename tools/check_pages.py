"""check_pages SITE: open the course's pages at phone width, and try the site's search.

Fails on a blank chart, a page that is wider than a phone, an answer that the keyboard cannot
open, or a query whose first results lack the expected page.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, expect

from tools.browser import (
    CHROMIUM_PATH,
    DESKTOP_VIEWPORT,
    HOST,
    PHONE_VIEWPORT,
    launch_browser,
    open_browser_page,
)

COURSE_PATH = Path(__file__).parents[1] / "nbs" / "teaching" / "course.qmd"
OTHER_PAGES = ("index", "reference/api", "reference/benchmarks/index", "teaching/course")
EXPECTED_PAGE_BY_QUERY = {
    "scopus export": "reference/inputs.html",
    "install": "reference/installation.html",
    "lesson plan": "teaching/classes.html",
}
RESULT_COUNT = 3  # the expected page must be among this many results


class SilentHandler(SimpleHTTPRequestHandler):
    """Serves files without logging each request."""

    def log_message(self, format: str, *arguments: object) -> None:
        """Discard the message."""


@contextmanager
def serve_directory(directory: Path) -> Iterator[str]:
    """Serve `directory` on a free local port, and yield its URL."""
    with ThreadingHTTPServer((HOST, 0), partial(SilentHandler, directory=directory)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}/"
        server.shutdown()


def list_course_pages() -> list[str]:
    """List the pages of the short path. The site drops the number from a notebook's file name."""
    short_path = COURSE_PATH.read_text("utf-8").split("## The short path")[1].split("\n## ")[0]
    notebooks = re.findall(r"\(\.\./([\w/]+)\.ipynb", short_path)
    return [re.sub(r"/\d+_(\w+)$", r"/\1", notebook) for notebook in notebooks]


def find_page_errors(page: Page, url: str) -> Iterator[str]:
    """Yield a message for each fault of the page at `url`."""
    if not page.goto(url).ok:
        yield f"{url} does not exist"
    for chart in page.locator(".chart").all():
        expect(chart.locator("svg.marks, canvas").first, f"{url} has a blank chart").to_be_visible()
    for answer in page.locator(".callout-header[data-bs-toggle]").all():
        answer.press("Enter")
        expect(answer, f"{url} has an answer that stays closed").to_have_attribute(
            "aria-expanded", "true"
        )
    width = page.evaluate("document.documentElement.scrollWidth")
    if width > PHONE_VIEWPORT["width"]:
        yield f"{url} is {width} pixels wide on a phone"


def find_search_errors(page: Page, site_url: str) -> Iterator[str]:
    """Yield a message for each query that does not find its expected page."""
    for query, expected_page in EXPECTED_PAGE_BY_QUERY.items():
        page.goto(site_url)
        page.locator(".aa-Input").first.fill(query)
        links = page.locator("a.search-result-link")
        links.first.wait_for()
        urls = links.evaluate_all("links => links.map(link => link.href)")[:RESULT_COUNT]
        if not any(expected_page in url for url in urls):
            yield f"The search for {query!r} found {urls}, not {expected_page}"


def find_site_errors(site_directory: Path) -> Iterator[str]:
    """Yield the messages of all checks."""
    with (
        serve_directory(site_directory) as site_url,
        launch_browser() as browser,
        open_browser_page(browser, site_url) as page,
    ):
        page.set_viewport_size(PHONE_VIEWPORT)
        for name in (*list_course_pages(), *OTHER_PAGES):
            yield from find_page_errors(page, f"{site_url}{name}.html")
        page.set_viewport_size(DESKTOP_VIEWPORT)
        yield from find_search_errors(page, site_url)


if __name__ == "__main__":
    if CHROMIUM_PATH is None:
        print("The site is built. Its pages were not checked, because chromium is not on the path.")
        sys.exit(0)
    sys.exit("\n".join(find_site_errors(Path(sys.argv[1]))) or 0)
