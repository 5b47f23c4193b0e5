"""Tables from files as people save them, saved R objects, and the labels CSV."""

from pydiana._files import source
from pydiana._files.cells import as_names
from pydiana._files.claims import read_claim_file
from pydiana._files.frames import interpret
from pydiana._files.grid import Grid
from pydiana._files.labels import labels_csv
from pydiana._files.options import Options, find, spelled
from pydiana._files.rds import parse_rds, rds_bytes, read_rds, write_rds
from pydiana._files.reading import Reading
from pydiana._files.serialization import unserialize
from pydiana._files.source import format_of, naming, parsing, read_bytes, unpack
from pydiana._files.spellings import MISSING, is_number
from pydiana._files.table import load, open_content, read_table
from pydiana._files.typed import grid_of

__all__ = [
    "MISSING",
    "Grid",
    "Options",
    "Reading",
    "as_names",
    "find",
    "format_of",
    "grid_of",
    "interpret",
    "is_number",
    "labels_csv",
    "load",
    "naming",
    "open_content",
    "parse_rds",
    "parsing",
    "rds_bytes",
    "read_bytes",
    "read_claim_file",
    "read_rds",
    "read_table",
    "source",
    "spelled",
    "unpack",
    "unserialize",
    "write_rds",
]
