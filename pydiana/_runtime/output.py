"""Write files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

StrPath = str | os.PathLike[str]


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write each file beside its target, and replace all the targets or none. Text is UTF-8.

    A full disk, Ctrl-C or a file that another program holds leaves earlier outputs as they were.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            with _explaining(path):
                if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
                    path.write_bytes(data)
                    continue
                target = path.resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = _beside(target, "part")
                drafts[target].touch()
                if target.exists():
                    shutil.copymode(target, drafts[target])
                drafts[target].write_bytes(data)
        _replace_all(drafts)
    finally:
        for draft in drafts.values():
            _remove(draft)


def _replace_all(drafts: Mapping[Path, Path]) -> None:
    """Move the earlier files aside first, which fails if one is in use, and back on any failure."""
    # One file is replaced in a single step, and is then never absent.
    earlier = {each: _beside(each, "old") for each in drafts if len(drafts) > 1 and each.exists()}
    new = [target for target in drafts if not target.exists()]
    try:
        for source, target in [*earlier.items(), *((draft, to) for to, draft in drafts.items())]:
            with _explaining(source if source in drafts else target):
                source.replace(target)
    except BaseException:
        for target in new:
            _remove(target)
        for target, kept in earlier.items():
            if kept.exists():
                kept.replace(target)
        raise
    for kept in earlier.values():
        _remove(kept)


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".pydiana-{secrets.token_hex(6)}.{ending}")


def _remove(path: Path) -> None:
    with suppress(OSError):  # tidying up must not hide what went wrong, nor undo a success
        path.unlink()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise type(error)(
            f"Cannot write {path}: {str(error.strerror).rstrip('.')}. No file was replaced. "
            "If another program has it open, close it; or choose a writable place with enough "
            "free space."
        ) from error
