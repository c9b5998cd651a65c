"""Run one peer program in the peers' environment, and print its output in the formats of `hsn`.

    peers.py topics   PEER FILE.jsonl.gz TOPIC_COUNT SEED
    peers.py keywords PEER FILE.jsonl.gz [LANGUAGE]

A keyword peer's extraction time, in seconds and excluding imports, goes to standard error.
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bertopic import BERTopic

PHRASE_COUNT = 30  # so that ten remain after the evaluation merges phrases with equal stems
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

Topics = tuple[list[list[str]], list[int]]  # each topic's phrases; each document's topic, or -1
Extractor = Callable[[str], list[str]]  # text to ranked phrases


def remove_copyright_notice(text: str) -> str:
    """Remove a copyright notice from the end of `text`."""
    return re.sub(r"(?:©|\([Cc]\) (?:19|20)\d\d).{0,300}$", "", text)


def tokenize_text(text: str, stop_words: Container[str]) -> list[str]:
    """Split `text` into lowercase words, without its copyright notice and `stop_words`."""
    words = re.findall(r"[a-z][a-z-]+", remove_copyright_notice(text).lower())
    return [word for word in words if word not in stop_words]


def run_nmf(texts: list[str], topic_count: int, seed: int) -> Topics:
    """Fit NMF on words, and label it with TF-IDF bigrams and trigrams weighted by topic."""
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [remove_copyright_notice(text) for text in texts]
    word_weights = TfidfVectorizer(stop_words="english", min_df=5, max_df=0.5).fit_transform(texts)
    topic_weights = NMF(topic_count, init="nndsvd", random_state=seed).fit_transform(word_weights)
    vectorizer = TfidfVectorizer(stop_words="english", ngram_range=(2, 3), min_df=5)
    ngram_scores = (vectorizer.fit_transform(texts).T @ topic_weights).T
    ngrams = vectorizer.get_feature_names_out()
    phrase_lists = [ngrams[row.argsort()[::-1][:PHRASE_COUNT]].tolist() for row in ngram_scores]
    return phrase_lists, topic_weights.argmax(axis=1).tolist()


def run_tomotopy(texts: list[str], topic_count: int, seed: int) -> Topics:
    """Fit LDA by 200 iterations of Gibbs sampling, and label it with FoRelevance."""
    import tomotopy
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    model = tomotopy.LDAModel(k=topic_count, min_df=5, seed=seed)
    for text in texts:
        model.add_doc(tokenize_text(text, ENGLISH_STOP_WORDS) or ["empty"])
    model.train(200)
    extractor = tomotopy.label.PMIExtractor(min_cf=10, min_df=5, max_len=5, max_cand=10000)
    candidates = extractor.extract(model)
    labeler = tomotopy.label.FoRelevance(model, candidates, min_df=5, smoothing=1e-2, mu=0.25)
    phrase_lists = [
        [label for label, _ in labeler.get_topic_labels(topic, top_n=PHRASE_COUNT)]
        for topic in range(topic_count)
    ]
    return phrase_lists, [int(document.get_topic_dist().argmax()) for document in model.docs]


def run_gensim(texts: list[str], topic_count: int, seed: int) -> Topics:
    """Join collocations with `Phrases`, then fit LDA in 10 passes."""
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel, Phrases
    from gensim.parsing.preprocessing import STOPWORDS

    word_lists = [tokenize_text(text, STOPWORDS) for text in texts]
    term_lists = list(Phrases(word_lists, delimiter=" ").freeze()[word_lists])
    dictionary = Dictionary(term_lists)
    dictionary.filter_extremes()
    corpus = [dictionary.doc2bow(terms) for terms in term_lists]
    model = LdaModel(corpus, topic_count, dictionary, passes=10, eval_every=0, random_state=seed)
    phrase_lists = [
        [term for term, _ in model.show_topic(topic, PHRASE_COUNT)] for topic in range(topic_count)
    ]
    topic_weights, _ = model.inference(corpus)
    return phrase_lists, topic_weights.argmax(axis=1).tolist()


def fit_bertopic(texts: list[str], **options: object) -> "BERTopic":
    """Fit BERTopic with `EMBEDDING_MODEL` and `options`."""
    from bertopic import BERTopic

    return BERTopic(embedding_model=EMBEDDING_MODEL, **options).fit(texts)


def get_bertopic_topics(model: "BERTopic") -> Topics:
    """Return the phrases and the document assignments of a fitted BERTopic `model`."""
    topic_ids = range(max(model.topics_) + 1)
    return [[phrase for phrase, _ in model.get_topic(topic)] for topic in topic_ids], model.topics_


def run_bertopic(texts: list[str], topic_count: int, seed: int) -> Topics:
    """Run BERTopic's best configuration for labels: k-means, 1-2-grams and KeyBERTInspired."""
    from bertopic.representation import KeyBERTInspired
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import CountVectorizer
    from umap import UMAP

    model = fit_bertopic(
        texts,
        umap_model=UMAP(n_components=5, min_dist=0, metric="cosine", random_state=seed),
        hdbscan_model=KMeans(topic_count, random_state=seed),
    )
    # Label after the fit: within it, 0.17.4 compares labels with the wrong documents' embeddings.
    model.update_topics(
        texts,
        top_n_words=PHRASE_COUNT,
        vectorizer_model=CountVectorizer(stop_words="english", ngram_range=(1, 2)),
        representation_model=KeyBERTInspired(top_n_words=PHRASE_COUNT),
    )
    return get_bertopic_topics(model)


