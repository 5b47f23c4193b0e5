"""DIANA divisive clustering, equal to R's bit for bit, and Apollonius spectral clustering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydiana._version import __version__ as __version__

if TYPE_CHECKING:
    from pydiana._agglomerative import hclust as hclust
    from pydiana._analysis import Candidate as Candidate
    from pydiana._analysis import Choice as Choice
    from pydiana._analysis import Contrast as Contrast
    from pydiana._analysis import Difference as Difference
    from pydiana._analysis import Explanation as Explanation
    from pydiana._analysis import Profiles as Profiles
    from pydiana._analysis import Rule as Rule
    from pydiana._analysis import Silhouette as Silhouette
    from pydiana._analysis import Stability as Stability
    from pydiana._analysis import choose_k as choose_k
    from pydiana._analysis import explain as explain
    from pydiana._analysis import silhouette as silhouette
    from pydiana._analysis import stability as stability
    from pydiana._audit import AuditResult as AuditResult
    from pydiana._audit import audit as audit
    from pydiana._comparison import Comparison as Comparison
    from pydiana._comparison import Decision as Decision
    from pydiana._comparison import Disagreement as Disagreement
    from pydiana._comparison import compare as compare
    from pydiana._dissimilarity import daisy as daisy
    from pydiana._dissimilarity import dist as dist
    from pydiana._divisive import diana as diana
    from pydiana._estimators import ApolloniusSpectral as ApolloniusSpectral
    from pydiana._estimators import Diana as Diana
    from pydiana._files import read_rds as read_rds
    from pydiana._files import read_table as read_table
    from pydiana._files import write_rds as write_rds
    from pydiana._input import Dissimilarity as Dissimilarity
    from pydiana._parity import Parity as Parity
    from pydiana._parity import ScriptParity as ScriptParity
    from pydiana._parity import parity as parity
    from pydiana._recipe import Recipe as Recipe
    from pydiana._tree import Split as Split
    from pydiana._tree import Tree as Tree
    from pydiana._validation import Validation as Validation
    from pydiana._validation import validate as validate

# Names load on first use: scikit-learn alone takes longer to import than most fits take to run.
_EXPORTS = {
    "_agglomerative": ["hclust"],
    "_analysis": [
        "Candidate",
        "Choice",
        "Contrast",
        "Difference",
        "Explanation",
        "Profiles",
        "Rule",
        "Silhouette",
        "Stability",
        "choose_k",
        "explain",
        "silhouette",
        "stability",
    ],
    "_audit": ["AuditResult", "audit"],
    "_comparison": ["Comparison", "Decision", "Disagreement", "compare"],
    "_dissimilarity": ["daisy", "dist"],
    "_divisive": ["diana"],
    "_estimators": ["ApolloniusSpectral", "Diana"],
    "_files": ["read_rds", "read_table", "write_rds"],
    "_input": ["Dissimilarity"],
    "_parity": ["Parity", "ScriptParity", "parity"],
    "_recipe": ["Recipe"],
    "_tree": ["Split", "Tree"],
    "_validation": ["Validation", "validate"],
}
_HOMES = {name: home for home, names in _EXPORTS.items() for name in names}
_SUBMODULES = ("plot", "r")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"pydiana.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'pydiana' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pydiana.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*_HOMES, *_SUBMODULES, "__version__"]
