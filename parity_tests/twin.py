"""DIANA written the slow, obvious way. It imports nothing from the package.

Objects count from 0 here, except in `merge` and the labels, which are R's.
"""

import math


def plain_sum(values):
    total = 0.0
    for value in values:  # the built-in sum compensates for rounding since Python 3.12
        total += value
    return total


def distance_matrix(rows, metric):
    def between(a, b):
        gaps = [abs(x - y) for x, y in zip(a, b, strict=True) if not math.isnan(x - y)]
        if metric == "manhattan":
            return plain_sum(gaps) * (len(a) / len(gaps))
        return math.sqrt(plain_sum(gap * gap for gap in gaps) * (len(a) / len(gaps)))

    return [[between(a, b) for b in rows] for a in rows]


def square(condensed):
    n = (1 + math.isqrt(1 + 8 * len(condensed))) // 2
    d, values = [[0.0] * n for _ in range(n)], iter(condensed)
    for i in range(n):
        for j in range(i + 1, n):
            d[i][j] = d[j][i] = next(values)
    return d


def split(d, members):
    """Return the seed, the splinter group and the rest. `max` keeps the first of equals."""

    def total(i, group):
        return plain_sum(d[i][j] for j in sorted(group))

    def gain(i):
        return total(i, rest) / (len(rest) - 1) - total(i, splinter) / len(splinter)

    seed = max(members, key=lambda i: total(i, members))
    splinter, rest = [seed], [i for i in members if i != seed]
    while len(rest) > 1 and gain(mover := max(rest, key=gain)) > 0:
        rest.remove(mover)
        splinter.append(mover)
    return seed, sorted(splinter), rest


def diana(d):
    """Return every field in R's conventions, and the splits."""
    n, splits = len(d), []

    def divide(members):
        if len(members) == 1:
            return members, []
        seed, splinter, rest = split(d, members)
        diameter = max(d[i][j] for i in members for j in members)
        splits.append((members, splinter, seed, diameter))
        left, right = (divide(part) for part in sorted([splinter, rest]))
        return left[0] + right[0], [*left[1], diameter, *right[1]]

    order, height = divide(list(range(n)))
    edges = [min(height[max(k - 1, 0) : k + 1]) for k in range(n)]
    top = max(height)
    dc = plain_sum(1 - edge / top for edge in edges) / n if top else math.nan

    node = [-(i + 1) for i in range(n)]  # the cluster that each object is now in
    merge, partitions = [], [list(range(1, n + 1))]
    for row, gap in enumerate(sorted(range(n - 1), key=lambda gap: (height[gap], -gap)), 1):
        merge.append([node[order[gap]], node[order[gap + 1]]])
        node = [row if each in merge[-1] else each for each in node]
        partitions.append([list(dict.fromkeys(node)).index(each) + 1 for each in node])

    at = [order.index(i) for i in range(n)]
    return {
        "order": [i + 1 for i in order],
        "height": height,
        "dc": dc,
        "merge": merge,
        "ks": list(range(n, 0, -1)),
        "cut_k": partitions,
        "cut_heights": height,
        "cut_height": [partitions[sum(h <= limit for h in height)] for limit in height],
        "cophenetic": [
            max(height[min(at[i], at[j]) : max(at[i], at[j])])
            for i in range(n)
            for j in range(i + 1, n)
        ],
        "splits": splits,
    }
