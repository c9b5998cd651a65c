"""Annotation gives the same token table serially, in threads, in processes and on Dask."""

import joblib
import pytest
from dask.distributed import Client
from pandas.testing import assert_frame_equal

import hsn_nb as hsn
from hsn_nb.nlp import annotation


@pytest.fixture(autouse=True)
def use_small_batches(monkeypatch):
    """Lower the batch size, so that the sample is split into several batches."""
    monkeypatch.setattr(annotation, "BATCH_CHARACTER_COUNTS", {"built-in": 60_000, "spaCy": 1000})


@pytest.mark.parametrize("workers", [None, 1, 2])
def test_result_is_independent_of_worker_count(news, fitted, workers):
    result = hsn.extract_topics(news.documents, workers=workers)
    assert_frame_equal(result.state.tokens.to_frame(), news.to_frame())
    assert result.to_dict() == fitted.to_dict()


def test_dask_backend_runs_batches_with_same_result(news, fitted):
    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        with joblib.parallel_config(backend="dask"):
            assert hsn.extract_topics(news.documents).to_dict() == fitted.to_dict()
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0


def test_script_with_pipeline_needs_no_main_guard(tmp_path, run_python):
    script_path = tmp_path / "script.py"
    script_path.write_text(
        "import multiprocessing, spacy, hsn_nb as hsn\n"
        "from hsn_nb.nlp import annotation\n"
        "multiprocessing.set_start_method('spawn')\n"
        "annotation.BATCH_CHARACTER_COUNTS['spaCy'] = 2000\n"
        "documents = hsn.load_sample()[:9]\n"
        "serial = hsn.annotate(documents, nlp=spacy.blank('en'), workers=1)\n"
        "parallel = hsn.annotate(documents, nlp=spacy.blank('en'), workers=2)\n"
        "print(serial.to_frame().equals(parallel.to_frame()))"
    )
    launcher = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
    assert run_python(launcher, script_path) == "True\n"
