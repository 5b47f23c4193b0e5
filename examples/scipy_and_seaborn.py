"""Hand a DIANA tree to scipy's dendrogram and seaborn's clustermap through `linkage()`."""

import matplotlib.pyplot as plt
import seaborn as sns
from scipy.cluster import hierarchy
from sklearn.datasets import load_wine

import pydiana

wine = load_wine(as_frame=True).data.iloc[::4]
wine = (wine - wine.mean()) / wine.std()
rows, columns = pydiana.diana(wine), pydiana.diana(wine.T, "pearson")

figure, ax = plt.subplots(figsize=(9, 4), layout="constrained")
drawn = hierarchy.dendrogram(rows.linkage(), labels=rows.names, ax=ax)
figure.savefig("scipy-dendrogram.png")

grid = sns.clustermap(wine, row_linkage=rows.linkage(), col_linkage=columns.linkage(), cmap="vlag")
grid.savefig("seaborn-clustermap.png")

print("scipy keeps R's leaf order:", drawn["leaves"] == rows.order.tolist())
print("seaborn keeps R's leaf order:", grid.dendrogram_row.reordered_ind == rows.order.tolist())
