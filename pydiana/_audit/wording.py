"""The verdict and its cautions in plain sentences."""

from collections.abc import Sequence
from dataclasses import replace

from pydiana._analysis import percent
from pydiana._audit.claim import Claim
from pydiana._audit.result import Cut, Disturbance, Match, Outcome, Verdict
from pydiana._recipe import Recipe
from pydiana._runtime import counted, listing

_SAME_SHAPE = (None, "the top height")
_FIGURE_WORDS = {"cophenetic": "cophenetic correlation", "k": "number of clusters"}


def summary(
    verdict: Verdict,
    found: Outcome,
    as_stated: Outcome | None,
    stated: Sequence[Recipe],
    tried: int,
    chance: float | None,
    would_decide: str | None,
) -> str:
    recipe = found.recipe
    given = f"With the stated settings, {_shortcomings(as_stated)}. " if as_stated else ""
    if verdict == "inconclusive":
        return (
            f"Inconclusive. {given}The claim is the result of {recipe}, but a claim this weak "
            f"would match a recipe at least as plain by chance "
            f"{percent(min(chance or 0, 0.999))} of the time. {would_decide}"
        )
    if verdict == "reproduced":
        how = " as stated" if stated else ""
        return f"Reproduced{how}: the claim is the result of {recipe}."
    if verdict == "other_settings":
        how = (
            "as stated"
            if stated
            else "from the data alone"
            if recipe.method == "diana"
            else "by DIANA"
        )
        return f"Not reproduced {how}, but the claim is the result of {recipe}."
    if verdict == "row_order":
        unstated = " These are not the stated settings." * (bool(stated) and recipe not in stated)
        return (
            "Not reproduced with the rows as given, but in another order of the rows the claim "
            f"is the result of {recipe}.{unstated}"
        )
    return (
        f"Not reproduced by any of {counted(tried, 'recipe')}. {given}"
        f"The nearest is {recipe}: {_shortcomings(found)}."
    )


def platform_as_cause(recipe: Recipe, at_home: Outcome | None, matches: Sequence[Match]) -> str:
    """Explain a match that needs another platform. `at_home` is the result without that."""
    if at_home is None:
        return ""
    alike = (m.recipe for m in matches if replace(m.recipe, platform=recipe.platform) == recipe)
    machines = " or ".join(dict.fromkeys(each.platform for each in (recipe, *alike)))
    return (
        f" The platform is the whole cause of any difference here: R on ARM ({machines}) rounds "
        f"otherwise, which decides a tie. With the same steps on {at_home.recipe.platform}, "
        f"{_shortcomings(at_home)}."
    )


def last_bits(platforms: Sequence[str]) -> list[str]:
    """Say which other platforms give every bit of a claimed tree, if any do."""
    if not platforms:
        return []
    return [
        "The claimed tree differs in its last bits, and the platform is the whole cause: "
        f"R on {' or '.join(platforms)} gives every one of them."
    ]


def _shortcomings(found: Outcome) -> str:
    parts = []
    if found.differing_rows is not None and found.ari is not None:
        rows = len(found.differing_rows)
        differ = f"{counted(rows, 'row')} differ{'s' * (rows == 1)}" if rows else "no row differs"
        parts.append(f"{differ} at k = {found.k} (ARI {min(found.ari, 0.999) if rows else 1:.3f})")
    for check in found.figures:
        if not check.agrees:
            verb = "are" if check.name == "sizes" else "is"
            name = _FIGURE_WORDS.get(check.name, check.name)
            parts.append(f"the {name} {verb} {check.shown}, not {check.claimed}")
    if found.ari == 1 and len(parts) == 1:
        parts[0] += ", but the trees do"
    return "; ".join(parts)


def weakness(claim: Claim, matches: Sequence[Match]) -> list[str]:
    """Say where a claim that some recipe gives is too weak to identify it."""
    cautions = []
    if claim.kind == "figures":
        cautions.append(
            "The claim is only printed figures, which other clusters can have too. "
            "Ask the authors for their labels."
        )
    matches = [match for match in matches if match.recipe.platform == matches[0].recipe.platform]
    if same := [str(match.recipe) for match in matches[1:] if match.told_apart_by in _SAME_SHAPE]:
        cautions.append(
            f"On this data the same tree, up to its scale, also comes from {listing(same, 2)}."
        )
    if others := [match for match in matches if match.told_apart_by not in _SAME_SHAPE]:
        methods = {match.recipe.method == "diana" for match in matches}
        not_diana = ", and does not even show that the method was DIANA" * (len(methods) > 1)
        cautions.append(
            f"The claim is too weak to identify the recipe: it is also the result of "
            f"{counted(len(others), 'other recipe')}{not_diana}."
        )
    return cautions


def cautions(found: Outcome, claim: Claim, cut: Cut, fragility: Sequence[Disturbance]) -> list[str]:
    """Say what a reader should know about the named recipe and its result."""
    recipe, said = found.recipe, []
    if recipe.left_in:
        said.append(
            f"The recipe clusters the {recipe.left_in.replace('_', ' ')} as if they were "
            "measurements, which is almost always a mistake."
        )
    if claim.covered < claim.n and not recipe.min_size:
        said.append(f"The claim covers {claim.covered:,} of the {claim.n:,} clustered rows.")
    if recipe.distances_as_data:
        said.append("The recipe clusters a distance matrix as data, which is usually a mistake.")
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
    return said


def unfinished(not_reached: Sequence[str]) -> list[str]:
    if not not_reached:
        return []
    return [
        f"The search stopped before it reached: {'; '.join(not_reached[:3])}; and rarer recipes. "
        "To search ten times as far, give --effort 10, or effort=10 in Python."
    ]
