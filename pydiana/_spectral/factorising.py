"""Eigenpairs of a Laplacian by Lanczos iteration on its factorised inverse.

Block iteration costs the square of the number of vectors. So on flat graphs, whose factors stay
sparse, this is quicker for many of them.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from pydiana._runtime import Doubles


def by_factorising(
    W: csr_array, diagonal: Doubles, mass: Doubles, null: Doubles, count: int
) -> tuple[Doubles, Doubles] | None:
    """Return eigenvalues and vectors (rows) outside `null`, or None if this way does not suit."""
    n, root = len(mass), np.sqrt(mass)
    if count < 10 or n > 200_000 or not _is_flat(W):
        return None
    shift = 1e-9 * (diagonal / mass).max()

    def factorise(offset: float) -> Any:
        matrix = (diags_array(diagonal + offset * mass, format="csr") - W).T
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def invert(x: Doubles) -> Doubles:
        y = root * factors.solve(root * (x - (null @ x) @ null))
        return y - (null @ y) @ null

    try:
        factors, start = factorise(shift), np.random.default_rng(0).random(n)
        operator = LinearOperator((n, n), invert, dtype=np.float64)
        inverses, vectors = eigsh(operator, count, v0=start, tol=1e-10, maxiter=30)
        values = 1 / inverses[::-1] - shift
        # Lanczos can miss a repeated eigenvalue. By Sylvester's law of inertia, the negative
        # pivots count the eigenvalues up to the last one found.
        below = np.count_nonzero(factorise(-values[-1] * (1 + 1e-6) - shift / 1e4).U.diagonal() < 0)
    except RuntimeError:  # no convergence, or a zero pivot
        return None
    return (values, vectors.T[::-1]) if below == len(null) + count else None


def _is_flat(W: csr_array) -> bool:
    """Tell whether a sweep through the graph meets about √n nodes at a time, as on a sheet."""
    n = W.shape[0]
    if W.nnz > 40 * n:
        return False
    place = np.argsort(reverse_cuthill_mckee(W, symmetric_mode=True))
    spans = np.repeat(place, np.diff(W.indptr)) - place[W.indices]
    return bool(np.mean(spans**2) < 12 * n)
