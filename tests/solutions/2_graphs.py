"""Solutions to the assignment on graphs."""

from collections import Counter
from itertools import pairwise


def build_graph(sentences):
    return Counter(pair for sentence in sentences for pair in pairwise(sentence))


def compute_out_selectivity(graph):
    weights = {node: [] for edge in graph for node in edge}
    for (source, _), weight in graph.items():
        weights[source].append(weight)
    return {node: sum(values) / max(len(values), 1) for node, values in weights.items()}


def compute_pagerank(graph, damping):
    nodes = {node for edge in graph for node in edge}
    out_strength = Counter()
    for (source, _), weight in graph.items():
        out_strength[source] += weight
    scores = dict.fromkeys(nodes, 1 / len(nodes))
    for _ in range(100):
        received = dict.fromkeys(nodes, 0)
        for (source, target), weight in graph.items():
            received[target] += damping * scores[source] * weight / out_strength[source]
        restart = 1 - sum(received.values())
        scores = {node: received[node] + restart / len(nodes) for node in nodes}
    return scores
