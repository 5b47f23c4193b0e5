"""Find where two trees of the same rows first part, from the root downwards."""

from typing import Literal, NamedTuple

import numpy as np

from pydiana._runtime import Doubles, Indices, Mask, kernel, place
from pydiana._tree.ancestry import Ancestry
from pydiana._tree.partition import by_first_appearance
from pydiana._tree.tree import Tree


class Fork(NamedTuple):
    """A cluster of tree a that tree b divides otherwise, or at another height."""

    split: int  # how many of a's splits come before it
    cause: Literal["rows", "height"]
    members: Indices  # ascending
    parts: tuple[Indices, Indices]  # each member's part, in a and in b
    heights: tuple[float, float]  # at which a and b divide the members
    pair: tuple[int, int]  # two members that show the difference
    margin: float

    def words(self, names: tuple[str, ...] | None, a: str, b: str) -> str:
        """Describe it, calling the trees `a` and `b`."""
        pair = "rows " + " and ".join(place(row, names) for row in self.pair)
        if self.cause == "height":
            digits = next(d for d in (6, 12, 17) if len({f"{h:.{d}g}" for h in self.heights}) > 1)
            ours, theirs = (f"{height:.{digits}g}" for height in self.heights)
            return (
                f"{pair} part at height {ours} in {a} and {theirs} in {b}, "
                f"a margin of {self.margin:.3g}"
            )
        ours, theirs = (
            f"{tree} splits it {_sizes(parts)} at height {height:.6g}"
            for tree, parts, height in zip((a, b), self.parts, self.heights, strict=True)
        )
        return (
            f"in a cluster of {len(self.members):,} rows, {a} separates {pair}, which {b} keeps "
            f"together for a further {self.margin:.3g} of height ({ours}, and {theirs})"
        )


def _sizes(parts: Indices) -> str:
    sizes = np.bincount(parts)
    return " + ".join(f"{size:,}" for size in sizes) if len(sizes) < 6 else f"{len(sizes):,} ways"


def first_fork(
    a: Tree, b: Tree, tied: float = 0, slack: Doubles | float | None = None
) -> Fork | None:
    """Return a's first split that b contradicts or, failing that, gives another height.

    Nested splits whose heights are within `tied` count as one, since R nests equal heights by the
    order of the rows. Only if a records its real splits are they held against b one by one.
    Heights may differ by `slack`, half of `tied` by default, which can give a value for each gap
    of b. There is no fork exactly when every cophenetic distance is that close.
    """
    recorded = a.depths is not None
    ours, theirs = Ancestry.of(a, "splits" if recorded else "r"), Ancestry.of(b)
    own_tops, tops = np.arange(len(ours.size)) if recorded else ours.tops(tied), theirs.tops(tied)
    cause: Literal["rows", "height"]
    if (wrong := crossed(ours, own_tops, theirs, tops)).any():
        cause, node = "rows", int(own_tops[ours.parent[wrong]].max())
    else:
        # The largest difference, either way, lies between two neighbours in one of the trees.
        pairs = np.hstack((ours.neighbours(), theirs.neighbours()))
        in_a, in_b = ours.meeting(*pairs), theirs.meeting(*pairs)
        by_gap = np.broadcast_to(tied / 2 if slack is None else slack, a.n - 1)
        margins = np.abs(ours.height[in_a] - theirs.height[in_b])
        beyond = np.flatnonzero(margins > by_gap[theirs.start[theirs.children[in_b - a.n, 1]] - 1])
        if not beyond.size:
            return None
        at = beyond[np.lexsort((margins[beyond], own_tops[in_a[beyond]]))[-1]]
        cause, node = "height", int(own_tops[in_a[at]])

    members = np.sort(ours.rows(node))
    (parts, _), (other_parts, top) = _parts(ours, own_tops, members), _parts(theirs, tops, members)
    if cause == "height":
        pair, margin, top = pairs[:, at], margins[at], in_b[at]
        node = int(in_a[at])
    else:
        ranked = np.argsort(theirs.start[members])
        apart = np.flatnonzero(np.diff(parts[ranked]))
        pairs = members[ranked[[apart, apart + 1]]]
        in_b = theirs.meeting(*pairs)
        pair, margin = pairs[:, in_b.argmin()], abs(theirs.height[top] - theirs.height[in_b.min()])
    heights = float(ours.height[node]), float(theirs.height[top])
    first, second = sorted(pair.tolist())
    split = 2 * a.n - 2 - node
    return Fork(
        split, cause, members, (parts, other_parts), heights, (first, second), float(margin)
    )


def crossed(a: Ancestry, own_tops: Indices, b: Ancestry, tops: Indices) -> Mask:
    """Mark a's clusters that b rules out: it joins some of their rows to an outsider first."""
    inner = tops[b.meeting(*a.neighbours())]
    by_level = np.argsort(tops[b.n :], kind="stable")
    links = np.column_stack((*b.neighbours(), tops[b.n :]))[by_level]
    ruled_out: Mask = _crossed(a.parent, inner, links) & (own_tops == np.arange(len(own_tops)))
    return ruled_out


def _parts(nodes: Ancestry, tops: Indices, members: Indices) -> tuple[Indices, int]:
    """Number the groups into which a tree first divides some rows, and name the node that does."""
    ranked = np.argsort(nodes.start[members])
    between = nodes.meeting(members[ranked[:-1]], members[ranked[1:]])
    parts = np.zeros(len(members), np.intp)
    parts[ranked[1:]] = np.cumsum(tops[between] == tops[between.max()])
    return by_first_appearance(parts), int(between.max())


@kernel
def _crossed(parent: Indices, inner: Indices, links: Indices) -> Mask:
    """Compare the level at which b completes each node of a with the first link that leaves it.

    `inner` is b's level for each merge's neighbours, and `links` b's own neighbours, lowest first.
    """
    n, root = len(inner) + 1, len(parent) - 1
    complete = np.zeros(root + 1, np.intp)
    for node in range(n, root):
        complete[node] = max(complete[node], inner[node - n])
        complete[parent[node]] = max(complete[parent[node]], complete[node])
    found, skip = np.zeros(root + 1, np.bool_), np.arange(root + 1)  # skip nodes already left
    for link in range(n - 1):
        u, v = links[link, 0], links[link, 1]
        while u != v:
            if u > v:
                u, v = v, u
            if skip[u] == u:
                found[u], skip[u] = links[link, 2] < complete[u], parent[u]
            skip[u] = skip[skip[u]]
            u = skip[u]
    return found
