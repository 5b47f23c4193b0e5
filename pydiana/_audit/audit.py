"""`audit`: read the inputs and the stated settings, and start the search."""

from dataclasses import replace
from typing import Any

from pydiana._audit.claim_input import read_claim
from pydiana._audit.data_input import IN_MEMORY, load_data, make_study
from pydiana._audit.recipes import METRICS, SCALINGS, Recipe
from pydiana._audit.result import AuditResult, Source
from pydiana._audit.search import search
from pydiana._audit.study import Study
from pydiana._audit.trials import Workers
from pydiana._dissimilarity import Weights
from pydiana._input import Types


def audit(
    data: Any,
    claim: Any,
    metric: str | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    claim_column: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> AuditResult:
    """Find out whether a published DIANA clustering reproduces and, if not, why.

    Tries every metric with every scaling and the usual slips, the methods that get mistaken for
    DIANA, and then other orders of the rows. Each recipe gives what R gives. The result is the
    same on every run, and costs a few hundred fits.

    Parameters
    ----------
    data : path, DataFrame, array-like or Dissimilarity
        At most 100,000 rows. Columns that only name or number the rows are set aside, as by
        `read_table`, and then tried as a slip.
    claim : path, str, array-like, Series, Tree or mapping
        Labels, matched by row name where both sides have names; the heading of a column of
        `data` that holds them; a tree or a linkage matrix; a file with any of these; or printed
        figures, as in ``{"sizes": [20, 30], "dc": "0.850", "silhouette": 0.41, "k": 2}``. A
        figure is compared at its printed precision, so give it as text to keep a final zero.
        Under the key "labels" or "tree", the mapping may hold one of the other forms too.
    metric : str, optional
        The stated metric: "euclidean", "manhattan", "gower", "maximum", "canberra", "binary",
        "pearson", "spearman" or "kendall"; or "precomputed" if `data` holds dissimilarities.
        Once any setting is stated, the others are taken to be R's defaults.
    stand : bool, default False
        The authors state R's ``stand=TRUE``. Short for ``scaling="stand"``.
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}, optional
        The stated scaling. "zscore" is R's ``scale``, and "zscore_n" is ``StandardScaler``.
    types, weights : optional
        Column types and weights for Gower's coefficient; see `daisy`.
    claim_column : str, optional
        The column of labels, where the claim is a table with several that could be.
    n_jobs : int, optional
        The number of joblib workers; every core by default. They are threads, unless
        ``joblib.parallel_config`` names another backend, such as Dask.
    progress : bool, optional
        Show progress bars. By default they appear on a terminal after half a second.

    Returns
    -------
    AuditResult
        Its `verdict` is "reproduced", "other_settings", "row_order" or "not_reproduced".

    Raises
    ------
    ValueError
        If the claim has the wrong length, unmatched or duplicate names or missing labels, or
        cannot be read; or if the stated settings cannot be applied to the data.

    Examples
    --------
    >>> import pydiana
    >>> data = [[0, 0], [1, 90], [10, 0], [11, 80], [10, 200]]
    >>> pydiana.audit(data, [1, 2, 1, 2, 3], metric="euclidean").verdict
    'reproduced'
    """
    metric, scaling = _settings(metric, stand, scaling)
    loaded = load_data(data, metric == "precomputed", types)
    claimed, claim_source, claim_in_data = read_claim(claim, claim_column, loaded)
    study, reading = make_study(loaded, claim_in_data, weights), loaded.reading
    stated = _stated(study, metric or ("gower" if weights is not None else None), scaling)
    path = None if reading.format == IN_MEMORY else reading.source
    sources = (Source("data", path, reading.sha256, tuple(reading.lines())), claim_source)
    return search(study, claimed, stated, sources, Workers(n_jobs, progress))


def _settings(metric: Any, stand: bool, scaling: Any) -> tuple[str | None, str | None]:
    name = None if metric is None else str(metric).lower()
    if name not in (None, *METRICS):
        raise ValueError(
            f"An audit has no metric {metric!r}. Use one of {', '.join(METRICS)}; for any other, "
            "compute the dissimilarities and give those as the data."
        )
    scaling = None if scaling is None else str(scaling).lower()
    if scaling not in (None, *SCALINGS):
        raise ValueError(f"Unknown scaling {scaling!r}. Use one of {', '.join(SCALINGS)}.")
    if stand and scaling not in (None, "stand"):
        raise ValueError(f"stand and the scaling {scaling!r} contradict each other. Give one.")
    return name, "stand" if stand else scaling


def _stated(study: Study, metric: str | None, scaling: str | None) -> list[Recipe]:
    """List what the stated settings can mean in R."""
    if metric is None and scaling is None:
        return []
    if study.dissimilarity is not None:
        applied = (None, "precomputed", study.dissimilarity.metric)
        if scaling not in (None, "none") or metric not in applied:
            raise ValueError(
                "The data holds dissimilarities, so a metric and a scaling can no longer apply. "
                "Leave them out, or give the table itself."
            )
        return [Recipe("precomputed")]
    if metric == "precomputed":
        raise ValueError("The metric is precomputed, but the data is a table. Give distances.")
    if metric == "gower":
        return [Recipe("gower")]
    plain = Recipe(metric or "euclidean", scaling or "none", "codes" if study.mixed else None)
    meanings = [Recipe("gower")] if study.mixed and metric is None else []
    by_dist = replace(plain, by_dist=True)
    return [*meanings, plain, *([by_dist] if by_dist in study.recipes() else [])]
