"""Group genes by the shape of their expression over time, as R's DEGreport::degPatterns does.

Replicates are averaged, the dissimilarity is (1 - Kendall's tau)², the tree is cut at a height
equal to its divisive coefficient, and only clusters of more than 15 genes are kept. The 3,000
genes are simulated: most rise, fall, peak or dip, and ten swing to and fro.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import pydiana

rng = np.random.default_rng(0)
hours = np.repeat(np.arange(0, 24, 2), 3)  # three replicates of each time
rise, peak = hours / 11, 2 * np.sin(hours * np.pi / 22)
patterns = np.array([rise, -rise, peak, -peak, np.cos(hours * np.pi / 2)])
truth = rng.permutation(np.append(rng.integers(4, size=2990), [4] * 10))
log_counts = pd.DataFrame(
    patterns[truth] + rng.uniform(4, 12, (3000, 1)) + rng.normal(scale=0.3, size=(3000, 36)),
    index=[f"gene{i}" for i in range(3000)],
)

# The analysis.
means = log_counts.T.groupby(hours).mean().T
tree = pydiana.diana(pydiana.dist(means, "kendall") ** 2)
clusters = tree.clusters(height=tree.dc, min_size=16)

labels = tree.cut(height=tree.dc, min_size=16)
print(f"dc {tree.dc:.4f}; {np.count_nonzero(labels < 0)} genes are in small clusters")
for cluster, genes in clusters.items():
    print(f"Cluster {cluster}: {len(genes)} genes, such as {', '.join(genes[:3])}")
print(f"Agreement with the simulated patterns (ARI): {adjusted_rand_score(truth, labels):.2f}")

z_scores = means.sub(means.mean(axis=1), axis=0).div(means.std(axis=1), axis=0)
figure, panels = plt.subplot_mosaic(
    [["tree"] * len(clusters), list(clusters)], figsize=(11, 6), layout="constrained"
)
pydiana.plot.dendrogram(tree, height=tree.dc, boxes=True, ax=panels["tree"])
for cluster, genes in clusters.items():
    low, middle, high = z_scores.loc[genes].quantile([0.05, 0.5, 0.95]).to_numpy()
    ax, colour = panels[cluster], pydiana.plot.colour(cluster)
    ax.fill_between(means.columns, low, high, color=colour, alpha=0.25, linewidth=0)
    ax.plot(means.columns, middle, color=colour)
    ax.set(title=f"Cluster {cluster}: {len(genes)} genes", xlabel="Hours", ylim=(-2.5, 2.5))
panels[min(clusters)].set_ylabel("z-score: median and middle 90%")
figure.savefig("gene-patterns.png")
