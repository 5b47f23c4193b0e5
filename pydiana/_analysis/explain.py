"""Say what the clusters are: profiles, the columns behind each split, and rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from pydiana._analysis.contrasts import Contrast, Difference, contrast
from pydiana._analysis.fitted_tree import require_same_rows
from pydiana._analysis.profiles import Profiles, profile
from pydiana._analysis.result import Result, Section, percent
from pydiana._analysis.rules import Rule, learn_rules
from pydiana._input import Types, as_table
from pydiana._robjects import as_tree
from pydiana._runtime import Indices, as_seed, check_workers, listing, whole_number
from pydiana._tree import Tree, as_partition, require_clusters

_PRINTED_DIFFERENCES = 3
_PRINTED_COLUMNS = 15
_MOST_CLUSTERS = 500  # the surrogate's memory grows with their square


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Result):
    """What sets the clusters apart, as `explain` returns it.

    Attributes
    ----------
    clusters, sizes : ndarray of shape (k,)
        The distinct labels, sorted, and the number of rows with each.
    profiles : Profiles
        Means, quartiles and shares of categories, in the units of the data.
    contrasts : tuple of Contrast
        The tree's top splits from the root down or, without a tree, each cluster against the
        rest. At most 20.
    rules : tuple of Rule
        By cluster, the rule that covers most of it first. A small cluster may have none.
    fidelity : float
        The share of held-out rows whose cluster such rules predict, over five folds.
    surrogate : sklearn.tree.DecisionTreeClassifier
        The model behind the rules, for tools such as SHAP.
    features : DataFrame or sparse array
        Its input, indexed by row number: numbers as they are, categories as 0/1 columns. It is
        sparse if the data is, unless values are missing.
    """

    clusters: NDArray[Any]
    sizes: Indices
    profiles: Profiles
    contrasts: tuple[Contrast, ...]
    rules: tuple[Rule, ...]
    fidelity: float
    surrogate: Any
    features: Any

    @property
    def baseline(self) -> float:
        """The fidelity of always guessing the largest cluster."""
        return float(self.sizes.max() / self.sizes.sum())

    @property
    def distinguishing(self) -> list[int]:
        """The positions of the columns in `contrasts`: each contrast's best, then its next best."""
        headings = self.profiles.columns
        ranked = sorted(
            (rank, at, headings.index(difference.column))
            for at, each in enumerate(self.contrasts)
            for rank, difference in enumerate(each.differences)
        )
        return list(dict.fromkeys(k for _, _, k in ranked))

    def to_frame(self, part: str = "rules") -> Any:
        """Return one part as a DataFrame.

        Parameters
        ----------
        part : {"rules", "contrasts", "profiles"}, default "rules"
            A row for each rule, for each column of each contrast, or for each cluster.
        """
        import pandas as pd

        if part == "profiles":
            return self.profiles.to_frame()
        if part == "rules":
            rules = [(r.cluster, r.text, r.rows, r.precision, r.coverage) for r in self.rules]
            return pd.DataFrame(rules, columns=["cluster", "rule", "rows", "precision", "coverage"])
        if part != "contrasts":
            raise ValueError(f"Unknown part {part!r}. Use 'rules', 'contrasts' or 'profiles'.")
        rows = [
            (each.left, each.right, each.height, *difference, difference.separation)
            for each in self.contrasts
            for difference in each.differences
        ]
        columns = ["left", "right", "height", *Difference._fields, "separation"]
        return pd.DataFrame(rows, columns=columns).astype({"height": float})

    def _sections(self) -> Iterator[Section]:
        differences = (
            (
                "" if at else f"{listing(each.left)} | {listing(each.right)}",
                difference.condition,
                f"{percent(difference.left_share)} | {percent(difference.right_share)}",
            )
            for each in self.contrasts
            for at, difference in enumerate(each.differences[:_PRINTED_DIFFERENCES])
        )
        rules = (
            (rule.cluster, percent(rule.precision), percent(rule.coverage), rule.text)
            for rule in self.rules
        )
        columns, which = list(range(len(self.profiles.columns))), ""
        if len(columns) > _PRINTED_COLUMNS and (telling := self.distinguishing):
            columns, which = telling[:_PRINTED_COLUMNS], " of the columns that distinguish most"
        yield self.profiles._section(
            f"Means and commonest categories{which} (rows: {listing(self.sizes.tolist(), 10)})",
            columns,
        )
        yield Section(
            "What separates the clusters", ("clusters", "condition", "met by"), differences
        )
        yield Section(
            f"Rules, right for {percent(self.fidelity)} of held-out rows "
            f"(guessing the largest cluster: {percent(self.baseline)})",
            ("cluster", "precision", "coverage", "rule"),
            rules,
        )


def explain(
    data: Any,
    labels: Any,
    *,
    tree: Tree | None = None,
    types: Types | None = None,
    max_rules: int | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Explanation:
    """Profile the clusters, find the columns that separate them, and derive short rules.

    Parameters
    ----------
    data : array-like or sparse matrix of shape (n, p), or DataFrame
        The table in the units to report. It need not be the one that was clustered: after
        scaling or PCA, pass the original columns.
    labels : array-like of shape (n,)
        Numbers or text for 2 to 500 clusters, from any method. Rows labelled -1 are set aside.
        Labels that have names are matched to the rows by name.
    tree : Tree, optional
        The tree of which the labels are a cut. With it the two sides of each split are
        contrasted; without it, each cluster and the rest.
    types : mapping, optional
        As for `daisy`, to mark numeric codes as categories.
    max_rules : int, optional
        The most leaves that the surrogate may have. By default two for each cluster, and
        branches that mend only a few rows are pruned.
    random_state : int, RandomState or None, default 0
        Seeds the folds, and the surrogate's choice among equally good columns.
    n_jobs : int, optional
        The number of threads; every core by default.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> import pandas as pd, pydiana
    >>> ages = pd.DataFrame({"age": [21, 25, 28, 61, 64, 70]})
    >>> [rule.text for rule in pydiana.explain(ages, pydiana.diana(ages).cut(2)).rules]
    ['age ≤ 40', 'age > 40']
    """
    check_workers(n_jobs)
    table = as_table(data, types, sparse=True)
    table = table.dense() if table.has_gaps else table  # as scikit-learn's trees need it
    partition = as_partition(labels, table)
    # The tree of an estimator that set outliers aside has only the other rows.
    if tree is not None and (tree := as_tree(tree)).n == table.n:
        require_same_rows(tree, table)
    purpose = f"An explanation takes from 2 to {_MOST_CLUSTERS} clusters."
    require_clusters(partition, _MOST_CLUSTERS, purpose)
    table = table._replace(values=table.values[partition.rows])
    most = None if max_rules is None else whole_number(max_rules, "max_rules", 2)
    seed = as_seed(random_state)
    return Explanation(
        partition.clusters,
        partition.sizes,
        profile(table, partition),
        contrast(table, partition, tree),
        *learn_rules(table, partition, most, seed, n_jobs),
    )
