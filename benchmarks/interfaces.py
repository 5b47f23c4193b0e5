"""Plots beside scipy's and R's, and `pydiana cluster` beside an Rscript that does the same job.

A plot's time includes saving it as a PNG. A command's time is that of the whole process.
"""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import blobs, in_r, mixed
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from timing import HEADER, best_time, row

import pydiana
from pydiana import plot

R_CLUSTER = """
library(cluster)
arguments <- commandArgs(TRUE)
d <- daisy(read.csv(arguments[1], stringsAsFactors = TRUE))
tree <- diana(d)
k <- as.integer(arguments[2])
width <- function(k) mean(silhouette(cutree(tree, k), d)[, "sil_width"])
if (is.na(k)) k <- 1 + which.max(sapply(2:10, width))
labels <- cutree(tree, k)
cat(tree$dc, table(labels), "\\n")
write.csv(data.frame(cluster = labels), arguments[3])
"""


def drawing(draw, *arguments, **options):
    def work():
        figure = Figure()
        draw(*arguments, ax=figure.subplots(), **options)
        figure.savefig(io.BytesIO())

    return best_time(work, 1)


def plots(folder):
    table = blobs(100_000)
    trees = {n: pydiana.diana(table[:n]) for n in (30, 1000, 100_000)}
    drawing(plot.dendrogram, trees[30])  # loads the fonts
    for n, tree in trees.items():
        theirs = drawing(hierarchy.dendrogram, tree.linkage(), no_labels=n > 30)
        row(f"dendrogram, {n:,} leaves", drawing(plot.dendrogram, tree, 8), "scipy", theirs)
    for n, tree in trees.items():
        banner = f'{{ png("{folder}/r.png", 640, 480); cluster::bannerplot(x); dev.off() }}'
        row(f"banner, {n:,} leaves", drawing(plot.banner, tree), "R", best_time(in_r(banner, tree)))
    chain = pydiana.Tree(np.arange(10_001), np.arange(10_000.0))
    row("dendrogram, 10,000 levels (scipy overflows the stack)", drawing(plot.dendrogram, chain, 3))
    labels = trees[100_000].cut(8)
    widths = pydiana.silhouette(table, labels)
    row("silhouette plot, 100,000 rows", drawing(plot.silhouette, widths))
    row("scatter, 100,000 rows", drawing(plot.scatter, table, labels))
    row("scatter, 100,000 mixed rows", drawing(plot.scatter, mixed(100_000), labels))


def process(*command):
    return partial(subprocess.run, list(map(str, command)), check=True, capture_output=True)


def commands(folder):
    cluster = partial(process, sys.executable, "-m", "pydiana", "cluster")
    script, labels, page = folder / "cluster.R", folder / "labels.csv", folder / "report.html"
    script.write_text(R_CLUSTER)

    def saved(name, table, index=False):
        pd.DataFrame(table).add_prefix("x").to_csv(folder / f"{name}.csv", index=index)
        return folder / f"{name}.csv"

    small, thousand = saved("small", blobs(50)), saved("thousand", blobs(1000))
    categories = saved("mixed", mixed(1000))
    for path in (thousand, categories):
        cluster(path, "--report", page)()  # compiles
    row("`pydiana cluster --help`", best_time(cluster("--help")))
    for name, path, k in (
        ("50 rows, `-k 3`", small, 3),
        ("1,000 rows, `-k 3`", thousand, 3),
        ("1,000 rows, choosing k", thousand, None),
        ("1,000 mixed rows, `-k 3`", categories, 3),
        ("2,000 rows, `-k 3`", saved("more", blobs(2000)), 3),
    ):
        ours = best_time(cluster(path, *(("-k", k) if k else ()), "--labels", labels))
        theirs = best_time(process("Rscript", script, path, k, labels))
        row(f"command, {name}", ours, "Rscript", theirs)

    names = [f"x{i}" for i in range(1000)]
    matrix = pd.DataFrame(pydiana.dist(blobs(1000)).square().round(4), names)
    for name, *arguments in (
        ("1,000 rows", thousand),
        ("1,000 mixed rows", categories),
        ("1,000 rows, spectral", thousand, "--method", "spectral"),
        ("distances of 1,000 rows", saved("distances", matrix, index=True)),
        ("500 rows of 5,000 columns", saved("wide", blobs(500, 5000).round(4))),
        ("20,000 rows", saved("large", blobs(20_000))),
    ):
        row(f"command with `--report`, {name}", best_time(cluster(*arguments, "--report", page)))


if __name__ == "__main__":
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        plots(Path(scratch))
        commands(Path(scratch))
