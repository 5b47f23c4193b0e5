"""Look for an order of the rows under which a recipe gives the claim.

Order breaks ties, and decides how R nests equal heights. There are n! orders, so this is a
search: the recipes that come nearest get ever more of a fixed number of seeded tries.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from pydiana._audit.claim import Claim
from pydiana._audit.recipes import CORRELATIONS, Recipe
from pydiana._audit.study import Study
from pydiana._audit.trials import Trial, Workers, run
from pydiana._dissimilarity import Distances
from pydiana._runtime import Indices

_ROUNDS = 4


def affordable(study: Study, fewest: int, most: int) -> int:
    """Return a number of fits: `most` for small data, and an eighth as many at 2,000 rows."""
    work = study.n**2 * max(1, len(study.variables) / 8)
    return int(np.clip(most * 5e5 / work, fewest, most))


def is_slow(study: Study, recipe: Recipe) -> bool:
    """Say whether a recipe's distances, or its method, cost many times a plain fit."""
    return study.n > 500 and (recipe.metric in CORRELATIONS or recipe.method != "diana")


def reordering(study: Study, recipe: Recipe) -> Callable[[Indices], Distances]:
    """Return the recipe's distances as a function of the order of the rows."""
    if recipe.scaling in ("none", "minmax"):
        return study.distances(recipe).subset
    return lambda order: study.distances(recipe, order)  # a mean's last bit depends on the order


def find_order(
    study: Study, claim: Claim, trials: list[Trial], favoured: list[Recipe], workers: Workers
) -> tuple[Trial | None, int]:
    """Return a trial that matches under another order, if any is found, and the fits it took."""
    per_round = min(affordable(study, 32, 1200) // _ROUNDS, 60 * len(trials))
    entrants = [t for t in trials if t.recipe in favoured or not is_slow(study, t.recipe)]
    tried = spent = 0
    for turn in range(_ROUNDS):
        entrants = sorted(
            entrants, key=lambda t: (t.recipe not in favoured, -t.judgement.closeness)
        )
        entrants = entrants[: max(len(favoured) + 1, per_round // (8 * 2**turn))]
        tries = max(3, per_round // len(entrants))
        tasks = [(study, claim, entrant, range(tried, tried + tries)) for entrant in entrants]
        results = workers.map("Row orders", _climb, tasks)
        entrants, tried = [best for best, _ in results], tried + tries
        spent += sum(fits for _, fits in results)
        if found := [trial for trial in entrants if trial.judgement.matches]:
            return min(found, key=lambda t: t.recipe.rank(favoured)), spent
    return None, spent


def _climb(study: Study, claim: Claim, best: Trial, tries: range) -> tuple[Trial, int]:
    """Try orders in turn, and keep any that comes as near as the best so far."""
    distances = reordering(study, best.recipe)
    random = np.random.default_rng(tries.start)
    natural = islice(_natural_orders(study, claim), tries.start, None)
    for count in range(1, len(tries) + 1):
        order = next(natural, None)
        if order is None:
            order = _shaken(np.arange(study.n) if best.order is None else best.order, claim, random)
        trial = run(best.recipe, distances(order), order).judged(claim)
        if trial.judgement.closeness >= best.judgement.closeness:
            best = trial
        if best.judgement.matches:
            return best, count
    return best, len(tries)


def _natural_orders(study: Study, claim: Claim) -> Iterator[Indices]:
    """Yield the orders that the authors' own table may have had."""
    if claim.listed is not None:
        yield claim.listed
    yield np.arange(study.n)[::-1]
    if claim.tree:
        yield claim.tree.order
    if study.names:
        yield np.argsort([name.casefold() for name in study.names], kind="stable")
    for variable in study.variables[:10]:
        yield np.argsort(variable.values, kind="stable")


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
