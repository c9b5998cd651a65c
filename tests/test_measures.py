"""Test the contract of every centrality measure, with networkx as the oracle."""

from fractions import Fraction
from itertools import cycle

import networkx as nx
import numpy as np
import pytest

import hsn_nb as hsn
from hsn_nb.graphs import measures
from hsn_nb.graphs.graph import convert_from_networkx

EDGE_CASE_GRAPHS = [
    nx.DiGraph(),
    nx.empty_graph(1, nx.DiGraph),
    nx.empty_graph(3),
    nx.Graph([(0, 1), (2, 3), (3, 4)]),
    nx.path_graph(4, nx.DiGraph),
    nx.transitive_closure(nx.path_graph(30, nx.DiGraph)),
    nx.complete_graph(20),
]


def build_random_graph(seed, directed):
    """Build a weighted graph of 12 nodes, which is connected if `seed` is odd."""
    graph = nx.gnp_random_graph(12, 0.25, seed, directed)
    if seed % 2:
        nx.add_cycle(graph, range(12))
    rng = np.random.default_rng(seed)
    for *_, edge in graph.edges(data=True):
        edge["weight"] = 2.0 ** rng.integers(3)
        edge["length"] = 1 / edge["weight"]
    return graph


def compute_mean_weights(degree_view):
    return {node: degree_view(node, "weight") / max(degree, 1) for node, degree in degree_view}


def compute_inverse_eccentricities(graph):
    return {node: 1 / value for node, value in nx.eccentricity(graph, weight="length").items()}


def compute_wiener_scores(graph):
    total_distance = 2 * nx.wiener_index(graph, "length")
    return {
        node: 1 - sum(distances.values()) / total_distance
        for node, distances in nx.all_pairs_dijkstra_path_length(graph, weight="length")
    }


GENERAL_ORACLES = {
    "degree": lambda graph: graph.degree,
    "strength": lambda graph: graph.degree(weight="weight"),
    "selectivity": lambda graph: compute_mean_weights(graph.degree),
    "neighbourhood_size": lambda graph: graph.to_undirected().degree,
    "coreness": lambda graph: nx.core_number(graph.to_undirected()),
    "clustering": lambda graph: nx.clustering(graph.to_undirected()),
    "pagerank": lambda graph: nx.pagerank(graph, tol=1e-12, max_iter=999),
    "betweenness": lambda graph: nx.betweenness_centrality(graph, weight="length"),
    "closeness": lambda graph: nx.closeness_centrality(graph, distance="length"),
    "harmonic": lambda graph: nx.harmonic_centrality(graph, distance="length"),
    "in_degree": lambda graph: graph.to_directed().in_degree,
    "out_degree": lambda graph: graph.to_directed().out_degree,
    "in_strength": lambda graph: graph.to_directed().in_degree(weight="weight"),
    "out_strength": lambda graph: graph.to_directed().out_degree(weight="weight"),
    "in_selectivity": lambda graph: compute_mean_weights(graph.to_directed().in_degree),
    "out_selectivity": lambda graph: compute_mean_weights(graph.to_directed().out_degree),
}
DIRECTED_ORACLES = {
    "hubs": lambda graph: nx.hits(graph)[0],
    "authorities": lambda graph: nx.hits(graph)[1],
}
CONNECTED_ORACLES = {
    "eigenvector": lambda graph: nx.eigenvector_centrality_numpy(graph, weight="weight"),
    "information": lambda graph: nx.information_centrality(graph, weight="weight"),
    "eccentricity": compute_inverse_eccentricities,
    "wiener": compute_wiener_scores,
}


def assert_matches_oracle(name, oracle, seeds, directed):
    for seed in seeds:
        graph = build_random_graph(seed, directed)
        assert hsn.centrality(graph, name) == pytest.approx(dict(oracle(graph)), abs=1e-4)


