"""Write files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

StrPath = str | os.PathLike[str]


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write each file beside its target, and replace the targets once all are complete.

    A full disk or Ctrl-C therefore leaves earlier outputs as they were. Text is UTF-8.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            try:
                if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
                    path.write_bytes(data)
                    continue
                target = path.resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = target.with_name(f".pydiana-{secrets.token_hex(6)}.part")
                drafts[target].touch()
                if target.exists():
                    shutil.copymode(target, drafts[target])
                drafts[target].write_bytes(data)
            except OSError as error:
                raise type(error)(
                    f"Cannot write {path}: {error.strerror}. No file was replaced. "
                    "Choose a writable place with enough free space.",
                ) from error
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
