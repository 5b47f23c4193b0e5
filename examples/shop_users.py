"""Segment 60 simulated shop users from a well-known tutorial, and let the data choose k.

The tutorial prints a silhouette of 0.7823 for three clusters. DIANA does not give that figure,
here or in R: it divides the heavy users before it parts the two lighter groups.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

import pydiana

groups = [  # the mean and standard deviation of each column
    [(30, 5), (5, 1), (1000, 100)],
    [(15, 3), (2, 0.5), (300, 50)],
    [(5, 2), (0.5, 0.2), (50, 20)],
]
rng = np.random.RandomState(42)
users = pd.DataFrame(
    np.vstack([np.column_stack([rng.normal(*column, 20) for column in group]) for group in groups]),
    columns=["minutes on site", "purchases", "spending"],
)
scaled = StandardScaler().fit_transform(users)

choice = pydiana.choose_k(scaled)
three = pydiana.silhouette(scaled, choice.tree.cut(3))
print(f"At k = 3: sizes {three.sizes.tolist()}; silhouette {three.mean:.4f}")
print(choice, pydiana.explain(users, choice.labels, tree=choice.tree), sep="\n\n")

figure, axes = plt.subplots(1, 3, figsize=(15, 4), layout="constrained")
pydiana.plot.dendrogram(choice.tree, k=choice.k, ax=axes[0])
pydiana.plot.silhouette(choice.silhouette, ax=axes[1])
pydiana.plot.scatter(scaled, choice.labels, ax=axes[2])
figure.savefig("shop-users.png")
