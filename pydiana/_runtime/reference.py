"""Where the R scripts and R's recorded answers are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package. A checkout has it alongside.
REFERENCE = (_PACKAGE if (_PACKAGE / "r_reference").is_dir() else _PACKAGE.parent) / "r_reference"
