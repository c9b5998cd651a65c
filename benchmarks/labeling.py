"""Topic label quality. Each data set is labeled by a scorer that was trained without it.

python -m benchmarks.labeling DATA sheets DIRECTORY   write the sheets for a blind judge
python -m benchmarks.labeling DATA verdicts           publish the verdicts that are still current
python -m benchmarks.labeling DATA peers PYTHON       publish the figures of other libraries
"""

import argparse
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import hsn_nb as hsn
from benchmarks import label_verdicts
from benchmarks.common import CACHE_DIRECTORY, DIGEST_LENGTH, BenchmarkContext, publish_table
from hsn_nb.commands.evaluate import read_run
from hsn_nb.core.mlp_scorer import Scorer, fit_scorer_on_examples
from hsn_nb.evaluation.topic_metrics import score_topics
from hsn_nb.labeling import hsn as hsn_method
from hsn_nb.labeling import redundancy
from hsn_nb.labeling.features import FEATURES_BY_COMPONENT
from hsn_nb.labeling.registry import DEFAULT_METHOD, LABELING_METHODS
from hsn_nb.nlp.lexicon import WEIGHTS_DIRECTORY
from hsn_nb.training.labeler import build_labeler_examples

FIELDS = (
    "bone-biology",
    "construction",
    "earth-science",
    "macroeconomics",
    "neural-engineering",
    "plant-science",
    "politics-sociology",
)
PEER_FIELDS = ("ieeevis", "informetrics", "sustainability")
ALL_FIELDS = FIELDS + PEER_FIELDS
PEERS = {
    "bertopic": "BERTopic, KeyBERT-style labels",
    "nmf": "scikit-learn NMF, n-gram labels",
    "gensim": "gensim Phrases and LDA",
    "tomotopy": "tomotopy with its labels",
}
TOPIC_COUNT = 20
FOLD_COUNT = 3
METRICS = ["agreement", "distinct", "variety", "rare_names"]
HIERARCHY_COMPONENT = "place in hierarchy"


@dataclass
class LabelingBenchmark:
    """The data sets, their topics and the cross-validated scorers, each computed once."""

    bench: BenchmarkContext

    def read_field(self, field: str) -> pd.DataFrame:
        """Read the documents of one field."""
        return self.bench.read_dataset(f"authorkw-{field}")

    @cached_property
    def examples(self) -> dict[str, pd.DataFrame]:
        """The training examples of each field."""
        return {field: build_labeler_examples(self.read_field(field)) for field in ALL_FIELDS}

    @cached_property
    def results(self) -> dict[str, hsn.Result]:
        """The topics of each field. Their labels are from the shipped scorer, and are not reported."""
        return {
            field: hsn.extract_topics(self.read_field(field), TOPIC_COUNT) for field in ALL_FIELDS
        }

    def load_scorer(self, field: str, without_component: str = "") -> Scorer:
        """Load or train the scorer of the fold of `field`. A new shipped scorer expires the cache."""
        fold = ALL_FIELDS.index(field) % FOLD_COUNT
        key = (WEIGHTS_DIRECTORY / "namer.npz").read_bytes() + without_component.encode()
        digest = hashlib.sha256(key).hexdigest()[:DIGEST_LENGTH]
        path = CACHE_DIRECTORY / f"labeler-{digest}-{fold}.npz"
        if not path.exists():
            dropped = list(FEATURES_BY_COMPONENT.get(without_component, ()))
            tables = [
                table.drop(columns=dropped)
                for other, table in self.examples.items()
                if other not in ALL_FIELDS[fold::FOLD_COUNT]
            ]
            CACHE_DIRECTORY.mkdir(exist_ok=True)
            fit_scorer_on_examples(tables).save(path)
        return Scorer.load(path)

    @contextmanager
    def relabel_field(
        self, field: str, method: str = DEFAULT_METHOD, without_component: str = ""
    ) -> Iterator[hsn.Result]:
        """Yield the result of `field`, which uses the scorer of its fold inside the block."""
        scorer = self.load_scorer(field, without_component)
        with patch.object(hsn_method, "load_default_labeler", lambda: scorer):
            yield self.results[field].rerank(method)

    def evaluate_fields(
        self, fields: tuple[str, ...], *arguments: str, has_names: bool = False
    ) -> pd.DataFrame:
        """Compute one row of metrics for each field. `arguments` are those of `relabel_field`."""
        rows = {}
        for field in fields:
            with self.relabel_field(field, *arguments) as result:
                names = result.state.get_names() if has_names else None
                rows[field] = score_topics(result.keyphrases, result.documents, names=names)
        return pd.DataFrame(rows).T.filter(METRICS)

    def collect_output(self) -> label_verdicts.LabelOutput:
        """Collect the names and the tree edges of every topic of `FIELDS`."""
        outputs = []
        for field in FIELDS:
            with self.relabel_field(field) as result:
                outputs.append(label_verdicts.collect_output(field, result))
        names, edges = zip(*outputs, strict=True)
        return pd.concat(names, ignore_index=True), pd.concat(edges, ignore_index=True)