@pytest.mark.parametrize("name", hsn.MEASURES)
def test_measure_returns_finite_score_for_every_node(name):
    for graph in EDGE_CASE_GRAPHS:
        scores = hsn.centrality(graph, name)
        assert scores.keys() == set(graph)
        assert np.isfinite(list(scores.values())).all()


@pytest.mark.parametrize("name", hsn.MEASURES)
def test_measure_scores_blocks_independently(name):
    measure = hsn.MEASURES[name]
    graphs = [build_random_graph(seed, directed=True) for seed in range(3)]
    actual = measure(convert_from_networkx(*graphs))
    expected = np.concatenate([measure(convert_from_networkx(graph)) for graph in graphs])
    np.testing.assert_allclose(actual, expected, rtol=1e-12)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", GENERAL_ORACLES)
def test_measure_matches_networkx(name, directed):
    assert_matches_oracle(name, GENERAL_ORACLES[name], range(6), directed)


@pytest.mark.parametrize("name", DIRECTED_ORACLES)
def test_measure_matches_networkx_on_directed_graphs(name):
    assert_matches_oracle(name, DIRECTED_ORACLES[name], range(6), directed=True)


@pytest.mark.parametrize("name", CONNECTED_ORACLES)
def test_measure_matches_networkx_on_connected_graphs(name):
    assert_matches_oracle(name, CONNECTED_ORACLES[name], [1, 3], directed=False)


@pytest.mark.parametrize("name", ["closeness", "harmonic", "betweenness", "information"])
def test_path_measure_matches_exact_arithmetic_for_mixed_weights(name):
    """Blocks with small counts are solved in float32, and the others in float64."""
    graphs = [build_random_graph(seed, directed=False) for seed in (1, 3, 5, 7)]
    weight_sets = [(2, 3, 6), (13, 26, 39), (1, 3, 55_440), (0.001, 0.5, 1)]
    expected = []
    for graph, weights in zip(graphs, weight_sets, strict=True):
        for (*_, edge), weight in zip(graph.edges(data=True), cycle(weights)):
            edge.update(weight=weight, length=1 / Fraction(weight))
        scores = (GENERAL_ORACLES | CONNECTED_ORACLES)[name](graph)
        expected += [float(scores[node]) for node in graph]
    actual = hsn.MEASURES[name](convert_from_networkx(*graphs))
    np.testing.assert_allclose(actual, expected, rtol=1e-9)


def test_information_centrality_rejects_negative_weights():
    with pytest.raises(hsn.InputError, match="positive edge weights"):
        hsn.centrality(nx.Graph([(0, 1, {"weight": -1})]), "information")


def test_hsn_measures_match_networkx_on_subsumption_graph(result):
    network = result.rerank("hsn-paper").network(1)
    assert nx.is_directed_acyclic_graph(network)
    assert len(network) > 100
    assert hsn.centrality(network, "in_degree") == dict(network.in_degree)
    expected = nx.pagerank(network, tol=1e-12)
    assert hsn.centrality(network, "pagerank") == pytest.approx(expected, rel=1e-5)
    expected = nx.katz_centrality(network, 0.5, normalized=False)
    assert hsn.centrality(network, "alpha_centrality") == pytest.approx(expected, rel=1e-5)


def test_measure_warns_only_before_slow_run(monkeypatch, caplog):
    hsn.centrality(nx.path_graph(9), "betweenness")
    assert not caplog.text
    monkeypatch.setitem(measures.OPERATIONS_PER_SECOND, "quadratic", 1)
    hsn.centrality(nx.path_graph(9), "betweenness")
    assert "betweenness is quadratic" in caplog.text


def test_measure_rejects_graph_above_node_limit(monkeypatch):
    monkeypatch.setitem(measures.MAX_NODE_COUNTS, "quadratic", 8)
    assert len(hsn.centrality(nx.path_graph(8), "harmonic")) == 8
    with pytest.raises(hsn.InputError, match=r"harmonic is quadratic.* 9 nodes.* limit is 8"):
        hsn.centrality(nx.path_graph(9), "harmonic")
