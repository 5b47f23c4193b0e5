"""Run the code of the README and of each page of the manual, as a reader would."""

import os
import re
import shlex
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner

from pydiana._cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([\w ]+) -->\n+)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def cases():
    for page in PAGES:
        blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
        blocks = [b for b in blocks if b[0] != "not run" and b[1] in ("python", "sh")]
        plain = [b for b in blocks if b[0] != "needs R"]
        if plain:
            yield pytest.param(plain, id=page.name)
        if plain != blocks:
            yield pytest.param(blocks, id=f"{page.name} with R", marks=pytest.mark.live_r)


@pytest.mark.parametrize("blocks", list(cases()))
def test_code_runs(blocks, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "__main__"}
    for _, language, code in blocks:
        if language == "python":
            exec(code, scope)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("pydiana "):
                result = CliRunner().invoke(main, shlex.split(line, comments=True)[1:])
                expected = 1 if "# exits with 1" in line else 0
                assert result.exit_code == expected, (line, result.output, result.exception)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), os.path.relpath(linked, ROOT)
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
