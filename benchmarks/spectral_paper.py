"""Write reports/spectral-paper.md: python benchmarks/spectral_paper.py FOLDER"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.sparse.csgraph import connected_components
from sklearn import cluster, datasets
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale
from spectral_common import PAPER, SCORES, read_labelled, run, table, with_mean

from pydiana import ApolloniusSpectral, diana

CLAIMS = {  # the paper's NMI and accuracy
    "Iris": (0.460, 0.687),
    "Wine": (0.853, 0.955),
    "Digits": (0.892, 0.892),
    "Breast cancer": (0.645, 0.935),
    "Blobs": (0.759, 0.860),
    "Moons": (1.0, 1.0),
    "Olivetti": (0.793, 0.552),
    "Diabetes": (0.793, 0.379),
    "R15": (0.94, 0.92),
}
FOUR, SIX = list(CLAIMS)[:4], list(CLAIMS)[:6]
ABLATIONS = {
    "Gaussian kernel": {"affinity": "gaussian", "epsilon": None},
    "symmetric Laplacian": {"laplacian": "symmetric"},
    "random-walk Laplacian": {"laplacian": "random_walk"},
    "plain (union) graph": {"graph": "union"},
    "strictly mutual graph": {"graph": "mutual"},
    "unweighted": {"affinity": "unweighted"},
}
CLOSE = 0.005
DRAWS = 100


def load(folder):
    return {
        "Iris": datasets.load_iris(return_X_y=True),
        "Wine": datasets.load_wine(return_X_y=True),
        "Digits": datasets.load_digits(return_X_y=True),
        "Breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "Blobs": datasets.make_blobs(300, random_state=42),
        "Moons": datasets.make_moons(300, noise=0.05, random_state=42),
        "Olivetti": read_labelled(folder / "olivetti.csv.gz"),
        "Diabetes": datasets.load_diabetes(return_X_y=True),
        "R15": read_labelled(folder / "r15.csv.gz"),
    }


def all_labels(X, c):
    scaled = minmax_scale(X)
    radius = np.median(NearestNeighbors(n_neighbors=10).fit(scaled).kneighbors()[0][:, -1])
    peers = {
        "k-means": cluster.KMeans(c, n_init=10, random_state=42),
        "spectral": cluster.SpectralClustering(c, affinity="nearest_neighbors", random_state=42),
        "agglomerative": cluster.AgglomerativeClustering(c),
        "DBSCAN": cluster.DBSCAN(radius),
        "HDBSCAN": cluster.HDBSCAN(copy=True),
    }
    methods = {
        "paper's settings": ApolloniusSpectral(c, **PAPER).fit_predict(X),
        "pydiana's default": ApolloniusSpectral(c, random_state=42).fit_predict(X),
        **{name: peer.fit_predict(scaled) for name, peer in peers.items()},
        "DIANA": diana(scaled).cut(c),
    }
    ablated = {
        name: ApolloniusSpectral(c, **PAPER | change).fit_predict(X)
        for name, change in ABLATIONS.items()
    }
    plain = cluster.KMeans(c, n_init=1, random_state=42).fit_predict(scaled)
    return methods | ablated | {"no embedding": plain}


def arbitrary_draws(X, truth):
    """Return the graph's parts and, if several, the scores under other bases of its null space."""
    c = len(np.unique(truth))
    model = ApolloniusSpectral(c + 1, **PAPER | {"drop_first": False}).fit(X)
    parts = connected_components(model.affinity_matrix_)[0]
    draws = []
    for seed in range(DRAWS if parts > 1 else 0):
        vectors, zeros = model.embedding_.copy(), min(parts, c + 1)
        vectors[:, :zeros] @= stats.ortho_group.rvs(zeros, random_state=seed)
        labels = cluster.KMeans(c, n_init=1, random_state=42).fit_predict(vectors[:, 1:])
        draws.append([SCORES[name](truth, labels) for name in ("NMI", "accuracy")])
    return parts, np.array(draws)


def by_set(sets, scores):
    rows = {}
    for name, claim in CLAIMS.items():
        ours = [scores[score].loc[name, "paper's settings"] for score in ("NMI", "accuracy")]
        parts, draws = arbitrary_draws(*sets[name])
        verdict, spread = "reproduced" if close(ours, claim) else "not reproduced", ""
        if parts > 1:
            low, high = draws.min(axis=0), draws.max(axis=0)
            spread = f"{low[0]:.3f} to {high[0]:.3f} / {low[1]:.3f} to {high[1]:.3f}"
            verdict = "fragile" if close(np.clip(claim, low, high), claim) else "not reproduced"
        pair = "{:.3f} / {:.3f}".format
        rows[name] = [pair(*claim), pair(*ours), parts, spread, f"**{verdict}**"]
    columns = ["Paper", "Ours", "Parts", "Range over null bases", "Verdict"]
    return pd.DataFrame(rows.values(), rows, columns)


def close(ours, claim):
    return np.allclose(ours, claim, rtol=0, atol=CLOSE)


