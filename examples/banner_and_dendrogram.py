"""Draw the README's picture: 24 of Fisher's irises, as scikit-learn bundles them."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_iris

import pydiana

iris = load_iris(as_frame=True)
flowers = iris.data.groupby(iris.target).head(8)
flowers.index = [f"{iris.target_names[iris.target[row]]} {row + 1}" for row in flowers.index]
tree = pydiana.diana(flowers)
print(tree)

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.6), layout="constrained")
pydiana.plot.banner(tree, ax=left)
pydiana.plot.dendrogram(tree, k=3, ax=right)
figure.savefig("banner-dendrogram.png", dpi=130)
