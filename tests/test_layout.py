"""The rules of docs/architecture.md that import-linter does not check."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imports():
    for path in (ROOT / "pydiana").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield path.relative_to(ROOT), node.module.split("."), [n.name for n in node.names]
            elif isinstance(node, ast.Import):
                yield from ((path.relative_to(ROOT), n.name.split("."), []) for n in node.names)


def test_packages_are_used_through_their_init():
    reaching_in = [
        (str(path), ".".join(module))
        for path, module, _ in imports()
        if module[0] == "pydiana" and len(module) > 2 and module[1] != path.parts[1]
    ]
    assert not reaching_in


def test_what_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["r"]]
    declared = {re.match(r"[\w-]+", each)[0] for each in requirements}
    providers = packages_distributions()
    imported = {module[0] for _, module, _ in imports()} - set(sys.stdlib_module_names)
    # The command that needs Dask says how to install it.
    for name in imported - {"pydiana", "distributed"} - declared:
        assert declared & {each.replace("_", "-") for each in providers[name]}, name
