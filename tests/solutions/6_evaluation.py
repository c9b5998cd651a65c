"""Solutions to the assignment on evaluation."""

import math
from collections import Counter


def score_keywords(predicted, gold):
    match_count = len(set(map(str.lower, predicted)) & set(map(str.lower, gold)))
    if match_count == 0:
        return 0, 0, 0
    precision = match_count / len(predicted)
    recall = match_count / len(gold)
    return precision, recall, 2 * precision * recall / (precision + recall)


def compute_entropy(labels):
    probabilities = [count / len(labels) for count in Counter(labels).values()]
    return -sum(probability * math.log2(probability) for probability in probabilities)


def compute_nmi(labels, gold_labels):
    entropy_sum = compute_entropy(labels) + compute_entropy(gold_labels)
    joint_entropy = compute_entropy(list(zip(labels, gold_labels, strict=True)))
    return 2 * (entropy_sum - joint_entropy) / entropy_sum if entropy_sum else 0


def compute_npmi(documents, first_word, second_word):
    first, second, joint = (
        sum(words <= document for document in documents) / len(documents)
        for words in ({first_word}, {second_word}, {first_word, second_word})
    )
    return math.log(joint / (first * second)) / -math.log(joint) if joint else -1
