"""Work that is spread over Dask workers gives the local results exactly."""

import json
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from joblib import parallel_config

import pydiana
from pydiana._cli import main
from pydiana._parity import check
from pydiana._report.audit_document import audit_document


@pytest.fixture(scope="module")
def on_dask():
    """Start two worker processes. The context that is returned checks that they did the work."""
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):

        def tasks_done():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        @contextmanager
        def context(backend="dask"):
            before = tasks_done()
            with parallel_config(backend=backend):
                yield cluster.scheduler_address
            assert tasks_done() > before

        yield context


@pytest.mark.parametrize("form", [pd.DataFrame.copy, pydiana.daisy])
def test_stability(on_dask, form):
    answers = np.random.default_rng(0).integers(1, 6, (200, 4))
    data = form(pd.DataFrame(answers, columns=list("abcd")).astype({"d": "category"}))
    local = pydiana.stability(data, 6)
    with on_dask():
        spread = pydiana.stability(data, 6)
    np.testing.assert_array_equal(spread.jaccards, local.jaccards)
    np.testing.assert_array_equal(spread.changed, local.changed)
    assert len(np.unique(local.jaccards)) > 100


def test_audit(on_dask):
    answers = np.random.default_rng(0).integers(1, 6, (60, 4))
    order = np.random.default_rng(1).permutation(60)
    labels = pydiana.diana(answers[order], "manhattan").cut(12)[np.argsort(order)]
    local = audit_document(pydiana.audit(answers, labels, effort=0.05))
    with on_dask():
        assert audit_document(pydiana.audit(answers, labels, effort=0.05)) == local
    assert local["verdict"] == "row_order"


@pytest.mark.live_r
def test_parity_sweep(on_dask, tmp_path, monkeypatch):
    monkeypatch.setattr(check, "_CASES_PER_TASK", 20)
    monkeypatch.setattr(check, "read_recording", lambda: ("", []))  # not spread, and slow
    monkeypatch.setattr(check.spectral, "check_spectral_suite", list)
    with on_dask("threading") as address:
        arguments = ["parity", "--cases", "40", "--dask", address, "--out", str(tmp_path)]
        assert CliRunner().invoke(main, arguments).exit_code == 0
    spread = json.loads((tmp_path / "parity.json").read_text("utf-8"))["cases"][-40:]
    local = [(case.seed, case.sha256, case.status) for case in check.sweep(range(40))]
    assert [(case["seed"], case["sha256"], case["status"]) for case in spread] == local
