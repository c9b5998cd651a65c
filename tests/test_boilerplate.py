"""Notices are excluded, and the text that resembles them is kept."""

import numpy as np
import pytest

import hsn_nb as hsn
from hsn_nb.nlp.pos_tags import Tag
from hsn_nb.nlp.repeated_sentences import exclude_repeated_sentences, mark_repeated_sentences

STORY_COUNT = 12
NOTICES = [
    "Record supplied by the Acme Index under licence {number}.",
    "Content of {journal} may not be copied to other sites without the written permission "
    "of the rights holder.",
]


@pytest.mark.parametrize("notice", NOTICES)
def test_repeated_notice_is_excluded_in_any_row_order(news, notice):
    stories = news.documents["text"][:STORY_COUNT].tolist()
    notices = [
        notice.format(number=2000 + index, journal="Annals of " + "Acme " * index + "Studies")
        for index in range(STORY_COUNT // 2)
    ]
    texts = [f"{story}\n\n{text}" for story, text in zip(stories, notices, strict=False)]
    texts += stories[len(notices) :]
    for ordered_texts in (texts, texts[::-1]):
        tokens = exclude_repeated_sentences(hsn.annotate(ordered_texts))
        sentence_ids = np.unique(tokens.sentence_ids[tokens.pos == Tag.BOILERPLATE])
        assert sorted(tokens.get_sentences(sentence_ids)["sentence"]) == sorted(notices)


def test_templated_and_short_texts_keep_their_sentences(papers):
    assert not mark_repeated_sentences(hsn.annotate(papers)).any()
    requests = [f"My card was declined. I was in shop {letter * 3}." for letter in "abcdefgh"]
    assert not mark_repeated_sentences(hsn.annotate(requests)).any()


@pytest.mark.parametrize(
    ("text", "expected_phrase"),
    [
        (
            "We compare satellite maps of the delta for three years: (a) 1990, (b) 2000 and "
            "(c) 2010. Mangrove loss was fast.",
            "mangrove loss",
        ),
        ("Injected <script> tags are the cause of data theft.", "data theft"),
        ("Sales of $5 million or more and grain exports near 10$ per tonne.", "grain exports"),
    ],
)
def test_cleaning_keeps_prose(text, expected_phrase):
    assert expected_phrase in set(hsn.extract_keywords(text)["phrase"])