def summaries(scores):
    nmi, three = scores["NMI"], ["paper's settings", "spectral", "k-means"]
    six = nmi.loc[SIX, three]
    ranks = six.rank(axis=1, ascending=False).mean()
    claims = {
        "Mean ARI on the first four sets": (0.788, scores["ARI"].loc[FOUR, three[0]].mean()),
        "Mean NMI": (0.739, nmi[three[0]].mean()),
        "Mean NMI, Gaussian kernel": (0.691, nmi["Gaussian kernel"].mean()),
        "Mean NMI, no embedding": (0.552, nmi["no embedding"].mean()),
        "Wilcoxon p against spectral": (0.031, wilcoxon(six[three[0]], six["spectral"])),
        "Wilcoxon p against k-means": (0.016, wilcoxon(six[three[0]], six["k-means"])),
        "Friedman χ²": (10.33, stats.friedmanchisquare(*six.to_numpy().T).statistic),
    }
    for name, rank in zip(three, (1.17, 2.0, 2.83), strict=True):
        claims[f"Mean rank, {name}"] = (rank, ranks[name])
    frame = pd.DataFrame(claims, ["Paper", "Ours"]).T
    verdicts = [
        "**reproduced**" if close(*pair) else "**not reproduced**" for pair in claims.values()
    ]
    return frame.assign(Verdict=verdicts)


def wilcoxon(a, b):
    return stats.wilcoxon(a, b).pvalue if (a != b).any() else 1.0


def rank_tests(frame):
    """Friedman's test of the columns over the rows, and Nemenyi's and Wilcoxon's of each pair."""
    n, k = frame.shape
    ranks = frame.rank(axis=1, ascending=False).mean()
    error = np.sqrt(k * (k + 1) / (12 * n))
    friedman = stats.friedmanchisquare(*frame.to_numpy().T)
    pairs = {
        f"{a} against {b}": {
            "Difference in mean rank": ranks[a] - ranks[b],
            "Nemenyi p": stats.studentized_range.sf(abs(ranks[a] - ranks[b]) / error, k, np.inf),
            "Wilcoxon p, uncorrected": wilcoxon(frame[a], frame[b]),
        }
        for a, b in combinations(frame, 2)
        if a in frame.columns[:2]
    }
    critical = stats.studentized_range.ppf(0.95, k, np.inf) * error
    return (
        f"By NMI over {n} sets and {k} methods, Friedman's χ² is {friedman.statistic:.2f} "
        f"(p = {friedman.pvalue:.2g}). Nemenyi's critical difference at 5% is {critical:.2f}; "
        f"a negative difference favours the first method.\n\n{table(pd.DataFrame(pairs).T, 'Pair')}"
    )


def report(folder):
    """Set each of the paper's claims beside our figure. Needs olivetti.csv.gz and r15.csv.gz."""
    sets = load(folder)
    labels = {name: all_labels(X, len(np.unique(truth))) for name, (X, truth) in sets.items()}
    scores = {
        title: pd.DataFrame(
            {
                name: {method: float(score(truth, found)) for method, found in labels[name].items()}
                for name, (_, truth) in sets.items()
            }
        ).T
        for title, score in SCORES.items()
    }
    nmi = scores["NMI"]
    ablated = [*ABLATIONS, "no embedding"]
    methods = list(nmi.columns.drop(ablated))
    comparison = "\n\n".join(table(with_mean(f[methods]), title) for title, f in scores.items())
    gain = nmi["paper's settings"].mean() - nmi["unweighted"].mean()
    settings = ", ".join(f"{name}={value!r}" for name, value in PAPER.items())
    return f"""\
# The Apollonius spectral paper, reproduced

The paper (in Persian; corresponding author Shahin Pourbahrami, accepted 2026) was available only as
text that had lost its formulas and tables. **The kernel, 1 / (d + ε), and these settings were
recovered by experiment**, as the one setting found that gives several of its figures at once:

    ApolloniusSpectral(c, {settings})

So "not reproduced" means that these settings do not give the figure, not that the paper is wrong.

## NMI / accuracy on each set

A figure is *reproduced* if both scores are within {CLOSE} of the paper's. Where the graph falls
into parts, the eigenvector that the method drops is an arbitrary one of several with eigenvalue
zero. The figure is then *fragile* if it lies in the range of {DRAWS} random choices.

{table(by_set(sets, scores), "Set")}

Diabetes is scikit-learn's 442-row regression set, with each of its distinct targets as a class. The
paper describes the 768-row Pima set, on whose two classes accuracy cannot fall below 0.5. Blobs and
Moons have 300 rows and seed 42; the noise of Moons, 0.05, is assumed.

## Means and tests

The text does not say which sets each figure covers. Mean NMI is taken here over all nine, and the
tests over the NMI of the first six, two-sided, with scikit-learn's `nearest_neighbors` as plain
spectral clustering. Each figure includes fragile sets, and so depends on an arbitrary choice.

{table(summaries(scores), "Claim")}

With six sets the smallest two-sided Wilcoxon p is 0.031, so 0.016 would be one-sided or from seven.
The paper's own mean ranks give χ² = 8.33 on six sets.

## Ablations

Each column changes one thing in the paper's settings. The paper calls its graph mutual, but its
figures come from the averaged one, so both other graphs are shown. The Gaussian's width is the
median distance to the last neighbour. Against unweighted edges, which the paper does not try,
**the kernel changes mean NMI by {gain:+.3f}**. The [quality report](spectral-quality.md) measures
the same for pydiana's default.

{table(with_mean(nmi[["paper's settings", *ablated]]), "NMI")}

## Other methods

All see min-max scaled data. "spectral" is scikit-learn's with `nearest_neighbors`, and
agglomerative is Ward's. DBSCAN's radius is the median distance to the tenth neighbour. It and
HDBSCAN are not told the number of classes, and their noise counts as one cluster.

{comparison}

{rank_tests(nmi[methods])}

Olivetti is from AT&T Laboratories Cambridge, R15 from Veenman, Reinders and Backer (2002), and the
other sets from scikit-learn.
"""


if __name__ == "__main__":
    run(report, __file__)
