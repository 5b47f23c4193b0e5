"""Score the cuts of a tree, or any labels, as candidates for k."""

from collections.abc import Sequence

import numpy as np

from pydiana._analysis.choice import Candidate
from pydiana._analysis.separation import dunn_and_cophenetic, dunn_index
from pydiana._analysis.silhouette import Silhouette, silhouettes
from pydiana._dissimilarity import Distances
from pydiana._runtime import Indices
from pydiana._tree import SET_ASIDE, Nesting, Partition, Tree


def score_cuts(
    distances: Distances,
    tree: Tree,
    ks: Sequence[int],
    nesting: Nesting,
    n_jobs: int | None,
    progress: bool | None,
) -> tuple[tuple[Candidate, ...], float]:
    """Score all cuts in two passes over the distances, and return the cophenetic correlation."""
    several, cuts = [k for k in ks if k > 1], [tree.cut(k, nesting=nesting) for k in ks]
    whole = [score_labels(distances, 1, cuts[0], n_jobs, progress)] if ks[0] == 1 else []
    partitions = list(map(Partition.of, cuts[len(whole) :]))
    widths = silhouettes(distances, partitions, n_jobs, progress) if several else []
    dunn, cophenetic = dunn_and_cophenetic(distances, tree, cuts, n_jobs, progress)
    return (*whole, *map(Candidate, several, widths, dunn[len(whole) :].tolist())), cophenetic


def score_labels(
    distances: Distances, k: int, labels: Indices, n_jobs: int | None, progress: bool | None
) -> Candidate:
    if len((partition := Partition.of(labels)).clusters) < 2:
        nothing = np.full(distances.n, SET_ASIDE), np.full(distances.n, np.nan)
        widths = Silhouette(labels, *nothing, partition.clusters, partition.sizes, distances.names)
        return Candidate(k, widths, np.nan)
    widths = silhouettes(distances, [partition], n_jobs, progress)[0]
    return Candidate(k, widths, dunn_index(distances, partition, n_jobs, progress))
