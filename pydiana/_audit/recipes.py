"""The ways in which authors get from a table to a tree, and their names in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydiana._tree import Nesting

# Each table runs from the likeliest choice to the least likely. The first match gets named.
METRICS = {
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "gower": "Gower's coefficient",
    "maximum": "maximum distance",
    "canberra": "Canberra distance",
    "binary": "binary distance",
    "pearson": "1 - Pearson correlation",
    "spearman": "1 - Spearman correlation",
    "kendall": "1 - Kendall correlation",
    "precomputed": "the given dissimilarities",
}
CORRELATIONS = ("pearson", "spearman", "kendall")
SCALINGS = {
    "none": "no scaling",
    "stand": "R's stand (mean absolute deviation)",
    "zscore": "z-scores with n - 1 (R's scale)",
    "zscore_n": "z-scores with n (StandardScaler)",
    "minmax": "min-max scaling",
}
METHODS = {
    "diana": "DIANA",
    "no_splinter": "splitting that never grows the splinter group",
    "complete": "agglomerative clustering (complete linkage)",
    "average": "agglomerative clustering (average linkage)",
    "ward.D2": "agglomerative clustering (Ward, ward.D2)",
    "ward.D": "agglomerative clustering (Ward, ward.D)",
    "single": "agglomerative clustering (single linkage)",
    "mcquitty": "agglomerative clustering (McQuitty linkage)",
}
_QUIRKS = {
    "codes": "factor codes taken as numbers",
    "dropped": "the numeric columns only",
    "row_numbers": "the row numbers left in as a column",
    "row_names": "the row names left in as a column",
    "identifiers": "the identifiers left in as a column",
    "dist": "missing values as dist() treats them",
    "splits": "equal heights nested as really split",
}


@dataclass(frozen=True)
class Recipe:
    """One way from the data to a tree. ``str(recipe)`` says it in words.

    Attributes
    ----------
    metric : str
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}
    categories : {None, "codes", "dropped"}
        What became of columns that are not measurements. None where there are no such
        columns, or Gower's coefficient takes them as they are.
    left_in : {None, "row_numbers", "row_names", "identifiers"}
        A column that identifies the rows, clustered as if it were data.
    by_dist : bool
        Whether missing values are made up for as R's ``dist`` does it, and not as ``diana``
        does. The two differ in the last bit.
    method : str
        "diana", "no_splinter", or a method of R's ``hclust``.
    nesting : {"r", "splits"}
        See `Tree.cut`.
    """

    metric: str = "euclidean"
    scaling: str = "none"
    categories: str | None = None
    left_in: str | None = None
    by_dist: bool = False
    method: str = "diana"
    nesting: Nesting = "r"

    @property
    def quirks(self) -> list[str]:
        """The choices beyond method, metric and scaling, in words."""
        chosen = (self.categories, self.left_in, "dist" if self.by_dist else None, self.nesting)
        return [_QUIRKS[choice] for choice in chosen if choice in _QUIRKS]

    def rank(self, stated: Sequence["Recipe"] = ()) -> tuple[int, ...]:
        """Sort first the stated recipes, then the plainest departures from them."""
        changes = [(self.metric != s.metric) + (self.scaling != s.scaling) for s in stated]
        return (
            self not in stated,
            self.method != "diana",
            len(self.quirks) + min(changes, default=0),
            self.left_in is not None,
            len(self.quirks),
            list(METRICS).index(self.metric),
            list(SCALINGS).index(self.scaling),
            list(METHODS).index(self.method),
        )

    def __str__(self) -> str:
        scaled = [] if self.metric in ("gower", "precomputed") else [SCALINGS[self.scaling]]
        *first, last = [METRICS[self.metric], *scaled, *self.quirks]
        return f"{METHODS[self.method]} with {', '.join(first)}{' and ' * bool(first)}{last}"
