"""Write the R script that repeats an audit. Users' text only ever appears as escaped strings."""

from collections.abc import Iterable

import numpy as np

from pydiana._audit import CORRELATIONS, AuditResult, Recipe, Study, decimals_shown, leeway
from pydiana._report.render import render
from pydiana._runtime import Doubles

_SCALINGS = {
    "stand": "scale(x, scale = apply(x, 2, mean_deviation))",
    "zscore": "scale(x)",
    "zscore_n": "scale(x, scale = sqrt(colMeans(scale(x, scale = FALSE)^2, na.rm = TRUE)))",
    "minmax": "apply(x, 2, function(v) (v - min(v, na.rm = TRUE)) / diff(range(v, na.rm = TRUE)))",
}
_LONGEST_TEXT = 500  # R limits the length of a string that holds Unicode escapes


def audit_script(result: AuditResult) -> str:
    """Return a script that holds the data and the claim, and reaches the verdict in R."""
    study, claim = result.study, result.claim
    recipes = list(dict.fromkeys([*result.stated, result.recipe]))
    columns = [*study.variables]
    if left_in := result.recipe.left_in:
        columns.append(study.identifiers[left_in])
    return render(
        "audit.R",
        result=result,
        study=study,
        claim=claim,
        columns=columns,
        recipes=recipes,
        lines={recipe: recipe_lines(study, recipe) for recipe in recipes},
        leeway=leeway,
        text=_text,
        texts=lambda texts: _vector(map(_text, texts)),
        numbers=_numbers,
    )


def recipe_lines(study: Study, recipe: Recipe) -> list[str]:
    """Return R code that takes the data frame `x` to the distances `d` and the tree `fit`."""
    metric, method = recipe.metric, recipe.method
    if metric == "precomputed":
        lines = ["d <- as.dist(x)"]
    elif metric == "gower":
        lines = _gower_lines(study, recipe)
    else:
        lines = [f"x <- as.matrix({_selection(study, recipe)})"]
        by_diana = metric in ("euclidean", "manhattan") and not recipe.by_dist
        stand = by_diana and method == "diana" and recipe.scaling == "stand"
        if recipe.scaling == "stand" and not stand:
            lines.append(
                "mean_deviation <- function(v) mean(abs(v - mean(v, na.rm = TRUE)), na.rm = TRUE)"
            )
        if recipe.scaling != "none" and not stand:
            lines.append(f"x <- {_SCALINGS[recipe.scaling]}")
        if by_diana and method == "diana":
            settings = f'metric = "{metric}", stand = {str(stand).upper()}, keep.diss = TRUE'
            return [*lines, f"fit <- diana(x, {settings})", "d <- fit$diss"]
        if by_diana:
            lines.append(f'd <- daisy(x, metric = "{metric}", warnType = FALSE)')
        elif metric in CORRELATIONS:
            lines.append(f'd <- as.dist(1 - cor(t(x), method = "{metric}"))')
        else:
            lines.append(f'd <- dist(x, method = "{metric}")')
    fits = {"diana": "diana(d, diss = TRUE)", "no_splinter": "never_grow_splinter(d)"}
    return [*lines, "fit <- " + fits.get(method, f'hclust(d, method = "{method}")')]


def _selection(study: Study, recipe: Recipe) -> str:
    """Pick the recipe's columns from `x`, which holds any identifier last."""
    return f"x[{_positions(study.positions(recipe))}]"


def _positions(positions: list[int]) -> str:
    if len(positions) > 1 and positions == list(range(positions[0], positions[-1] + 1)):
        return f"{positions[0] + 1}:{positions[-1] + 1}"
    return _vector(str(position + 1) for position in positions)


def _gower_lines(study: Study, recipe: Recipe) -> list[str]:
    columns = study.columns(recipe)
    kinds, weights = [each.kind for each in columns], [each.weight for each in columns]
    lines, options = [f"x <- {_selection(study, recipe)}"], ""
    if factors := [k for k, kind in enumerate(kinds) if kind == "factor"]:
        lines.append(f"for (j in {_positions(factors)}) x[[j]] <- factor(x[[j]])")
    if flags := [k for k, kind in enumerate(kinds) if kind == "asymm"]:
        options = f"type = list(asymm = {_positions(flags)}), "
    if set(weights) != {1}:
        options += f"weights = {_numbers(weights)}, "
    return [*lines, f'd <- daisy(x, metric = "gower", {options}warnType = FALSE)']


def _text(text: str) -> str:
    """Quote text in plain ASCII, which reads the same in every locale."""

    def escaped(character: str) -> str:
        if " " <= character <= "~":
            return "\\" * (character in '"\\') + character
        code = ord(character)  # R's strings hold neither NUL nor lone surrogates
        return f"\\U{{{0xFFFD if code == 0 or 0xD800 <= code < 0xE000 else code:x}}}"

    return '"' + "".join(map(escaped, text[:_LONGEST_TEXT])) + '"'


def _numbers(values: Iterable[float] | Doubles) -> str:
    """Write doubles so that R reads every bit back, which it does not do for all decimals."""
    doubles = np.ravel(np.asarray(values, np.float64))
    decimals = decimals_shown(doubles)
    if decimals is None or (np.abs(doubles) >= 2**53 / 10**decimals).any():
        return _vector("NA" if value != value else value.hex() for value in doubles.tolist())
    wholes = np.rint(doubles * 10**decimals).tolist()
    vector = _vector("NA" if value != value else str(int(value)) for value in wholes)
    return vector + f" / {10**decimals}" * (decimals > 0)


def _vector(items: Iterable[str]) -> str:
    """Join items into R's c(...), in lines of about a hundred characters."""
    lines: list[list[str]] = [[]]
    width = 0
    for item in items:
        if width + len(item) > 92 and lines[-1]:
            lines.append([])
            width = 0
        lines[-1].append(item)
        width += len(item) + 2
    if len(lines) == 1:
        return f"c({', '.join(lines[0])})"
    return "c(\n    " + ",\n    ".join(map(", ".join, lines)) + "\n  )"
