"""A file's bytes: read, unpacked within the limits, and recognised by content."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from pydiana._runtime import StrPath

Readable = StrPath | IO[Any]

MAX_BYTES = 2**31  # as stored, and after unpacking
MAX_CELLS = MAX_BYTES // 8
MAX_COLUMNS = 200_000

_CHUNK = 2**20
_USUAL_RATIO = 20
_PACKINGS: dict[tuple[bytes, ...], Any] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    (b"\x28\xb5\x2f\xfd",): lambda file: pa.input_stream(file, compression="zstd"),
}
_SIGNATURES = {
    "rds": rb"RD[XAB][23]\n|X\n\0\0\0|B\n[\x02\x03]\0|A\r?\n[23](\r?\n\d{6}){2}\r?\n",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1\x15",
    "npy": rb"\x93NUMPY",
}


def name_of(source: Readable) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the stream"))


@contextmanager
def naming(source: Readable) -> Iterator[None]:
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


def read_bytes(source: Readable) -> bytes:
    """Return all of a path, of standard input ("-"), or of an open file."""
    if hasattr(source, "read"):
        return _drain(source)
    if not isinstance(source, str | os.PathLike):
        raise ValueError(f"It is a {type(source).__name__}. Give a path or an open file.")
    if source == "-":
        return _drain(sys.stdin.buffer)
    path = Path(source).expanduser()
    try:
        with path.open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, MAX_BYTES, "bytes")
            return file.read() if path.is_file() else _drain(file)
    except OSError as error:
        raise type(error)(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _drain(stream: Any) -> bytes:
    gathered = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        check_size(gathered.tell() + len(chunk), MAX_BYTES, "bytes")
        gathered.write(chunk.encode() if isinstance(chunk, str) else chunk)
    return gathered.getvalue()


def unpack(data: bytes) -> bytes:
    """Undo gzip, bzip2, xz or zstd, which R uses for .rds files and people for CSV."""
    opener = next((each for marks, each in _PACKINGS.items() if data.startswith(marks)), None)
    if opener is None:
        return data
    with parsing("a compressed file"):
        stream, usual = opener(io.BytesIO(data)), max(_CHUNK, _USUAL_RATIO * len(data))
        gathered = io.BytesIO()
        while gathered.tell() <= min(usual, MAX_BYTES):
            if not gathered.write(stream.read(_CHUNK)):
                return gathered.getvalue()
        size = gathered.tell()  # what swells unusually is measured first, without keeping it
        while size <= MAX_BYTES and (chunk := stream.read(_CHUNK)):
            size += len(chunk)
        check_size(size, MAX_BYTES, "bytes")
        return _drain(opener(io.BytesIO(data)))


def format_of(data: bytes) -> str:
    """Return "rds", "workbook", "Parquet", "npy" or "text". Standard input has no extension."""
    if not data:
        raise ValueError("It is empty. Save or copy it again.")
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data)), "text")
