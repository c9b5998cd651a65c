"""Measure the latency of the explorer and the report in Chromium."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

import hsn_nb as hsn
from benchmarks.common import BenchmarkContext, publish_table
from tools.browser import (
    STARTUP_TIMEOUT_MS,
    launch_browser,
    load_report,
    open_browser_page,
    open_notebook_page,
)

# Milliseconds from a key press on a slider to the first change in the chart, and to the idle kernel.
REDRAW_LATENCY_SCRIPT = """async ([setting, key]) => {
  const waitUntil = async (isDone) => {
    while (!isDone()) await new Promise(resolve => setTimeout(resolve, 2));
    return performance.now() - start;
  };
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const getChartText = () => document.querySelector("svg.marks")?.textContent;
  const initialText = getChartText();
  const handle = document.querySelector(`.hsn-${setting} .noUi-handle`);
  const start = performance.now();
  for (const type of ["keydown", "keyup"]) handle.dispatchEvent(new KeyboardEvent(type, {key, bubbles: true}));
  const chartLatency = await waitUntil(() => getChartText() && getChartText() !== initialText);
  return [chartLatency, await waitUntil(() => kernel.status === "idle")];
}"""
# Records in the page when each selector first matches. Playwright itself polls only every 500 ms.
LOAD_TIMES_SCRIPT = """window.loadTimes = {};
new MutationObserver(() => {
  for (const selector of [".cell", "[data-ready]"])
    if (document.querySelector(selector)) loadTimes[selector] ??= performance.now();
}).observe(document, {childList: true, subtree: true, attributeFilter: ["data-ready"]});"""
# Milliseconds from the submission of a query to the next frame after its results are rendered.
SEARCH_LATENCY_SCRIPT = """query => new Promise(resolve => {
  const start = performance.now();
  const finish = () => setTimeout(() => resolve(performance.now() - start));
  addEventListener("hashchange", () => requestAnimationFrame(finish), {once: true});
  searchBox.value = query;
  submitSearch();
})"""
QUERIES = ("galaxy", "neural network", '"black hole"', "model", "rat")
REDRAW_COUNT = 7
KEY_BY_SETTING = {
    "tau": "ArrowRight",
    "eta": "ArrowRight",
    "confidence": "ArrowLeft",
    "top_r": "ArrowLeft",
}


def measure_report(browser: Browser, path: Path) -> dict[str, float]:
    """Measure the size and the latencies of the report at `path`."""
    row = {"report, MB": path.stat().st_size / 1e6}
    with open_browser_page(browser, path.as_uri()) as page:
        page.add_init_script(LOAD_TIMES_SCRIPT)
        load_report(page, path.as_uri())
        load_times = page.evaluate("loadTimes")
        row["overview shown, ms"] = round(load_times[".cell"])
        row["search ready, ms"] = round(load_times["[data-ready]"])
        latencies = [page.evaluate(SEARCH_LATENCY_SCRIPT, query) for query in QUERIES]
    return row | {"search, ms": round(median(latencies))}


def measure_sliders(browser: Browser, directory: Path) -> dict[str, float]:
    """Measure the median latencies of the slowest slider, for the result in `directory`/saved."""
    code = "import hsn_nb as hsn\nhsn.explore(hsn.load('saved'))"
    medians = []
    with open_notebook_page(browser, directory, code) as page:
        page.locator("svg.marks").wait_for(timeout=STARTUP_TIMEOUT_MS)
        for setting_and_key in KEY_BY_SETTING.items():
            latencies = [
                page.evaluate(REDRAW_LATENCY_SCRIPT, list(setting_and_key))
                for _ in range(REDRAW_COUNT)
            ]
            medians.append(np.median(latencies, axis=0))
    chart_latency, idle_latency = np.max(medians, axis=0)
    return {
        "slider to new chart, ms": round(chart_latency),
        "slider to new names, ms": round(idle_latency),
    }


def measure_views(
    browser: Browser, documents: pd.DataFrame, n_topics: int, directory: Path
) -> dict[str, float]:
    """Measure the topic job, the report, and the redraw latency of the explorer."""
    path = directory / "report.html"
    start = time.perf_counter()
    result = hsn.extract_topics(documents, n_topics)
    result.to_dict()
    fitted = time.perf_counter()
    hsn.report(result, path)
    row = {"topics, s": fitted - start, "report, s": time.perf_counter() - fitted}
    row |= measure_report(browser, path)
    result.save(directory / "saved")
    return row | measure_sliders(browser, directory)


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish the measurements for two corpus sizes."""
    rows = {}
    for name, n_topics in (("arxiv-10k", 20), ("arxiv-100k", 50)):
        documents = bench.read_dataset(name)
        with tempfile.TemporaryDirectory() as directory, launch_browser() as browser:
            label = f"{len(documents):,}, in {n_topics} topics"
            rows[label] = measure_views(browser, documents, n_topics, Path(directory))
    publish_table("views", rows, "Documents")
