"""Short rules for the clusters, read from a scikit-learn decision tree that imitates them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pydiana._analysis.conditions import among, in_range, roundest_between
from pydiana._analysis.profiles import level_shares
from pydiana._dissimilarity import Scaling
from pydiana._input import Table, extremes, is_sparse
from pydiana._runtime import Doubles, Indices, Mask, thread_map
from pydiana._tree import Partition

_FOLDS = 5
_LEAST_GAIN = 0.01  # in Gini impurity, for each leaf
_MOST_INDICATORS = 30  # for one column: its commonest categories


class Rule(NamedTuple):
    """Conditions that point to a cluster. Each row meets exactly one rule.

    Attributes
    ----------
    cluster : int or str
    conditions : tuple of str
        One for each column involved. All must hold.
    rows : int
        The number of rows that meet them.
    precision : float
        The share of those rows that are in the cluster.
    coverage : float
        The share of the cluster that meets them.
    """

    cluster: Any
    conditions: tuple[str, ...]
    rows: int
    precision: float
    coverage: float

    @property
    def text(self) -> str:
        """The conditions as one phrase."""
        return " and ".join(self.conditions) or "any row"


class Feature(NamedTuple):
    name: str
    column: int
    level: int | None = None  # the category that it indicates


class Step(NamedTuple):
    """One branch on the way to a leaf: ``above < feature <= up_to``."""

    feature: Feature
    above: float
    up_to: float


def learn_rules(
    table: Table, partition: Partition, max_rules: int | None, seed: int, n_jobs: int | None
) -> tuple[tuple[Rule, ...], float, Any, Any]:
    """Return the rules, their cross-validated fidelity, the decision tree and its input."""
    from sklearn.model_selection import KFold
    from sklearn.tree import DecisionTreeClassifier

    codes = partition.codes
    if is_sparse(table.values):
        features, frame = _sparse_features(table)
        matrix, table = frame, table._replace(values=table.values.tocsc())
    else:
        features, frame = _framed_features(table, partition.rows)
        matrix = frame.to_numpy()

    # Unless more are asked for, prune the branches that only mend a few rows.
    pruning = 0.0 if max_rules else min(_LEAST_GAIN, partition.sizes.min() / len(codes) / 2)
    leaves = max_rules or 2 * len(partition.clusters)

    def train(fold: tuple[Indices, Indices] | None) -> Any:
        model = DecisionTreeClassifier(max_leaf_nodes=leaves, ccp_alpha=pruning, random_state=seed)
        if fold is None:
            return model.fit(frame, np.array(partition.clusters.tolist())[codes])
        seen, held = fold
        return (model.fit(matrix[seen], codes[seen]).predict(matrix[held]) == codes[held]).sum()

    # Stratified folds would refuse the very small clusters that DIANA often makes.
    folds = KFold(min(_FOLDS, len(codes)), shuffle=True, random_state=seed).split(codes)
    surrogate, *hits = thread_map(train, [None, *folds], n_jobs)
    rules = _read_rules(surrogate, frame, features, table, partition)
    ranked = sorted(rules, key=lambda rule: (rule.cluster, -rule.coverage))
    return tuple(ranked), float(sum(hits) / len(codes)), surrogate, frame


def _framed_features(table: Table, rows: Indices) -> tuple[tuple[Feature, ...], Any]:
    import pandas as pd

    features, columns = zip(*_features(table), strict=True)
    names = [feature.name for feature in features]
    if len(set(names)) < len(names):
        names = [f"{name} [{at}]" for at, name in enumerate(names)]
    return features, pd.DataFrame(np.array(columns).T, rows, names, copy=False)


def _sparse_features(table: Table) -> tuple[tuple[Feature, ...], Any]:
    low, high = extremes(table.values, 0)
    rescaled = _beyond_single_precision(low, high)
    shift = low * (rescaled & ((low > 0) | (high < 0)))  # zeros must stay
    scaling = Scaling(shift, np.where(rescaled, high / 2 - low / 2, 1)).keeping_constants()
    features = tuple(map(Feature, table.schema.headings, range(len(low))))
    return features, scaling.apply_to_cells(table.values)[0]


def _beyond_single_precision(low: Any, high: Any) -> Any:
    """scikit-learn's trees work in single precision, and take values within 1e-7 as equal."""
    size = np.maximum(abs(low), abs(high))
    return (size > 1e30) | ((low < high) & (high / 2 - low / 2 < 0.5e-4 * np.maximum(size, 1)))


