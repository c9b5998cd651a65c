"""F1@10 and speed of every keyword method. The default is trained without its test set."""

import time
from collections import defaultdict

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import hsn_nb as hsn
from benchmarks.common import BenchmarkContext, publish_table
from hsn_nb.commands.evaluate import read_run
from hsn_nb.evaluation.keyword_metrics import normalize_phrase
from hsn_nb.keywords.registry import KEYWORD_METHODS, NAMED_METHODS, KeywordMethod, resolve_method
from hsn_nb.keywords.supervised.ranker_training import TrainingFold, fit_ranker
from hsn_nb.keywords.supervised.salience import Ranker
from hsn_nb.keywords.supervised.training import TRAINABLE_KINDS, select_training_documents
from hsn_nb.nlp.languages import get_stop_word_predicate
from hsn_nb.nlp.tokens import Tokens

DATA_SETS = {  # column heading: (file name, language, documents in the sample)
    "Inspec": ("kp-inspec", "en", 150),
    "SemEval 2017": ("kp-semeval2017", "en", 100),
    "DUC 2001": ("kp-duc2001", "en", 40),
    "SemEval 2010": ("kp-semeval2010", "en", 10),
    "PubMed": ("kp-pubmed", "en", 100),
    "KDD": ("kp-kdd", "en", 150),
    "French": ("kp-wikinews-fr", "fr", 50),
    "Croatian": ("kp-index-hr", "hr", 40),
}
# The sets and authorkw fields of one group are left out of training together.
HELD_OUT_GROUPS = (
    ("Inspec", "Croatian", "construction", "macroeconomics", "earth-science"),
    ("SemEval 2017", "KDD", "bone-biology", "ieeevis"),
    ("DUC 2001", "PubMed", "informetrics", "neural-engineering"),
    ("SemEval 2010", "French", "politics-sociology", "plant-science", "sustainability"),
)
AUTHOR_FIELDS = sorted(name for group in HELD_OUT_GROUPS for name in group if name not in DATA_SETS)
FIELD_SAMPLE_SIZE = 700  # documents of each authorkw field that are evaluated
TIMING_DOCUMENT_COUNT = 300  # abstracts of arxiv-10k
SPEED_COLUMN = "abstracts a second"
PEERS = {"yake": ("YAKE", ("en", "fr", "hr")), "rake-nltk": ("rake-nltk", ("en",))}  # and languages
ONE_WORD_METHODS = ("multipartiterank", "tfidf")  # they do not favour long phrases
MEASURE_SETS = ("Inspec", "SemEval 2017", "DUC 2001", "French", "Croatian")
CLAIM_SETS = ("DUC 2001", "French", "Croatian")
CLAIM_MEASURES = (
    "in_selectivity",
    "out_selectivity",
    "in_degree",
    "out_degree",
    "closeness",
    "betweenness",
)

Corpora = dict[str, Tokens]  # by data set name
Row = dict[str, float]  # by column heading
Table = dict[str, Row]  # by row heading


def compute_f1(keywords: pd.DataFrame, tokens: Tokens) -> float:
    """Compute the stemmed F1@10 of `keywords` against the gold keywords of `tokens`."""
    return hsn.evaluate_keywords(keywords, tokens.documents, k=[10], match=["stemmed"])["f1"][0]


def evaluate_method(test_sets: Corpora, method: KeywordMethod, **options: object) -> Row:
    """Compute the F1 of `method` on each test set whose language it supports."""
    is_english_only = "embeddings" in resolve_method(method, options).requires
    return {
        name: compute_f1(hsn.extract_keywords(tokens, method, **options), tokens)
        for name, tokens in test_sets.items()
        if tokens.language == "en" or not is_english_only
    }


def sample_documents(tokens: Tokens, document_count: int) -> Tokens:
    """Select a fixed random sample of the documents."""
    rows = np.random.RandomState(0).permutation(len(tokens.documents))[:document_count]
    return tokens.select_documents(np.isin(np.arange(len(tokens.documents)), rows))


