"""R's ``1 - cor``, from one row to the sixteen rows in ``features[:, start:]``.

R rounds differently once any value is missing, even for two complete rows, so each method has a
"pairwise" form. docs/method.md lists R's steps. `like` gives the platform's long double.
"""

from pydiana._dissimilarity import extended as x
from pydiana._dissimilarity.rank_sums import rank_sums
from pydiana._dissimilarity.x87 import sum_and_error
from pydiana._runtime import (
    Doubles,
    Lanes,
    absolute,
    inlined,
    lanes,
    load,
    pasted,
    subroutine,
    where,
)

# A row's features are its standard deviation, which is NaN if a value is missing, its mean, and
# then its values or ranks. For `kendall`, they are that deviation, its number of untied pairs of
# columns, and then bit sets of the rising pairs and of the falling pairs in turn.
SPREAD, MEAN, VALUES = range(3)
UNTIED = MEAN

_ROUNDS_ONCE = 1024  # a quotient by no more than this has no run of bits that would round twice


@inlined
def _distance(correlation: Lanes) -> Lanes:
    """Subtract from 1 what R has clamped to [-1, 1]. NaN stays."""
    return 1.0 - lanes.larger(-1.0, where(correlation > 1.0, 1.0, correlation))


@inlined
def variance(features: Doubles, start: int, like: x.Like) -> Lanes:
    """Return R's variance of sixteen rows whose means are known."""
    total, means = x.extend(lanes.repeat(0.0), like), load(features, MEAN, start)
    for k in range(VALUES, len(features)):
        centred = x.difference(load(features, k, start), means, like)
        total = x.add_product(total, centred, centred)
    return _quotient(total, len(features) - VALUES - 1)


@inlined
def _quotient(total: x.Extended, divisor: int) -> Lanes:
    return x.to_double(x.divide(total, x.extend(lanes.repeat(divisor), total)))


@inlined
def pearson(row: Doubles, features: Doubles, start: int, count: int, like: x.Like) -> Lanes:
    """Bracket R's covariance, and take its own steps only if the two ends differ in distance."""
    p = row.size - VALUES
    spreads = load(features, SPREAD, start) * row[SPREAD]
    norms, means = spreads * (p - 1), load(features, MEAN, start)
    # On top of this offset, each step of the sum is exact, and so reveals what it rounded away.
    total = offset = norms * 4.0
    lost = partial_sums = lanes.repeat(0.0)
    for k in range(VALUES, VALUES + p):
        a, a_low = sum_and_error(row[k], -row[MEAN])
        b, b_low = sum_and_error(load(features, k, start), 0.0 - means)
        before, total = total, lanes.fused(a, b, total)
        lost += lanes.fused(a, b_low, lanes.fused(a_low, b, lanes.fused(a, b, before - total)))
        partial_sums += absolute(total - offset)
    roundoff = x.roundoff(like)
    doubt = partial_sums * roundoff + norms * (4.5 * roundoff + 2.0**-100 * p * p)
    total, per_term = total - offset, 1 / (p - 1)
    quotient = total * per_term
    remainder = lanes.fused(quotient, 1 - p, total) + lost
    least = _distance((quotient + (remainder + doubt) * per_term) / spreads)
    most = _distance((quotient + (remainder - doubt) * per_term) / spreads)
    if not lanes.as_bits((most > least) & lanes.first_lanes(count)):
        return least
    exact, mean = x.extend(lanes.repeat(0.0), like), lanes.repeat(row[MEAN])
    for k in range(VALUES, VALUES + p):
        mine = x.difference(lanes.repeat(row[k]), mean, like)
        exact = x.add_product(exact, mine, x.difference(load(features, k, start), means, like))
    return _distance(_quotient(exact, p - 1) / spreads)


