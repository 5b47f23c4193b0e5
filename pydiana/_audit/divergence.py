"""Find where a claimed tree parts from DIANA's, and by how much."""

from dataclasses import replace

from pydiana._audit.claim import Claim
from pydiana._audit.result import Divergence
from pydiana._audit.trials import Run
from pydiana._comparison import contested_decision
from pydiana._tree import first_fork


def first_divergence(ours: Run, claim: Claim) -> Divergence | None:
    """Return the first split that parts the wrong rows or, failing that, has another height."""
    assert claim.tree
    fork = first_fork(ours.tree, claim.tree, slack=claim.slack(claim.tree.height))
    if fork is None:
        return None
    split = ours.tree.splits[fork.split]
    found = Divergence(
        ours.recipe, fork.split, len(fork.members), *fork.heights, "height", fork.margin, split.seed
    )
    if fork.cause == "height":
        return found
    return replace(found, **contested_decision(ours.distances, split, fork.parts[1])._asdict())
