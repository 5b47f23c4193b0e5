"""What an audit found, as plain values. Rows and clusters count from 0."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._dissimilarity import Distances
from pydiana._input import Names, Table, own_names
from pydiana._recipe import Recipe, python_code, selected
from pydiana._runtime import Indices, display
from pydiana._tree import Tree

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["reproduced", "other_settings", "row_order", "inconclusive", "not_reproduced"]


@dataclass(frozen=True)
class InputRecord:
    """One input: its file, if it came from one, and how it was read."""

    role: str  # "data" or "claim"
    path: str | None
    sha256: str  # of the file or, without one, of the values
    notes: tuple[str, ...]


@dataclass(frozen=True)
class FigureCheck:
    name: str
    claimed: str  # as printed
    found: float | tuple[int, ...]
    agrees: bool

    @property
    def shown(self) -> str:
        """The found value, with as many decimals as the claimed one and at least four."""
        if isinstance(self.found, tuple):
            return ", ".join(map(str, self.found))
        return f"{self.found:.{min(10, max(4, len(self.claimed.partition('.')[2])))}f}"


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one recipe gives, set against the claim, at k clusters."""

    recipe: Recipe
    tree: Tree = field(repr=False)
    k: int
    labels: Indices = field(repr=False)
    silhouette: float
    ari: float | None  # None, like `differing_rows`, if only figures were claimed
    differing_rows: Indices | None = field(repr=False)
    partners: Indices | None = field(repr=False)  # each cluster's claimed partner, or -1
    figures: tuple[FigureCheck, ...]
    claim: Claim = field(repr=False)  # about this recipe's rows


@dataclass(frozen=True)
class Match:
    """A recipe that gives the claim, and a figure that would tell it from the named one."""

    recipe: Recipe
    dc: float
    top_height: float
    silhouette: float | None
    told_apart_by: str | None  # None for the named recipe, and for any that gives its tree


@dataclass(frozen=True, eq=False)
class Divergence:
    """The first of DIANA's splits, widest first, that a claimed tree contradicts.

    `cause` is "moves" if DIANA moves `row` to the splinter group against the claim, "stays" if
    it leaves `row` behind against the claim, and "height" if only the height differs. `margin`
    is by how much, in units of dissimilarity: 0 is a tie, which the order of the rows decides.
    """

    recipe: Recipe
    split: int
    size: int
    height: float
    claimed_height: float
    cause: Literal["moves", "stays", "height"]
    margin: float
    seed: int
    row: int | None = None
    seed_margin: float | None = None  # the seed's lead in mean dissimilarity
    differing_rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Cut:
    """The heights on either side of the cut into k clusters."""

    last_split: float | None
    next_split: float | None
    tied: bool
    nesting_matters: bool  # whether R's cut differs from the clusters that were really formed


@dataclass(frozen=True)
class Disturbance:
    """How often the result survived one kind of change to the input."""

    kind: str  # "shuffle", "within_rounding", "digits" or "distances_as_text"
    digits: int | None
    runs: int
    unchanged: int
    lowest_ari: float


@dataclass(frozen=True, eq=False, repr=False)
class AuditResult(display.Tabular):
    """The verdict on a claim, and the evidence. Rows and clusters count from 0.

    Attributes
    ----------
    verdict : {"reproduced", "other_settings", "row_order", "inconclusive", "not_reproduced"}
    summary : str
        The verdict in a sentence.
    chance : float or None
        That an invented claim of this form would match some recipe at least as plain. It is 0
        where nothing was chosen, as for the stated settings, and None if nothing matches.
    would_decide : str or None
        For "inconclusive": the further digits or figure that would settle it.
    recipe : Recipe
        The recipe that gives the claim or, if none does, the nearest.
    python : str or None
        That recipe as code, which starts from the data as a DataFrame `x`.
    order : ndarray or None
        For "row_order": the recipe gives the claim on ``data[order]``.
    outcome : Outcome
        That recipe's `tree`, `k`, `labels`, `ari`, `differing_rows` and `figures`.
    stated : tuple of Recipe
        What the stated settings can mean; empty if none were stated.
    as_stated : Outcome or None
        What the stated settings give, where that is not `outcome`.
    matches : tuple of Match
        The tried recipes that give the claim with the rows as they are, the named one first.
    recipes_tried, orders_tried : int
    not_reached : tuple of str
        The plainest kinds of recipe that a search which found nothing had to leave out.
    undefined : dict
        Maps each plain recipe that the data rules out to the reason, with rows counted from 1.
    divergence : Divergence or None
        For a tree that is not reproduced.
    tree_fields : dict or None
        For a tree: the first difference in each of R's fields, or None if all bits agree.
    cut : Cut
    fragility : tuple of Disturbance
    cautions : tuple of str
    sources : tuple of InputRecord
    versions : dict
    """

    verdict: Verdict
    summary: str
    chance: float | None
    would_decide: str | None
    order: Indices | None
    outcome: Outcome
    stated: tuple[Recipe, ...]
    as_stated: Outcome | None
    matches: tuple[Match, ...]
    recipes_tried: int
    orders_tried: int
    not_reached: tuple[str, ...]
    undefined: dict[Recipe, str]
    divergence: Divergence | None
    tree_fields: dict[str, str | None] | None
    cut: Cut
    fragility: tuple[Disturbance, ...]
    cautions: tuple[str, ...]
    sources: tuple[InputRecord, ...]
    versions: dict[str, str]
    data: Table | Distances
    claim: Claim

    @property
    def recipe(self) -> Recipe:
        return self.outcome.recipe

    @property
    def python(self) -> str | None:
        return python_code(self.data, self.recipe, self.outcome.k)

    @cached_property
    def names(self) -> Names:
        """The names of the rows that were clustered."""
        return own_names(selected(self.data, self.recipe).names)

    def to_frame(self) -> "pd.DataFrame":
        """Return each clustered row's cluster under the recipe, beside the claim's.

        Returns
        -------
        DataFrame
            The column "cluster" and, if the claim gives labels, "claimed" and "differs".
        """
        import pandas as pd

        found = self.outcome
        frame = pd.DataFrame({"cluster": found.labels}, display.row_index(self.names))
        if (claimed := found.claim.cut(found.k)) is not None:
            names = [*found.claim.cluster_names(found.k), None]  # -1 is a row without a label
            frame["claimed"] = [names[label] for label in claimed.tolist()]
            frame["differs"] = np.isin(np.arange(len(frame)), found.differing_rows)  # type: ignore[arg-type]
        return frame

    def _sections(self) -> Iterator[display.Section]:
        yield from map(display.Section, str(self).splitlines())
        if checks := self.outcome.figures:
            rows = ((c.name, c.claimed, c.shown, "yes" if c.agrees else "no") for c in checks)
            yield display.Section("", ("figure", "claimed", "found", "agrees"), rows)
        if len(self.matches) > 1:
            others = ((m.recipe, f"{m.dc:.4f}", m.told_apart_by or "") for m in self.matches)
            header = ("recipe", "dc", "told apart by")
            yield display.Section("These recipes give the claim.", header, others)

    def __repr__(self) -> str:
        return f"AuditResult(verdict={self.verdict!r}, summary={self.summary!r})"

    def __str__(self) -> str:
        return "\n".join([self.summary, *(f"Caution: {text}" for text in self.cautions)])
