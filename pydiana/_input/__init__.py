"""The one way in: any table or dissimilarity becomes one validated value, taken as given."""

from pydiana._input.columns import KINDS, Column, columns_of, content_of
from pydiana._input.dissimilarity import Dissimilarity, condensed_start, object_count, pair_offsets
from pydiana._input.either_form import column_blocks, extremes, gaps_in, rows_with_gaps
from pydiana._input.match_rows import HasRows, match_rows
from pydiana._input.names import Names, index_names, own_names, row_numbers, tidy, unique_names
from pydiana._input.native import as_native, decode_data, first_row_of, is_pandas, is_sparse
from pydiana._input.table import Schema, Table, Types, as_input, as_table, as_table_like

__all__ = [
    "KINDS",
    "Column",
    "Dissimilarity",
    "HasRows",
    "Names",
    "Schema",
    "Table",
    "Types",
    "as_input",
    "as_native",
    "as_table",
    "as_table_like",
    "column_blocks",
    "columns_of",
    "condensed_start",
    "content_of",
    "decode_data",
    "extremes",
    "first_row_of",
    "gaps_in",
    "index_names",
    "is_pandas",
    "is_sparse",
    "match_rows",
    "object_count",
    "own_names",
    "pair_offsets",
    "row_numbers",
    "rows_with_gaps",
    "tidy",
    "unique_names",
]
