"""The R script that repeats an audit."""

from dataclasses import replace

import numpy as np

from pydiana._audit import AuditResult, leeway, rerun
from pydiana._dissimilarity import DEFAULT_PLATFORM, PLATFORMS, Distances
from pydiana._input import Table
from pydiana._recipe import (
    Recipe,
    identifying_numbers,
    r_data,
    r_fit,
    r_numbers,
    r_selection,
    r_text,
    r_texts,
    selected,
)
from pydiana._report.render import render
from pydiana._runtime import Doubles, Indices
from pydiana._rvalues import shipped_path


def audit_script(result: AuditResult) -> str:
    """Return a script that holds the data and the claim, and reaches the verdict in R."""
    data, named = result.data, result.recipe
    rows, named = selected(data, named), replace(named, height=None, min_size=None)
    # The script holds the claim for the named recipe's rows, so it reruns the recipes of those.
    stated = [
        each
        for each in result.stated
        if each not in result.undefined and _same_rows(data, each, named)
    ]
    recipes = list(dict.fromkeys([*stated, named]))
    as_numbers = None
    if named.left_in == "row_names":
        as_numbers = identifying_numbers(rows, named)
    return render(
        "audit.R",
        result=result,
        claim=result.claim,
        data=r_data(data),
        square=isinstance(data, Distances),
        names_as_numbers=as_numbers,
        recipes=recipes,
        named=named,
        selection={recipe: r_selection(data, recipe) for recipe in recipes},
        fit={recipe: r_fit(data, recipe) for recipe in recipes},
        leeway=leeway,
        fused=PLATFORMS[named.platform].fused,
        probe=(shipped_path("r_reference") / "arithmetic.R").read_text(encoding="utf-8").strip(),
        last_bits=_last_bits(data, named, result.order),
        text=r_text,
        texts=r_texts,
        numbers=r_numbers,
    )


def _last_bits(
    data: Table | Distances, recipe: Recipe, order: Indices | None
) -> tuple[Indices, Doubles] | None:
    """Return where a recipe's distances differ from x86-64's, and their values there."""
    if recipe.platform == DEFAULT_PLATFORM or (recipe.method, recipe.nesting) != ("diana", "r"):
        return None
    there, here = (
        rerun(data, each, order).distances.condensed()
        for each in (recipe, replace(recipe, platform=DEFAULT_PLATFORM))
    )
    return (at := np.flatnonzero(there != here)), there[at]


def _same_rows(data: Table | Distances, one: Recipe, other: Recipe) -> bool:
    try:
        ours, theirs = selected(data, one), selected(data, other)
    except ValueError:  # too few are left
        return False
    return bool(one.transpose) == bool(other.transpose) and (ours.n, ours.names) == (
        theirs.n,
        theirs.names,
    )
