"""Run the timing scripts, and put what they print into reports/performance.md.

    python benchmarks/update_manual.py [SCRIPT ...]

A script's output goes between its two markers there. A row whose work and peer are those of a
row in docs/performance.md replaces that one instead. All of them take about half an hour.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PAGE, REPORT = (HERE.parent / folder / "performance.md" for folder in ("docs", "reports"))
SECTION = re.compile(r"(<!-- (\w+\.py)([^>]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def work_and_peer(line):
    cells = line.split(" | ")
    return (cells[0], cells[2]) if len(cells) == 5 and cells[0] != "| Work" else None


def refresh(section):
    start, script, options, end = section.groups()
    output = subprocess.check_output([sys.executable, HERE / script, *options.split()], text=True)
    print(output, flush=True)
    page, rest = PAGE.read_text("utf-8").splitlines(), []
    places = {work_and_peer(line): at for at, line in enumerate(page) if work_and_peer(line)}
    for line in output.splitlines():
        if work_and_peer(line) in places:
            page[places[work_and_peer(line)]] = line
        else:
            rest.append(line)
    PAGE.write_text("\n".join([*page, ""]), "utf-8")
    return "\n".join([start, *rest, "", end])


for each in SECTION.finditer(REPORT.read_text("utf-8")):
    if not sys.argv[1:] or each[2] in sys.argv[1:]:
        refreshed = refresh(each)
        REPORT.write_text(REPORT.read_text("utf-8").replace(each[0], refreshed), "utf-8")
