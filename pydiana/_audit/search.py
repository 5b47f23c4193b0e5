"""Try recipes, plainest first, until one gives the claim or a fixed amount of work is done."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pydiana._audit.claim import Judgement
from pydiana._audit.search_space import SearchSpace
from pydiana._audit.trials import Trial, Workers, try_recipes
from pydiana._recipe import Recipe
from pydiana._runtime import progress_bar

_PLAIN = 3.0  # recipes up to this cost are all tried, so that the result can list those that match
_ALWAYS = 1.0  # and these whatever the work
_TASK_WORK = 3e4
_MOST_PASSED = 2000  # families that do not fit the remaining work, before the search gives up


@dataclass
class Search:
    """What was tried, and what was not."""

    space: SearchSpace
    workers: Workers
    trials: list[Trial] = field(default_factory=list)  # plainest first
    undefined: dict[Recipe, str] = field(default_factory=dict)  # of the plain recipes
    not_reached: list[str] = field(default_factory=list)
    _seen: set[Recipe] = field(default_factory=set)

    def run(
        self, first: Sequence[Recipe], effort: float, is_enough: Callable[["Search"], bool]
    ) -> None:
        """Try `first`, and then the families until `is_enough` or the work is spent."""
        total = left = effort * work_allowed(self.space.data.n)
        batch, work, passed = [(0.0, recipe) for recipe in first], 0.0, 0
        with progress_bar(
            "Recipes", 100, self.workers.progress, bar_format="{l_bar}{bar}| {elapsed}"
        ) as bar:
            for family in self.space.families():
                if family.cost > _PLAIN and (not self._seen or work > total / 25):
                    self.try_all(batch)
                    batch, work = [], 0.0
                    bar.update(int(100 * (1 - max(left, 0) / total)) - bar.n)
                    if is_enough(self):
                        self.not_reached.clear()
                        return
                if family.work > left and family.cost > _ALWAYS:
                    self.not_reached.append(family.words)
                    if (passed := passed + 1) > _MOST_PASSED or left < total / 200:
                        break
                    continue
                batch += [(family.cost, recipe) for recipe in family.recipes]
                work, left = work + family.work, left - family.work
            self.try_all(batch)

    def try_all(self, batch: Sequence[tuple[float, Recipe]]) -> None:
        costs = {}
        for cost, recipe in batch:
            if recipe not in self._seen:
                self._seen.add(recipe)
                costs[recipe] = cost
        recipes, space = list(costs), self.space
        size = max(1, int(_TASK_WORK / space.work(recipes[-1]))) if recipes else 1
        tasks = [
            (space.data, space.claim, recipes[at : at + size])
            for at in range(0, len(recipes), size)
        ]
        results = self.workers._replace(progress=False).map("", try_recipes, tasks)
        for recipe, result in zip(recipes, itertools.chain.from_iterable(results), strict=True):
            if isinstance(result, Judgement):
                self.trials.append(Trial(recipe, result, None, costs[recipe]))
            elif result is not None and costs[recipe] <= _PLAIN:
                self.undefined[recipe] = result

    def matching(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.judgement.matches]

    def outcomes_up_to(self, cost: float) -> set[Any]:
        """Return the claims, of the given one's form, that recipes as plain as this would match."""
        plain = (trial for trial in self.trials if trial.cost <= cost)
        return {outcome for trial in plain for outcome in trial.judgement.outcomes}


def work_allowed(n: int) -> float:
    """Return the work of a search that finds nothing, in the units of `SearchSpace.work`."""
    return float(np.clip(3e6 + 2e4 * n, 6e6, 3e8))
