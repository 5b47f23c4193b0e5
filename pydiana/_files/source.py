"""A file's bytes: read, unpacked within the limits, and recognised by content."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pydiana._runtime import StrPath

Source = StrPath | IO[Any]

MAX_BYTES = 2**31  # as stored, and after unpacking
MAX_CELLS = MAX_BYTES // 8
MAX_COLUMNS = 200_000

_CHUNK = 2**20
_USUAL_RATIO = 20
_PACKINGS: dict[tuple[bytes, ...], Any] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
_SIGNATURES = {
    "rds": (b"X\n\0\0\0", b"B\n\2\0", b"B\n\3\0"),
    "RData": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"RDB2\n", b"RDB3\n"),
    "workbook": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "Parquet": (b"PAR1\x15",),
    "npy": (b"\x93NUMPY",),
}
_ASCII_RDS = re.compile(rb"A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n")


def name_of(source: Source) -> str:
    if source == "-":
        return "standard input"
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "the stream"))


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Cannot read {name_of(source)}: {error}") from error.__cause__
    except MemoryError:
        raise MemoryError(
            f"Cannot read {name_of(source)}: it does not fit in the memory that this process may "
            "use. Save fewer rows or columns."
        ) from None


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one plain error."""
    try:
        yield
    except (MemoryError, TooLargeError):
        raise
    except Exception as error:
        detail = str(error).partition("\n")[0][:200] or type(error).__name__
        raise ValueError(
            f"It is cut short, damaged, or not {what} ({detail}). Save or copy it again."
        ) from error


class TooLargeError(ValueError):
    """A stated limit is passed."""


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise TooLargeError(
            f"It holds more than the limit of {limit:,} {unit}. Save fewer rows or columns, or "
            "load it yourself and pass the array."
        )


def read_bytes(source: Source) -> bytes:
    """Return all of a path, of standard input ("-"), or of an open file."""
    if source == "-":
        return _drain(sys.stdin.buffer)
    if not isinstance(source, str | os.PathLike):
        return _drain(source)
    path = Path(source).expanduser()
    try:
        with path.open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, MAX_BYTES, "bytes")
            return file.read() if path.is_file() else _drain(file)
    except OSError as error:
        raise type(error)(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _drain(stream: IO[Any]) -> bytes:
    gathered = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        check_size(gathered.tell() + len(chunk), MAX_BYTES, "bytes")
        gathered.write(chunk.encode() if isinstance(chunk, str) else chunk)
    return gathered.getvalue()


def unpack(data: bytes) -> bytes:
    """Undo gzip, bzip2 or xz, which R uses for .rds files and people for CSV."""
    for signatures, opener in _PACKINGS.items():
        if data.startswith(signatures):
            try:
                with opener(io.BytesIO(data)) as stream:
                    return _inflate(stream, max(_CHUNK, _USUAL_RATIO * len(data)))
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise ValueError(
                    f"It is cut short or damaged ({error}). Save or copy it again."
                ) from error
    return data


def _inflate(stream: IO[bytes], usual_size: int) -> bytes:
    """Unpack a stream. One that swells unusually is measured first, without keeping it."""
    gathered = io.BytesIO()
    while gathered.tell() <= min(usual_size, MAX_BYTES):
        if not gathered.write(stream.read(_CHUNK)):
            return gathered.getvalue()
    size = gathered.tell()
    while size <= MAX_BYTES and (chunk := stream.read(_CHUNK)):
        size += len(chunk)
    check_size(size, MAX_BYTES, "bytes")
    stream.seek(0)
    return _drain(stream)


def format_of(data: bytes) -> str:
    """Return "rds", "workbook", "Parquet", "npy" or "text". Standard input has no extension."""
    if not data:
        raise ValueError("It is empty. Save or copy it again.")
    if _ASCII_RDS.match(data):
        return "rds"
    found = next((name for name, marks in _SIGNATURES.items() if data.startswith(marks)), "text")
    if found == "RData":
        raise ValueError(
            "It is a workspace written by R's save(). In R, load() it and write the one object "
            "that you need with saveRDS()."
        )
    return found
