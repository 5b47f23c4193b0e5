"""An audit's three files: the page, the JSON and the R script."""

from dataclasses import replace
from functools import partial

import numpy as np

from pydiana import plot
from pydiana._audit import AuditResult
from pydiana._input import row_numbers
from pydiana._recipe import distances_by, r_fit, r_selection, selected
from pydiana._report.audit_document import audit_document
from pydiana._report.audit_script import audit_script
from pydiana._report.figures import embed
from pydiana._report.render import render, to_json


def audit_files(result: AuditResult) -> dict[str, str]:
    """Return the text of audit.html, audit.json and audit.R by name."""
    document = audit_document(result)
    page = render(
        "audit.html",
        audit=document,
        result=result,
        r_code="\n".join(
            r_selection(result.data, result.recipe) + r_fit(result.data, result.recipe)
        ),
        pictures=_pictures(result),
    )
    return {"audit.html": page, "audit.json": to_json(document), "audit.R": audit_script(result)}


def _pictures(result: AuditResult) -> dict[str, str]:
    """Draw the recipe's tree, beside the claimed tree or else the rows. Keys are captions."""
    found, claimed = result.outcome, result.claim.tree
    names = result.names or row_numbers(found.tree.n)
    tree = replace(found.tree, names=names)
    dendrogram = partial(plot.dendrogram, k=found.k, first_cluster=1)
    drawings = {
        f"The recipe's tree, cut at k = {found.k}.": partial(
            dendrogram, tree, nesting=found.recipe.nesting
        )
    }
    if claimed and result.verdict == "not_reproduced":
        caption = f"The claimed tree, cut at k = {found.k}."
        drawings[caption] = partial(dendrogram, replace(claimed, names=names))
    else:
        caption, groups = "The rows, coloured by the recipe's clusters.", found.labels + 1
        if found.differing_rows is not None and len(found.differing_rows):
            differs = np.isin(np.arange(tree.n), found.differing_rows)
            caption = "The rows whose claimed cluster is not the recipe's."
            groups = np.where(differs, "differs", "agrees")
        distances = distances_by(selected(result.data, found.recipe), found.recipe)
        drawings[caption] = partial(plot.scatter, distances, groups)
    return {caption: embed(draw) for caption, draw in drawings.items()}
