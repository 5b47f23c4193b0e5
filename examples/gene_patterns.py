"""Group genes by the shape of their expression over time, with the recipe of R's DEGreport.

The dissimilarity is (1 - Kendall's tau)², and the tree is cut at a height equal to its divisive
coefficient. The 3,000 genes are simulated from four patterns: rise, fall, peak and dip.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import pydiana

rng = np.random.default_rng(0)
hours = np.linspace(0, 22, 12)
shapes = np.array([hours / 11, np.sin(hours * np.pi / 22) * 2])
truth = rng.integers(4, size=3000)
genes = pd.DataFrame(
    np.vstack((shapes, -shapes))[truth] + rng.normal(scale=0.2, size=(3000, 12)),
    index=[f"gene{i}" for i in range(3000)],
    columns=hours,
)

kendall = pydiana.dist(genes, "kendall")
tree = pydiana.diana(pydiana.Dissimilarity(kendall.values**2, kendall.names))
labels = tree.cut(height=tree.dc)
print(f"dc {tree.dc:.4f}; sizes {np.bincount(labels).tolist()}")
print(f"Agreement with the simulated patterns (ARI): {adjusted_rand_score(truth, labels):.2f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
pydiana.plot.dendrogram(tree, height=tree.dc, ax=left)
right.plot(genes.groupby(labels).mean().T)
right.set(xlabel="Hours", ylabel="Mean expression")
figure.savefig("gene-patterns.png")
