"""The arXiv client, against a local mock server that injects arXiv's failure modes."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest

import hsn_nb as hsn
from hsn_nb.readers import arxiv

TOTAL_COUNT = 5
ERROR_FEED = (
    "<feed><entry><id>x/api/errors#a</id><summary>start is too large</summary></entry></feed>"
)


def build_feed(ids):
    entries = "".join(
        f"<entry><id>{i}</id><title>T{i}</title><summary>S{i}</summary></entry>" for i in ids
    )
    return f"<feed><totalResults>{TOTAL_COUNT if ids else 0}</totalResults>{entries}</feed>"


class MockArxivHandler(BaseHTTPRequestHandler):
    """Consumes one fault per request: a status code, the name of a failure mode, or None."""

    def do_GET(self):
        server = self.server
        server.request_times.append(server.elapsed_seconds)
        fault = server.faults.pop(0) if server.faults else None
        if fault == "disconnect":
            return
        parameters = parse_qs(urlparse(self.path).query)
        start = int(parameters["start"][0])
        end = min(TOTAL_COUNT, start + int(parameters["max_results"][0]))
        feed = build_feed([] if fault == "empty" else range(start, end))
        server.queries += parameters["search_query"]
        if isinstance(fault, int) or fault == "error entry":
            feed = ERROR_FEED
        elif fault == "html":
            feed = "<html>Down for maintenance</html>"
        self.send_response(fault if isinstance(fault, int) else 200)
        if server.retry_after:
            self.send_header("retry-after", server.retry_after)
        self.end_headers()
        self.wfile.write((feed[:-20] if fault == "truncated" else feed).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Start the mock server, with a fake clock that only `sleep` advances."""
    with HTTPServer(("127.0.0.1", 0), MockArxivHandler) as server:
        server.faults = []
        server.queries = []
        server.retry_after = None
        server.request_times = []
        server.elapsed_seconds = 0

        def advance_clock(seconds):
            server.elapsed_seconds += seconds

        fake_time = SimpleNamespace(sleep=advance_clock, monotonic=lambda: server.elapsed_seconds)
        monkeypatch.setattr(arxiv, "REQUEST_TIMER", arxiv.RequestTimer())
        monkeypatch.setattr(arxiv, "time", fake_time)
        monkeypatch.setattr("urllib3.util.retry.time", fake_time)
        monkeypatch.setattr(arxiv, "PAGE_SIZE", 2)
        monkeypatch.setattr(arxiv, "API_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def get_request_intervals(server):
    return np.diff(server.request_times).tolist()


def test_request_interval_applies_across_pages_and_calls(server):
    assert hsn.fetch_arxiv("all:bees")["text"].tolist() == [f"S{i}" for i in range(TOTAL_COUNT)]
    assert len(hsn.fetch_arxiv("all:bees", limit=1)) == 1
    assert server.request_times == [0, 3, 6, 9]


@pytest.mark.parametrize("fault", ["empty", "truncated", "disconnect", 429, 503])
def test_failed_request_is_retried_with_backoff(server, fault):
    server.faults = [fault] * 3
    assert len(hsn.fetch_arxiv("all:bees")) == TOTAL_COUNT
    assert get_request_intervals(server) == [3, 6, 12, 3, 3]


@pytest.mark.parametrize(("header", "expected_delay"), [("20", 20), ("9999", 300), ("soon", 3)])
def test_retry_after_header_delays_retry(server, header, expected_delay):
    server.faults = [429]
    server.retry_after = header
    assert len(hsn.fetch_arxiv("all:bees")) == TOTAL_COUNT
    assert get_request_intervals(server) == [expected_delay, 3, 3]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (503, "HTTP 503: start is too large"),
        (400, "start is too large"),
        ("error entry", "start is too large"),
        ("html", "maintenance"),
        ("empty", "empty pages"),
    ],
)
def test_failed_later_page_keeps_partial_results(server, caplog, fault, cause):
    server.faults = [None, *[fault] * 4]
    assert len(hsn.fetch_arxiv("all:bees")) == 2
    assert "2 of the 5" in caplog.text
    assert cause in caplog.text


@pytest.mark.parametrize(
    ("faults", "cause"), [(["empty"] * 4, "nothing matches"), ([400], "start is too large")]
)
def test_fetch_command_reports_failed_first_page(server, run_cli, faults, cause):
    server.faults = list(faults)
    assert cause in run_cli("fetch", "all:bees", status=1)
    assert len(server.request_times) == len(faults)


def test_fetch_command_writes_json_lines(run_cli):
    lines = run_cli("fetch", "all:bees", "--limit", 3).splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["0", "1", "2"]


def test_plain_words_must_all_match(server):
    hsn.fetch_arxiv("honey bee or wasp", limit=1)
    assert server.queries == ["all:honey AND all:bee OR all:wasp"]


def test_limit_above_service_maximum_sends_no_request(server):
    with pytest.raises(hsn.InputError, match="10,000"):
        hsn.fetch_arxiv("bees", limit=10_001)
    assert server.request_times == []
