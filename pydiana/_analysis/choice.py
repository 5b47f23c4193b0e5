"""`Choice`: the numbers of clusters that were compared, and the one that was picked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydiana._analysis.gap_statistic import Gaps
from pydiana._analysis.result import Result, Section
from pydiana._analysis.silhouette import Silhouette
from pydiana._runtime import Indices, listing
from pydiana._tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Candidate(Result):
    """One cut that `choose_k` compared.

    Attributes
    ----------
    k : int
    silhouette : Silhouette
        It holds the cut's labels too. A single cluster's widths are NaN.
    dunn : float
        The least distance between two clusters over the greatest within one.
    log_w, expected_log_w, gap, se : float or None
        With ``method="gap"``, the columns logW, E.logW, gap and SE.sim of R's ``clusGap``.
    """

    k: int
    silhouette: Silhouette
    dunn: float
    log_w: float | None = None
    expected_log_w: float | None = None
    gap: float | None = None
    se: float | None = None

    @property
    def sizes(self) -> Indices:
        """The number of rows in each cluster."""
        return self.silhouette.sizes

    def to_frame(self) -> Any:
        """Return a DataFrame with each row's cluster, neighbor and silhouette width."""
        return self.silhouette.to_frame()

    def _sections(self) -> Iterator[Section]:
        yield Section(f"k = {self.k}, Dunn index {self.dunn:.4g}")
        yield from self.silhouette._sections()

    def __repr__(self) -> str:
        return f"Candidate(k={self.k}, silhouette={self.silhouette.mean:.4f}, dunn={self.dunn:.4g})"


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Result):
    """The number of clusters that `choose_k` picked, with the evidence.

    Attributes
    ----------
    k : int
    reason : str
        Why this k was picked and how far to trust it, in a few sentences.
    candidates : tuple of Candidate
        Every cut that was compared, by rising k.
    cophenetic_correlation : float
        Between the distances and the heights at which the tree separates the same pairs.
        NaN if all heights are equal, or if there is no tree.
    tree : Tree or None
        None for an estimator.
    """

    k: int
    reason: str
    candidates: tuple[Candidate, ...]
    cophenetic_correlation: float
    tree: Tree | None

    @property
    def silhouette(self) -> Silhouette:
        """The silhouette of the cut into `k` clusters."""
        return next(each.silhouette for each in self.candidates if each.k == self.k)

    @property
    def labels(self) -> Indices:
        """The cut into `k` clusters."""
        return self.silhouette.labels

    def to_frame(self) -> Any:
        """Return a DataFrame with each k's silhouette, Dunn index, gap if any, and sizes."""
        import pandas as pd

        extra = () if self.candidates[0].gap is None else Gaps._fields
        rows = [
            (
                c.k,
                c.silhouette.mean,
                c.dunn,
                *(getattr(c, name) for name in extra),
                c.sizes.tolist(),
            )
            for c in self.candidates
        ]
        columns = ["k", "silhouette", "dunn", *extra, "sizes"]
        return pd.DataFrame(rows, columns=columns).set_index("k")

    def _sections(self) -> Iterator[Section]:
        extra = (
            {} if self.candidates[0].gap is None else {"log W": "log_w", "gap": "gap", "SE": "se"}
        )

        def line(c: Candidate) -> tuple[str, ...]:
            figures = (*(getattr(c, name) for name in extra.values()), c.silhouette.mean, c.dunn)
            cells = (f"{figure:.4f}".replace("nan", "") for figure in figures)
            return f"{c.k}{' *' * (c.k == self.k)}", *cells, listing(c.sizes.tolist(), 10)

        header = ("k", *extra, "silhouette", "Dunn", "sizes")
        yield Section(self.reason, header, map(line, self.candidates))
        if self.tree is not None:
            yield Section(f"Cophenetic correlation {self.cophenetic_correlation:.4f}")
