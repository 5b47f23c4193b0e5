"""An audit's three files: the page, the JSON and the R script."""

from dataclasses import replace
from functools import partial

import numpy as np

from pydiana import plot
from pydiana._audit import AuditResult
from pydiana._report.audit_document import audit_document
from pydiana._report.audit_script import audit_script, recipe_lines
from pydiana._report.figures import embed
from pydiana._report.render import render, to_json
from pydiana._runtime import first_number


def audit_files(result: AuditResult) -> dict[str, str]:
    """Return the text of audit.html, audit.json and audit.R by name."""
    document = audit_document(result)
    page = render(
        "audit.html",
        audit=document,
        result=result,
        r_code="\n".join(recipe_lines(result.study, result.recipe)),
        pictures=_pictures(result),
    )
    return {"audit.html": page, "audit.json": to_json(document), "audit.R": audit_script(result)}


def _pictures(result: AuditResult) -> dict[str, str]:
    """Draw the recipe's tree, beside the claimed tree or else the rows. Keys are captions."""
    found, study, claimed = result.outcome, result.study, result.claim.tree
    tree = replace(found.tree, names=study.names)
    drawings = {
        f"The recipe's tree, cut at k = {found.k}.": partial(
            plot.dendrogram, tree, found.k, nesting=found.recipe.nesting
        )
    }
    if claimed and result.verdict == "not_reproduced":
        caption = f"The claimed tree, cut at k = {found.k}."
        drawings[caption] = partial(plot.dendrogram, replace(claimed, names=study.names), found.k)
    else:
        caption, groups = "The rows, coloured by the recipe's clusters.", found.labels
        if found.differing_rows is not None and len(found.differing_rows):
            differs = np.isin(np.arange(study.n), found.differing_rows)
            caption = "The rows whose claimed cluster is not the recipe's."
            groups = np.where(differs, "differs", "agrees")
        drawings[caption] = partial(plot.scatter, study.distances(found.recipe), groups)
    numbering = first_number.set(1)
    try:
        return {caption: embed(draw) for caption, draw in drawings.items()}
    finally:
        first_number.reset(numbering)
