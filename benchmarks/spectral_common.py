"""Data, scores and Markdown that the spectral quality and paper reports share."""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

import pydiana
from pydiana._runtime.output import write_files

PAPER = {
    "scaling": "minmax",
    "n_neighbors": 10,
    "graph": "average",
    "connect": False,
    "epsilon": 1e-5,
    "power": 1,
    "laplacian": "unnormalized",
    "drop_first": True,
    "n_init": 1,
    "random_state": 42,
}


def matched_accuracy(truth, labels):
    """The share of rows that are right under the best one-to-one matching of clusters."""
    counts = contingency_matrix(truth, labels)
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth)


SCORES = {
    "ARI": adjusted_rand_score,
    "NMI": normalized_mutual_info_score,
    "accuracy": matched_accuracy,
}


def read_labelled(path):
    values = pd.read_csv(path).to_numpy()
    return values[:, :-1].astype(float), values[:, -1]


def table(frame, corner=""):
    """Format a DataFrame as Markdown, with three decimals."""
    lines = [[corner, *frame.columns], ["---"] * (frame.shape[1] + 1)]
    for name, *cells in frame.itertuples():
        lines.append([name, *(f"{x:.3f}" if isinstance(x, float) else x for x in cells)])
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def with_mean(frame):
    return pd.concat([frame, frame.mean().to_frame("**mean**").T])


def run(report, script):
    """Call `report` with the folder named on the command line, and write its text."""
    parser = argparse.ArgumentParser(description=report.__doc__)
    parser.add_argument("folder", type=Path, help="of .csv.gz files whose last column is the class")
    name = Path(script).stem
    default = Path(script).parents[1] / "reports" / f"{name.replace('_', '-')}.md"
    parser.add_argument("--out", type=Path, default=default)
    arguments = parser.parse_args()
    if not any(arguments.folder.glob("*.csv.gz")):
        parser.error(f"{arguments.folder} holds no .csv.gz files")
    warnings.simplefilter("ignore")  # several of the compared graphs fall apart
    footer = (
        f"\nWritten by `python benchmarks/{name}.py FOLDER` with pydiana {pydiana.__version__}, "
        f"scikit-learn {sklearn.__version__} and numpy {np.__version__}.\n"
    )
    write_files({arguments.out: report(arguments.folder) + footer})
