"""Trees, to and from R's diana, agnes and hclust objects. docs/files.md gives the saved format."""

from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity import DEFAULT_PLATFORM
from pydiana._runtime import warn
from pydiana._rvalues import (
    NULL,
    RValue,
    as_text,
    call,
    doubles,
    integers,
    logicals,
    metric_of,
    named_list,
    strings,
)
from pydiana._tree import Tree, gaps_of_merges

# Raise this when the meaning of a saved field changes, and keep reading every earlier version.
FORMAT_VERSION = 1


def encode_tree(tree: Tree) -> RValue:
    """Return a diana object or, for a tree that another method made, an hclust object."""
    order = integers(tree.order + 1)
    merge = integers(tree.merge).having({"dim": integers(tree.merge.shape)})
    settings = {"metric": strings([tree.metric]), "stand": logicals(tree.stand)}
    if tree.merge_gaps is None:
        classes = ["diana", "twins"]
        fields = {
            "order": order,
            "height": doubles(tree.height),
            "dc": doubles(tree.dc),
            "merge": merge,
            "diss": NULL,
            "call": call("diana", {"x": RValue("symbol", "x"), **settings}),
        }
        if tree.names is not None:
            fields["order.lab"] = strings([tree.names[row] for row in tree.order.tolist()])
    else:
        classes = ["hclust"]
        fields = {
            "merge": merge,
            "height": doubles(tree.height[tree.merge_gaps]),
            "order": order,
            "labels": strings(tree.names),
            "method": strings([tree.method]),
            "call": call("hclust", {"d": RValue("symbol", "d")}),
            "dist.method": settings["metric"],
        }
    record = {
        "version": integers(FORMAT_VERSION),
        "method": strings([tree.method]),
        **settings,
        "seeds": NULL if tree.seeds is None else integers(tree.seeds + 1),
        "depths": NULL if tree.depths is None else integers(tree.depths),
    }
    further = {
        "scaling": strings(None if tree.scaling in ("none", "stand") else [tree.scaling]),
        "p": NULL if tree.p is None else doubles(tree.p),
        "weights": NULL if tree.weights is None else doubles(tree.weights),
        "typed_columns": integers([k + 1 for k, _ in tree.types]) if tree.types else NULL,
        "types": strings([kind for _, kind in tree.types] or None),
        "platform": strings(None if tree.platform == DEFAULT_PLATFORM else [tree.platform]),
        "first_row": NULL if tree.first_row is None else integers(tree.first_row),
    }
    record |= {name: setting for name, setting in further.items() if setting}
    return named_list(fields).having({"class": strings(classes), "pydiana": named_list(record)})


def decode_tree(value: RValue) -> Tree:
    """Return the tree of a diana, agnes or hclust object."""
    record = value.attribute("pydiana")
    if record and (version := _field(record, "version", 1)[0]) > FORMAT_VERSION:
        raise ValueError(
            f"This tree was saved in format version {version:g}, but this pydiana reads up to "
            f"version {FORMAT_VERSION}. Upgrade pydiana."
        )
    n = len(value["order"].data)
    if n < 2:
        raise ValueError("This R tree lacks an `order` of two or more leaves. Fit it again.")
    order = _field(value, "order", n).astype(np.intp) - 1
    height = _field(value, "height", n - 1)
    merge = _field(value, "merge", 2 * (n - 1)).astype(np.intp).reshape((-1, 2), order="F")
    gaps = gaps_of_merges(merge, order)
    if "hclust" in value.classes:
        height = height[np.argsort(gaps)]
        names = as_text(value["labels"])
    else:
        names = as_text(value["order.lab"])
        if names is not None and len(names) == n:
            names = [names[position] for position in np.argsort(order).tolist()]

    tree = Tree(order, height, None if names is None else tuple(names), **_settings(value))
    if tree.method != "diana" and "diana" not in value.classes:
        return replace(tree, merge_gaps=gaps)
    if not np.array_equal(tree.merge, merge):  # rearranged in R: keep what the object says
        return replace(tree, merge_gaps=gaps)
    splits = {
        name: _field(record, name, n - 1) - first
        for name, first in (("seeds", 1), ("depths", 0))
        if record[name]
    }
    if any(values.min() < 0 or values.max() >= n for values in splits.values()):
        raise ValueError("The record of this tree's splits is damaged. Fit it again.")
    return replace(tree, **splits) if splits else tree  # type: ignore[arg-type]


def _field(value: RValue, name: str, size: int) -> Any:
    field = value[name]
    if field.kind not in ("double", "integer") or len(field.data) != size:
        raise ValueError(f"This R tree is damaged: its `{name}` should hold {size:,} numbers.")
    numbers = field.floats()
    if np.isnan(numbers).any():
        raise ValueError(f"This R tree is damaged: its `{name}` has missing values.")
    return numbers


def _settings(value: RValue) -> dict[str, Any]:
    """Return a tree's method, metric and stand. R keeps the last two only in passing."""
    if record := value.attribute("pydiana"):
        typed = (int(column) - 1 for column in record["typed_columns"].data)
        return {
            "method": record["method"].text or "unspecified",
            "metric": record["metric"].text or "unspecified",
            "stand": bool(np.any(record["stand"].data)),
            "scaling": record["scaling"].text or "none",
            "p": next(map(float, record["p"].data), None),
            "weights": tuple(map(float, record["weights"].data)) or None,
            "types": tuple(zip(typed, record["types"].data, strict=True)),
            "platform": record["platform"].text or DEFAULT_PLATFORM,
            "first_row": next(map(int, record["first_row"].data), None),
        }
    made_by = value["call"]
    is_diana = "diana" in value.classes or _function(made_by) == "diana"
    metric = metric_of(value["diss"]) or value["dist.method"].text
    if value["data"] or (made_by["keep.data"] and not made_by["diss"]):
        # Given data, R computes Euclidean distances under any label but this one.
        asked = made_by["metric"]
        metric = metric or asked.text or ("unspecified" if asked else "euclidean")
        if is_diana and metric not in ("manhattan", "unspecified"):
            metric = "euclidean"
    elif _function(made_by["x"]) in ("daisy", "dist"):
        made_by = made_by["x"]  # the outer call's metric and stand are then ignored by R
        metric = metric or made_by["method"].text
    else:
        made_by = NULL
    metric = "gower" if metric == "mixed" else metric or made_by["metric"].text or "unspecified"
    return {
        "method": "diana" if is_diana else value["method"].text or "unspecified",
        "metric": metric,
        "stand": metric != "gower" and _stand(made_by["stand"], value["data"]),
    }


def _function(value: RValue) -> str | None:
    """Return the name of the function in a call, without any ``package::``."""
    if value.kind != "language":
        return None
    head = value.data[0].data[-1] if value.data[0].kind == "language" else value.data[0]
    return head.data if head.kind == "symbol" else None


def _stand(argument: RValue, data: RValue) -> bool:
    """Read the `stand` of a call. Calls are never evaluated, so a variable needs other signs."""
    if not argument or argument.kind in ("logical", "integer", "double"):
        return bool(np.any(argument.data))
    if argument.kind == "symbol" and argument.data in ("T", "F"):
        return bool(argument.data == "T")
    if data:  # R keeps the data as standardised: each column has a mean absolute value of 1
        columns = np.abs(data.floats().reshape(tuple(data.attribute("dim").data), order="F"))
        return bool(np.allclose(np.nansum(columns, axis=0), (~np.isnan(columns)).sum(axis=0)))
    warn("This R tree does not record the value of `stand`, so tree.stand is False.")
    return False