def measure_speed(abstracts: pd.DataFrame, method: KeywordMethod, **options: object) -> int:
    """Measure the documents per CPU second, with annotation and after a warm-up."""
    hsn.extract_keywords(abstracts[:2], method, workers=1, **options)
    with threadpool_limits(1):  # idle BLAS threads would add CPU time
        start = time.process_time()
        hsn.extract_keywords(abstracts, method, workers=1, **options)
        return round(len(abstracts) / (time.process_time() - start))


def train_held_out_rankers(corpora: Corpora) -> dict[str, Ranker]:
    """Train, for each data set, a default ranker whose training data exclude it."""
    folds = {
        name: TrainingFold.split_data_set(select_training_documents(tokens))[0]
        for name, tokens in corpora.items()
    }
    rankers = {}
    for group in HELD_OUT_GROUPS:
        ranker = fit_ranker([fold for name, fold in folds.items() if name not in group], True)
        rankers |= dict.fromkeys(group, ranker)
    return rankers


def evaluate_held_out(test_sets: Corpora, rankers: dict[str, Ranker]) -> Row:
    """Compute the F1 on each test set of the ranker that was trained without it."""
    return {
        name: compute_f1(hsn.extract_keywords(tokens, rankers[name]), tokens)
        for name, tokens in test_sets.items()
    }


def publish_default(corpora: Corpora, test_sets: Corpora, rankers: dict[str, Ranker]) -> None:
    """Publish the default method's F1 on the whole test sets and on the authorkw fields."""
    publish_table("default", {"`salience`": evaluate_held_out(test_sets, rankers)}, "F1@10")
    fields = {name: select_training_documents(corpora[name]) for name in AUTHOR_FIELDS}
    samples = {name: sample_documents(fields[name], FIELD_SAMPLE_SIZE) for name in fields}
    scores = evaluate_held_out(samples, rankers)
    sizes = [len(tokens.documents) for tokens in fields.values()]
    scores["mean over the documents"] = np.average(list(scores.values()), weights=sizes)
    publish_table("author keywords", {name: {"F1@10": f1} for name, f1 in scores.items()}, "Field")


def train_models(inspec: Tokens) -> dict[str, KeywordMethod]:
    """Train every kind on Inspec's training split. The keys are row headings."""
    training_set = inspec.select_documents((inspec.documents["split"] == "train").to_numpy())
    models = {f"`{kind}`": hsn.train_keywords(training_set, kind) for kind in TRAINABLE_KINDS}
    models["`kea`, noun phrases"] = hsn.train_keywords(
        training_set, "kea", candidate_type="noun_phrases"
    )
    terms = training_set.documents["keyphrases"].explode().dropna()
    models["`kea`, thesaurus"] = hsn.train_keywords(training_set, "kea", thesaurus=terms)
    return models


def evaluate_methods(
    methods: dict[str, KeywordMethod], test_sets: Corpora, abstracts: pd.DataFrame
) -> Table:
    """Compute the F1 and the speed of each of `methods`."""
    return {
        heading: evaluate_method(test_sets, method)
        | {SPEED_COLUMN: measure_speed(abstracts, method)}
        for heading, method in methods.items()
    }


def read_peer_keywords(bench: BenchmarkContext, package: str, tokens: Tokens) -> pd.DataFrame:
    """Read the keywords that the peer `package` extracts from the documents of `tokens`."""
    output_path = bench.get_peer_output_path("keywords", package, tokens.documents, tokens.language)
    return read_run(output_path, "keywords")[0]


def evaluate_peers(bench: BenchmarkContext, test_sets: Corpora) -> Table:
    """Evaluate the output of other packages."""
    return {
        heading: {
            name: compute_f1(read_peer_keywords(bench, package, tokens), tokens)
            for name, tokens in test_sets.items()
            if tokens.language in languages
        }
        for package, (heading, languages) in PEERS.items()
    }


def compute_one_word_recall(keywords: pd.DataFrame, tokens: Tokens) -> float:
    """Compute the stemmed recall at 10 of the gold keywords that consist of one word."""
    one_word_keywords = [
        [keyword for keyword in gold_keywords if " " not in normalize_phrase(keyword)]
        for gold_keywords in tokens.documents["keyphrases"]
    ]
    documents = tokens.documents.assign(keyphrases=one_word_keywords)
    return hsn.evaluate_keywords(keywords, documents, k=[10], match=["stemmed"])["recall"][0]


