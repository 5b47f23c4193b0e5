"""Time reading, .rds files, live R objects and tree exports beside pandas, R and scipy.

Run as `python benchmarks/files.py`. It needs R, ape and rpy2.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from scipy.cluster import hierarchy
from timing import HEADER, best_time, row

import pydiana
from pydiana._rvalues import session
from pydiana.r import from_r, to_r

rng = np.random.default_rng(0)


def compare(work, ours, peers):
    ours()  # compile and import
    seconds = best_time(ours, 0.7)
    for peer, theirs in peers.items():
        row(work, seconds, peer, best_time(theirs, 0.7))


def numeric(n, p):
    return pd.DataFrame(rng.normal(size=(n, p))).add_prefix("x")


def mixed(n):
    table = numeric(n, 4).round(3).mask(rng.random((n, 4)) < 0.02)
    table["colour"] = rng.choice(["red", "green", "blue"], n)
    table["member"] = rng.random(n) < 0.5
    table["visits"] = rng.integers(0, 50, n)
    return table.set_axis([f"person {i}" for i in range(n)])


def tables(path):
    def ours():
        return pydiana.read_table(path)

    for name, table, style in (
        ("20 x 4", numeric(20, 4), {}),
        ("1,000 x 8", numeric(1000, 8), {}),
        ("300,000 x 8", numeric(300_000, 8), {}),
        ("100 x 5,000", numeric(100, 5000), {}),
        ("200,000 x 7 mixed, named", mixed(200_000), {}),
        ("100,000 x 8, decimal commas", numeric(100_000, 8), {"sep": ";", "decimal": ","}),
    ):
        table.to_csv(path, na_rep="NA", **style)

        def default(style=style):
            return pd.read_csv(path, index_col=0, **style)

        def arrow(style=style):
            return pd.read_csv(path, index_col=0, engine="pyarrow", **style)

        peers = {"pandas": default, "pandas, pyarrow engine": arrow}
        compare(f"read_table, CSV {name}", ours, peers)

    for n in (20, 10_000):
        mixed(n).to_excel(path, engine="openpyxl")
        peers = {"pandas, calamine": lambda: pd.read_excel(path, index_col=0, engine="calamine")}
        compare(f"read_table, xlsx {n:,} x 7 mixed", ours, peers)
    for n in (20, 1_000_000):
        numeric(n, 8).to_parquet(path)
        compare(f"read_table, Parquet {n:,} x 8", ours, {"pandas": lambda: pd.read_parquet(path)})


def saved_objects(path, r):
    def both_ways(name, obj):
        theirs, file = to_r(obj), str(path)
        write, read = r("function(x, f) saveRDS(x, f)"), r("function(f) { readRDS(f); NULL }")
        peers = {"R saveRDS": lambda: write(theirs, file)}
        compare(f"write_rds, {name}", lambda: pydiana.write_rds(obj, path), peers)
        peers = {"R readRDS": lambda: read(file), "rdata": lambda: rdata.parser.parse_file(path)}
        compare(f"read_rds, {name}", lambda: pydiana.read_rds(path), peers)

    for n in (20, 20_000):
        both_ways(f"tree of {n:,} named rows", pydiana.diana(mixed(n).iloc[:, :4].fillna(0)))
    both_ways("100,000 x 7 mixed table", mixed(100_000))
    both_ways("dist of 2,000", pydiana.dist(numeric(2000, 4)))


def live_objects(robjects):
    from rpy2.robjects import pandas2ri

    converter = robjects.default_converter + pandas2ri.converter
    for n in (20, 50_000):
        table = mixed(n)
        theirs = to_r(table)

        def convert(function, obj):
            with converter.context():
                return function(obj)

        peers = {"rpy2 pandas2ri": lambda table=table: convert(converter.py2rpy, table)}
        compare(f"to_r, {n:,} x 7 mixed", lambda table=table: to_r(table), peers)
        peers = {"rpy2 pandas2ri": lambda theirs=theirs: convert(converter.rpy2py, theirs)}
        compare(f"from_r, {n:,} x 7 mixed", lambda theirs=theirs: from_r(theirs), peers)


def exports(n, r):
    linkage = hierarchy.linkage(rng.normal(size=(n, 2)), "single")
    peers = {"scipy leaves_list": lambda: hierarchy.leaves_list(linkage)}
    compare(f"Tree.from_linkage, {n:,} rows", lambda: pydiana.Tree.from_linkage(linkage), peers)
    tree = pydiana.diana(numeric(n, 2))
    theirs, write = to_r(tree), r("function(x) ape::write.tree(ape::as.phylo(as.hclust(x)))")
    write(to_r(pydiana.diana(numeric(3, 2))))  # load ape
    compare(f"to_newick, {n:,} rows", tree.to_newick, {"R ape": lambda: write(theirs)})


if __name__ == "__main__":
    robjects = session.start_r()
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        tables(Path(folder) / "table")
        saved_objects(Path(folder) / "object.rds", robjects.r)
    live_objects(robjects)
    for size in (20, 10_000):
        exports(size, robjects.r)
