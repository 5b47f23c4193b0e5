"""The R script that repeats an audit."""

from pydiana._audit import AuditResult, leeway
from pydiana._dissimilarity import Distances
from pydiana._recipe import (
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
    recipes = list(dict.fromkeys([*result.stated, named]))
    as_numbers = None
    if named.left_in == "row_names":
        as_numbers = identifying_numbers(selected(data, named), named)
    return render(
        "audit.R",
        result=result,
        claim=result.claim,
        data=r_data(data),
        square=isinstance(data, Distances),
        names_as_numbers=as_numbers,
        recipes=recipes,
        selection={recipe: r_selection(data, recipe) for recipe in recipes},
        fit={recipe: r_fit(data, recipe) for recipe in recipes},
        leeway=leeway,
        text=r_text,
        texts=r_texts,
        numbers=r_numbers,
    )
