"""Solutions to the assignment on text."""

import re
from collections import Counter


def tokenize_text(text):
    return [(match[0], *match.span()) for match in re.finditer(r"\w+(?:-\w+)*|\S", text)]


def find_noun_phrases(tags):
    lengths = {}
    first = 0
    for index, tag in enumerate(tags):
        if tag == "NOUN":
            lengths[first] = index - first + 1
        elif tag != "ADJ":
            first = index + 1
    return list(lengths.items())


def count_phrases(sentences, lemma_by_word):
    counts = Counter()
    for sentence in sentences:
        lemmas = [lemma_by_word.get(word.lower(), word.lower()) for word, _ in sentence]
        for first, length in find_noun_phrases([tag for _, tag in sentence]):
            counts[" ".join(lemmas[first : first + length])] += 1
    return counts
