"""The manual's recipe for the coefficient of R's agnes."""

import numpy as np
import pytest

import pydiana

NAMES = {"ward": "ward.D2", "weighted": "mcquitty"}


@pytest.mark.live_r
@pytest.mark.parametrize("method", ["average", "complete", "single", "ward", "weighted"])
def test_dc_is_the_agglomerative_coefficient(method):
    from rpy2 import robjects

    data = np.random.default_rng(0).normal(size=(60, 4))
    in_r = robjects.r("function(x, method) cluster::agnes(x, method = method)$ac")
    theirs = in_r(pydiana.r.to_r(data), method)[0]
    assert pydiana.hclust(data, NAMES.get(method, method)).dc == pytest.approx(theirs, rel=1e-13)
