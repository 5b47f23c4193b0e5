"""Features whose simple comparison gives one minus the cosine or a correlation of two rows."""

import numpy as np

from pydiana._runtime import Doubles, allocate, kernel

_BITS = 52  # of a double, free for use once 2**52 is added


def unit_vectors(values: Doubles, metric: str) -> Doubles:
    """Rank, centre and scale each row as `metric` needs."""
    if metric == "spearman":
        from scipy.stats import rankdata

        values = rankdata(values, axis=1)
    # A power of two scales exactly, and keeps the squares from overflowing.
    values = np.ldexp(values, -np.frexp(np.abs(values).max(axis=1, keepdims=True))[1])
    if metric != "cosine":
        values -= values.mean(axis=1, keepdims=True)
    values /= np.sqrt(np.square(values).sum(axis=1, keepdims=True))
    return values


def pair_bits(values: Doubles) -> Doubles:
    """Record, for each row and pair of columns, whether the row rises or falls between them."""
    n, p = values.shape
    width = 1 + 2 * -(-(p * (p - 1) // 2) // _BITS)
    what = f"Kendall's correlation of {n:,} rows in {p:,} columns"
    out = allocate(n * width, what, "Use 'spearman', or fewer columns.").reshape(n, width)
    _fill_pair_bits(values, out)
    return out


@kernel
def _fill_pair_bits(values: Doubles, out: Doubles) -> None:
    n, p = values.shape
    for i in range(n):
        word, bit, rising, falling, untied = 1, 0, 0, 0, 0
        for a in range(p):
            for b in range(a + 1, p):
                up, down = int(values[i, a] < values[i, b]), int(values[i, a] > values[i, b])
                rising, falling, untied = (
                    rising | up << bit,
                    falling | down << bit,
                    untied + up + down,
                )
                bit += 1
                if bit == _BITS or a == p - 2:
                    # The shared exponent adds the same count to agreements and disagreements.
                    out[i, word], out[i, word + 1] = 2.0**_BITS + rising, 2.0**_BITS + falling
                    word, bit, rising, falling = word + 2, 0, 0, 0
        out[i, 0] = untied


def kendall_by_sorting(a: Doubles, b: Doubles) -> float:
    """Compare two rows that are too long for their pairs of columns to be listed."""
    from scipy.stats import kendalltau

    return 1 - kendalltau(a, b, method="asymptotic").statistic
