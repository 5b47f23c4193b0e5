"""The path from a table to labels as one value, which every command and the R scripts run."""

from pydiana._recipe import evidence
from pydiana._recipe.cautions import cautions_about, outlier_note
from pydiana._recipe.clustering import Clustering, cluster_by
from pydiana._recipe.evidence import Evidence, evidence_for
from pydiana._recipe.file_input import file_input, with_names_column
from pydiana._recipe.fitting import distances_by, measured_columns, transformed, tree_by
from pydiana._recipe.r_code import has_r_code, r_fit, r_selection
from pydiana._recipe.r_literals import frame_in_r, r_data, r_numbers, r_text, r_texts
from pydiana._recipe.recipe import METHOD_WORDS, METRIC_WORDS, TRANSFORMS, Recipe
from pydiana._recipe.recipe_for import recipe_for
from pydiana._recipe.selection import (
    cell_texts,
    column_names,
    identifying_numbers,
    kept_rows,
    selected,
    without_columns,
)

__all__ = [
    "METHOD_WORDS",
    "METRIC_WORDS",
    "TRANSFORMS",
    "Clustering",
    "Evidence",
    "Recipe",
    "cautions_about",
    "cell_texts",
    "cluster_by",
    "column_names",
    "distances_by",
    "evidence",
    "evidence_for",
    "file_input",
    "frame_in_r",
    "has_r_code",
    "identifying_numbers",
    "kept_rows",
    "measured_columns",
    "outlier_note",
    "r_data",
    "r_fit",
    "r_numbers",
    "r_selection",
    "r_text",
    "r_texts",
    "recipe_for",
    "selected",
    "transformed",
    "tree_by",
    "with_names_column",
    "without_columns",
]
