"""check_site.py SITE: fail on a broken link, a missing anchor, or a resource loaded from the web."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

from bs4 import BeautifulSoup


def is_broken_link(link: SplitResult, page_path: Path, anchors: Mapping[Path, set[str]]) -> bool:
    """Test whether the relative `link` in `page_path` points to a missing file or anchor."""
    target = (page_path.parent / unquote(link.path)).resolve() if link.path else page_path
    if not target.exists():
        return True
    anchor = unquote(link.fragment)
    return bool(anchor) and target in anchors and anchor not in anchors[target]


def find_link_errors(site_directory: Path) -> Iterator[str]:
    """Yield one message for each broken link or external resource in the site's HTML pages."""
    pages = {
        path.resolve(): BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in site_directory.rglob("*.html")
    }
    if not pages:
        yield f"{site_directory} has no HTML pages"
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = str(tag.get("href") or tag.get("src") or "")
            link = urlsplit(url)
            if link.netloc and tag.name != "a":
                yield f"{path.name} loads an external resource: {url}"
            elif not link.scheme and is_broken_link(link, path, anchors):
                yield f"{path.name} has a broken link: {url}"


if __name__ == "__main__":
    sys.exit("\n".join(find_link_errors(Path(sys.argv[1]))) or 0)
