"""The surveyed unsupervised methods, the link types, and convergence on difficult graphs."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import hsn_nb as hsn
from hsn_nb.graphs import distances, spectral
from hsn_nb.graphs.communities import find_modularity_communities
from hsn_nb.graphs.cooccurrence import CooccurrenceConfig
from hsn_nb.graphs.graph import convert_from_networkx
from hsn_nb.keywords import candidates
from hsn_nb.keywords.graph_based import expandrank, semantic_links

PARSED_TEXT = "Wild bees make honey in gardens"
RELATED_WORDS = "The doctor and the car. A volcano. The nurse and the truck."


def compute_dense_eigenvector(matrix):
    values, vectors = np.linalg.eig(matrix)
    return np.abs(vectors[:, values.real.argmax()])


def build_similar_components():
    network = nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(4))
    network[0][1]["weight"] = 1.001
    return network


@pytest.mark.parametrize(
    "network",
    [
        nx.path_graph(200),
        build_similar_components(),
        nx.DiGraph([*nx.path_graph(60).edges, (59, 0), (58, 0)]),
    ],
)
def test_eigenvector_converges_with_small_spectral_gap(network):
    expected = compute_dense_eigenvector(nx.to_numpy_array(network).T)
    actual = list(hsn.centrality(network, "eigenvector").values())
    np.testing.assert_allclose(actual, expected, atol=1e-6)


def test_eigenvector_is_independent_of_weight_unit():
    network = nx.star_graph(4)
    nx.set_edge_attributes(network, 1e-9, "weight")
    assert hsn.centrality(network, "eigenvector")[0] == pytest.approx(0.5**0.5)


@pytest.mark.parametrize("measure", ["hubs", "authorities"])
def test_hits_converges_on_long_chain(measure):
    network = nx.path_graph(100)
    network.add_edge(0, 2, weight=0.01)  # not bipartite, so the eigenvector is unique
    expected = compute_dense_eigenvector(nx.to_numpy_array(network))
    actual = list(hsn.centrality(network, measure).values())
    np.testing.assert_allclose(actual, expected / expected.sum(), atol=1e-6)


def test_linear_measures_converge_beyond_300_iterations():
    power = hsn.centrality(nx.complete_graph(100), "positional_power")
    assert power[0] == pytest.approx(99 * 100, rel=1e-4)
    chain = convert_from_networkx(nx.path_graph(400, nx.DiGraph))
    assert spectral.compute_alpha_centrality(chain, alpha=1)[-1] == 400
    network = nx.path_graph(50)
    expected = nx.pagerank(network, 0.99, tol=1e-12, max_iter=10_000)
    actual = spectral.compute_pagerank(convert_from_networkx(network), 0.99)
    np.testing.assert_allclose(actual, list(expected.values()), rtol=1e-5)


def test_unconverged_measure_raises(monkeypatch):
    monkeypatch.setattr(spectral, "MAX_SQUARED_NODE_COUNT", 10)
    with pytest.raises(hsn.InputError, match=r"did not converge .* 1,000 nodes"):
        hsn.centrality(nx.path_graph(1000), "eigenvector")


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("measure", ["closeness", "eccentricity", "harmonic", "betweenness"])
def test_dijkstra_batches_match_stacked_distances(measure, directed, monkeypatch):
    networks = [nx.gnp_random_graph(size, 0.2, size, directed) for size in (1, 12, 25)]
    for index, (_, _, edge) in enumerate(networks[-1].edges(data=True)):
        edge["weight"] = 1 + index % 3
    graph = convert_from_networkx(*networks)
    expected = hsn.MEASURES[measure](graph)
    monkeypatch.setattr(distances, "MAX_STACKED_NODE_COUNT", 1)
    monkeypatch.setattr(distances, "MAX_BATCH_ENTRIES", 500)
    np.testing.assert_allclose(hsn.MEASURES[measure](graph), expected)


def test_modularity_communities_match_networkx():
    network = nx.karate_club_graph()
    community_ids = find_modularity_communities(nx.to_numpy_array(network))
    actual = nx.utils.groups(dict(enumerate(community_ids))).values()
    expected = nx.community.greedy_modularity_communities(network, "weight")
    assert sorted(map(sorted, actual)) == sorted(map(sorted, expected))


@pytest.mark.parametrize("window", [2.5, "3", 1])
def test_window_must_be_an_integer_in_range(window):
    with pytest.raises(hsn.InputError, match="window must be an integer"):
        CooccurrenceConfig(window=window)


def test_expandrank_is_independent_of_batch_size(news, monkeypatch):
    stories = news.select_documents(np.arange(len(news.documents)) < 20)
    expected = hsn.extract_keywords(stories, "expandrank")
    monkeypatch.setattr(expandrank, "BATCH_DOCUMENT_COUNT", 7)
    monkeypatch.setattr(candidates, "BATCH_BLOCK_COUNT", 3)
    assert hsn.extract_keywords(stories, "expandrank").equals(expected)


def test_neighbours_are_found_beyond_the_posting_limit():
    vectors = sparse.csr_array(np.ones((3 * expandrank.POSTING_COUNT, 1)))
    neighbour_ids, similarities = expandrank.find_nearest_neighbours(vectors, 5)
    assert (similarities == 1).all()
    assert (neighbour_ids != np.arange(vectors.shape[0])).all()


def test_diversity_demotes_paraphrase():
    text = "The doctor, the doctor, the physician and the volcano."
    for diversity, expected in [(0, "physician"), (0.7, "volcano")]:
        assert hsn.extract_keywords(text, "embedding", diversity=diversity).phrase[1] == expected
    with pytest.raises(hsn.InputError, match="diversity"):
        hsn.extract_keywords(text, "embedding", diversity=2)


def test_semantic_links_ignore_position(monkeypatch):
    monkeypatch.setattr(semantic_links, "MAX_BATCH_ENTRIES", 10)
    network = hsn.word_network(RELATED_WORDS, links="semantic")
    assert network.has_edge("doctor", "nurse")
    assert network.has_edge("car", "truck")
    assert not network.has_edge("doctor", "volcano")
    with pytest.raises(hsn.InputError, match="jaccard"):
        hsn.word_network(RELATED_WORDS, links="semantic", weight="jaccard")


@pytest.mark.parametrize("method", ["embedding", "semanticrank", "community-cluster", "keycluster"])
def test_vector_method_rejects_other_languages(method):
    with pytest.raises(hsn.InputError, match="language='de'"):
        hsn.extract_keywords("Die Biene und der Garten.", method, language="de")


@pytest.fixture(scope="module")
def parser():
    """A pipeline that returns a fixed parse of PARSED_TEXT."""
    import spacy
    from spacy.tokens import Doc

    @spacy.Language.component("fixed_parse")
    def assign_parse(doc):
        parsed = Doc(
            doc.vocab,
            words=[token.text for token in doc],
            pos=["ADJ", "NOUN", "VERB", "NOUN", "ADP", "NOUN"],
            heads=[1, 2, 2, 2, 2, 4],
            deps=["amod", "nsubj", "ROOT", "dobj", "prep", "pobj"],
        )
        columns = ["POS", "HEAD", "DEP"]
        return doc.from_array(columns, parsed.to_array(columns))

    pipeline = spacy.blank("en")
    pipeline.add_pipe("fixed_parse")
    return pipeline


def test_syntactic_links_follow_the_parse(parser):
    tokens = hsn.annotate([PARSED_TEXT], nlp=parser)
    options = {"links": "syntactic", "parser": parser, "directed": True}
    tree = hsn.word_network(tokens, nodes="words", **options)
    assert set(tree.predecessors("make")) == {"bees", "honey", "in"}
    phrases = hsn.word_network(tokens, nodes="phrases", **options)
    assert set(phrases.edges) == {("honey", "wild bees"), ("gardens", "wild bees")}


def test_syntactic_links_require_a_parser():
    import spacy

    with pytest.raises(hsn.InputError, match="needs a parser"):
        hsn.word_network(PARSED_TEXT, links="syntactic")
    with pytest.raises(hsn.InputError, match="assigns no dependencies"):
        hsn.word_network(PARSED_TEXT, links="syntactic", parser=spacy.blank("en"))


def test_syntactic_links_use_the_tagging_pipeline(parser):
    keywords = hsn.extract_keywords(PARSED_TEXT, "degree", links="syntactic", nlp=parser)
    assert keywords.score.tolist() == [1 + 3, 1, 1]
    assert hsn.word_network(PARSED_TEXT, links="syntactic", nlp=parser).degree("bees") == 3
