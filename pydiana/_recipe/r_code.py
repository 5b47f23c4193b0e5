"""A recipe as R code, which rounds as the recipe does. It starts from `x`, as `r_data` holds it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pydiana._dissimilarity import CORRELATIONS, VEGAN_METRICS, Distances
from pydiana._input import Schema, Table
from pydiana._recipe.r_literals import r_numbers, r_positions, r_texts
from pydiana._recipe.recipe import METRIC_WORDS, Recipe
from pydiana._recipe.selection import (
    after_selection,
    cell_texts,
    column_names,
    kept_columns,
    selected,
)
from pydiana._recipe.transformation import is_factor_in_r, measured_columns, numbers_in_r

_SCALINGS = {
    "zscore": "scale(x)",
    "zscore_n": "scale(x, scale = sqrt(colMeans(scale(x, scale = FALSE)^2, na.rm = TRUE)))",
    "minmax": "apply(x, 2, function(v) (v - min(v, na.rm = TRUE)) / diff(range(v, na.rm = TRUE)))",
}
_SPREAD = "spread <- apply(x, 2, function(v) mean(abs(v - mean(v, na.rm = TRUE)), na.rm = TRUE))"


def has_r_code(recipe: Recipe) -> bool:
    """Say whether R can compute a recipe's distances."""
    return recipe.metric in METRIC_WORDS


def r_selection(data: Table | Distances, recipe: Recipe) -> list[str]:
    """Return the lines that leave in `x` what `selected` returns."""
    tests = [f"!({_holds(data, recipe.exclude)})"] if recipe.exclude else []
    tests += [f"({_holds(data, recipe.only)})"] if recipe.only else []
    tests += [f"seq_len(nrow(x)) <= {recipe.first_rows}"] if recipe.first_rows else []
    columns = "keep" * isinstance(data, Distances)
    lines = [f"keep <- {' & '.join(tests)}", f"x <- x[keep, {columns}, drop = FALSE]"]
    lines = lines if tests else []
    if isinstance(data, Distances):
        return lines
    if recipe.complete_rows == "table":
        lines.append("x <- na.omit(x)")
    if len(kept := kept_columns(data, recipe)) < data.schema.width:
        lines.append(f"x <- x[{r_positions(kept)}]")
    if recipe.complete_rows is True:
        lines.append("x <- na.omit(x)")
    if recipe.transpose == "scaled":
        lines += _transform_lines(data.take_columns(kept).schema, recipe)
        lines += ["x <- data.matrix(x)", *_scaling_lines(replace(recipe, metric="euclidean"))]
    if recipe.transpose:
        lines.append("x <- as.data.frame(t(data.matrix(x)))")
    if recipe.left_in == "row_numbers":
        lines.append("x <- cbind(id = as.numeric(seq_len(nrow(x))), x)")
    elif recipe.left_in == "row_names":
        lines.append("x <- cbind(id = names_as_numbers, x)")
    return lines


def r_fit(data: Table | Distances, recipe: Recipe) -> list[str]:
    """Return the lines that take the selected `x` to the distances `d` and the tree `fit`."""
    table = selected(data, recipe)
    if isinstance(table, Distances):
        lines = ["d <- as.dist(x)"]
    else:
        recipe = after_selection(recipe)
        lines = _transform_lines(table.schema, recipe)
        if recipe.metric == "gower":
            lines += _gower_lines(table.schema, recipe)
        else:
            lines += _matrix_lines(table.schema)
            by_diana = recipe.metric in ("euclidean", "manhattan") and not recipe.by_dist
            as_they_are = recipe.power == 1 and not recipe.distances_as_data
            if by_diana and recipe.method == "diana" and as_they_are:
                stand = recipe.scaling == "stand"
                settings = f'metric = "{recipe.metric}", stand = {str(stand).upper()}'
                lines += [] if stand else _scaling_lines(recipe)
                return [*lines, f"fit <- diana(x, {settings}, keep.diss = TRUE)", "d <- fit$diss"]
            lines += [*_scaling_lines(recipe), f"d <- {_distance_call(recipe, by_diana)}"]
    if recipe.distances_as_data:
        return [*lines, "fit <- diana(as.matrix(d), keep.diss = TRUE)", "d <- fit$diss"]
    if recipe.power != 1:
        lines.append(f"d <- d^({r_numbers([recipe.power])})")
    fits = {"diana": "diana(d, diss = TRUE)", "no_splinter": "never_grow_splinter(d)"}
    return [*lines, "fit <- " + fits.get(recipe.method, f'hclust(d, method = "{recipe.method}")')]


