"""Group documents with BERTopic's strongest set-up for NMI: MiniLM, UMAP and k-means.

    python bertopic_groups.py JOBS.json

Runs in the peers' environment. All jobs share one process, since compiling UMAP takes a minute.
"""

import gzip
import json
import sys
from pathlib import Path
from typing import TypedDict

import numpy as np
from bertopic import BERTopic
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from umap import UMAP

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
UMAP_DIMENSION_COUNT = 5  # BERTopic's default
KMEANS_START_COUNT = 10


class Job(TypedDict):
    """One fit."""

    input_path: str
    embeddings_path: str  # written if it does not exist
    output_path: str
    rows: list[int]  # the documents to fit, in order
    topic_count: int
    theme_count: int
    seed: int


def load_embeddings(path: Path, texts: list[str]) -> NDArray[np.float32]:
    """Load the embeddings of `texts`, computing them on first use."""
    if not path.exists():
        np.save(path, SentenceTransformer(EMBEDDING_MODEL).encode(texts))
    return np.load(path)


def run_job(job: Job) -> None:
    """Write each document's topic, and its theme by Ward's linkage on the topics' centroids."""
    with gzip.open(job["input_path"], "rt", encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    texts = [f"{row['title']}. {row['text']}".removeprefix(". ") for row in documents]
    embeddings = load_embeddings(Path(job["embeddings_path"]), texts)
    seed = job["seed"]
    model = BERTopic(
        umap_model=UMAP(
            n_components=UMAP_DIMENSION_COUNT, min_dist=0, metric="cosine", random_state=seed
        ),
        hdbscan_model=KMeans(job["topic_count"], n_init=KMEANS_START_COUNT, random_state=seed),
    )
    model.fit([texts[row] for row in job["rows"]], embeddings[job["rows"]])
    theme_ids = fcluster(linkage(model.topic_embeddings_, "ward"), job["theme_count"], "maxclust")
    output = {"topic": model.topics_, "theme": theme_ids[model.topics_].tolist()}
    Path(job["output_path"]).write_text(json.dumps(output), encoding="utf-8")


if __name__ == "__main__":
    for job in json.loads(Path(sys.argv[1]).read_text("utf-8")):
        run_job(job)