def evaluate_one_word_recall(
    bench: BenchmarkContext, test_sets: Corpora, rankers: dict[str, Ranker]
) -> Table:
    """Compute the one-word recall of the default, of YAKE and of the `ONE_WORD_METHODS`."""
    table: Table = defaultdict(dict)
    for name, tokens in test_sets.items():
        outputs = {
            "`salience`, the default": hsn.extract_keywords(tokens, rankers[name]),
            **{f"`{method}`": hsn.extract_keywords(tokens, method) for method in ONE_WORD_METHODS},
            "YAKE": read_peer_keywords(bench, "yake", tokens),
        }
        for heading, keywords in outputs.items():
            table[heading][name] = compute_one_word_recall(keywords, tokens)
    return table


def evaluate_measures(test_sets: Corpora, abstracts: pd.DataFrame) -> Table:
    """Compute the F1 and the speed of every centrality measure on its default word graph."""
    measures = ["selectivity", *(name for name in KEYWORD_METHODS if name not in NAMED_METHODS)]
    selected_sets = {name: test_sets[name] for name in MEASURE_SETS}
    return {
        f"`{measure}`": evaluate_method(selected_sets, "network", measure=measure)
        | {SPEED_COLUMN: measure_speed(abstracts, "network", measure=measure)}
        for measure in measures
    }


def evaluate_claims(test_sets: Corpora, measure: str) -> Row:
    """Compute the F1 and the stop word percentage of single words ranked by `measure`."""
    row = {}
    for name in CLAIM_SETS:
        tokens = test_sets[name]
        filtered = hsn.extract_keywords(tokens, "words_by", measure=measure)
        unfiltered = hsn.extract_keywords(tokens, "words_by", measure=measure, stop_words=True)
        is_stop_word = unfiltered["phrase"].map(get_stop_word_predicate(tokens.language))
        row[f"{name}: F1"] = compute_f1(filtered, tokens)
        row[f"{name}: stop words"] = 100 * is_stop_word.mean()
    return row


def read_corpora(bench: BenchmarkContext) -> Corpora:
    """Read and annotate the authorkw fields and the `DATA_SETS`."""
    fields = {name: hsn.annotate(bench.read_dataset(f"authorkw-{name}")) for name in AUTHOR_FIELDS}
    return fields | {
        name: hsn.annotate(bench.read_dataset(file_name), language)
        for name, (file_name, language, _) in DATA_SETS.items()
    }


def run_benchmark(bench: BenchmarkContext) -> None:
    """Publish all the tables of keywords.qmd."""
    corpora = read_corpora(bench)
    inspec = corpora["Inspec"]
    test_sets = {name: corpora[name] for name in DATA_SETS}
    test_sets["Inspec"] = inspec.select_documents((inspec.documents["split"] == "test").to_numpy())
    rankers = train_held_out_rankers(corpora)
    publish_default(corpora, test_sets, rankers)

    samples = {
        name: sample_documents(test_sets[name], document_count)
        for name, (_, _, document_count) in DATA_SETS.items()
    }
    abstracts = bench.read_dataset("arxiv-10k")[:TIMING_DOCUMENT_COUNT]
    default_row = evaluate_held_out(samples, rankers)
    default_row[SPEED_COLUMN] = measure_speed(abstracts, "salience")
    methods = {f"`{name}`": name for name in NAMED_METHODS if name != "salience"}
    table = {"`salience`, the default": default_row} | evaluate_methods(methods, samples, abstracts)
    publish_table("keywords", table | evaluate_peers(bench, samples), "F1@10")
    publish_table("trained", evaluate_methods(train_models(inspec), samples, abstracts), "F1@10")
    publish_table("one word", evaluate_one_word_recall(bench, samples, rankers), "Recall@10")
    publish_table("measures", evaluate_measures(samples, abstracts), "F1@10")
    publish_table(
        "claims", {f"`{measure}`": evaluate_claims(samples, measure) for measure in CLAIM_MEASURES}
    )
