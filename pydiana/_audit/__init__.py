"""Does a published clustering reproduce, and if not, why?"""

from pydiana._audit.api import audit
from pydiana._audit.result import AuditResult

__all__ = ["AuditResult", "audit"]
