"""The verdict and its cautions in plain sentences."""

from collections.abc import Sequence

from pydiana._audit.candidates import MATRIX_ROWS
from pydiana._audit.claim import Claim
from pydiana._audit.result import Cut, Disturbance, Match, Outcome, Verdict
from pydiana._recipe import Recipe
from pydiana._runtime import counted


def summary(
    verdict: Verdict,
    found: Outcome,
    as_stated: Outcome | None,
    stated: Sequence[Recipe],
    tried: int,
) -> str:
    recipe = found.recipe
    if verdict == "reproduced":
        how = " as stated" if stated else ""
        return f"Reproduced{how}: the claim is the result of {recipe}."
    if verdict == "other_settings":
        how = "as stated" if recipe.method == "diana" or stated else "by DIANA"
        return f"Not reproduced {how}, but the claim is the result of {recipe}."
    if verdict == "row_order":
        unstated = " These are not the stated settings." * (bool(stated) and recipe not in stated)
        return (
            "Not reproduced with the rows as given, but in another order of the rows the claim "
            f"is the result of {recipe}.{unstated}"
        )
    given = f"With the stated settings, {_shortcomings(as_stated)}. " if as_stated else ""
    return (
        f"Not reproduced by any of {counted(tried, 'recipe')}. {given}"
        f"The nearest is {recipe}: {_shortcomings(found)}."
    )


def _shortcomings(found: Outcome) -> str:
    parts = []
    if found.differing_rows is not None and found.ari is not None:
        rows = len(found.differing_rows)
        differ = f"{counted(rows, 'row')} differ{'s' * (rows == 1)}" if rows else "no row differs"
        parts.append(f"{differ} at k = {found.k} (ARI {min(found.ari, 0.999) if rows else 1:.3f})")
    for check in found.figures:
        if not check.agrees:
            verb = "are" if check.name == "sizes" else "is"
            parts.append(f"the {check.name} {verb} {check.shown}, not {check.claimed}")
    if found.ari == 1 and len(parts) == 1:
        parts[0] += ", but the trees do"
    return "; ".join(parts)


def weakness(claim: Claim, n: int, matches: Sequence[Match], tried: int) -> list[str]:
    """Say where a claim that some recipe gives is too weak to identify anything."""
    cautions = []
    if claim.labels is not None and claim.k in (1, n):
        cautions.append(f"Every tree of {n:,} rows gives the same {counted(claim.k, 'cluster')}.")
    if claim.kind == "figures":
        cautions.append(
            "The claim is only printed figures. Other clusters can have the same figures, and "
            f"with {counted(tried, 'attempt')} a few digits can agree by chance. "
            "Ask the authors for their labels."
        )
    if others := [match for match in matches if match.told_apart_by]:
        methods = {match.recipe.method == "diana" for match in matches}
        not_diana = ", and does not even show that the method was DIANA" * (len(methods) > 1)
        cautions.append(
            f"The claim is too weak to identify the recipe: it is also the result of "
            f"{counted(len(others), 'other recipe')}{not_diana}."
        )
    return cautions


def cautions(n: int, found: Outcome, cut: Cut, fragility: Sequence[Disturbance]) -> list[str]:
    """Say what a reader should know about the named recipe and its result."""
    recipe, said = found.recipe, []
    if recipe.left_in:
        said.append(
            f"The recipe clusters the {recipe.left_in.replace('_', ' ')} as if they were "
            "measurements, which is almost always a mistake."
        )
    if recipe.categories == "codes":
        said.append(
            "The recipe takes category codes for numbers, as R's diana does without a word, "
            "so its result depends on what the categories are called."
        )
    if cut.nesting_matters and recipe.nesting == "r":
        said.append(f"At k = {found.k}, R's cutree returns a group that DIANA never formed.")
    elif cut.tied:
        said.append(f"The cut at k = {found.k} falls on tied heights, so no height gives it.")
    shuffles = fragility[0]
    if changed := shuffles.runs - shuffles.unchanged:
        said.append(f"Shuffling the rows changed the result in {changed} of {shuffles.runs} runs.")
    if n > MATRIX_ROWS:
        said.append(
            f"With more than {MATRIX_ROWS:,} rows, correlations and methods other than DIANA "
            "were not searched."
        )
    return said