def publish_methods(benchmark: LabelingBenchmark) -> None:
    """Publish the default method's metrics by field, and the mean agreement of every method."""
    metrics = benchmark.evaluate_fields(ALL_FIELDS, has_names=True)
    seven, three = metrics.loc[list(FIELDS)], metrics.loc[list(PEER_FIELDS)]
    rows = seven.to_dict("index") | {"**mean of these seven**": seven.mean().to_dict()}
    publish_table("naming", rows | three.to_dict("index"), f"{TOPIC_COUNT} topics")
    method_rows = {}
    for method in LABELING_METHODS:
        table = seven if method == DEFAULT_METHOD else benchmark.evaluate_fields(FIELDS, method)
        method_rows[f"`{method}`"] = table.drop(columns="rare_names", errors="ignore").mean()
    publish_table("methods", {label: row.to_dict() for label, row in method_rows.items()}, "Method")


def publish_ablation(benchmark: LabelingBenchmark) -> None:
    """Publish the metrics of the default method with each of its steps disabled in turn."""
    metrics = {
        "The default": benchmark.evaluate_fields(FIELDS),
        "retrained without the hierarchy's features": benchmark.evaluate_fields(
            FIELDS, DEFAULT_METHOD, HIERARCHY_COMPONENT
        ),
    }
    for label, module, name, value in (
        ("restatements kept", hsn_method, "find_redundant_phrases", lambda *_: {}),
        ("no penalty for repeated words", redundancy, "OVERLAP_WEIGHT", 0),
        ("no penalty for repeats between topics", redundancy, "PENALTY_WEIGHTS", [0]),
    ):
        with patch.object(module, name, value):
            metrics[label] = benchmark.evaluate_fields(FIELDS)
    publish_table("ablation", {label: table.mean().to_dict() for label, table in metrics.items()})


def publish_peers(benchmark: LabelingBenchmark) -> None:
    """Publish the agreement of other libraries, each on its own topics."""
    rows: dict[str, dict[str, float]] = {label: {} for label in PEERS.values()}
    for field in PEER_FIELDS:
        documents = benchmark.read_field(field)
        for peer, label in PEERS.items():
            path = benchmark.bench.get_peer_output_path("topics", peer, documents, TOPIC_COUNT, 0)
            keyphrases, topic_by_id = read_run(path, "topics")
            assigned = documents.assign(topic=documents["id"].map(topic_by_id))
            rows[label][field] = score_topics(keyphrases, assigned)["agreement"]
    publish_table("label peers", rows, "Agreement")


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish every table on topic labels, except that of the peers."""
    benchmark = LabelingBenchmark(bench)
    publish_methods(benchmark)
    publish_ablation(benchmark)
    label_verdicts.publish_verdicts(benchmark.collect_output())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("action", choices=["sheets", "verdicts", "peers"])
    parser.add_argument("path", nargs="?", default=".")
    options = parser.parse_args()
    labeling_benchmark = LabelingBenchmark(BenchmarkContext(options.data, options.path))
    if options.action == "peers":
        publish_peers(labeling_benchmark)
    elif options.action == "sheets":
        label_verdicts.write_sheets(labeling_benchmark.collect_output(), Path(options.path))
    else:
        label_verdicts.publish_verdicts(labeling_benchmark.collect_output())
