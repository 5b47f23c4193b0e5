"""Only clusters of over 1,024 rows move members in batches and share work between threads."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pydiana._dissimilarity import BUILT_IN_METRICS, CORRELATIONS, VEGAN_METRICS
from pydiana._parity.case import Case
from pydiana._parity.generated import generate
from pydiana._parity.judge import judge
from pydiana._parity.live import LiveR

pytestmark = pytest.mark.live_r
ROUTES = {
    "euclidean": "diana",
    "manhattan": "diana",
    "gower": "daisy",
    "cosine": "cosine",
    **dict.fromkeys(CORRELATIONS, "cor"),
    **dict.fromkeys(VEGAN_METRICS, "vegdist"),
}


@pytest.fixture(scope="module")
def r():
    with LiveR() as live:
        yield live


def check(r, case):
    case = replace(case, platform=r.machine.platform)
    result = judge(case, r.answer(case), r.machine.other_functions)
    assert result.status in ("tree only" if case.tree_only else "agrees", "C library"), result
    assert result.rows >= 1100


@pytest.mark.parametrize("metric", BUILT_IN_METRICS)
def test_each_metric_on_tied_data(r, metric):
    rng = np.random.default_rng(BUILT_IN_METRICS.index(metric))
    n = 1700 if metric == "euclidean" else int(rng.integers(1100, 1300))
    table = rng.integers(0, 5, (n, 7)) / 10
    table[:, 0] = table[:, 1] + 0.1  # no row is constant or empty
    if metric == "gower":
        table = pd.DataFrame(table).astype({2: "category", 3: "category"})
    check(r, Case("", table, ROUTES.get(metric, "dist"), metric, power=3))


@pytest.mark.parametrize("seed", [*range(1, 9), 10, 29])
def test_each_shape_of_data(r, seed):
    check(r, generate(seed, rows=1100))
