"""Does a published clustering reproduce, and if not, why?"""

from pydiana._audit.audit import audit, audit_input
from pydiana._audit.figures import leeway
from pydiana._audit.result import AuditResult, Divergence, Outcome
from pydiana._audit.trials import Workers, rerun

__all__ = [
    "AuditResult",
    "Divergence",
    "Outcome",
    "Workers",
    "audit",
    "audit_input",
    "leeway",
    "rerun",
]
