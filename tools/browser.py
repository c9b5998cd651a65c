"""Drive Chromium and a private JupyterLab server, with every external request blocked."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, Route, expect, sync_playwright

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP_VIEWPORT = {"width": 1360, "height": 820}
PHONE_VIEWPORT = {"width": 375, "height": 740}
HOST = "127.0.0.1"
POLL_INTERVAL_SECONDS = 0.2
STARTUP_TIMEOUT_MS = 120_000
KERNEL_IDLE_SCRIPT = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)
expect.set_options(timeout=60_000)


@contextmanager
def launch_browser() -> Iterator[Browser]:
    """Launch a headless Chromium."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM_PATH, args=["--disable-background-networking"]
        )


@contextmanager
def open_browser_page(browser: Browser, *allowed_prefixes: str) -> Iterator[Page]:
    """Open a page that may load only URLs that start with one of `allowed_prefixes`.

    On exit, assert that it requested no other URL and that no script set `window.xssRan`.
    """
    blocked_urls = []

    # Matched in the browser's driver, so an allowed request does not pass through Python.
    external_url_pattern = re.compile(f"^(?!{'|'.join(map(re.escape, allowed_prefixes))})")

    def block_request(route: Route) -> None:
        """Record and abort a request."""
        blocked_urls.append(route.request.url)
        route.abort()

    with browser.new_page(viewport=DESKTOP_VIEWPORT) as page:
        page.set_default_timeout(STARTUP_TIMEOUT_MS)
        page.route(external_url_pattern, block_request)
        yield page
        assert not blocked_urls, f"The page requested external URLs: {blocked_urls}"
        assert page.evaluate("window.xssRan") is None, "The page executed user text."


def load_report(page: Page, url: str) -> None:
    """Load the report at `url` afresh, and wait until it has decoded its texts."""
    page.goto("about:blank")
    page.goto(url)
    page.wait_for_function("() => document.body.dataset.ready")


def wait_until_listening(server: subprocess.Popen[bytes], port: int) -> None:
    """Block until `server` accepts connections on `port` or exits."""
    while server.poll() is None:
        with socket.socket() as client:
            if client.connect_ex((HOST, port)) == 0:
                return
        time.sleep(POLL_INTERVAL_SECONDS)


@contextmanager
def run_jupyterlab(directory: Path, token: str) -> Iterator[str]:
    """Run JupyterLab in `directory`, isolated from the user's configuration, and yield its URL."""
    with socket.create_server((HOST, 0)) as listener:
        port = listener.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        f"--ip={HOST}",
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    if os.geteuid() == 0:
        command.append("--allow-root")
    environment = os.environ | {
        name: str(directory / name)
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    }
    server = subprocess.Popen(command, cwd=directory, env=environment, stderr=subprocess.DEVNULL)
    with server:
        try:
            wait_until_listening(server, port)
            yield f"http://{HOST}:{port}/"
        finally:
            server.terminate()


@contextmanager
def open_notebook_page(browser: Browser, directory: Path, code: str) -> Iterator[Page]:
    """Open a notebook in JupyterLab and start its one cell, which contains `code`."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, directory / "notebook.ipynb")
    token = secrets.token_hex()
    with run_jupyterlab(directory, token) as url, open_browser_page(browser, url, "blob:") as page:
        page.goto(f"{url}lab/tree/notebook.ipynb?token={token}")
        page.wait_for_function(KERNEL_IDLE_SCRIPT, timeout=STARTUP_TIMEOUT_MS)
        page.evaluate("jupyterapp.shell.collapseLeft()")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        yield page


def get_cell_outputs(page: Page, output_count: int) -> list[Locator]:
    """Return locators for the first `output_count` outputs of the open notebook."""
    return [page.locator(".jp-OutputArea-output").nth(index) for index in range(output_count)]
