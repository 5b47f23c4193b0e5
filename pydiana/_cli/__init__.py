"""The command line, which only parses and calls.

Commands import the library inside their bodies, so that `--help` answers at once.
"""

import atexit
import gc
import warnings
from typing import Any

import click

from pydiana import __version__
from pydiana._cli.audit import audit
from pydiana._cli.cluster import cluster
from pydiana._cli.parity import parity


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Shows the library's errors and warnings as plain messages."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: click.echo(  # type: ignore[misc,assignment]
                    f"Warning: {message}", err=True
                )
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError, MemoryError, ImportError) as error:
            raise _BadInput(str(error) or "Out of memory. Use fewer rows or columns.") from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)  # click's own status for this is 1, which here means "does not agree"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pydiana")
def main() -> None:
    """DIANA clustering that equals R's bit for bit.

    Exit status: 0 done or agrees, 1 does not agree, 2 bad input or usage.
    """
    atexit.register(gc.freeze)  # collecting the libraries' objects at exit is a quarter of a run


main.add_command(cluster)
main.add_command(parity)
main.add_command(audit)
