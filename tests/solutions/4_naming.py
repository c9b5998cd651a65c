"""Solutions to the assignment on naming."""

from collections import Counter
from itertools import permutations


def select_collection(theta, topic, threshold):
    return [index for index, row in enumerate(theta) if row[topic] >= threshold]


def measure_rule(documents, source, target):
    source_count = sum(source in document for document in documents)
    target_count = sum(target in document for document in documents)
    joint_count = sum({source, target} <= document for document in documents)
    confidence = joint_count / source_count
    return joint_count / len(documents), confidence, confidence * len(documents) / target_count


def build_subsumption_graph(documents):
    graph = {}
    for narrow, broad in permutations(set().union(*documents), 2):
        _, confidence, lift = measure_rule(documents, narrow, broad)
        _, reverse_confidence, _ = measure_rule(documents, broad, narrow)
        if confidence == 1 and reverse_confidence < 1:
            graph[narrow, broad] = lift
    return graph


def compute_scaled_in_degree(graph):
    in_degree = Counter(target for _, target in graph)
    scores = {node: in_degree[node] for edge in graph for node in edge}
    minimum = min(scores.values())
    score_range = max(scores.values()) - minimum or 1
    return {node: (score - minimum) / score_range for node, score in scores.items()}
