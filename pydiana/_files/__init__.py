"""Tables from files as people save them, saved R objects, and the labels CSV."""

from pydiana._files import source
from pydiana._files.claims import read_claim_file
from pydiana._files.labels import labels_csv
from pydiana._files.options import Options
from pydiana._files.rds import rds_bytes, read_rds, write_rds
from pydiana._files.reading import Reading
from pydiana._files.table import load, read_table

__all__ = [
    "Options",
    "Reading",
    "labels_csv",
    "load",
    "rds_bytes",
    "read_claim_file",
    "read_rds",
    "read_table",
    "source",
    "write_rds",
]
