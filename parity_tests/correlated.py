"""Tables on which the last bit of a correlation decides the tree."""

import numpy as np

METHODS = ("pearson", "spearman", "kendall")


def _copies(rng, n, p):
    kinds = rng.normal(size=(rng.integers(2, 12), p))
    return kinds[rng.integers(len(kinds), size=n)]


def _symmetric(rng, n, p):
    """Every rotation of a few rows, equally often and rescaled, so that unlike rows tie."""
    kinds = np.array([np.roll(row, k) for row in rng.integers(1, 6, (2, p)) for k in range(p)])
    rows = kinds[rng.permutation(np.arange(n // len(kinds) * len(kinds) or n) % len(kinds))]
    return rows * rng.choice([1, 3, 0.7], (len(rows), 1))


KINDS = {
    "normal": lambda rng, n, p: rng.normal(size=(n, p)),
    "likert": lambda rng, n, p: rng.integers(1, 6, (n, p)),
    "binary": lambda rng, n, p: rng.integers(0, 2, (n, p)),
    "rounded": lambda rng, n, p: rng.normal(size=(n, p)).round(1),
    "duplicates": _copies,
    "near duplicates": lambda rng, n, p: (
        _copies(rng, n, p) + rng.normal(size=(n, p)) * 10.0 ** -rng.integers(4, 16)
    ),
    "affine duplicates": lambda rng, n, p: (
        _copies(rng, n, p) * rng.choice([1, 3, 0.1, -7], (n, 1)) + rng.integers(0, 9, (n, 1))
    ),
    "offset": lambda rng, n, p: rng.normal(size=(n, p)).round(1) + 10.0 ** rng.integers(3, 15),
    "scales": lambda rng, n, p: rng.normal(size=(n, p)) * 10.0 ** rng.integers(-20, 20, (n, p)),
    "symmetric": _symmetric,
}


def table(kind, seed, n, p, missing=0.0):
    """Draw a table. Its first two columns are complete and differ, so every pair correlates."""
    rng = np.random.default_rng(seed)
    rows = KINDS[kind](rng, n, p).astype(float)
    if missing:
        rows[:, 2:][rng.random((len(rows), p - 2)) < missing] = np.nan
    flat = rows[:, 0] == rows[:, 1] if missing else np.ptp(rows, axis=1) == 0
    rows[flat, 0] += 1
    return rows
