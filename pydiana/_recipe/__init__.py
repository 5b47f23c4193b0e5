"""The path from a table to labels as one value, which every command and the R scripts run."""

from pydiana._recipe import evidence
from pydiana._recipe.cautions import cautions_about, outlier_note
from pydiana._recipe.clustering import Clustering, cluster_by
from pydiana._recipe.evidence import Evidence, evidence_for
from pydiana._recipe.file_input import (
    choosing_columns,
    file_input,
    given_input,
    input_and_recipe,
    with_names_column,
)
from pydiana._recipe.fitting import distances_by, tree_by
from pydiana._recipe.python_code import python_code
from pydiana._recipe.r_code import has_r_code, r_fit, r_selection
from pydiana._recipe.r_literals import frame_in_r, r_data, r_numbers, r_text, r_texts
from pydiana._recipe.recipe import METHOD_WORDS, METRIC_WORDS, SCALING_WORDS, TRANSFORMS, Recipe
from pydiana._recipe.recipe_for import recipe_for
from pydiana._recipe.selection import (
    after_selection,
    cell_texts,
    column_names,
    identifying_numbers,
    kept_columns,
    kept_rows,
    selected,
    without_columns,
)
from pydiana._recipe.transformation import measured_columns, transformed

__all__ = [
    "METHOD_WORDS",
    "METRIC_WORDS",
    "SCALING_WORDS",
    "TRANSFORMS",
    "Clustering",
    "Evidence",
    "Recipe",
    "after_selection",
    "cautions_about",
    "cell_texts",
    "choosing_columns",
    "cluster_by",
    "column_names",
    "distances_by",
    "evidence",
    "evidence_for",
    "file_input",
    "frame_in_r",
    "given_input",
    "has_r_code",
    "identifying_numbers",
    "input_and_recipe",
    "kept_columns",
    "kept_rows",
    "measured_columns",
    "outlier_note",
    "python_code",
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
