"""Other languages, and a user's own spaCy pipeline."""

import pytest
import spacy
from spacy.tokens import Doc

import hsn_nb as hsn
from hsn_nb.nlp.annotation import annotate_documents

# For each language: a phrase, and three texts that contain inflections of it.
INFLECTION_CASES = {
    "fr": (
        "réseau social",
        [
            "Le réseau social est dans la ville.",
            "Les réseaux sociaux et la presse.",
            "Il parle d'un réseau social.",
        ],
    ),
    "hr": (
        "europska unija",
        [
            "Europska unija je u krizi.",
            "Ovo je vijest iz Europske unije.",
            "Hrvatska je u Europskoj uniji.",
        ],
    ),
}


@pytest.mark.parametrize("language", INFLECTION_CASES)
def test_inflections_merge_in_both_extractors(language):
    expected_phrase, texts = INFLECTION_CASES[language]
    text = " ".join(texts)
    top_keyword = hsn.extract_keywords(text, language=language).iloc[0]
    assert top_keyword["phrase"].lower() == expected_phrase
    assert top_keyword["count"] == 3

    keywords = hsn.extract_keywords(text, "selectivity", language=language)
    assert keywords["phrase"][0].lower() == expected_phrase

    explanation = hsn.extract_topics(texts, 1, language=language).why(expected_phrase)
    assert explanation["documents"] == 3
    assert explanation["rank"] <= 2


def build_rule_based_pipeline(language, nouns):
    """Build a pipeline that tags `nouns` as NOUN and every other token as VERB."""
    nlp = spacy.blank(language)
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "VERB"})
    ruler.add([[{"LOWER": {"IN": nouns}}]], {"POS": "NOUN"})
    return nlp


def test_pipeline_replaces_builtin_tagger():
    nlp = build_rule_based_pipeline("en", ["quickly"])
    keywords = hsn.extract_keywords("The bees quickly dance.", nlp=nlp)
    assert keywords["phrase"].tolist() == ["quickly"]


def test_component_uses_pipeline_tags_and_serializes_keyphrases():
    nlp = build_rule_based_pipeline("fr", ["presse"])
    nlp.add_pipe("hsn_keyphrases")
    doc, empty_doc = nlp.pipe(["Les réseaux sociaux et la presse.", ""])
    restored_doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [keyphrase["phrase"] for keyphrase in restored_doc._.keyphrases] == ["presse"]
    assert empty_doc._.keyphrases == []


def test_annotate_reports_name_of_missing_model():
    with pytest.raises(hsn.InputError, match="xx_none"):
        hsn.annotate("Bees.", nlp="xx_none")


FRENCH_TEXT = "Le gouvernement annonce une réforme des retraites pour les salariés du privé."
ENGLISH_TEXT = "The government announced a reform of the pensions of workers in the private sector."


@pytest.mark.parametrize(
    ("language", "majority_text", "minority_text"),
    [("en", ENGLISH_TEXT, FRENCH_TEXT), ("fr", FRENCH_TEXT, ENGLISH_TEXT)],
)
def test_foreign_document_is_marked(language, majority_text, minority_text):
    tokens = hsn.annotate([majority_text * 2, minority_text, ""], language)
    assert tokens.documents["skip"].tolist()[:2] == ["", "foreign"]
    with pytest.raises(hsn.InputError, match=f"language='{language}'"):
        hsn.annotate([minority_text], language)


def test_abstract_with_its_translation_is_kept_without_the_translation():
    tokens = hsn.annotate([ENGLISH_TEXT * 2, f"{ENGLISH_TEXT} {FRENCH_TEXT}"])
    assert tokens.is_included.all()
    assert tokens.to_frame().query("form == 'retraites'")["pos"].tolist() == ["BOILERPLATE"]


def test_keep_policy_accepts_a_multilingual_corpus():
    tokens = annotate_documents([FRENCH_TEXT * 2, ENGLISH_TEXT], foreign="keep")
    assert tokens.is_included.all()


def test_informal_english_is_not_foreign():
    phrases = set(hsn.extract_keywords("lol @delta lost my bag AGAIN #fail")["phrase"])
    assert "bag" in phrases
    assert "AGAIN" not in phrases


def test_foreign_text_does_not_abort_the_component():
    nlp = spacy.blank("en")
    nlp.add_pipe("hsn_keyphrases")
    assert nlp(FRENCH_TEXT)._.keyphrases == []
    french_doc, english_doc = nlp.pipe([FRENCH_TEXT * 3, ENGLISH_TEXT])
    assert french_doc._.keyphrases == []
    assert "private sector" in [keyphrase["phrase"] for keyphrase in english_doc._.keyphrases]


def test_chinese_is_segmented_into_words():
    text = "人工智能正在改变医疗行业。深度学习是人工智能的重要方向。"
    keywords = hsn.extract_keywords(text, language="zh")
    assert keywords["phrase"][0] == text[keywords["start"][0] : keywords["end"][0]]
    assert set(keywords["phrase"][:3]) == {"人工智能", "深度学习", "医疗行业"}
    assert "工智" not in set(keywords["phrase"])
