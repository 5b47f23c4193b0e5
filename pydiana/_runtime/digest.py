"""The hash by which a report identifies its input."""

import hashlib
from typing import Any

import numpy as np


def sha256(content: Any) -> str:
    """Hash bytes as they are, or numbers as little-endian doubles, row by row."""
    if not isinstance(content, bytes):
        doubles = np.asarray(content, "<f8")
        content = np.where(np.isnan(doubles), np.nan, doubles).tobytes()  # NaNs differ in bits
    return hashlib.sha256(content).hexdigest()
