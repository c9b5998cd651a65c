"""Sheets for a blind judge of names and tree edges, and verdicts that expire with the output."""

import hashlib
import random
from pathlib import Path

import pandas as pd

import hsn_nb as hsn
from benchmarks.common import BENCHMARK_DIRECTORY, publish_table

VERDICT_PATH = BENCHMARK_DIRECTORY / "label_verdicts.csv"
TITLE_COUNT = 15
EDGE_COUNT = 100
KEY_LENGTH = 8  # hexadecimal digits
LabelOutput = tuple[pd.DataFrame, pd.DataFrame]  # the names and the edges

INSTRUCTIONS = """# Blind check of topic names and phrase trees

`names.md` has topic names, each with random titles from its topic. A name is a few phrases separated by commas.
Accept it if an expert would accept it as the heading of a review's section on those papers.

`edges.md` has pairs "broad > narrow", each with its field and its topic's name. Accept a pair if the narrow phrase is a real
subtopic (a kind, a part or a substantive aspect) of the broad one. Reject a trivial, synonymous or wrong one.

Write `label_verdicts.csv` with the header `key,is_accepted` and one row for each item: its key, and 1 or 0.
To publish, copy that file into `benchmarks/` and run `python -m benchmarks.labeling DATA verdicts`.
"""


def hash_values(*values: object) -> str:
    """Compute a short digest of `values`."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:KEY_LENGTH]


def collect_output(field: str, result: hsn.Result) -> LabelOutput:
    """Tabulate the names and the distinct edges of `result`, each keyed by what a judge sees."""
    names, edges = [], []
    for topic, name in zip(result.topics["topic"], result.topics["name"], strict=True):
        # The order of the digests is random, and mostly survives a small change in the topic.
        titles = sorted(result.get_documents(topic)["title"], key=hash_values)[:TITLE_COUNT]
        lines = [f"{name} (field: {field})", *(f"- {title}" for title in titles)]
        names.append((f"name-{hash_values(field, name, titles)}", "\n".join(lines)))
        for row in result.tree(topic).query("depth > 0").itertuples():
            text = f"{row.parent} > {row.phrase} (field: {field}; topic: {name})"
            edges.append((f"edge-{hash_values(field, row.parent, row.phrase)}", text))
    columns = ["key", "text"]
    edge_table = pd.DataFrame(edges, columns=columns).drop_duplicates("key")
    return pd.DataFrame(names, columns=columns), edge_table


def write_sheets(output: LabelOutput, output_directory: Path) -> None:
    """Write all names in random order, a random sample of the edges, and the judge's instructions."""
    output_directory.mkdir(parents=True, exist_ok=True)
    (output_directory / "README.md").write_text(INSTRUCTIONS, "utf-8")
    for stem, table, count in zip(
        ("names", "edges"), output, (len(output[0]), EDGE_COUNT), strict=True
    ):
        rows = random.Random(0).sample(list(table.itertuples()), count)
        text = "".join(f"[{row.key}] {row.text}\n\n" for row in rows)
        (output_directory / f"{stem}.md").write_text(text, "utf-8")


def count_verdicts(output: LabelOutput, verdicts: pd.DataFrame) -> dict[str, dict[str, int]]:
    """Count the verdicts on names and on edges. One whose key is not in `output` is stale."""
    rows = {}
    for kind, table in zip(("name", "edge"), output, strict=True):
        judged = verdicts[verdicts["key"].str.startswith(kind)]
        current = judged[judged["key"].isin(table["key"])]
        rows[f"{kind}s"] = {
            "in the output": len(table),
            "current verdicts": len(current),
            "accepted": int(current["is_accepted"].sum()),
            "stale verdicts": len(judged) - len(current),
        }
    return rows


def publish_verdicts(output: LabelOutput) -> None:
    """Publish the stored, model-labelled verdicts that match `output`."""
    publish_table("trees", count_verdicts(output, pd.read_csv(VERDICT_PATH, dtype={"key": object})))
