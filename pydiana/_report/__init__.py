"""Pages and JSON for results that other layers computed. Nothing here calculates."""

from pydiana._report.audit import audit_files
from pydiana._report.cluster import cluster_page
from pydiana._report.parity import parity_files
from pydiana._report.script_parity import script_parity_files

__all__ = ["audit_files", "cluster_page", "parity_files", "script_parity_files"]
