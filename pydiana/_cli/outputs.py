"""Check where a command will write, before it does any work."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def check_outputs(inputs: Iterable[str], outputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, is another output, or cannot be written."""
    read = []
    for source in inputs:
        with suppress(OSError):  # the reader explains a missing input
            piped = str(source) == "-"  # the shell may have redirected it from a file
            read.append(os.fstat(sys.stdin.fileno()) if piped else Path(source).expanduser().stat())
    targets = set()
    for path in outputs:
        target = path.resolve()
        if target.is_file() and any(os.path.samestat(target.stat(), each) for each in read):
            raise ValueError(f"The output {path} would overwrite the input. Choose another name.")
        if target in targets:
            raise ValueError(
                f"Two outputs would both be written to {path}. Give each its own name."
            )
        targets.add(target)
        if not path.exists():
            folder = next(parent for parent in target.parents if parent.exists())
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise ValueError(
                    f"Cannot write {path}: {folder} is not a writable folder. Choose another place."
                )
