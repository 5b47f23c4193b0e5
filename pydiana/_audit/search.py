"""From the candidate recipes and a claim to the verdict."""

from pydiana._audit import outcomes, wording
from pydiana._audit.candidates import Candidates
from pydiana._audit.claim import Claim
from pydiana._audit.divergence import first_divergence
from pydiana._audit.fragility import fragility
from pydiana._audit.orders import find_order
from pydiana._audit.result import AuditResult, InputRecord, Verdict
from pydiana._audit.trials import Trial, Workers, rerun, try_recipe
from pydiana._recipe import Recipe, selected
from pydiana._runtime import versions
from pydiana._tree import compare_trees


def search(
    candidates: Candidates,
    claim: Claim,
    stated: list[Recipe],
    sources: tuple[InputRecord, ...],
    workers: Workers,
) -> AuditResult:
    """Try every recipe, then other orders of the rows, and gather the evidence."""
    trials, undefined = _try_all(candidates, claim, stated, workers)
    matching = [trial for trial in trials if trial.judgement.matches]
    in_r = [t for t in trials if t.recipe.method == "diana" and t.recipe.nesting == "r"]
    best, reordered, orders_tried = _nearest(trials), None, 0
    verdict: Verdict
    if matching and (best.recipe in stated if stated else best.recipe.method == "diana"):
        verdict = "reproduced"
    elif matching:
        verdict = "other_settings"
        if stated:  # the authors may yet be right about their settings
            entrants = [trial for trial in in_r if trial.recipe in stated]
            reordered, orders_tried = find_order(candidates, claim, entrants, stated, workers)
    else:
        reordered, orders_tried = find_order(candidates, claim, in_r, stated, workers)
        if claim.kind == "figures":  # among so many methods, some figure is always near
            best = _nearest(in_r)
        verdict, best = ("row_order", reordered) if reordered else ("not_reproduced", best)

    named, divergence = rerun(candidates.data, best.recipe, best.order), None
    if claim.tree and verdict == "not_reproduced":
        divergence = first_divergence(rerun(candidates.data, _nearest(in_r).recipe), claim)
    k = outcomes.telling_cut(named, best, claim, divergence)
    found, as_stated = outcomes.outcome(named, claim, k), None
    if stated and (best.recipe not in stated or best.order is not None):
        given = _nearest([trial for trial in trials if trial.recipe in stated])
        as_stated = outcomes.outcome(rerun(candidates.data, given.recipe), claim, k)
    matches, cut = outcomes.tell_apart(matching), outcomes.describe_cut(named, k)
    disturbances = fragility(
        selected(candidates.data, named.recipe), named, k, claim.tree is not None, workers
    )

    cautions = []
    if verdict != "not_reproduced":
        cautions += wording.weakness(claim, candidates.n, matches, len(trials) + orders_tried)
    if reordered and verdict == "other_settings":
        cautions.append("The stated settings give the claim too, in another order of the rows.")
    cautions += wording.cautions(candidates.n, found, cut, disturbances)
    return AuditResult(
        verdict=verdict,
        summary=wording.summary(verdict, found, as_stated, stated, len(trials)),
        order=best.order,
        outcome=found,
        stated=tuple(stated),
        as_stated=as_stated,
        matches=matches,
        recipes_tried=len(trials),
        orders_tried=orders_tried,
        undefined=undefined,
        divergence=divergence,
        tree_fields=compare_trees(named.tree, claim.tree) if claim.tree else None,
        cut=cut,
        fragility=disturbances,
        cautions=tuple(cautions),
        sources=sources,
        versions=versions(),
        data=candidates.data,
        claim=claim,
    )


def _try_all(
    candidates: Candidates, claim: Claim, stated: list[Recipe], workers: Workers
) -> tuple[list[Trial], dict[Recipe, str]]:
    """Return the trials, stated and plainest first, and the recipes that the data rules out."""
    recipes = list(dict.fromkeys([*stated, *candidates.recipes()]))
    results = workers.map(
        "Recipes", try_recipe, [(candidates, claim, r, r in stated) for r in recipes]
    )
    undefined = {r: why for r, why in zip(recipes, results, strict=True) if isinstance(why, str)}
    if undefined.keys() >= set(stated or (r for r in recipes if not r.left_in)):
        try:
            rerun(candidates.data, recipes[0])  # here, rows are counted as the caller counts them
        except ValueError as error:
            raise ValueError(f"Cannot run {recipes[0]}. {error}") from None
    trials = [trial for result in results if not isinstance(result, str) for trial in result]
    return sorted(trials, key=lambda trial: candidates.rank(trial.recipe, stated)), undefined


def _nearest(trials: list[Trial]) -> Trial:
    """Return the first match or, if there is none, the first of the nearest."""
    return max(trials, key=lambda t: (t.judgement.matches, round(t.judgement.closeness, 12)))
