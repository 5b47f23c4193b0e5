"""Grow a splinter group again, to see how near DIANA came to another tree's split."""

from typing import Literal, NamedTuple

import numpy as np

from pydiana._dissimilarity import Distances
from pydiana._runtime import Indices
from pydiana._tree import Split


class Decision(NamedTuple):
    """The first step of a split that another tree contradicts.

    Attributes
    ----------
    cause : {"moves", "stays"}
        Whether DIANA moves `row` to the splinter group, or leaves it behind.
    row : int
    margin : float
        How clear that step was, in mean dissimilarity. 0 is a tie.
    seed : int
        The row that left first.
    seed_margin : float
        The seed's lead over the next row, in mean dissimilarity. 0 is a tie.
    differing_rows : tuple of int
        The rows that end on the other side.
    """

    cause: Literal["moves", "stays"]
    row: int
    margin: float
    seed: int
    seed_margin: float
    differing_rows: tuple[int, ...]


def contested_decision(distances: Distances, split: Split, parts: Indices) -> Decision:
    """Replay a split up to the first step that contradicts `parts`, a label for each member."""
    members, size = split.members, len(split.members)
    leaves, mover = np.isin(members, split.splinter), int(np.searchsorted(members, split.seed))
    share = np.bincount(parts, leaves) / np.bincount(parts)
    claimed = (parts == parts[mover]) | ((share[parts] > 0.5) & (len(share) > 2))
    if claimed.all():
        claimed = parts == parts[mover]

    tiles = np.array_split(members, 1 + size * size // 2**22)
    totals = np.concatenate([distances.block(tile, members).sum(axis=1) for tile in tiles])
    lead = max(0.0, float(totals[mover] - np.delete(totals, mover).max()) / (size - 1))
    wrong = leaves != claimed
    about = split.seed, lead, tuple(members[wrong if wrong.mean() <= 0.5 else ~wrong].tolist())
    to_splinter, waiting = np.zeros(size), np.ones(size, np.bool_)
    for moved in range(1, size):
        waiting[mover] = False
        to_splinter += distances.block(members[mover : mover + 1], members)[0]
        gains = (totals - to_splinter) / max(1, size - moved - 1) - to_splinter / moved
        wanted = np.where(waiting & claimed, gains, -np.inf)
        if not (waiting & leaves).any():
            row, margin = int(members[wanted.argmax()]), max(0.0, -float(wanted.max()))
            return Decision("stays", row, margin, *about)
        mover = int(np.where(waiting & leaves, gains, -np.inf).argmax())
        if not claimed[mover]:
            break
    margin = max(0.0, float(gains[mover] - max(0, wanted.max())))
    return Decision("moves", int(members[mover]), margin, *about)
