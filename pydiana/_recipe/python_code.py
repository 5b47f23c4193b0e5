"""A recipe as Python, for a reader to run. It starts from the data as a DataFrame `x`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pydiana._dissimilarity import DEFAULT_PLATFORM, Distances
from pydiana._input import Table, own_names
from pydiana._recipe.recipe import Recipe
from pydiana._recipe.selection import (
    after_selection,
    cell_texts,
    column_names,
    kept_columns,
    kept_rows,
    selected,
)
from pydiana._recipe.transformation import measured_columns, numbers_in_r

_SCALED = {
    "stand": "(x - x.mean()) / (x - x.mean()).abs().mean()",
    "zscore": "(x - x.mean()) / x.std()",
    "zscore_n": "(x - x.mean()) / x.std(ddof=0)",
    "minmax": "(x - x.min()) / (x.max() - x.min())",
}


def python_code(data: Table | Distances, recipe: Recipe, k: int) -> str | None:
    """Return code that leaves `tree` and `labels`, or None for a method that pydiana lacks.

    pandas and NumPy take the first steps, so the last bit of a logarithm or a mean may differ.
    """
    if recipe.method == "no_splinter":
        return None
    lines = ["import numpy as np, pandas as pd, pydiana", ""]
    if isinstance(data, Distances):
        if recipe.exclude or recipe.only:
            lines.append(f"rows = {kept_rows(data, recipe).tolist()}")
            lines.append("upper = np.triu_indices(len(rows), 1)")
            lines.append("x = pydiana.Dissimilarity(x.square()[rows][:, rows][upper])")
        given, settings = "x", {}
    else:
        lines += _table_lines(data, recipe)
        given, settings = "x", _settings(selected(data, recipe), after_selection(recipe))
        if recipe.by_dist or recipe.power != 1 or recipe.distances_as_data:
            maker = "daisy" if recipe.metric == "gower" else "dist"
            given, settings = _call(maker, "x", settings | _platform(recipe)), {}
    if recipe.power != 1:
        given += f" ** {recipe.power:g}"
    given += ".square()" * recipe.distances_as_data
    if recipe.method != "diana" or given == "x" or recipe.distances_as_data:
        settings |= _platform(recipe)
    if recipe.method != "diana":
        settings["method"] = recipe.method
    cut = (
        "height=tree.dc"
        if recipe.height == "dc"
        else f"height={recipe.height}"
        if recipe.height
        else str(k)
    )
    lines.append(
        "tree = " + _call("diana" if recipe.method == "diana" else "hclust", given, settings)
    )
    cut += ', nesting="splits"' * (recipe.nesting == "splits")
    cut += f", min_size={recipe.min_size}" * bool(recipe.min_size)
    return "\n".join([*lines, f"labels = tree.cut({cut})"])


def _call(function: str, given: str, settings: dict[str, Any]) -> str:
    arguments = [given, *(f"{name}={value!r}" for name, value in settings.items())]
    return f"pydiana.{function}({', '.join(arguments)})"


def _platform(recipe: Recipe) -> dict[str, Any]:
    return {} if recipe.platform == DEFAULT_PLATFORM else {"platform": recipe.platform}


def _settings(table: Table, recipe: Recipe) -> dict[str, Any]:
    labels = table.schema.labels or ()
    types: dict[str, list[str]] = {}
    for k, kind in table.schema.declared.items():
        if recipe.categories != "codes" or table.schema.column(k).is_interval:
            types.setdefault(kind, []).append(labels[k])
    settings = {
        "metric": recipe.metric,
        "scaling": None if recipe.scaling == "none" else recipe.scaling,
        "p": recipe.p,
        "types": types,
        "weights": {name: weight for name, weight in recipe.weights or () if name in labels},
    }
    return {name: value for name, value in settings.items() if value}


def _table_lines(table: Table, recipe: Recipe) -> list[str]:
    names = column_names(table)
    lines = (
        []
        if list(table.schema.labels or ()) == names
        else ["x = pd.DataFrame(x).rename(columns=str)"]
    )
    tests = [f"~({_holds(table, recipe.exclude)})"] if recipe.exclude else []
    tests += [f"({_holds(table, recipe.only)})"] if recipe.only else []
    tests += [f"(np.arange(len(x)) < {recipe.first_rows})"] if recipe.first_rows else []
    lines += [f"x = x[{' & '.join(tests)}]"] if tests else []
    lines += ["x = x.dropna()"] * (recipe.complete_rows == "table")
    kept = [names[k] for k in kept_columns(table, recipe)]
    if 2 * len(kept) <= len(names):
        lines.append(f"x = x[{kept!r}]")
    elif dropped := [name for name in names if name not in kept]:
        lines.append(f'x = x.drop(columns={dropped!r}, errors="ignore")')
    lines += ["x = x.dropna()"] * (recipe.complete_rows is True)
    if recipe.transpose == "scaled":
        lines += [f"x = np.{recipe.transform}(x)"] if recipe.transform else []
        lines += [f"x = {_SCALED[recipe.scaling]}"] if recipe.scaling in _SCALED else []
    lines += ["x = x.T"] * bool(recipe.transpose)

    chosen, recipe = selected(table, recipe), after_selection(recipe)
    if recipe.left_in in ("row_numbers", "row_names"):
        numbers = (
            "range(1, len(x) + 1)"
            if recipe.left_in == "row_numbers"
            else chosen.values[:, 0].tolist()
        )
        column = f"pd.Series({numbers}, x.index, name={chosen.schema.labels[0]!r})"
        lines.append(f"x = pd.concat([{column}, x], axis=1)")
    if recipe.transform and not chosen.schema.mixed:
        lines.append(f"x = np.{recipe.transform}(x)")
    elif recipe.transform:
        measured = [chosen.schema.labels[k] for k in measured_columns(chosen.schema)]
        lines.append(f"x = x.assign(**np.{recipe.transform}(x[{measured!r}]))")
    for k in chosen.schema.mixed if recipe.categories == "codes" else ():
        column, name, codes = chosen.schema.column(k), chosen.schema.labels[k], chosen.values[:, k]
        present = np.unique(codes[~np.isnan(codes)])
        levels = [(column.levels or (False, True))[int(code)] for code in present]
        numbers = dict(zip(map(str, levels), numbers_in_r(present, column).tolist(), strict=True))
        lines.append(f"x = x.assign(**{{{name!r}: x[{name!r}].astype(str).map({numbers!r})}})")
    return lines


def _holds(table: Table, pairs: Sequence[tuple[str | None, str]]) -> str:
    tests = []
    for column in dict.fromkeys(column for column, _ in pairs):
        values: list[Any] = [value for each, value in pairs if each == column]
        if column is None and own_names(table.names) is None:
            rows = [row for row, name in enumerate(cell_texts(table, None)) if name in values]
            tests.append(f"np.isin(range(len(x)), {rows})")
        elif column is None:
            tests.append(f"x.index.astype(str).isin({values!r})")
        elif column_names(table).index(column) in table.schema.categories:
            tests.append(f"x[{column!r}].astype(str).isin({values!r})")
        else:
            tests.append(f"x[{column!r}].isin({list(map(float, values))})")
    return " | ".join(tests)