def create_yake_extractor(language: str) -> Extractor:
    """Create YAKE for `language`."""
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=PHRASE_COUNT)
    return lambda text: [phrase for phrase, _ in extractor.extract_keywords(text)]


def create_rake_extractor(language: str) -> Extractor:
    """Create English RAKE with scikit-learn's stop words and a regex splitter: no NLTK data."""
    from rake_nltk import Rake
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    rake = Rake(stopwords=ENGLISH_STOP_WORDS, sentence_tokenizer=re.compile(r"(?<=[.!?])\s+").split)

    def extract_phrases(text: str) -> list[str]:
        rake.extract_keywords_from_text(text)
        return rake.get_ranked_phrases()[:PHRASE_COUNT]

    return extract_phrases


def create_keybert_extractor(language: str) -> Extractor:
    """Create English KeyBERT over unigrams and bigrams."""
    from keybert import KeyBERT

    model = KeyBERT(EMBEDDING_MODEL)

    def extract_phrases(text: str) -> list[str]:
        keywords = model.extract_keywords(text, keyphrase_ngram_range=(1, 2), top_n=PHRASE_COUNT)
        return [phrase for phrase, _ in keywords]

    return extract_phrases


TOPIC_PEERS = {
    "nmf": run_nmf,
    "tomotopy": run_tomotopy,
    "gensim": run_gensim,
    "bertopic": run_bertopic,
}
KEYWORD_PEERS = {
    "yake": create_yake_extractor,
    "rake-nltk": create_rake_extractor,
    "keybert": create_keybert_extractor,
}


def build_keyphrase_records(phrases: list[str]) -> list[dict[str, str]]:
    """Convert `phrases` to the `keyphrases` field of the output formats."""
    return [{"phrase": phrase} for phrase in phrases]


def print_topics(peer: str, ids: list[str], texts: list[str], topic_count: str, seed: str) -> None:
    """Run a topic peer, and print the format of `hsn topics --format json`."""
    phrase_lists, topic_ids = TOPIC_PEERS[peer](texts, int(topic_count), int(seed))
    topics = [
        {"topic": topic, "keyphrases": build_keyphrase_records(phrases)}
        for topic, phrases in enumerate(phrase_lists)
    ]
    documents = [
        {"id": document_id, "topic": topic if topic >= 0 else None}
        for document_id, topic in zip(ids, topic_ids, strict=True)
    ]
    print(json.dumps({"topics": topics, "documents": documents}))


def print_keywords(peer: str, ids: list[str], texts: list[str], language: str = "en") -> None:
    """Run a keyword peer, and print the format of `hsn keywords --format jsonl`."""
    extract_phrases = KEYWORD_PEERS[peer](language)
    start = time.perf_counter()
    phrase_lists = [extract_phrases(text) for text in texts]
    print(time.perf_counter() - start, file=sys.stderr)
    for document_id, phrases in zip(ids, phrase_lists, strict=True):
        print(json.dumps({"id": document_id, "keyphrases": build_keyphrase_records(phrases)}))


def main(task: str, peer: str, path: str, *arguments: str) -> None:
    """Read the documents in `path`, and run `peer` on `task`: "topics" or "keywords"."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    ids = [document["id"] for document in documents]
    texts = [f"{row['title']}. {row['text']}".removeprefix(". ") for row in documents]
    print_output = print_topics if task == "topics" else print_keywords
    print_output(peer, ids, texts, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