def _holds(data: Table | Distances, pairs: Sequence[tuple[str | None, str]]) -> str:
    """Write the test for the rows that hold one of some values."""
    tests = []
    for column in dict.fromkeys(column for column, _ in pairs):
        cells, values = cell_texts(data, column), [v for each, v in pairs if each == column]
        if column is None or isinstance(data, Distances):  # x itself has no row names
            rows = np.flatnonzero(np.isin(np.array(cells, object), values)).tolist()
            tests.append(f"seq_len(nrow(x)) %in% {r_positions(rows)}")
            continue
        k = column_names(data).index(column)
        kind, codes = data.schema.column(k), data.values[list(map(cells.index, values)), k]
        wanted = r_texts(values) if is_factor_in_r(kind) else r_numbers(numbers_in_r(codes, kind))
        tests.append(f"x[[{k + 1}]] %in% ({wanted})")
    return " | ".join(tests)


def _transform_lines(schema: Schema, recipe: Recipe) -> list[str]:
    if not recipe.transform:
        return []
    columns = r_positions(measured_columns(schema))
    return [f"x[{columns}] <- lapply(x[{columns}], {recipe.transform})"]


def _of_kind(schema: Schema, *kinds: str) -> list[int]:
    return sorted(k for k, column in schema.special.items() if column.kind in kinds)


def _matrix_lines(schema: Schema) -> list[str]:
    lines = []
    if text := [k for k in schema.mixed if schema.special[k].text]:
        lines.append(f"for (j in {r_positions(text)}) x[[j]] <- factor(x[[j]])")
    # R's mean takes another route for a matrix of integers.
    lines.append("x <- data.matrix(x)" + " + 0" * (len(schema.mixed) == schema.width))
    if ratios := _of_kind(schema, "logratio"):
        lines.append(f"for (j in {r_positions(ratios)}) x[, j] <- log10(x[, j])")
    return lines


def _scaling_lines(recipe: Recipe) -> list[str]:
    if recipe.scaling != "stand":
        return [] if recipe.scaling == "none" else [f"x <- {_SCALINGS[recipe.scaling]}"]
    skips_constants = recipe.metric in ("euclidean", "manhattan")
    return [_SPREAD, f"x <- scale(x, scale = spread{' + (spread == 0)' * (not skips_constants)})"]


def _distance_call(recipe: Recipe, by_diana: bool) -> str:
    if by_diana:
        return f'daisy(x, metric = "{recipe.metric}", warnType = FALSE)'
    if recipe.metric == "cosine":  # R has none of its own, and this one agrees to rounding
        return "as.dist(pmax(1 - tcrossprod(x / sqrt(rowSums(x^2))), 0))"
    if recipe.metric in VEGAN_METRICS:
        method = "bray" if recipe.metric == "bray" else "jaccard"
        return f'vegan::vegdist(x, method = "{method}", na.rm = TRUE)'
    if recipe.metric in CORRELATIONS:
        use = 'if (anyNA(x)) "pairwise.complete.obs" else "everything"'
        return f'as.dist(1 - cor(t(x), method = "{recipe.metric}", use = {use}))'
    power = "" if recipe.p is None else f", p = {r_numbers([recipe.p])}"
    return f'dist(x, method = "{recipe.metric}"{power})'


def _gower_lines(schema: Schema, recipe: Recipe) -> list[str]:
    if recipe.categories == "codes":
        lines = [*_matrix_lines(schema), "x <- as.data.frame(x)"]
        schema = Schema(schema.width, schema.labels, {})
    else:  # daisy ignores these two types, so the columns themselves are converted
        numbers = [k for k in schema.special if not is_factor_in_r(schema.special[k])]
        lines = [
            f"for (j in {r_positions(columns)}) x[[j]] <- {kind}(x[[j]])"
            for kind in ("factor", "ordered")
            if (columns := [k for k in _of_kind(schema, kind) if k in numbers])
        ]
    types = {kind: _of_kind(schema, kind) for kind in ("symm", "logratio", "ordratio")}
    types["asymm"] = _of_kind(schema, "asymm", "logical")
    typed = ", ".join(f"{kind} = {r_positions(at)}" for kind, at in types.items() if at)
    options = f"type = list({typed}), " if typed else ""
    if recipe.weights:
        given = dict(recipe.weights)
        options += (
            f"weights = {r_numbers([given.get(label, 1) for label in schema.labels or ()])}, "
        )
    return [*lines, f'd <- daisy(x, metric = "gower", {options}warnType = FALSE)']
