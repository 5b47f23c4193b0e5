"""Segment 120 simulated bank customers, as a well-known tutorial does, then test the segments.

The columns are independent random numbers. DIANA returns segments all the same, and the
silhouette and the resampling show that they should not be believed.
"""

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pydiana

ranges = {
    "age": (20, 65),
    "income": (20, 150),
    "transactions": (5, 100),
    "balance": (10, 500),
    "digital use": (0, 10),
    "loan": (0, 2),
}
rng = np.random.RandomState(42)
customers = pd.DataFrame({name: rng.randint(*span, 120) for name, span in ranges.items()})

model = make_pipeline(StandardScaler(), pydiana.Diana(n_clusters=3)).fit(customers)
scaled, labels, tree = model[0].transform(customers), model[-1].labels_, model[-1].tree_
width = pydiana.silhouette(scaled, labels).mean
print(f"Sizes {np.bincount(labels).tolist()}; silhouette {width:.3f}; dc {tree.dc:.4f}")
print(pydiana.explain(customers, labels, tree=tree), pydiana.stability(scaled, 3), sep="\n\n")

newcomer = pd.DataFrame([[30, 90, 60, 120, 8, 0]], columns=customers.columns)
print("\nA new customer joins cluster", model.predict(newcomer)[0])

# R's stand=TRUE divides by the mean absolute deviation, not by the standard deviation.
print("Sizes with R's scaling:", np.bincount(pydiana.diana(customers, stand=True).cut(3)).tolist())
