"""The smallest eigenpairs of a large Laplacian, by preconditioned block iteration (LOBPCG).

scipy's `lobpcg` stops on the plain residual, which says little when the eigenvalues themselves
are near 1e-7, as they are for large neighbour graphs. This stops on the vectors' own error.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array

from pydiana._runtime import Doubles, allocate
from pydiana._spectral.multigrid import PANEL, DenseLaplacian, Laplacian

TOLERANCE = 1e-6
_COLUMNS = 4096  # rotated at a time, which spares a second copy of the basis


def smallest_eigenpairs(
    W: csr_array, mass: Doubles, null: Doubles, count: int, max_iter: int
) -> tuple[Doubles, Doubles, int]:
    """Return eigenvalues and vectors (rows) of M^-½ L M^-½ outside `null`, and the iterations."""
    n, root, degrees = len(mass), np.sqrt(mass), W @ np.ones(len(mass))
    rounding = 1e-14 * (degrees / mass).max()
    shift = 10 * rounding
    laplacian = (DenseLaplacian if 2 * W.nnz > n * n else Laplacian)(
        W, shift * mass + (degrees == 0)
    )
    # Spare vectors keep a near tie after the last wanted one from stalling it.
    block = count + 2 + count // 8
    # The basis holds the estimates, then their last steps, then the new directions.
    space = allocate(
        6 * block * n, f"Solving for {count:,} eigenvectors", "Ask for fewer clusters."
    )
    basis, images = space.reshape(2, 3 * block, n)
    projected = np.zeros((3 * block, 3 * block))
    directions = _without(np.random.default_rng(0).random((block, n)) - 0.5, null)
    directions = _without(_by_panels(laplacian.solve, directions, root), null)
    directions = qr(directions.T, mode="economic", overwrite_a=True)[0].T
    size, active, errors = 0, np.arange(block), np.full(block, np.inf)
    for iteration in range(1, max_iter + 1):
        # The second pass removes what rounding left of the first.
        directions = _orthonormal(_without(_orthonormal(directions), null, basis[:size]))
        end = size + len(directions)
        basis[size:end] = directions
        images[size:end] = _by_panels(laplacian.multiply, directions, 1 / root, laplacian.lanes)
        projected[size:end, :end] = images[size:end] @ basis[:end].T
        values, rotation = np.linalg.eigh(projected[:end, :end])
        steps = np.linalg.qr(rotation[active, block:].T)[0]
        kept = np.hstack([rotation[:, :block], rotation[:, block:] @ steps])
        size = kept.shape[1]
        for start in range(0, n, _COLUMNS):
            for rows in basis[:, start : start + _COLUMNS], images[:, start : start + _COLUMNS]:
                rows[:size] = kept.T @ rows[:end]
        overlap = kept.T @ rotation
        projected[:size, :size] = (overlap * values) @ overlap.T

        if iteration > 1:
            # A spare vector is worth improving only while it is near the wanted ones.
            near = max(count, int(np.searchsorted(values[:block], 2 * values[count - 1])))
            active = np.flatnonzero(errors[:near] > TOLERANCE)
        residuals = images[active] - values[active, None] * basis[active]
        # L⁻¹ times its residual is about the error of a vector.
        directions = _without(_by_panels(laplacian.solve, residuals, root), null, basis[:size])
        errors[active] = np.where(_norms(residuals) > rounding, _norms(directions), 0)
        if errors[:count].max() <= TOLERANCE:
            return values[:count] - shift, basis[:count].copy(), iteration
    raise ValueError(
        f"The eigensolver did not converge in max_iter={max_iter} iterations: its error is "
        f"{errors[:count].max():.1g}, and {TOLERANCE:g} is needed. This happens when many "
        "eigenvalues nearly tie: the graph has fewer clusters than were asked for, or its kernel "
        "is so narrow that it all but falls apart. Raise max_iter, change n_clusters or widen "
        "the kernel."
    )


def _by_panels(
    operator: Callable[[Doubles], Doubles], rows: Doubles, scale: Doubles, lanes: int = PANEL
) -> Doubles:
    """Apply diag(scale) · operator · diag(scale) to each row."""
    result = np.empty_like(rows)
    for start in range(0, len(rows), lanes):
        some = rows[start : start + lanes]
        panel = np.zeros((len(scale), lanes))
        for lane, row in enumerate(some):
            np.multiply(row, scale, out=panel[:, lane])
        for lane, column in enumerate(operator(panel).T[: len(some)]):
            np.multiply(column, scale, out=result[start + lane])
    return result


def _norms(rows: Doubles) -> Doubles:
    return np.sqrt(np.vecdot(rows, rows))


def _without(rows: Doubles, *others: Doubles) -> Doubles:
    """Remove from `rows`, in place, what lies along the orthonormal `others`."""
    for other in others:
        rows -= np.dot(rows @ other.T, other)
    return rows


def _orthonormal(rows: Doubles) -> Doubles:
    """Return an orthonormal basis of `rows`, less any that depend on the others."""
    gram = rows @ rows.T
    scale = np.maximum(gram.diagonal(), np.finfo(float).tiny) ** -0.5
    values, vectors = np.linalg.eigh(scale[:, None] * gram * scale)
    independent = values > 1e-14
    return np.dot(vectors[:, independent].T * scale / np.sqrt(values[independent, None]), rows)
