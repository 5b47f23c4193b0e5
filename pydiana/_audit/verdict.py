"""From a search to the verdict that its match has earned, with the evidence."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pydiana._audit import outcomes, wording
from pydiana._audit.chance import MOST_CHANCE, chance_of_one, deciding_figure, is_natural
from pydiana._audit.claim import Judgement
from pydiana._audit.claim_as_read import ClaimAsRead
from pydiana._audit.divergence import first_divergence
from pydiana._audit.fragility import fragility
from pydiana._audit.orders import find_order
from pydiana._audit.result import AuditResult, InputRecord, Outcome, Verdict
from pydiana._audit.search import Search
from pydiana._audit.search_space import SearchSpace
from pydiana._audit.trials import Trial, Workers, rerun
from pydiana._audit.variations import FEW_ROWS
from pydiana._dissimilarity import Distances
from pydiana._input import Table, row_numbers
from pydiana._recipe import Recipe, selected
from pydiana._runtime import versions
from pydiana._tree import compare_trees

_OMISSIONS_UP_TO = 6.5  # the cost up to which an explanation of missing rows is sought
_DEEP = 4.0  # the cost beyond which a recipe combines several unusual choices
_NEAR_MISSES = 12  # recipes that are tried on the other platforms too
_ORDERED_UP_TO = 4.0  # the cost of the recipes that are tried in other row orders


def decide(
    space: SearchSpace,
    meant: list[Recipe],
    is_stated: bool,
    sources: tuple[InputRecord, ...],
    effort: float,
    workers: Workers,
) -> AuditResult:
    """Search, and weigh what is found. `meant` is what the stated or default settings mean."""
    data, as_read, search = space.data, space.claim, Search(space, workers)
    stated = meant if is_stated else []

    def chance(trial: Trial, also: Sequence[Judgement] = ()) -> float:
        return _chance(search, trial, meant, is_stated, also)

    def is_enough(_: Search) -> bool:
        # A later match could only be weaker, unless this one is weak for its left-in column.
        found = [
            t for t in search.matching()[:50] if not t.recipe.left_in or chance(t) <= MOST_CHANCE
        ]
        reached = bool(found) and search.trials[-1].cost > _OMISSIONS_UP_TO
        return reached or any(_unexplained(space, trial, stated) == 0 for trial in found)

    search.run(meant, effort, is_enough)
    nearest = sorted(search.trials, key=lambda trial: -trial.judgement.closeness)[:_NEAR_MISSES]
    if not search.matching():  # a tie that fell the other way leaves the true recipe near
        search.try_all([(t.cost, each) for t in nearest for each in space.elsewhere(t.recipe)])
    trials = list(search.trials)
    given = [trial for trial in trials if trial.recipe in meant]
    if not trials or (is_stated and not given and set(meant) & set(search.undefined)):
        recipe = next(iter(search.undefined), meant[0])
        raise ValueError(f"Cannot run {recipe}. {search.undefined.get(recipe, '')}".strip())
    matching = search.matching()
    earned = min(
        (trial for trial in matching[:50] if chance(trial) <= MOST_CHANCE),
        key=lambda trial: _unexplained(space, trial, stated),
        default=None,
    )
    here = [trial for trial in trials if trial.recipe.platform == space.base.platform]
    best = earned or (matching[0] if matching else _nearest(here))
    in_r = [t for t in here if t.recipe.method == "diana" and t.recipe.nesting == "r"]

    reordered: Trial | None = None
    judged: list[Judgement] = []
    if not matching:
        entrants = [trial for trial in in_r if trial.cost <= _ORDERED_UP_TO]
        reordered, judged = find_order(data, as_read, entrants, stated, workers)
        # Among so many recipes some figure is always near, which says nothing.
        is_figures = as_read.labels is None and as_read.tree is None
        plain = [trial for trial in entrants if not trial.recipe.steps]
        best = reordered or (_nearest(plain or here) if is_figures else best)
    elif stated and best.recipe not in stated:  # the authors may yet be right about their settings
        reordered, judged = find_order(data, as_read, given, stated, workers)
        if reordered and not earned and chance(reordered, judged) <= MOST_CHANCE:
            best = reordered
    odds = chance(best, judged if best is reordered else ()) if best.judgement.matches else None
    verdict = _verdict(best, odds, stated, space)
    if matching and best.order is None:
        search.try_all(
            [
                (math.inf, each)
                for each in space.alternatives(best.recipe)
                if space.work(each) < 10 * space.work(best.recipe)
            ]
        )

    claim, named = as_read.about(data, best.recipe), rerun(data, best.recipe, best.order)
    assert claim
    divergence = None
    if claim.tree and verdict == "not_reproduced":
        ours = best.recipe if best in in_r else replace(best.recipe, method="diana", nesting="r")
        divergence = first_divergence(rerun(data, ours), claim)
    k, cut_by = outcomes.telling_cut(named, best, claim, divergence)
    found, as_stated = outcomes.outcome(named, claim, k, cut_by), None
    if stated and given and (best.recipe not in stated or best.order is not None):
        as_stated = _outcome_of(data, as_read, _nearest(given), k)
    matches = outcomes.tell_apart(data, [best, *search.matching()] if best.order is None else [])
    cut = outcomes.describe_cut(named, k)
    disturbances = fragility(
        selected(data, named.recipe), named, k, claim.tree is not None, workers
    )

    at_home = None
    if best.recipe.platform != space.base.platform:
        home = replace(best.recipe, platform=space.base.platform)
        at_home = _outcome_of(data, as_read, Trial(home, best.judgement), k)
    cautions = wording.weakness(claim, matches) if best.judgement.matches else []
    if reordered and best is not reordered:
        cautions.append("The stated settings give the claim too, in another order of the rows.")
    fields = compare_trees(named.tree, claim.tree) if claim.tree else None
    if claim.tree and fields and any(fields.values()) and matching and best.order is None:
        runs = (rerun(data, each) for each in space.elsewhere(best.recipe))
        exact = [run for run in runs if not any(compare_trees(run.tree, claim.tree).values())]
        cautions += wording.last_bits([run.recipe.platform for run in exact])
    cautions += wording.cautions(found, claim, cut, disturbances)
    would_decide = (
        deciding_figure(claim, odds, named.tree.dc) if odds and verdict == "inconclusive" else None
    )
    not_reached = tuple(dict.fromkeys(search.not_reached))[:5] if not matching else ()
    return AuditResult(
        verdict=verdict,
        summary=wording.summary(verdict, found, as_stated, stated, len(trials), odds, would_decide)
        + wording.platform_as_cause(best.recipe, at_home, matches),
        chance=odds if odds is None else min(odds, 1.0),
        would_decide=would_decide,
        order=best.order,
        outcome=found,
        stated=tuple(stated),
        as_stated=as_stated,
        matches=matches,
        recipes_tried=len(search.trials),
        orders_tried=len(judged),
        not_reached=not_reached,
        undefined=_worded_for_reports(data, search.undefined),
        divergence=divergence,
        tree_fields=fields,
        cut=cut,
        fragility=disturbances,
        cautions=(*cautions, *wording.unfinished(not_reached)),
        sources=sources,
        versions=versions(),
        data=data,
        claim=claim,
    )


def _chance(
    search: Search, trial: Trial, meant: list[Recipe], is_stated: bool, also: Sequence[Judgement]
) -> float:
    """Return the chance that a claim like this one would match some recipe at least as plain.

    It is 0 where nothing was chosen: for the stated settings, and for all the labels of those or
    of the defaults, however their ties fell.
    """
    data, recipe = search.space.data, trial.recipe
    claim = search.space.claim.about(data, recipe)
    assert claim
    recipe = replace(recipe, platform=search.space.base.platform)  # it only decides ties
    as_given = recipe in meant and trial.order is None
    if as_given and (is_stated or claim.labels is not None):
        return 0.0
    but_for_ties = replace(recipe, nesting="r") in meant
    if (
        but_for_ties
        and claim.labels is not None
        and not is_natural(claim.labels, selected(data, recipe))
    ):
        return 0.0
    others = search.outcomes_up_to(
        math.inf if trial.order is not None and recipe not in meant else trial.cost
    )
    others.update(outcome for judgement in also for outcome in judgement.outcomes)
    ours = rerun(data, trial.recipe, trial.order)
    return len(others) * chance_of_one(
        claim, ours, trial.judgement.k, selected(data, recipe), trial.cost > _DEEP
    )


def _unexplained(space: SearchSpace, trial: Trial, stated: list[Recipe]) -> int:
    """Say how far a match fails to explain why the claim lacks some rows: 0 if it does, up to 2."""
    recipe, claim = trial.recipe, space.claim.about(space.data, trial.recipe)
    assert claim
    if replace(recipe, platform=space.base.platform) in stated or claim.figures.min_size:
        return 0
    if claim.covered == claim.n:
        by_name = [name for column, name in {*recipe.exclude} - {*space.base.exclude} if not column]
        return int(len(by_name) > FEW_ROWS)
    cut = outcomes.telling_cut(rerun(space.data, recipe), trial, claim, None)[1]
    return 0 if cut.get("height") is not None else 1 if cut.get("min_size") else 2


def _verdict(
    best: Trial, chance: float | None, stated: list[Recipe], space: SearchSpace
) -> Verdict:
    recipe = replace(best.recipe, platform=space.base.platform)
    if chance is None:
        return "not_reproduced"
    if chance > MOST_CHANCE:
        return "inconclusive"
    if best.order is not None:
        return "row_order"
    lacking = recipe.left_in == "row_numbers" and not space.has_row_numbers
    as_said = recipe in stated if stated else recipe.method == "diana" and not lacking
    return "reproduced" if as_said else "other_settings"


def _outcome_of(data: Table | Distances, as_read: ClaimAsRead, trial: Trial, k: int) -> Outcome:
    claim = as_read.about(data, trial.recipe)
    assert claim
    return outcomes.outcome(
        rerun(data, trial.recipe), claim, trial.judgement.k or min(k, claim.n), {}
    )


def _nearest(trials: list[Trial]) -> Trial:
    """Return the first match or, if there is none, the first of the nearest."""
    return max(trials, key=lambda t: (t.judgement.matches, round(t.judgement.closeness, 12)))


def _worded_for_reports(data: Table | Distances, undefined: dict[Recipe, str]) -> dict[Recipe, str]:
    """Word each refusal again, with unnamed rows counted from 1."""
    if data.names or isinstance(data, Distances):
        return undefined
    numbered, reworded = data._replace(names=row_numbers(data.n)), dict(undefined)
    for recipe in undefined:
        try:
            rerun(numbered, recipe)
        except ValueError as error:
            reworded[recipe] = str(error)
    return reworded
