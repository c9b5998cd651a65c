"""Metadata, trends and comparisons, against statsmodels, SciPy and simulations."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.special import expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import hsn_nb as hsn
from hsn_nb.groups.bibliography import extract_metadata, parse_authors
from hsn_nb.groups.countries import find_countries
from hsn_nb.statistics.comparisons import estimate_odds_ratios
from hsn_nb.statistics.trends import TimeCounts, estimate_slopes, tabulate_shares


def build_counts(totals, counts, years=None):
    years = 2000 + np.arange(len(totals)) if years is None else years
    return TimeCounts(
        *(np.array(values, float).reshape(len(totals), -1) for values in (years, totals, counts))
    )


def build_glm(data, column=0):
    counts = data.counts[:, [column]]
    design = np.hstack([np.ones_like(data.times), data.times - 2000])
    return GLM(np.hstack([counts, data.totals - counts]), design, Binomial())


def test_slopes_q_values_and_share_intervals_equal_statsmodels():
    rng = np.random.default_rng(0)
    totals = np.array([3, 40, 90, 200, 400, 25])
    counts = rng.binomial(totals[:, None], rng.uniform(0.05, 0.5, (6, 12)))
    data = build_counts(totals, counts, [1950, 2001, 2002, 2005, 2006, 2007])
    table = estimate_slopes(data)
    expected = [build_glm(data, column).fit().params[1] for column in range(12)]
    np.testing.assert_allclose(table["slope"], expected, atol=1e-6)
    np.testing.assert_allclose(
        table["q_value"], multipletests(table["p_value"], method="fdr_bh")[1]
    )
    intervals = np.transpose(proportion_confint(counts[:, 0], totals, method="wilson"))
    np.testing.assert_allclose(
        tabulate_shares(data).loc[0, ["ci_low", "ci_high"]], intervals, atol=1e-12
    )


def test_overdispersed_interval_equals_quasi_binomial_with_equal_totals():
    data = build_counts([200] * 6, [10, 45, 20, 70, 35, 90])
    fit = build_glm(data).fit()
    expected = build_glm(data).fit(scale=float(fit.pearson_chi2 / fit.df_resid), use_t=True)
    row = estimate_slopes(data).iloc[0]
    np.testing.assert_allclose(row[["ci_low", "ci_high"]], expected.conf_int()[1], rtol=1e-5)
    assert row["p_value"] == pytest.approx(expected.pvalues[1], rel=1e-5)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_intervals_cover_the_planted_slope(noise):
    rng = np.random.default_rng(0)
    totals = np.geomspace(30, 600, 20).astype(int)
    log_odds = rng.normal(-3.5 + 0.08 * np.arange(20)[:, None], noise, (20, 3000))
    table = estimate_slopes(build_counts(totals, rng.binomial(totals[:, None], expit(log_odds))))
    assert 0.93 <= ((table["ci_low"] <= 0.08) & (table["ci_high"] >= 0.08)).mean() <= 0.97


def test_a_stray_early_document_does_not_hide_a_steep_rise():
    counts = [2, 0, 0, 0, 0, 0, 0, 1, 2, 5, 12, 30, 70, 140]
    row = estimate_slopes(build_counts([500] * len(counts), counts)).iloc[0]
    assert row["ci_low"] > 0.5
    assert row["p_value"] < 1e-4


def test_corpus_growth_and_an_unfinished_year_are_not_trends():
    row = estimate_slopes(build_counts([100, 400, 1600, 50], [10, 40, 160, 5])).iloc[0]
    assert (row["slope"], row["p_value"]) == pytest.approx((0, 1), abs=1e-9)


def test_separated_subjects_are_finite_and_constant_ones_are_missing():
    table = estimate_slopes(build_counts([50, 50], [[0, 50, 0, 50], [20, 0, 0, 50]]))
    assert table["slope"][0] == pytest.approx(np.log(20.5 / 30.5 / (0.5 / 50.5)))
    assert table["q_value"][1] < 0.001
    assert table["slope"].isna().tolist() == [False, False, True, True]


def test_sparse_counts_with_outlying_years_converge():
    rng = np.random.default_rng(0)
    totals = np.array([1, 2, 1, 30, 5000, 20_000, 3])
    counts = rng.binomial(totals[:, None], rng.beta(0.05, 1, (7, 500)))
    table = estimate_slopes(
        build_counts(totals, counts, [1665, 1900, 1990, 2019, 2020, 2021, 2022])
    )
    assert np.isfinite(table[table["documents"] > 0]).all(axis=None)


@pytest.mark.parametrize(
    "cells", [(30, 70, 200, 1700), (1, 4, 50, 20), (4000, 6000, 35_000, 55_000)]
)
def test_odds_ratio_equals_statsmodels_and_p_value_equals_scipy(cells):
    membership = sparse.csr_array(np.repeat([1, 1, 0, 0], cells)[None])
    incidence = sparse.csr_array(np.repeat([1, 0, 1, 0], cells)[:, None])
    row = estimate_odds_ratios(membership, incidence).iloc[0]
    table = np.reshape(cells, (2, 2))
    expected = [Table2x2(table).oddsratio, *Table2x2(table).oddsratio_confint()]
    np.testing.assert_allclose(row[["odds_ratio", "ci_low", "ci_high"]], expected)
    tails = [stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
    assert row["p_value"] == pytest.approx(2 * min(tails), rel=1e-6)


@pytest.mark.parametrize("empty_index", range(4))
@pytest.mark.parametrize("other_cells", [(1, 1, 1), (2, 9, 4), (115, 208, 3873), (900, 5000, 2)])
def test_interval_of_a_table_with_an_empty_cell_agrees_with_the_exact_test(
    empty_index, other_cells
):
    cells = np.insert(other_cells, empty_index, 0)
    membership = sparse.csr_array(np.repeat([1, 1, 0, 0], cells)[None])
    incidence = sparse.csr_array(np.repeat([1, 0, 1, 0], cells)[:, None])
    row = estimate_odds_ratios(membership, incidence).iloc[0]
    low, high = stats.contingency.odds_ratio(cells.reshape(2, 2)).confidence_interval()
    actual, expected = (row["ci_high"], high) if low == 0 else (row["ci_low"], low)
    assert actual == pytest.approx(expected, rel=1e-4)
    assert row["ci_low"] < row["odds_ratio"] < row["ci_high"]
    assert (row["p_value"] < 0.05) == (not row["ci_low"] <= 1 <= row["ci_high"])


@pytest.mark.parametrize(
    "cell",
    [
        "Li, W.; Roy, P.",
        "Li, W. and Roy, P.",
        "Li W., Roy P.",
        "W. Li, P. Roy",
        "W. Li and P. Roy",
        '[{"name": "W. Li"}, {"family": "Roy", "given": "P."}]',
    ],
)
def test_author_list_is_split(cell):
    first_author, second_author = parse_authors(cell)
    assert "Li" in first_author
    assert "Roy" in second_author


@pytest.mark.parametrize(
    "name", ["Li, W.", "Van Raan, A. F.", "van der Berg, Jan Willem", "Wei Li"]
)
def test_single_author_is_not_split(name):
    assert parse_authors(name) == [name]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("Univ Michigan, Ann Arbor, MI 48104 USA.", ["United States"]),
        ("Columbia Univ, New York, NY 10027", ["United States"]),
        ("Tbilisi State Univ, Tbilisi, Georgia", ["Georgia"]),
        (
            "Queens Univ, Belfast, North Ireland; UCD, Dublin, Ireland",
            ["United Kingdom", "Ireland"],
        ),
        ("KAIST, Daejeon, Republic of Korea. Electronic address: a@b.kr.", ["South Korea"]),
        ("Institute of China Studies", []),
    ],
)
def test_countries_are_found(address, expected):
    assert find_countries(address) == expected


def test_nested_records_give_all_fields():
    authorships = [{"author": {"display_name": "Wei Li"}, "countries": ["NO", "KE"]}]
    record = {
        "id": "W1",
        "authorships": json.dumps(authorships),
        "primary_location": json.dumps({"source": {"display_name": "Oikos"}}),
        "doi": "https://doi.org/10.1000/x",
        "cited_by_count": 3,
    }
    expected = [["Wei Li"], "Oikos", "10.1000/x", 3, ["Norway", "Kenya"]]
    assert extract_metadata(pd.DataFrame([record])).loc["W1"].tolist() == expected


@pytest.fixture(scope="module")
def export_result(papers):
    """Fit a Scopus-like export in which the subject of row 0 is late, and has its own journal."""
    rows = np.arange(len(papers))
    is_first_subject = rows % 3 == 0
    columns = {
        "year": pd.array(2000 + rows % 10 + 6 * is_first_subject, "Int64"),
        "journal": np.where(is_first_subject, "Oikos", "Nature"),
        "source": "Scopus",
        "Cited by": rows,
        "Affiliations": np.where(rows % 2, "Oslo, Norway; Lima, Peru", "Lima, Peru; Rome, Italy"),
        "constant": 2020,
    }
    documents = papers.assign(**columns)
    documents.loc[1, "year"] = pd.NA
    documents["created"] = pd.to_datetime(documents["year"].astype("string"), format="%Y")
    return hsn.extract_topics(documents, 3)


def test_planted_trend_is_found_from_years_and_from_dates(export_result):
    trends = export_result.estimate_trends()
    assert trends["topic"][0] == export_result.documents["topic"][0]
    assert trends["ci_low"][0] > 0
    assert trends["documents"].sum() == 59
    pd.testing.assert_frame_equal(export_result.estimate_trends("created"), trends)


@pytest.mark.parametrize("level", ["theme", "subtopic", "phrase"])
def test_every_level_has_consistent_counts(export_result, level):
    trends = export_result.estimate_trends(level=level)
    shares = export_result.get_shares_over_time(level=level)
    assert shares["documents"].sum() == trends["documents"].sum() > 0
    assert (
        export_result.compare_groups("source", level)["documents"].sum()
        >= trends["documents"].sum()
    )


def test_phrase_counts_once_in_a_document_and_can_be_hidden(export_result):
    phrase = export_result.estimate_trends(level="phrase")["name"][0]
    comparison = export_result.compare_groups("source", phrases=[phrase])
    assert comparison["documents"].sum() == export_result.evidence(phrase)["id"].nunique()

    assert (
        phrase
        not in export_result.rerank().hide(phrase).estimate_trends(level="phrase")["name"].tolist()
    )


def test_standard_fields_are_groups(export_result):
    assert set(export_result.compare_groups("source")["group"]) == {"Oikos", "Nature"}
    sizes = export_result.compare_groups("countries").groupby("group")["group_documents"].first()
    assert sizes.to_dict() == {"Italy": 30, "Norway": 30}  # Peru leaves nothing to compare with


@pytest.mark.parametrize("by", ["missing", "constant", "journal"])
def test_unusable_time_column_names_the_usable_ones(export_result, by):
    with pytest.raises(hsn.InputError, match=r"Choose from: year, created\."):
        export_result.estimate_trends(by)


@pytest.mark.parametrize("by", ["missing", "constant", "id"])
def test_unusable_group_column_names_the_usable_ones(export_result, by):
    with pytest.raises(hsn.InputError, match=r"Choose from: source, .*countries"):
        export_result.compare_groups(by)


def test_methods_paragraph_reports_duplicates_additions_and_engine(papers):
    result = hsn.extract_topics(pd.concat([papers[:50], papers[:2]]), 3, engine="sparse")
    result.add_documents(papers[50:])
    duplicate_count = (result.documents["skip"] == "duplicate").sum()
    paragraph = result.describe_methods()
    for expected in (
        "Of 62 documents",
        f"{duplicate_count} as duplicates",
        "10 documents added",
        "latent Dirichlet",
    ):
        assert expected in paragraph
    assert "k-means" not in paragraph


def test_commands_analyze_a_saved_result(export_result, run_cli, tmp_path):
    directory = tmp_path / "saved"
    export_result.save(directory)
    chart_path = tmp_path / "trends.svg"
    output = run_cli("trends", directory, "--format", "csv", "--chart", chart_path)
    np.testing.assert_allclose(
        pd.read_csv(io.StringIO(output))["slope"], export_result.estimate_trends()["slope"]
    )
    assert "Odds ratio per year" in chart_path.read_text("utf-8")
    assert "--overwrite" in run_cli("trends", directory, "--chart", chart_path, status=1)
    assert "Norway" in run_cli("compare", directory, "--by", "countries")
    assert "cited" in run_cli("describe", directory, "--key-documents")
    assert run_cli("describe", directory).strip() == export_result.describe_methods()
    assert "fitting options" in run_cli("describe", directory, "--topics", 4, status=1)
