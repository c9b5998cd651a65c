"""Topic discovery: agreement with gold classes, stability, and the rejection of other fields."""

import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import hsn_nb as hsn
from benchmarks.common import (
    BENCHMARK_DIRECTORY,
    CACHE_DIRECTORY,
    BenchmarkContext,
    publish_table,
    write_input_file,
)

LABELED_SETS = ("arxiv-fields", "20newsgroups", "bbc", "bills", "banking77")
INPUT_COLUMNS = ["id", "title", "text"]
RETAINED_FRACTION = 0.95  # of the documents, in the perturbed run
SEEDS = (0, 2, 3)  # of the runs on all documents
PERTURBED_SEED = 1
BERTOPIC = "BERTopic with MiniLM"
FIELD_TOPIC_COUNT = 20
HELD_OUT_COUNT = 400  # abstracts of each field


@dataclass(frozen=True)
class Dataset:
    """Documents, with the numbers of groups to find."""

    documents: pd.DataFrame
    topic_count: int
    theme_count: int

    def get_rows(self, seed: int) -> list[int]:
        """Return all rows, or the shuffled subset of the perturbed run."""
        rows = list(range(len(self.documents)))
        if seed != PERTURBED_SEED:
            return rows
        return random.Random(0).sample(rows, round(RETAINED_FRACTION * len(rows)))

    def get_cache_path(self, suffix: str) -> Path:
        """Return the path of a cached file that depends on the documents."""
        digest = write_input_file(self.documents).name.partition(".")[0]
        return CACHE_DIRECTORY / f"{digest}-{suffix}"


# Takes a data set and a seed. Returns `topic` and `theme`, indexed by row; -1 for none.
System = Callable[[Dataset, int], pd.DataFrame]


def read_labeled_set(bench: BenchmarkContext, name: str) -> Dataset:
    """Read a set with gold classes, and take the numbers of groups from them."""
    documents = bench.read_dataset(f"labels-{name}")
    theme_count = documents["theme"].nunique() if "theme" in documents else 1
    return Dataset(documents, documents["labels"].str[0].nunique(), theme_count)


def run_ours(
    dataset: Dataset, seed: int, engine: str = "vectors", uses_embeddings: bool = False
) -> pd.DataFrame:
    """Run `extract_topics` on the ids, titles and texts alone."""
    rows = dataset.get_rows(seed)
    embeddings = np.load(dataset.get_cache_path("minilm.npy"))[rows] if uses_embeddings else None
    result = hsn.extract_topics(
        dataset.documents[INPUT_COLUMNS].iloc[rows],
        dataset.topic_count,
        seed=seed,
        n_themes=dataset.theme_count,
        engine=engine,
        embeddings=embeddings,
    )
    return result.documents[["topic", "theme"]].fillna(-1).astype(int).set_axis(rows)


def cache_bertopic_runs(bench: BenchmarkContext, datasets: list[Dataset]) -> None:
    """Run BERTopic, and so MiniLM, wherever its output is not cached."""
    jobs = [
        {
            "input_path": str(write_input_file(dataset.documents)),
            "embeddings_path": str(dataset.get_cache_path("minilm.npy")),
            "output_path": str(dataset.get_cache_path(f"bertopic-groups-{seed}")),
            "rows": dataset.get_rows(seed),
            "topic_count": dataset.topic_count,
            "theme_count": dataset.theme_count,
            "seed": seed,
        }
        for dataset in datasets
        for seed in (*SEEDS, PERTURBED_SEED)
        if not dataset.get_cache_path(f"bertopic-groups-{seed}").exists()
    ]
    if jobs:
        jobs_path = CACHE_DIRECTORY / "jobs.json"
        jobs_path.write_text(json.dumps(jobs), encoding="utf-8")
        script = BENCHMARK_DIRECTORY / "bertopic_groups.py"
        subprocess.run([bench.peer_interpreter, script, jobs_path], check=True)


