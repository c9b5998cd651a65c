"""Shared fixtures and the Hypothesis profile."""

import gc
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import hsn_nb as hsn
from hsn_nb.cli import main

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
gc.set_threshold(100_000)  # as the command line does

TERMS_BY_SUBJECT = {
    "bees": ["honey bee", "wild bee", "pollen", "hive", "nectar", "colony collapse"],
    "reefs": ["coral reef", "ocean acidification", "algae", "reef fish", "lagoon", "tide"],
    "wind": ["wind turbine", "offshore wind turbine", "blade", "power grid", "rotor", "tower"],
}


@pytest.fixture(scope="session")
def papers():
    """Generate 60 synthetic papers on three subjects, with keywords, labels and years."""
    rng = np.random.default_rng(0)
    rows = []
    for index, (subject, terms) in enumerate(list(TERMS_BY_SUBJECT.items()) * 20):
        main_term, second_term, third_term = rng.choice(terms, 3, replace=False).tolist()
        text = (
            f"We study the {main_term} at site {index}. The {second_term} affects the {main_term}. "
            f"The experimental results are about the {third_term}."
        )
        rows.append(
            {
                "id": f"p{index}",
                "title": f"On the {main_term}",
                "text": text,
                "year": 2000 + index % 7,
                "keyphrases": [main_term, second_term],
                "labels": subject,
            }
        )
    return pd.DataFrame(rows)


@pytest.fixture(scope="session")
def news():
    """Annotate the sample corpus."""
    return hsn.annotate(hsn.load_sample())


@pytest.fixture(scope="session")
def fitted(news):
    """Extract the sample's topics once. Tests must not modify this result."""
    return hsn.extract_topics(news)


@pytest.fixture
def result(fitted):
    """Return a copy of `fitted` that a test may modify."""
    return fitted.rerank()


@pytest.fixture
def run_cli(capsys):
    """Return a function that runs `hsn` in this process and asserts its exit `status`."""

    def run_command(*arguments, status=0):
        """Return standard output, or the single error message if `status` is not 0."""
        assert main([str(argument) for argument in arguments]) == status
        stdout, stderr = capsys.readouterr()
        if status == 0:
            return stdout
        assert not stdout
        assert stderr.count("hsn: ") == 1
        assert "Traceback" not in stderr
        return stderr

    return run_command


@pytest.fixture
def run_python():
    """Return a function that runs Python code in a subprocess and returns its standard output."""

    def run_code(code, *arguments, **options):
        command = [sys.executable, "-c", code, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    return run_code
