"""Group 100 simulated safety incidents, first as a well-known tutorial does, then by Gower.

The tutorial treats every column as a measurement, which puts the night shift twice as far from
the morning as from the evening. Gower's coefficient lets categories be categories.
"""

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

import pydiana

ranges = {
    "severity": (1, 10),
    "human factor": (0, 10),
    "equipment": (0, 10),
    "training": (1, 5),
    "environment": (0, 10),
    "shift": (1, 4),
}
rng = np.random.RandomState(10)
incidents = pd.DataFrame({name: rng.randint(*span, 100) for name, span in ranges.items()})

scaled = StandardScaler().fit_transform(incidents)
widths = pydiana.silhouette(scaled, pydiana.diana(scaled).cut(3))
print(f"As numbers: sizes {widths.sizes.tolist()}; silhouette {widths.mean:.4f}")

incidents["shift"] = pd.Categorical.from_codes(
    incidents["shift"] - 1, ["morning", "evening", "night"]
)
incidents["training"] = pd.Categorical.from_codes(
    incidents["training"] - 1, ["none", "basic", "trained", "expert"], ordered=True
)
tree = pydiana.diana(incidents, metric="gower")
widths = pydiana.silhouette(incidents, tree.cut(3))
print(f"By Gower: sizes {widths.sizes.tolist()}; silhouette {widths.mean:.4f}\n")
print(pydiana.explain(incidents, widths.labels, tree=tree))