def read_bertopic_run(dataset: Dataset, seed: int) -> pd.DataFrame:
    """Read a cached run of BERTopic."""
    output = json.loads(dataset.get_cache_path(f"bertopic-groups-{seed}").read_text("utf-8"))
    return pd.DataFrame(output, index=dataset.get_rows(seed))


SYSTEMS: dict[str, System] = {
    "hsn_nb": run_ours,
    "hsn_nb with MiniLM": partial(run_ours, uses_embeddings=True),
    "hsn_nb with LDA": partial(run_ours, engine="sparse"),
    BERTOPIC: read_bertopic_run,
}


def score_system(system: System, dataset: Dataset) -> pd.DataFrame:
    """Compute, for each seed, the stability and the NMI with any gold columns, in percent."""
    perturbed = system(dataset, PERTURBED_SEED)["topic"]
    gold = dataset.documents
    rows = []
    for seed in SEEDS:
        groups = system(dataset, seed)
        scores = {"stability": adjusted_rand_score(groups["topic"][perturbed.index], perturbed)}
        if "labels" in gold:
            scores["nmi"] = normalized_mutual_info_score(gold["labels"].str[0], groups["topic"])
        if "theme" in gold:
            scores["theme nmi"] = normalized_mutual_info_score(gold["theme"], groups["theme"])
        rows.append(scores)
    return 100 * pd.DataFrame(rows)


def measure_labeled_sets(bench: BenchmarkContext) -> None:
    """Publish one table of systems by data sets for each score."""
    datasets = {name: read_labeled_set(bench, name) for name in LABELED_SETS}
    cache_bertopic_runs(bench, list(datasets.values()))
    summaries = {}
    for system_name, system in SYSTEMS.items():
        by_set = {name: score_system(system, dataset) for name, dataset in datasets.items()}
        by_seed = pd.concat(by_set).groupby(level=0, sort=False)
        summaries[system_name] = by_seed.mean()
        if system_name == BERTOPIC:
            summaries["BERTopic, its best seed on each set"] = by_seed.max()
    for score_name in summaries[BERTOPIC]:
        rows = {}
        for label, summary in summaries.items():
            row = summary[score_name].dropna()
            rows[label] = {**row, "mean": row.mean()}
        publish_table(f"topic {score_name}", rows)


def measure_fields(bench: BenchmarkContext) -> None:
    """Publish each field's stability, and how often a model of it gives held-out abstracts no topic."""
    paths = sorted(bench.data_directory.glob("authorkw-*.jsonl.gz"))
    fields = {
        path.name.removeprefix("authorkw-").partition(".")[0]: hsn.read_documents(path)[
            INPUT_COLUMNS
        ]
        for path in paths
    }
    held_out = {
        name: documents.sample(HELD_OUT_COUNT, random_state=0) for name, documents in fields.items()
    }
    held_out_tokens = hsn.annotate(pd.concat(held_out.values()))
    held_out_fields = np.repeat(list(fields), HELD_OUT_COUNT)
    rows = {}
    for name, documents in fields.items():
        result = hsn.extract_topics(documents.drop(held_out[name].index), FIELD_TOPIC_COUNT)
        rejected = (
            100 * result.assign(held_out_tokens)["topic"].isna().groupby(held_out_fields).mean()
        )
        others = rejected.drop(name)
        rows[name] = {
            **score_system(run_ours, Dataset(documents, FIELD_TOPIC_COUNT, 1)).mean(),
            "own field": rejected[name],
            "other fields": others.mean(),
            "nearest field": f"{others.min():.1f} ({others.idxmin()})",
        }
    means = pd.DataFrame(rows).T.drop(columns="nearest field").mean()
    publish_table("fields", rows | {"mean": means.to_dict()}, "Fitted on")


def run_benchmark(bench: BenchmarkContext) -> None:
    """Measure everything on this page."""
    measure_labeled_sets(bench)
    measure_fields(bench)
