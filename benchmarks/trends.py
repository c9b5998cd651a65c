"""Calibration and speed of trends and group comparisons."""

import time

import numpy as np
from scipy.special import expit, logit

import hsn_nb as hsn
from benchmarks.common import BenchmarkContext, publish_table
from hsn_nb.groups.covariates import get_times
from hsn_nb.results.findings import build_subjects, estimate_state_trends
from hsn_nb.statistics.multiple_testing import SIGNIFICANCE_LEVEL
from hsn_nb.statistics.trends import TimeCounts, estimate_slopes

TOPIC_COUNT = 20
SIMULATION_COUNT = 200
SHUFFLE_COUNT = 100
SHUFFLED_DATASETS = ("informetrics", "ieeevis", "plant-science")
# The number of documents in each year.
CORPUS_SHAPES = {
    "4 years of 500": np.full(4, 500),
    "10 years of 300": np.full(10, 300),
    "20 years, growing from 30 to 600": np.geomspace(30, 600, 20).astype(int),
    "15 years, the last unfinished": np.append(np.full(14, 400), 40),
}
YEAR_NOISE_LEVELS = (0, 0.15, 0.3)  # the standard deviation of a year's log odds


def simulate_coverage(totals: np.ndarray, noise: float, simulation_count: int) -> float:
    """Return the percentage of intervals that contain the planted slope."""
    rng = np.random.default_rng(0)
    totals = totals[:, None]
    times = np.arange(len(totals))[:, None] - (len(totals) - 1) / 2
    is_covered = []
    for _ in range(simulation_count):
        slopes = rng.uniform(-0.1, 0.1, TOPIC_COUNT)
        log_odds = logit(rng.uniform(0.02, 0.1, TOPIC_COUNT)) + slopes * times
        counts = rng.binomial(totals, expit(rng.normal(log_odds, noise)))
        table = estimate_slopes(TimeCounts(times, totals.astype(float), counts.astype(float)))
        is_covered.append((table["ci_low"] <= slopes) & (slopes <= table["ci_high"]))
    return 100 * float(np.mean(is_covered))


def publish_coverage() -> None:
    """Publish the coverage for each shape of corpus and level of noise."""
    rows = {
        name: {
            f"noise {noise}": simulate_coverage(totals, noise, SIMULATION_COUNT)
            for noise in YEAR_NOISE_LEVELS
        }
        for name, totals in CORPUS_SHAPES.items()
    }
    publish_table("trend coverage", rows, "Documents")


def count_findings(counts: TimeCounts) -> int:
    """Count the significant trends."""
    return int((estimate_slopes(counts)["q_value"] < SIGNIFICANCE_LEVEL).sum())


def publish_shuffles(bench: BenchmarkContext) -> None:
    """Publish the findings with the true years, and the runs without any with shuffled years."""
    rng = np.random.default_rng(0)
    rows: dict[str, dict[str, float]] = {}
    for name in SHUFFLED_DATASETS:
        state = hsn.extract_topics(bench.read_dataset(f"authorkw-{name}"), TOPIC_COUNT).state
        for level in ("topic", "phrase"):
            subjects = build_subjects(state, level, None)
            years = get_times(subjects.documents, "year")
            orders = [years, *(rng.permutation(years) for _ in range(SHUFFLE_COUNT))]
            true_count, *shuffled_counts = (
                count_findings(TimeCounts.from_documents(order, subjects.incidence))
                for order in orders
            )
            rows[f"{name}, {level}s"] = {
                "tests": len(subjects.labels),
                "findings, true years": true_count,
                "shuffles without a finding": shuffled_counts.count(0),
            }
    publish_table("shuffled years", rows)


def publish_speed(bench: BenchmarkContext) -> None:
    """Publish the CPU time of fitting annotated documents, and of their phrase trends."""
    tokens = hsn.annotate(bench.read_dataset("arxiv-100k"))
    start = time.process_time()
    state = hsn.extract_topics(tokens).state
    fit_end = time.process_time()
    state.get_names()
    labeling_end = time.process_time()
    phrase_count = len(estimate_state_trends(state, level="phrase"))
    seconds = {
        "`extract_topics`, after annotation": fit_end - start,
        f"Trends of {phrase_count:,} phrases": time.process_time() - labeling_end,
    }
    publish_table("trend speed", {name: {"CPU seconds": value} for name, value in seconds.items()})


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish the tables "trend coverage", "shuffled years" and "trend speed"."""
    publish_coverage()
    publish_shuffles(bench)
    publish_speed(bench)
