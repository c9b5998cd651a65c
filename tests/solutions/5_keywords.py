"""Solutions to the assignment on keywords."""

import math
from itertools import pairwise


def compute_tfidf(documents, document_index):
    scores = {}
    for phrase in documents[document_index]:
        document_frequency = sum(phrase in document for document in documents)
        idf = math.log2((len(documents) + 1) / document_frequency)
        scores[phrase] = documents[document_index].count(phrase) * idf
    return scores


def find_neighbors(sentences, stop_words):
    neighbors = {
        word: set() for sentence in sentences for word in sentence if word not in stop_words
    }
    for sentence in sentences:
        for first, second in pairwise(sentence):
            if first != second and first in neighbors and second in neighbors:
                neighbors[first].add(second)
                neighbors[second].add(first)
    return neighbors


def score_words(neighbors, damping):
    scores = dict.fromkeys(neighbors, 1)
    for _ in range(100):
        shares = {word: scores[word] / len(others) for word, others in neighbors.items() if others}
        scores = {
            word: 1 - damping + damping * sum(shares[other] for other in others)
            for word, others in neighbors.items()
        }
    return scores


def rank_phrases(phrases, word_scores):
    scores = {phrase: sum(word_scores[word] for word in phrase.split()) for phrase in phrases}
    return sorted(scores, key=lambda phrase: (-scores[phrase], phrase))
