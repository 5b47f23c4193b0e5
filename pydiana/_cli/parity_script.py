"""`pydiana parity --script`: check an R script, and write the report."""

from collections.abc import Sequence
from pathlib import Path

import click

from pydiana._cli.outputs import check_outputs


def run_script_check(
    script: str, arguments: Sequence[str], out: Path, platform: str | None, timeout: float
) -> int:
    """Return the exit status."""
    check_outputs([script], [out / name for name in ("parity.html", "parity.json", "script.log")])

    from pydiana._parity import check_script
    from pydiana._report import script_parity_files
    from pydiana._runtime import write_files

    result = check_script(script, arguments, platform, timeout)
    write_files({out / name: text for name, text in script_parity_files(result).items()})
    click.echo(f"{result!r}\n\nReport: {out / 'parity.html'}")
    return int(result.verdict != "agrees")
