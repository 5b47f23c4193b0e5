"""The inputs of well-known DIANA tutorials, rebuilt from their recipes."""

import numpy as np
from sklearn.datasets import make_blobs


def _survey(seed, rows, ranges):
    rng = np.random.RandomState(seed)
    return np.column_stack([rng.randint(low, high, rows) for low, high in ranges]).astype(float)


def _shop_users():
    rng = np.random.RandomState(42)
    groups = [
        [(30, 5), (5, 1), (1000, 100)],
        [(15, 3), (2, 0.5), (300, 50)],
        [(5, 2), (0.5, 0.2), (50, 20)],
    ]
    return np.vstack([np.column_stack([rng.normal(*c, 20) for c in group]) for group in groups])


TUTORIALS = {
    "three groups": np.array(
        [[1, 1], [1, 2], [2, 1], [8, 8], [8, 9], [9, 8], [20, 2], [21, 2], [20, 3]], float
    ),
    "outlier": np.array(
        [[1, 1], [1, 2], [2, 1], [2, 2], [10, 10], [10, 11], [11, 10], [50, 50]], float
    ),
    "bank": _survey(42, 120, [(20, 65), (20, 150), (5, 100), (10, 500), (0, 10), (0, 2)]),
    "incidents": _survey(10, 100, [(1, 10), (0, 10), (0, 10), (1, 5), (0, 10), (1, 4)]),
    "blobs": make_blobs(120, centers=3, cluster_std=[0.7, 0.9, 0.8], random_state=42)[0],
    "shop users": _shop_users(),
}
