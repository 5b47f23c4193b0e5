"""R's .rds files, with no R installed."""

import gzip
from pathlib import Path
from typing import Any

from pydiana._files import content
from pydiana._files.content import Readable, format_of, naming, read_bytes, unpack
from pydiana._robjects import Convertible, decode_object, encode_object
from pydiana._runtime import StrPath, write_files
from pydiana._rvalues import RValue

_SAMPLE_BYTES = 2**16


def read_rds(path: Readable) -> Convertible:
    """Read what R's ``saveRDS`` or `write_rds` saved. R is not needed, and no code is run.

    Parameters
    ----------
    path : path-like, "-" for standard input, or a binary file
        A workspace from R's ``save`` will do if it holds one object.

    Returns
    -------
    Tree, Dissimilarity or DataFrame
        A tree for a ``diana``, ``agnes`` or ``hclust`` object, a dissimilarity for a ``dist`` or
        ``daisy`` object, and a DataFrame for a data frame or a matrix. Unlike `read_table`,
        this sets no column aside.
    """
    with naming(path):
        return saved_object(read_r_value(path))


def read_r_value(path: Readable) -> RValue:
    """Read an .rds file, whatever it holds."""
    from pydiana._files.serialization import unserialize

    data = unpack(read_bytes(path))
    if (found := format_of(data)) != "rds":
        raise ValueError(
            f"It is not an .rds file, but looks like a {found} file. "
            "Read tables with pydiana.read_table."
        )
    return unserialize(data)


def saved_object(value: RValue) -> Convertible:
    try:
        return decode_object(value)
    except (TypeError, IndexError, AttributeError) as error:
        raise ValueError(
            f"Its R object lacks the parts that its class promises ({error}). Save it again."
        ) from error


def write_rds(obj: Any, path: StrPath) -> None:
    """Save a tree, a dissimilarity or a DataFrame for `read_rds` and R's ``readRDS``.

    R is not needed. A tree comes back whole, its real splits included, in every later release.

    Parameters
    ----------
    obj : Tree, Dissimilarity, DataFrame or array-like
        R sees what `pydiana.r.to_r` would give it.
    path : path-like
        It is replaced only once the new file is complete.
    """
    write_files({Path(path).expanduser(): rds_bytes(obj)})


def rds_bytes(obj: Any) -> bytes:
    """Return the content of an .rds file. The same object always gives the same bytes."""
    from pydiana._files.serialization import serialize

    data = serialize(encode_object(obj))
    if len(data) > content.MAX_BYTES:
        raise ValueError(
            f"This object takes {len(data):,} bytes, but read_rds reads at most "
            f"{content.MAX_BYTES:,}. Save the data that it was computed from, or use np.save."
        )
    # Distances with all their digits shrink by a few per cent at best, for many times the wait.
    sample = memoryview(data)[len(data) // 2 :][:_SAMPLE_BYTES]
    shrinks = len(data) < 4 * _SAMPLE_BYTES or len(gzip.compress(sample, 1)) < 0.9 * len(sample)
    return gzip.compress(data, compresslevel=int(shrinks), mtime=0)
