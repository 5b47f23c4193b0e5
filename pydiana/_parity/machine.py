"""`Machine`: the R that answered, and how its arithmetic and its C library compare with ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pydiana._dissimilarity import Arithmetic, nearest_platform
from pydiana._runtime import elementwise
from pydiana._tree import first_difference


@dataclass(frozen=True)
class Machine:
    version: str
    arithmetic: Arithmetic
    has_vegan: bool
    other_functions: frozenset[str]  # of the C library, which round otherwise there than here

    @classmethod
    def of(cls, reply: Mapping[str, Any]) -> "Machine":
        """Read what `r_machine` in r_reference/answer.R returns."""
        x = np.arange(1, 301) / 7
        ours = {name: elementwise(name, x) for name in ("log", "log1p", "log2", "log10")}
        ours["pow"] = np.concatenate([elementwise("power", x, each) for each in (1.5, 3.0, 1 / 3)])
        fused, bits, vegan = (np.ravel(reply[name])[0] for name in ("fused", "bits", "vegan"))
        others = frozenset(name for name in ours if first_difference(ours[name], reply[name]))
        return cls(reply["version"], Arithmetic(bool(fused), int(bits)), bool(vegan), others)

    @property
    def platform(self) -> str:
        return nearest_platform(self.arithmetic)
