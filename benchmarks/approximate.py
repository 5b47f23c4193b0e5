"""What the options that leave classic DIANA lose and gain, as adjusted Rand indices."""

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.ensemble import IsolationForest
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import LocalOutlierFactor

from pydiana import Diana

K = 5


def line(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    line(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def spread(scores):
    return f"{np.mean(scores):.2f} ({min(scores):.2f})"


def sampling(n=50_000, sizes=(500, 2000, 10_000), seeds=range(10)):
    """Compare `max_samples` with the exact labels: the mean over data sets, and the worst."""
    header("Data", *(f"`max_samples={size}`" for size in sizes))
    kinds = {
        "separate blobs": {"centers": K},
        "overlapping blobs": {"centers": K, "cluster_std": 4},
        "one blob": {"centers": 1},
    }
    for name, shape in kinds.items():
        scores = []
        for seed in seeds:
            table = make_blobs(n, 8, **shape, random_state=seed)[0]
            exact = Diana(K).fit_predict(table)
            sampled = (Diana(K, max_samples=size).fit_predict(table) for size in sizes)
            scores.append([adjusted_rand_score(exact, labels) for labels in sampled])
        line(name, *map(spread, zip(*scores, strict=True)))


def dirty(n=1000, seeds=range(20)):
    """Score the blobs' own rows against the truth. Those set aside count as one more cluster."""
    options = {
        "classic DIANA": {},
        '`splinter="median"`': {"splinter": "median"},
        "`IsolationForest()`": {"outlier_detector": IsolationForest()},
        "`IsolationForest(contamination=0.05)`": {
            "outlier_detector": IsolationForest(contamination=0.05)
        },
        "`LocalOutlierFactor()`": {"outlier_detector": LocalOutlierFactor()},
    }
    reaches = {"No outliers": 0, "5% out to 20": 20, "5% out to 100": 100}
    header("Option", *reaches)
    for name, settings in options.items():
        cells = []
        for reach in reaches.values():
            scores = []
            for seed in seeds:
                table, truth = make_blobs(n, 8, centers=K, random_state=seed)
                clean = n - n // 20 * (reach > 0)
                table[clean:] = np.random.default_rng(seed).uniform(-reach, reach, (n - clean, 8))
                labels = Diana(K, **settings).fit_predict(table)
                scores.append(adjusted_rand_score(truth[:clean], labels[:clean]))
            cells.append(spread(scores))
        line(name, *cells)


if __name__ == "__main__":
    sampling()
    print()
    dirty()
