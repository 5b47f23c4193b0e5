"""Find where a claimed tree parts from DIANA's, and by how much."""

from dataclasses import replace

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._audit.result import Divergence
from pydiana._audit.trials import Run
from pydiana._dissimilarity import Distances
from pydiana._runtime import Indices, Mask
from pydiana._tree import Split, Tree


def first_divergence(ours: Run, claim: Claim) -> Divergence | None:
    """Return the first split that parts the wrong rows or, failing that, has another height."""
    assert claim.tree
    position, by_height = np.argsort(claim.tree.order), None
    slack = claim.tolerance[np.argsort(claim.hierarchy.heights)]
    heights = np.sort(claim.hierarchy.heights)
    for number, split in enumerate(ours.tree.splits):
        parts, height = _claimed_parts(claim.tree, position[split.members])
        found = Divergence(
            recipe=ours.recipe,
            split=number,
            size=len(parts),
            height=split.diameter,
            claimed_height=height,
            cause="height",
            margin=abs(height - split.diameter),
            seed=split.seed,
        )
        leaves = np.isin(split.members, split.splinter)
        share = np.bincount(parts, leaves) / np.bincount(parts)
        if ((share > 0) & (share < 1)).any():
            seeds_part = parts[np.searchsorted(split.members, split.seed)]
            claimed = (parts == seeds_part) | ((share[parts] > 0.5) & (len(share) > 2))
            if claimed.all():
                claimed = parts == seeds_part
            return _replayed(found, ours.distances, split, leaves, claimed)
        if by_height is None and found.margin > slack[np.searchsorted(heights, height)]:
            by_height = found
    return by_height


def _claimed_parts(tree: Tree, positions: Indices) -> tuple[Indices, float]:
    """Number the groups into which a tree first parts some leaves, and give that height.

    Every split of that height counts, as R may nest equal heights in any way.
    """
    ranked = np.argsort(positions)
    gaps = np.maximum.reduceat(tree.height[: positions[ranked[-1]]], positions[ranked[:-1]])
    parts = np.zeros(len(positions), np.intp)
    parts[ranked[1:]] = np.cumsum(gaps == gaps.max())
    return parts, float(gaps.max())


def _replayed(
    found: Divergence, distances: Distances, split: Split, leaves: Mask, claimed: Mask
) -> Divergence:
    """Grow the splinter group again, up to the first step that the claim contradicts."""
    members, size = split.members, len(split.members)
    tiles = np.array_split(members, 1 + size * size // 2**22)
    totals = np.concatenate([distances.block(tile, members).sum(axis=1) for tile in tiles])
    mover = int(np.searchsorted(members, split.seed))
    wrong = leaves != claimed
    found = replace(
        found,
        seed_margin=max(0.0, float(totals[mover] - np.delete(totals, mover).max()) / (size - 1)),
        differing_rows=tuple(members[wrong if wrong.mean() <= 0.5 else ~wrong].tolist()),
    )
    to_splinter, waiting = np.zeros(size), np.ones(size, np.bool_)
    for moved in range(1, size):
        waiting[mover] = False
        to_splinter += distances.block(members[mover : mover + 1], members)[0]
        gains = (totals - to_splinter) / max(1, size - moved - 1) - to_splinter / moved
        wanted = np.where(waiting & claimed, gains, -np.inf)
        if not (waiting & leaves).any():
            row, margin = int(members[wanted.argmax()]), max(0.0, -float(wanted.max()))
            return replace(found, cause="stays", row=row, margin=margin)
        mover = int(np.where(waiting & leaves, gains, -np.inf).argmax())
        if not claimed[mover]:
            break
    margin = max(0.0, float(gains[mover] - max(0, wanted.max())))
    return replace(found, cause="moves", row=int(members[mover]), margin=margin)
