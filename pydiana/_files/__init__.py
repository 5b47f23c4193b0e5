"""Tables from files as people save them, saved R objects, and the labels CSV."""

from pydiana._files import content
from pydiana._files.labels_csv import labels_csv
from pydiana._files.options import Options
from pydiana._files.printed_claim import parse_printed
from pydiana._files.rds import rds_bytes, read_r_value, read_rds, write_rds
from pydiana._files.read_claim_file import read_claim_file
from pydiana._files.read_table import load, read_table
from pydiana._files.reading import Reading

__all__ = [
    "Options",
    "Reading",
    "content",
    "labels_csv",
    "load",
    "parse_printed",
    "rds_bytes",
    "read_claim_file",
    "read_r_value",
    "read_rds",
    "read_table",
    "write_rds",
]