def _features(table: Table) -> Iterator[tuple[Feature, Doubles]]:
    for k, (name, values) in enumerate(zip(table.schema.headings, table.values.T, strict=True)):
        if k in table.schema.nominal:
            levels = table.schema.categories[k]
            commonest = np.argsort(-level_shares(values, len(levels)), kind="stable")
            for code in sorted(commonest[:_MOST_INDICATORS].tolist())[len(levels) == 2 :]:
                indicator = np.where(np.isnan(values), np.nan, values == code)
                yield Feature(among(name, [levels[code]]), k, code), indicator
            continue
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if _beyond_single_precision(low, high):
            yield (
                Feature(f"{name}, rescaled", k),
                (values / 2 - low / 2) / (high / 2 - low / 2 or 1),
            )
        else:
            yield Feature(name, k), values


def _read_rules(
    surrogate: Any,
    frame: Any,
    features: tuple[Feature, ...],
    table: Table,
    partition: Partition,
) -> Iterator[Rule]:
    nodes, visits = surrogate.tree_, surrogate.decision_path(frame).tocsc()
    predicted = nodes.value[:, 0].argmax(axis=1)[surrogate.apply(frame)]

    def rows_at(node: int) -> Indices:
        return visits.indices[visits.indptr[node] : visits.indptr[node + 1]]

    waiting: list[tuple[int, tuple[Step, ...]]] = [(0, ())]
    while waiting:
        node, path = waiting.pop()
        rows = rows_at(node)
        code = predicted[rows[0]]
        if (predicted[rows] == code).all():  # branches below here change nothing
            hits = int((partition.codes[rows] == code).sum())
            shares = hits / len(rows), hits / int(partition.sizes[code])
            conditions = _conditions(path, table, rows)
            yield Rule(partition.clusters.tolist()[code], conditions, len(rows), *shares)
            continue
        feature = features[nodes.feature[node]]
        values = table.column(feature.column)
        left, right = nodes.children_left[node], nodes.children_right[node]
        low, high = (values[rows_at(side)] for side in (left, right))
        if np.isnan(high).all():  # present against missing
            cut = np.inf
        elif np.isnan(low).all():
            cut = -np.inf
        elif feature.level is None:
            cut = roundest_between(float(np.nanmax(low)), float(np.nanmin(high)))
        else:
            cut = 0.5
        waiting.append((right, (*path, Step(feature, cut, np.inf))))
        waiting.append((left, (*path, Step(feature, -np.inf, cut))))


def _conditions(path: tuple[Step, ...], table: Table, rows: Indices) -> tuple[str, ...]:
    """Word the steps to a leaf, column by column, leaving out what the others imply."""
    conditions = [
        _condition([step for step in path if step.feature.column == k], table, k, rows)
        for k in dict.fromkeys(step.feature.column for step in path)
    ]
    failures = np.sum([~meets for _, meets in conditions], axis=0)
    needed = []
    for text, meets in conditions:
        if (failures[~meets] == 1).any():
            needed.append(text)
        else:
            failures -= ~meets
    return tuple(needed)


def _condition(steps: list[Step], table: Table, k: int, rows: Indices) -> tuple[str, Mask]:
    """Join the steps on column k that lead to `rows`, and mark every row that passes them."""
    name, values = table.schema.headings[k], table.column(k)
    missing = np.isnan(values)
    above, up_to = max(step.above for step in steps), min(step.up_to for step in steps)
    if above == np.inf or up_to == -np.inf:
        return f"{name} is missing", missing
    if np.isinf([above, up_to]).all():
        return f"{name} is not missing", ~missing
    if k in table.schema.nominal:
        levels = table.schema.categories[k]
        allowed = np.array(
            [
                all(step.above < (code == step.feature.level) <= step.up_to for step in steps)
                for code in range(len(levels))
            ]
        )
        negated = bool(2 * allowed.sum() > len(levels))
        text = among(name, [levels[code] for code in np.flatnonzero(allowed != negated)], negated)
        meets = np.isin(values, np.flatnonzero(allowed))
    else:
        text, meets = in_range(table, k, above, up_to), (above < values) & (values <= up_to)
    return (f"({text} or missing)", meets | missing) if missing[rows].any() else (text, meets)
