"""Does a published clustering reproduce, and if not, why?"""

from pydiana._audit.audit import audit
from pydiana._audit.data_input import Loaded
from pydiana._audit.digits import decimals_shown
from pydiana._audit.figures import leeway
from pydiana._audit.recipes import CORRELATIONS, Recipe
from pydiana._audit.result import AuditResult, Divergence, Outcome
from pydiana._audit.study import Study

__all__ = [
    "CORRELATIONS",
    "AuditResult",
    "Divergence",
    "Loaded",
    "Outcome",
    "Recipe",
    "Study",
    "audit",
    "decimals_shown",
    "leeway",
]
