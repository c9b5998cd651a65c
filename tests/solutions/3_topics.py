"""Solutions to the assignment on topics."""

import math


def compute_topic_probabilities(
    document_counts, word_counts, topic_totals, vocabulary_size, alpha, beta
):
    weights = [
        (document_count + alpha) * (word_count + beta) / (total + vocabulary_size * beta)
        for document_count, word_count, total in zip(
            document_counts, word_counts, topic_totals, strict=True
        )
    ]
    return [weight / sum(weights) for weight in weights]


def compute_centroid(vectors):
    total = [sum(column) for column in zip(*vectors, strict=True)]
    return [value / math.hypot(*total) for value in total]


def cluster_vectors(vectors, initial_labels):
    labels, previous_labels = initial_labels, None
    while labels != previous_labels:
        previous_labels = labels
        clusters = [[] for _ in range(max(labels) + 1)]
        for vector, label in zip(vectors, labels, strict=True):
            clusters[label].append(vector)
        centroids = [compute_centroid(cluster) for cluster in clusters]
        # Between unit vectors, the highest dot product is the smallest distance.
        distances = [[math.dist(vector, centroid) for centroid in centroids] for vector in vectors]
        labels = [row.index(min(row)) for row in distances]
    return labels


def compute_merge_cost(first_cluster, second_cluster):
    means = [
        [sum(column) / len(cluster) for column in zip(*cluster, strict=True)]
        for cluster in (first_cluster, second_cluster)
    ]
    return math.dist(*means) ** 2 / (1 / len(first_cluster) + 1 / len(second_cluster))
