"""Run the timing scripts, and put what they print into docs/performance.md.

    python benchmarks/update_manual.py [SCRIPT ...]

A script's output goes between its two markers on that page. All of them take about 15 minutes.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"
SECTION = re.compile(r"(<!-- (\w+\.py)([^>]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def refresh(section):
    start, script, options, end = section.groups()
    if sys.argv[1:] and script not in sys.argv[1:]:
        return section[0]
    output = subprocess.check_output([sys.executable, HERE / script, *options.split()], text=True)
    print(output, flush=True)
    return f"{start}\n{output}\n{end}"


PAGE.write_text(SECTION.sub(refresh, PAGE.read_text("utf-8")), "utf-8")
