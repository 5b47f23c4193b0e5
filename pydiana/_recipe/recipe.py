"""`Recipe`, and its steps in words."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from pydiana._dissimilarity import DEFAULT_PLATFORM
from pydiana._runtime import listing
from pydiana._tree import Nesting

# Each table runs from the likeliest choice to the least likely.
METRIC_WORDS = {
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "gower": "Gower's coefficient",
    "maximum": "maximum distance",
    "canberra": "Canberra distance",
    "binary": "binary distance",
    "minkowski": "Minkowski distance",
    "bray": "Bray-Curtis dissimilarity",
    "ruzicka": "vegan's Jaccard (Ruzicka) dissimilarity",
    "cosine": "cosine distance",
    "pearson": "1 - Pearson correlation",
    "spearman": "1 - Spearman correlation",
    "kendall": "1 - Kendall correlation",
    "precomputed": "the given dissimilarities",
}
SCALING_WORDS = {
    "none": "no scaling",
    "stand": "R's stand (mean absolute deviation)",
    "zscore": "z-scores with n - 1 (R's scale)",
    "zscore_n": "z-scores with n (StandardScaler)",
    "minmax": "min-max scaling",
}
METHOD_WORDS = {
    "diana": "DIANA",
    "no_splinter": "splitting that never grows the splinter group",
    "complete": "agglomerative clustering (complete linkage)",
    "average": "agglomerative clustering (average linkage)",
    "ward.D2": "agglomerative clustering (Ward, ward.D2)",
    "ward.D": "agglomerative clustering (Ward, ward.D)",
    "single": "agglomerative clustering (single linkage)",
    "mcquitty": "agglomerative clustering (McQuitty linkage)",
}
TRANSFORMS = ("log", "log1p", "log2", "log10", "sqrt")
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
    """One way from the data to its clusters. ``str(recipe)`` says it in words.

    The steps run in this order: `exclude`, `only`, `drop`, `complete_rows`, `transpose`,
    `left_in`, `transform`, `scaling`, `metric`, `power`, `method`, and the cut.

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
        "diana", "no_splinter", "spectral", or a method of R's ``hclust``.
    nesting : {"r", "splits"}
        See `Tree.cut`.
    exclude : tuple of (column, value)
        The rows that hold such a value are left out. The column None is the row names.
    only : tuple of (column, value)
        Only the rows that hold one of these values are kept.
    first_rows : int or None
        Only so many of the data's first rows are kept.
    drop : tuple of str
        The columns that are left out.
    factors : tuple of str
        Columns of numbers that Gower's coefficient takes as categories.
    complete_rows : bool or "table"
        Whether rows with a missing value are left out, as by R's ``na.omit``: in a clustered
        column or, for "table", in any column.
    transpose : bool or "scaled"
        Whether the columns are clustered in place of the rows. For "scaled", the table is
        transformed and scaled first.
    transform : {None, "log", "log1p", "log2", "log10", "sqrt"}
        Applied to each measurement.
    p : float or None
        The power of the Minkowski metric.
    weights : tuple of (column, weight), or None
        For Gower's coefficient. Other columns weigh 1.
    power : float
        Each distance is raised to it.
    distances_as_data : bool
        Whether the rows of the distance matrix are clustered as points, as R's ``diana`` does
        with a matrix unless it is told ``diss = TRUE``.
    platform : {"x86-64", "linux-arm64", "macos-arm64"}
        The machine whose R is reproduced.
    k, height : int, float, "dc" or None
        The cut. With neither, k is chosen, or is the claim's. "dc" is the tree's coefficient.
    min_size : int or None
        Smaller clusters are dropped.
    spectral : tuple of (name, value)
        Settings of `ApolloniusSpectral`, for that method.
    """

    metric: str = "euclidean"
    scaling: str = "none"
    categories: str | None = None
    left_in: str | None = None
    by_dist: bool = False
    method: str = "diana"
    nesting: Nesting = "r"
    _: KW_ONLY
    exclude: tuple[tuple[str | None, str], ...] = ()
    only: tuple[tuple[str | None, str], ...] = ()
    first_rows: int | None = None
    drop: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()
    complete_rows: bool | Literal["table"] = False
    transpose: bool | Literal["scaled"] = False
    transform: str | None = None
    p: float | None = None
    weights: tuple[tuple[str, float], ...] | None = None
    power: float = 1.0
    distances_as_data: bool = False
    platform: str = DEFAULT_PLATFORM
    k: int | None = None
    height: Any = None
    min_size: int | None = None
    spectral: tuple[tuple[str, Any], ...] = ()

    @property
    def quirks(self) -> list[str]:
        """The choices that authors make unawares, in words."""
        chosen = (self.categories, self.left_in, "dist" if self.by_dist else None, self.nesting)
        return [_QUIRKS[choice] for choice in chosen if choice in _QUIRKS]

    @property
    def steps(self) -> list[str]:
        """What is done to the table before it is scaled, and to the distances, in words."""
        columns = listing([repr(column) for column in self.drop], 12)
        words = {
            f"{_rows(self.exclude)} left out": self.exclude,
            f"only the {_rows(self.only)}": self.only,
            f"only the first {self.first_rows} rows": self.first_rows,
            "only the rows that are complete in the whole table": self.complete_rows == "table",
            f"the column{'s' * (len(self.drop) > 1)} {columns} left out": self.drop,
            f"{listing([repr(name) for name in self.factors], 12)} taken as factors": self.factors,
            "complete rows only": self.complete_rows is True,
            "the table transposed": self.transpose is True,
            "the table transposed after scaling": self.transpose == "scaled",
            f"the {self.transform} of each value": self.transform,
            f"distances raised to the power {self.power:g}": self.power != 1,
            "the distance matrix clustered as if it were data": self.distances_as_data,
            f"the arithmetic of R on {self.platform}": self.platform != DEFAULT_PLATFORM,
        }
        return [text for text, applies in words.items() if applies]

    def __str__(self) -> str:
        metric = METRIC_WORDS.get(self.metric, f"{self.metric} distance")
        metric += "" if self.p is None else f" (p = {self.p:g})"
        unscaled = self.metric in ("gower", "precomputed")
        scaling = [] if unscaled else [SCALING_WORDS[self.scaling]]
        cut = [f"a cut at the height {self.height}"] * (self.height is not None)
        cut += [f"clusters of fewer than {self.min_size} rows dropped"] * bool(self.min_size)
        *first, last = [metric, *scaling, *self.steps, *self.quirks, *cut]
        method = METHOD_WORDS.get(self.method, f"{self.method} clustering")
        return f"{method} with {', '.join(first)}{' and ' * bool(first)}{last}"


def _rows(pairs: tuple[tuple[str | None, str], ...]) -> str:
    by_column: dict[str | None, list[str]] = {}
    for column, value in pairs:
        by_column.setdefault(column, []).append(repr(value))
    return " or ".join(
        f"rows whose {column or 'name'} is {'one of ' * (len(values) > 1)}{listing(values)}"
        for column, values in by_column.items()
    )
