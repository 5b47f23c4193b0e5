"""The command line, which only parses and calls.

Commands import the library inside their bodies, so that `--help` answers at once.
"""

import atexit
import gc
import os
import sys
import traceback
import warnings
from typing import Any

import click

from pydiana._cli.audit import audit
from pydiana._cli.cluster import cluster
from pydiana._cli.parity import parity
from pydiana._cli.validate import validate
from pydiana._version import __version__


class _BadInput(click.ClickException):
    exit_code = 2


class _OwnFailure(click.ClickException):
    exit_code = 3

    def show(self, file: Any = None) -> None:
        if os.environ.get("PYDIANA_TRACEBACK"):
            traceback.print_exception(self.__cause__)
        super().show(file)


class _Commands(click.Group):
    """Shows the library's errors and warnings as plain messages."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: click.echo(  # type: ignore[misc,assignment]
                    f"Warning: {message}", err=True
                )
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except BrokenPipeError:  # as after `| head`; click's status for this is 1, too
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)
        except Exception as error:
            # Our own ImportError, which says how to install R, names no module.
            broken = isinstance(error, ImportError) and error.name
            if isinstance(error, ValueError | OSError | MemoryError | ImportError) and not broken:
                raise _BadInput(
                    str(error) or "Out of memory. Use fewer rows or columns."
                ) from error
            raise _OwnFailure(
                f"pydiana failed, through no fault of the input: {type(error).__name__}: {error}\n"
                "If the machine is short of memory or threads, try --jobs 1. Otherwise please "
                "report this, with the traceback that PYDIANA_TRACEBACK=1 prints."
            ) from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)  # click's own status for this is 1, which here means "does not agree"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pydiana")
def main() -> None:
    """DIANA clustering that equals R's bit for bit.

    Exit status: 0 done or agrees, 1 does not agree, 2 bad input or usage, 3 our own failure.
    """
    gc.set_threshold(200_000)  # imports make that many objects, and hardly any garbage
    atexit.register(gc.freeze)  # collecting the libraries' objects at exit is a quarter of a run


main.add_command(cluster)
main.add_command(parity)
main.add_command(audit)
main.add_command(validate)
