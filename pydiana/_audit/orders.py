"""Look for an order of the rows under which a recipe gives the claim.

Order breaks ties, and decides how R nests equal heights. There are n! orders, so this is a
search: the recipes that come nearest get ever more of a fixed number of seeded tries.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from pydiana._audit.claim import Claim, Judgement
from pydiana._audit.claim_as_read import ClaimAsRead
from pydiana._audit.trials import Trial, Workers, reordered, run
from pydiana._dissimilarity import Distances
from pydiana._input import Table, own_names
from pydiana._recipe import Recipe, distances_by, selected
from pydiana._runtime import Indices

_ROUNDS = 4


def affordable(data: Table | Distances, fewest: int, most: int) -> int:
    """Return a number of fits: `most` for small data, and an eighth as many at 2,000 rows."""
    work = data.n**2 * (max(1, data.schema.width / 8) if isinstance(data, Table) else 1)
    return int(np.clip(most * 5e5 / work, fewest, most))


def is_slow(n: int, recipe: Recipe) -> bool:
    """Say whether a recipe's distances, or its method, cost many times a plain fit."""
    return n > 500 and (
        recipe.metric == "minkowski" or recipe.method != "diana" or recipe.power != 1
    )


def reordering(chosen: Table | Distances, recipe: Recipe) -> Callable[[Indices], Distances]:
    """Return the recipe's distances as a function of the order of the rows."""
    if recipe.scaling in ("none", "minmax") and not recipe.distances_as_data:
        return distances_by(chosen, recipe).subset
    return partial(reordered, chosen, recipe)  # a mean's last bit depends on the order


def find_order(
    data: Table | Distances,
    claim: ClaimAsRead,
    trials: list[Trial],
    favoured: Sequence[Recipe],
    workers: Workers,
) -> tuple[Trial | None, list[Judgement]]:
    """Return a trial that matches under another order, if any is found, and every judgement."""
    entrants = [t for t in trials if t.recipe in favoured or not is_slow(data.n, t.recipe)]
    per_round = min(affordable(data, 32, 1200) // _ROUNDS, 60 * len(trials))
    judged: list[Judgement] = []
    tried, kept = 0, min(len(favoured), 3) + 1
    for turn in range(_ROUNDS if entrants else 0):
        entrants = sorted(
            entrants, key=lambda t: (t.recipe not in favoured[:3], -t.judgement.closeness)
        )
        entrants = entrants[: max(kept, per_round // (8 * 2**turn))]
        tries = max(3, per_round // len(entrants))
        tasks = [(data, claim, entrant, range(tried, tried + tries)) for entrant in entrants]
        results = workers.map("Row orders", _climb, tasks)
        entrants, tried = [best for best, _ in results], tried + tries
        judged += [judgement for _, some in results for judgement in some]
        if found := [trial for trial in entrants if trial.judgement.matches]:
            return min(found, key=lambda trial: (trial.recipe not in favoured, trial.cost)), judged
    return None, judged


def _climb(
    data: Table | Distances, as_read: ClaimAsRead, best: Trial, tries: range
) -> tuple[Trial, list[Judgement]]:
    """Try orders in turn, and keep any that comes as near as the best so far."""
    chosen, claim, judged = selected(data, best.recipe), as_read.about(data, best.recipe), []
    assert claim
    distances, random = reordering(chosen, best.recipe), np.random.default_rng(tries.start)
    given = selected(data, replace(best.recipe, left_in=None))
    natural = islice(_natural_orders(given, claim), tries.start, None)
    for _ in tries:
        order = next(natural, None)
        if order is None:
            order = _shaken(
                np.arange(chosen.n) if best.order is None else best.order, claim, random
            )
        trial = run(best.recipe, distances(order), order).judged(claim)
        judged.append(trial.judgement)
        if trial.judgement.closeness >= best.judgement.closeness:
            best = trial._replace(cost=best.cost)
        if best.judgement.matches:
            break
    return best, judged


def _natural_orders(data: Table | Distances, claim: Claim) -> Iterator[Indices]:
    """Yield the orders that the authors' own table may have had."""
    if claim.listed is not None:
        yield claim.listed
    yield np.arange(data.n)[::-1]
    if claim.tree:
        yield claim.tree.order
    if own_names(data.names):
        yield np.argsort([name.casefold() for name in data.names or ()], kind="stable")
    for column in data.values.T[:10] if isinstance(data, Table) else ():
        yield np.argsort(column, kind="stable")


def _shaken(order: Indices, claim: Claim, random: np.random.Generator) -> Indices:
    """Return a new shuffle, or `order` with its clusters rearranged or some rows moved."""
    n, move = len(order), random.integers(4)
    if move == 0:
        return random.permutation(n)
    if move == 1 and claim.labels is not None:  # the lowest row decides which side goes left
        ranks = random.permutation(len(claim.label_names))
        return order[np.argsort(ranks[claim.labels[order]], kind="stable")]
    places = np.arange(n, dtype=np.float64)
    moved = random.choice(n, round(n ** random.uniform(0.2, 0.9)), replace=False)
    places[moved] = random.uniform(-n / 4, 1.25 * n, len(moved))
    return order[np.argsort(places)]
