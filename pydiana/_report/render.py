"""Fill the templates that every report shares."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from pydiana._version import __version__

_TEMPLATES = Environment(
    loader=PackageLoader("pydiana._report"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["thousands"] = "{:,}".format


def render(template: str, **values: Any) -> str:
    """Render a template. In HTML templates every value is escaped."""
    return _TEMPLATES.get_template(template).render(version=__version__, **values)


def to_json(document: Any) -> str:
    """Serialise as strict JSON, which has no NaN."""
    return json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
