"""The smallest eigenpairs of a large Laplacian, by preconditioned block iteration (LOBPCG).

scipy's `lobpcg` stops on the plain residual, which says little when the eigenvalues themselves
are near 1e-7, as they are for large neighbour graphs. This stops on the error relative to them.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from pydiana._spectral.features import Floats
from pydiana._spectral.multigrid import PANEL, Laplacian

TOLERANCE = 1e-6


def smallest_eigenpairs(
    W: csr_array, mass: Floats, null: Floats, count: int, max_iter: int
) -> tuple[Floats, Floats, int]:
    """Return eigenvalues and vectors (rows) of M^-½ L M^-½ outside `null`, and the iterations."""
    n, laplacian, root = len(mass), Laplacian(W), np.sqrt(mass)
    rounding = 1e-14 * (laplacian.diagonal / mass).max()
    # Spare vectors keep a near tie after the last wanted one from stalling it.
    block = count + 2 + count // 8
    # The basis holds the estimates, then their last steps, then the new directions.
    basis, images = np.empty((3 * block, n)), np.empty((3 * block, n))
    projected = np.zeros((3 * block, 3 * block))
    noise = np.random.default_rng(0).random((block, n)) - 0.5
    noise -= (noise @ null.T) @ null
    directions = _by_panels(laplacian.solve, noise, root)
    size, active, error = 0, np.arange(0), np.inf
    for iteration in range(1, max_iter + 1):
        directions = _orthonormal(directions, null, basis[:size])
        end = size + len(directions)
        basis[size:end] = directions
        images[size:end] = _by_panels(laplacian.multiply, directions, 1 / root)
        projected[size:end, :end] = images[size:end] @ basis[:end].T
        values, rotation = np.linalg.eigh(projected[:end, :end])
        steps = np.linalg.qr(rotation[:block, block:][active].T)[0]
        kept = np.hstack([rotation[:, :block], rotation[:, block:] @ steps])
        size = kept.shape[1]
        basis[:size], images[:size] = kept.T @ basis[:end], kept.T @ images[:end]
        overlap = kept.T @ rotation
        projected[:size, :size] = (overlap * values) @ overlap.T

        # A spare vector is worth improving only while it is near the wanted ones.
        near = max(count, np.searchsorted(values[:block], 2 * values[count - 1]))
        if not len(active):
            active, errors = np.arange(block), np.full(block, np.inf)
        else:
            active = np.flatnonzero(errors[:near] > TOLERANCE)
        residuals = images[active] - values[active, None] * basis[active]
        directions = _by_panels(laplacian.solve, residuals, root)
        # r·L⁻¹r is about the error of an eigenvalue, and its root that of the vector.
        energy = np.einsum("ij,ij->i", residuals, directions)
        settled = np.einsum("ij,ij->i", residuals, residuals) < rounding**2
        errors[active] = np.where(settled, 0, np.sqrt(np.abs(energy / values[count])))
        if (error := errors[:count].max()) <= TOLERANCE:
            return values[:count], basis[:count].copy(), iteration
    raise ValueError(
        f"The eigensolver did not converge in max_iter={max_iter} iterations: its error is "
        f"{error:.1g}, and {TOLERANCE:g} is needed. This happens when many eigenvalues nearly "
        "tie, as when the graph has fewer clusters than were asked for. Raise max_iter, or "
        "change the number of clusters or neighbours."
    )


def _by_panels(operator: Callable[[Floats], Floats], rows: Floats, scale: Floats) -> Floats:
    """Apply diag(scale) · operator · diag(scale) to each row."""
    result = np.empty_like(rows)
    for start in range(0, len(rows), PANEL):
        some = rows[start : start + PANEL]
        panel = np.zeros((len(scale), PANEL))
        for lane, row in enumerate(some):
            np.multiply(row, scale, out=panel[:, lane])
        for lane, column in enumerate(operator(panel).T[: len(some)]):
            np.multiply(column, scale, out=result[start + lane])
    return result


def _orthonormal(rows: Floats, *others: Floats) -> Floats:
    """Return an orthonormal basis of what `rows` add to the orthonormal `others`."""
    for _ in range(2):  # the second pass removes what rounding left of the first
        for other in others:
            rows -= (rows @ other.T) @ other
        gram = rows @ rows.T
        scale = np.maximum(gram.diagonal(), np.finfo(float).tiny) ** -0.5
        values, vectors = np.linalg.eigh(scale[:, None] * gram * scale)
        independent = values > 1e-14
        rows = (vectors[:, independent].T * scale / np.sqrt(values[independent, None])) @ rows
    return rows
