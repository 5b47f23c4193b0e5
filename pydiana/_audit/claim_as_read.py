"""A claim before it is known which rows, or which columns, the authors clustered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._audit.figures import Figures
from pydiana._dissimilarity import Distances
from pydiana._input import Table, row_numbers, tidy, unique_names
from pydiana._recipe import Recipe, kept_columns, kept_rows
from pydiana._runtime import Indices, Mask
from pydiana._tree import Tree, by_first_appearance

_RESERVED = (
    "if",
    "else",
    "repeat",
    "while",
    "function",
    "for",
    "next",
    "break",
    "in",
    "TRUE",
    "FALSE",
    "NULL",
    "Inf",
    "NaN",
    "NA",
)


@dataclass(frozen=True, eq=False)
class ClaimAsRead:
    """Labels or a tree in the claim's own order, with the places that its entries may have."""

    figures: Figures
    labels: Indices | None = None  # -1 for an entry without one
    label_names: tuple[str, ...] = ()
    tree: Tree | None = None
    rounded: bool = False
    rows: tuple[Indices, ...] = ()  # each reading of the entries as the data's rows; -1 for none
    columns: tuple[Indices, ...] = ()  # and as its columns
    by_position: bool = False

    @property
    def count(self) -> int | None:
        """The number of objects that the claim puts in clusters, if it tells."""
        if self.labels is not None:
            return int((self.labels >= 0).sum())
        return self.tree.n if self.tree else sum(self.figures.sizes or ()) or None

    def about(self, data: Table | Distances, recipe: Recipe) -> Claim | None:
        """Return the claim about what a recipe clusters, or None if it cannot be about that."""
        if recipe.transpose:
            assert isinstance(data, Table)
            kept, total, readings = (
                np.array(kept_columns(data, recipe)),
                data.schema.width,
                self.columns,
            )
        else:
            kept, total, readings = kept_rows(data, recipe), data.n, self.rows
        n = len(kept)
        if self.labels is None and self.tree is None:
            fits = max(self.count or 0, self.figures.k or 0) <= n
            return Claim(n, figures=self.figures) if fits else None
        position = np.full(total + 1, -1)
        position[kept] = np.arange(n)
        entries = self.tree.n if self.tree else len(self.labels)  # type: ignore[arg-type]
        placings = [position[each] for each in readings]
        placings += [np.arange(n)] * (self.by_position and entries == n)
        needed = np.ones(entries, bool) if self.labels is None else self.labels >= 0
        placings = [at for at in placings if (at[needed] >= 0).all()]
        if not placings or (self.tree and entries < n):
            return None
        return self._placed(placings[0], needed, n)

    def _placed(self, at: Indices, needed: Mask, n: int) -> Claim:
        listed = at if len(at) == n and at.min() >= 0 and (np.diff(at) < 0).any() else None
        if self.tree:
            tree = replace(
                self.tree, order=at[self.tree.order], names=None, seeds=None, depths=None
            )
            return Claim(n, None, (), tree, self.figures, self.rounded, listed)
        assert self.labels is not None
        labels = np.full(n, -1)
        labels[at[needed]] = self.labels[needed]
        given = labels[labels >= 0]
        labels[labels >= 0] = renumbered = by_first_appearance(given)
        firsts = given[np.unique(renumbered, return_index=True)[1]]
        names = tuple(self.label_names[code] for code in firsts.tolist())
        return Claim(n, labels, names, None, self.figures, False, listed)


def readings(
    names: Sequence[str], keys: Sequence[str] | None, n: int, firsts: Sequence[int]
) -> list[Indices]:
    """Find each of a claim's `names` among the data's `keys`, or among n numbers from `firsts`."""
    wanted = list(map(tidy, names))
    if keys is not None and list(names) == list(keys):
        return [np.arange(n)]
    if len(set(wanted)) < len(wanted):
        return []
    spellings = [] if keys is None else [list(map(tidy, keys)), make_names(keys)]
    numbers = [row_numbers(n, first) for first in firsts]
    found = []
    for known in (*spellings, *numbers, *([make_names(numbers[0])] if keys is None else [])):
        position = {name: at for at, name in reversed(list(enumerate(known)))}
        if all(name in position for name in wanted):
            found.append(np.array([position[name] for name in wanted]))
            if known in spellings:
                break
    return found


def make_names(names: Sequence[str]) -> list[str]:
    """Spell names as R's ``make.names(unique = TRUE)`` does, and so ``data.frame``."""

    def valid(name: str) -> str:
        name = name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}"
        return re.sub(r"[^\w.]", ".", name) + "." * (name in _RESERVED)

    return unique_names(map(valid, names))
