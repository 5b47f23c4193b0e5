"""An audit as JSON values, with rows and clusters counted from 1."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from pydiana._audit import AuditResult, Divergence, Outcome
from pydiana._input import Names, own_names
from pydiana._recipe import Recipe, selected

# Raise this when a key changes its meaning or goes.
FORMAT_VERSION = 1


def audit_document(result: AuditResult) -> dict[str, Any]:
    claim, divergence = result.claim, result.divergence
    document = {
        "format_version": FORMAT_VERSION,
        "verdict": result.verdict,
        "summary": result.summary,
        "cautions": result.cautions,
        "chance": result.chance,
        "would_decide": result.would_decide,
        "rows": result.outcome.tree.n,
        "claim": claim.kind,
        **_outcome(result, result.outcome),
        "order": None if result.order is None else (result.order + 1).tolist(),
        "stated": [_recipe(recipe) for recipe in result.stated],
        "as_stated": result.as_stated and _outcome(result, result.as_stated),
        "divergence": divergence and _divergence(result, divergence),
        "tree_fields": result.tree_fields,
        "matches": [asdict(each) | {"recipe": _recipe(each.recipe)} for each in result.matches],
        "recipes_tried": result.recipes_tried,
        "orders_tried": result.orders_tried,
        "not_reached": result.not_reached,
        "python": result.python,
        "undefined": [{"recipe": _recipe(r), "reason": why} for r, why in result.undefined.items()],
        "cut": asdict(result.cut),
        "fragility": [asdict(each) for each in result.fragility],
        "inputs": {source.role: asdict(source) for source in result.sources},
        "versions": result.versions,
    }
    return {key: _without_nan(value) for key, value in document.items()}


def _recipe(recipe: Recipe) -> dict[str, Any]:
    return {"description": str(recipe), **asdict(recipe)}


def _row(names: Names, row: int) -> dict[str, Any]:
    return {"row": row + 1, "name": names[row] if names else None}


def _outcome(result: AuditResult, found: Outcome) -> dict[str, Any]:
    claimed, differing = found.claim.cut(found.k), None
    if claimed is not None and found.differing_rows is not None and found.partners is not None:
        row_names = own_names(selected(result.data, found.recipe).names)
        names = found.claim.cluster_names(found.k)
        differing = [
            _row(row_names, row)
            | {
                "claimed": names[claimed[row]],
                "found": int(found.labels[row]) + 1,
                "found_among": names[partner] if partner >= 0 else None,
            }
            for row in found.differing_rows.tolist()
            for partner in [found.partners[found.labels[row]]]
        ]
    return {
        "recipe": _recipe(found.recipe),
        "k": found.k,
        "sizes": np.bincount(found.labels).tolist(),
        "dc": found.tree.dc,
        "silhouette": found.silhouette,
        "ari": found.ari,
        "figures": [asdict(check) for check in found.figures],
        "differing_rows": differing,
        "labels": (found.labels + 1).tolist(),
    }


def _divergence(result: AuditResult, found: Divergence) -> dict[str, Any]:
    return asdict(found) | {
        "recipe": _recipe(found.recipe),
        "split": found.split + 1,
        "seed": _row(result.names, found.seed),
        "row": None if found.row is None else _row(result.names, found.row),
        "differing_rows": [_row(result.names, row) for row in found.differing_rows],
    }


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(each) for each in value]
    return None if isinstance(value, float) and math.isnan(value) else value
