"""Where the project's own R code is."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def shipped_path(path: str) -> Path:
    """Find a path of the repository. A wheel carries it inside the package, not alongside."""
    return (_PACKAGE if (_PACKAGE / "r_reference").is_dir() else _PACKAGE.parent) / path