@subroutine
def pairwise_pearson(row: Doubles, features: Doubles, start: int, like: x.Like) -> Lanes:
    count = lanes.repeat(0.0)
    sum_a = sum_b = ab = aa = bb = x.extend(count, like)
    for k in range(VALUES, row.size):
        a, b = lanes.repeat(row[k]), load(features, k, start)
        both = absolute(a + b) >= 0.0
        sum_a = x.add(sum_a, x.extend(where(both, a, 0.0), like))
        sum_b = x.add(sum_b, x.extend(where(both, b, 0.0), like))
        count += where(both, 1.0, 0.0)
    less_a = x.negate(x.divide(sum_a, x.extend(count, like)))
    less_b = x.negate(x.divide(sum_b, x.extend(count, like)))
    for k in range(VALUES, row.size):
        a, b = lanes.repeat(row[k]), load(features, k, start)
        both = absolute(a + b) >= 0.0
        from_a = x.zero_unless(both, x.add(x.extend(a, like), less_a))
        from_b = x.zero_unless(both, x.add(x.extend(b, like), less_b))
        ab = x.add_product(ab, from_a, from_b)
        aa = x.add_product(aa, from_a, from_a)
        bb = x.add_product(bb, from_b, from_b)
    divisor = x.extend(count - 1.0, like)
    spreads = x.multiply(x.square_root(x.divide(aa, divisor)), x.square_root(x.divide(bb, divisor)))
    return _distance(x.to_double(x.divide(x.divide(ab, divisor), spreads)))


@inlined
def spearman(row: Doubles, features: Doubles, start: int, like: x.Like) -> Lanes:
    """Sums of products of ranks are exact in doubles, and centring one side is enough."""
    total, divisor = lanes.repeat(0.0), row.size - VALUES - 1
    for k in range(VALUES, row.size):
        total += load(features, k, start) * (row[k] - row[MEAN])
    total = (
        total / divisor if divisor <= _ROUNDS_ONCE else _quotient(x.extend(total, like), divisor)
    )
    return _distance(total / (load(features, SPREAD, start) * row[SPREAD]))


@inlined
def _concordance(row: Doubles, features: Doubles, start: int) -> Lanes:
    """Count in bit sets. A pair of columns with a missing value is in both sets, and cancels."""
    agreeing = opposed = lanes.repeat(0.0)
    for k in range(VALUES, row.size, 2):
        rising, falling = load(features, k, start), load(features, k + 1, start)
        agreeing += lanes.common_bits(rising, row[k]) + lanes.common_bits(falling, row[k + 1])
        opposed += lanes.common_bits(rising, row[k + 1]) + lanes.common_bits(falling, row[k])
    return (agreeing - opposed) * 2.0  # R counts each pair of columns both ways round


@inlined
def kendall(row: Doubles, features: Doubles, start: int) -> Lanes:
    spreads = load(features, SPREAD, start) * row[SPREAD]
    return _distance(_concordance(row, features, start) / spreads)


@inlined
def pairwise_kendall(row: Doubles, features: Doubles, start: int, like: x.Like) -> Lanes:
    total = _concordance(row, features, start)
    mine, theirs = lanes.repeat(row[UNTIED]), load(features, UNTIED, start)
    for k in range(VALUES, row.size, 2):
        rising, falling = load(features, k, start), load(features, k + 1, start)
        up, down = row[k], row[k + 1]
        my_gaps, their_gaps = lanes.bit_and(up, down), lanes.bit_and(rising, falling)
        shared = lanes.common_bits(my_gaps, their_gaps) * 2.0
        mine += shared - lanes.common_bits(up, their_gaps) - lanes.common_bits(down, their_gaps)
        theirs += shared - lanes.common_bits(rising, my_gaps) - lanes.common_bits(falling, my_gaps)
    return _from_pairwise_sums(total, mine * 2.0, theirs * 2.0, lanes.repeat(1.0), like)


@pasted
def by_ranks(
    row: Doubles,
    features: Doubles,
    start: int,
    count: int,
    concordance: bool,
    pairwise: bool,
    like: x.Like,
) -> Lanes:
    """Compare one pair of rows at a time: pairwise Spearman, or Kendall for very wide rows."""
    ab, aa, bb, divisor = rank_sums(row[VALUES:], features[VALUES:], start, count, concordance)
    if pairwise:
        return _from_pairwise_sums(ab, aa, bb, divisor, like)
    return _distance(ab / (load(features, SPREAD, start) * row[SPREAD]))


@subroutine
def _from_pairwise_sums(ab: Lanes, aa: Lanes, bb: Lanes, divisor: Lanes, like: x.Like) -> Lanes:
    by = x.extend(divisor, like)
    spread_a = x.to_double(x.square_root(x.divide(x.extend(aa, like), by)))
    spread_b = x.to_double(x.square_root(x.divide(x.extend(bb, like), by)))
    return _distance(x.to_double(x.divide(x.extend(ab, like), by)) / (spread_a * spread_b))
