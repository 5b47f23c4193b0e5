"""The R script that repeats an audit."""

from dataclasses import replace

from pydiana._audit import AuditResult, leeway
from pydiana._dissimilarity import Distances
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
        text=r_text,
        texts=r_texts,
        numbers=r_numbers,
    )


def _same_rows(data: Table | Distances, one: Recipe, other: Recipe) -> bool:
    try:
        ours, theirs = selected(data, one), selected(data, other)
    except ValueError:  # too few are left
        return False
    return bool(one.transpose) == bool(other.transpose) and (ours.n, ours.names) == (
        theirs.n,
        theirs.names,
    )
