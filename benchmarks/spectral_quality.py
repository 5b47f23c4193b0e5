"""Write reports/spectral-quality.md: python benchmarks/spectral_quality.py FOLDER"""

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import minmax_scale
from spectral_common import PAPER, read_labelled, run, table, with_mean

from pydiana import ApolloniusSpectral
from pydiana._dissimilarity import learn_scaling

SEEDS = range(3)
VARIANTS = {
    "unweighted edges": {"affinity": "unweighted"},
    "Gaussian edges": {"affinity": "gaussian"},
    "`power=1`": {"power": 1},
    "mutual graph": {"graph": "mutual"},
    "averaged graph": {"graph": "average"},
    "no spanning tree": {"connect": False},
    "plain min-max scaling": {"scaling": "minmax"},
    "labels by DIANA": {"assign_labels": "diana"},
    "the paper's settings": PAPER,
}
SHAPES = {
    "moons, noise 0.05": lambda n: datasets.make_moons(n, noise=0.05, random_state=7),
    "moons, noise 0.1": lambda n: datasets.make_moons(n, noise=0.1, random_state=7),
    "circles, noise 0.05": lambda n: datasets.make_circles(
        n, noise=0.05, factor=0.5, random_state=7
    ),
    "5 blobs in 2-D": lambda n: datasets.make_blobs(n, centers=5, cluster_std=0.5, random_state=7),
}


def score(model, X, truth, seeds=SEEDS):
    model.set_params(n_clusters=len(np.unique(truth)))
    fits = (model.set_params(random_state=seed).fit_predict(X) for seed in seeds)
    return float(np.mean([adjusted_rand_score(truth, labels) for labels in fits]))


def against_peers(X, truth):
    scaled = learn_scaling(X, "trimmed").keeping_constants().apply(X)
    peer = SpectralClustering(affinity="nearest_neighbors")
    return {
        "pydiana": score(ApolloniusSpectral(), X, truth),
        "scikit-learn, same scaling": score(peer, scaled, truth),
        "scikit-learn, plain min-max": score(peer, minmax_scale(X), truth),
        "k-means, same scaling": score(KMeans(n_init=10), scaled, truth),
    }


def report(folder):
    """Score the default against scikit-learn and against its own variants."""
    sets = {
        path.name.split(".")[0]: read_labelled(path) for path in sorted(folder.glob("*.csv.gz"))
    }
    peers = pd.DataFrame({name: against_peers(*data) for name, data in sets.items()}).T
    ours, theirs = peers.mean().iloc[:2]
    lead = peers.iloc[:, 0] - peers.iloc[:, 1]
    variants = pd.Series(
        {
            name: np.mean([score(ApolloniusSpectral(**options), *data) for data in sets.values()])
            for name, options in VARIANTS.items()
        }
    )
    found = sum(
        ApolloniusSpectral("auto", n_init=1).fit(X).n_clusters_ == len(np.unique(truth))
        for X, truth in sets.values()
    )
    shapes = {
        f"{n:,} rows": {
            name: score(ApolloniusSpectral(), *make(n), seeds=[0]) for name, make in SHAPES.items()
        }
        for n in (200, 1000, 10_000, 100_000)
    }
    return f"""\
# Quality of the spectral default

Mean ARI on {len(sets)} labelled sets is **{ours:.3f}**, against {theirs:.3f} for scikit-learn's
`SpectralClustering(affinity="nearest_neighbors")` on the same scaled data: {ours - theirs:+.3f}.
pydiana is ahead by more than 0.01 on {(lead > 0.01).sum()} sets
and behind on {(lead < -0.01).sum()}.

Every method is given the true number of classes and nothing else. Each figure is the mean of
{len(SEEDS)} seeds. The default was chosen with these sets in view,
so expect a smaller lead on others.

{table(with_mean(peers), "Set")}

## What each choice is worth

Each row changes one thing in the default, except the last. The Apollonius kernel accounts for
{ours - variants["unweighted edges"]:+.3f} of the lead; the rest is the graph's.
The kernel was recovered by experiment: see the [reproduction report](spectral-paper.md).

{table(pd.DataFrame({"Mean ARI": variants, "Change": variants - ours}), "Variant")}

`n_clusters="auto"` finds the number of classes on {found} of the {len(sets)} sets.

## Generated shapes

{table(pd.DataFrame(shapes), "ARI")}

## Sources

The sets are not part of this project. Most come from M. Gagolewski's clustering benchmark suite
(SoftwareX 20:101270, 2022), which collects the FCPS, SIPU and UCI data. Wine and Breast cancer are
scikit-learn's copies of UCI data, Satellite is from R's mlbench, and Olivetti is from AT&T
Laboratories Cambridge. The classes are those of each set's authors.
"""


if __name__ == "__main__":
    run(report, __file__)
