"""Between `RValue` and R's serialisation format, on top of rdata's parser and writer."""

import io
import struct
from typing import Any

import numpy as np
from rdata.parser import (
    DEFAULT_ALTREP_MAP,
    CharFlags,
    RData,
    RExtraInfo,
    RObject,
    RObjectInfo,
    RObjectType,
    RVersions,
    parse_data,
)
from rdata.parser._xdr import ParserXDR
from rdata.unparser import UnparserXDR

from pydiana._files import content
from pydiana._runtime import listing
from pydiana._rvalues import NA_INTEGER, NULL, RValue, as_text

_TYPES = {
    "double": RObjectType.REAL,
    "integer": RObjectType.INT,
    "logical": RObjectType.LGL,
    "character": RObjectType.STR,
    "list": RObjectType.VEC,
}
_KINDS = {r_type: kind for kind, r_type in _TYPES.items()}
_R_3_5 = 0x030500
_INTEGER = struct.Struct(">i")
_STRING_HEAD = struct.Struct(">ii")  # flags, then length or -1 for NA
_CHAR = RObjectType.CHAR.value
_FLAG_SHIFT = 12
_LATIN1, _UTF8, _ASCII = (
    int(flag) << _FLAG_SHIFT for flag in (CharFlags.LATIN1, CharFlags.UTF8, CharFlags.ASCII)
)


def _text(raw: bytes, flags: int, native: str) -> str:
    if flags & (_ASCII | _UTF8):
        return raw.decode()
    return raw.decode("cp1252" if flags & _LATIN1 else native)  # R too takes latin1 as cp1252


def _native(extra: RExtraInfo) -> str:
    """Return the encoding of unmarked strings. Under the C locale they are usually UTF-8."""
    ascii_only = extra.encoding in (None, "ANSI_X3.4-1968", "US-ASCII", "ASCII", "unknown")
    return "utf-8" if ascii_only else str(extra.encoding)


class _Parser(ParserXDR):
    """rdata's parser, but it notices a short file, and makes no object for each string."""

    def __init__(self, data: bytes) -> None:
        super().__init__(memoryview(b""), expand_altrep=True, altrep_constructor_dict=_ALTREP)
        self.data, self.file = data, io.BytesIO(data)
        self.file.seek(len(b"X\n"))

    def _take(self, size: int) -> int:
        start = self.file.tell()
        if not 0 <= size <= len(self.data) - start:
            raise EOFError("it ends inside a value")
        self.file.seek(start + size)
        return start

    def parse_int(self) -> int:
        return int(_INTEGER.unpack_from(self.data, self._take(4))[0])

    def parse_string(self, length: int) -> bytes:
        start = self._take(length)
        return self.data[start : start + length]

    def _parse_array_values(self, dtype: Any, length: int) -> Any:
        stored = np.dtype(dtype).newbyteorder(">")
        start = self._take(length * stored.itemsize)
        return np.frombuffer(self.data, stored, length, start).astype(dtype)

    def parse_nullable_int_array(self, **_: Any) -> Any:
        return self._parse_array(np.int32)

    def parse_extra_info(self, versions: RVersions) -> RExtraInfo:
        extra = super().parse_extra_info(versions)
        self.native = _native(extra)
        return extra

    def parse_nullable_bool_array(self, **_: Any) -> Any:
        return self._parse_array(np.int32)

    def _parse_vector_value(self, *references: Any, **options: Any) -> Any:
        data, start = self.data, self.file.tell()
        if data[start + 7 : start + 8] != bytes([_CHAR]) or data[start : start + 4] == bytes(4):
            return super()._parse_vector_value(*references, **options)
        texts: list[str | None] = []
        head, position = _STRING_HEAD.unpack_from, start + 4
        for _ in range(self.parse_int()):
            flags, size = head(data, position)
            position += 8
            if size < 0:
                texts.append(None)
                continue
            raw = data[position : position + size]
            texts.append(raw.decode() if flags & _ASCII else _text(raw, flags, self.native))
            position += size
        self._take(position - start - 4)
        return texts


def _sequence(state: RObject, r_type: RObjectType) -> tuple[RObjectInfo, Any]:
    """Expand R's ``a:b``, which takes a few bytes in the file however long it is."""
    count, first, step = state.value
    content.check_size(int(count), content.MAX_CELLS, "cells")
    return _info(r_type), first + step * np.arange(int(count))


def _deferred_strings(state: RObject) -> tuple[RObjectInfo, Any]:
    """Finish R's ``as.character`` of numbers, which it saves unconverted."""
    numbers = _from_parsed(state.value[0], "ascii")
    texts = as_text(RValue(numbers.kind, numbers.data)) or []
    return _info(RObjectType.STR), [None if text == "NA" else text for text in texts]


_ALTREP = {
    **DEFAULT_ALTREP_MAP,
    b"compact_intseq": lambda state: _sequence(state, RObjectType.INT),
    b"compact_realseq": lambda state: _sequence(state, RObjectType.REAL),
    b"deferred_string": _deferred_strings,
    b"wrap_list": DEFAULT_ALTREP_MAP[b"wrap_real"],
}


def unserialize(data: bytes) -> RValue:
    """Parse the unpacked content of an .rds file, or of a workspace that holds one object."""
    workspace = data.startswith(b"RD")
    data = data[len(b"RDX3\n") :] if workspace else data
    with content.parsing("an .rds file that can be read without R"):
        if data.startswith(b"X\n"):
            parsed = _Parser(data).parse_all()
        else:
            parsed = parse_data(data, altrep_constructor_dict=_ALTREP, extension=".rds")
        if not workspace:
            return _from_parsed(parsed.object, _native(parsed.extra))
        objects = dict(_pairs(parsed.object, _native(parsed.extra)))
    objects.pop(".Random.seed", None)  # save.image adds it
    if len(objects) != 1:
        raise ValueError(
            f"It is a workspace with {len(objects)} objects ({listing(list(objects), 20)}). In R, "
            "load() it and write the one that you need with saveRDS()."
        )
    return objects.popitem()[1]


def _from_parsed(node: RObject, native: str) -> RValue:
    node = node.referenced_object or node
    r_type, data = node.info.type, node.value
    if r_type in (RObjectType.NIL, RObjectType.NILVALUE):
        return NULL
    if r_type == RObjectType.SYM:
        return RValue("symbol", _string(data, native))
    if r_type == RObjectType.LANG:
        tags, parts = zip(*_pairs(node, native), strict=True)
        return RValue("language", list(parts), {"names": RValue("character", list(tags))})
    if r_type not in _KINDS:
        return RValue(r_type.name.lower())
    if r_type == RObjectType.VEC:
        data = [_from_parsed(item, native) for item in data]
    elif r_type == RObjectType.STR:
        if data and isinstance(data[0], RObject):
            data = [_string(item, native) for item in data]
    elif r_type != RObjectType.REAL:
        data = data.astype(np.int32, copy=False)
        data = data.filled(NA_INTEGER) if isinstance(data, np.ma.MaskedArray) else data
    return RValue(_KINDS[r_type], data, dict(_pairs(node.attributes, native)))


def _string(node: RObject, native: str) -> str | None:
    return None if node.value is None else _text(node.value, node.info.gp << _FLAG_SHIFT, native)


def _pairs(node: RObject | None, native: str) -> list[tuple[str, RValue]]:
    pairs = []
    while node is not None and node.info.type in (RObjectType.LIST, RObjectType.LANG):
        tag = _from_parsed(node.tag, native).data if node.tag else ""
        pairs.append((tag, _from_parsed(node.value[0], native)))
        node = node.value[1]
    return pairs


class _Writer(UnparserXDR):
    """rdata's writer, but it takes a vector's strings as they are, not as an object each."""

    def unparse_int(self, value: Any) -> None:
        self.file.write(_INTEGER.pack(value))

    def unparse_r_object(self, obj: Any) -> None:
        if obj is None:
            self.file.write(_STRING_HEAD.pack(_CHAR, -1))
        elif isinstance(obj, str):
            raw = obj.encode()
            flags = _CHAR | (_ASCII if len(raw) == len(obj) else _UTF8)
            self.file.write(_STRING_HEAD.pack(flags, len(raw)) + raw)
        else:
            super().unparse_r_object(obj)


def serialize(value: RValue) -> bytes:
    """Return the content of an .rds file, not yet compressed."""
    file = io.BytesIO()
    parsed = RData(RVersions(3, _R_3_5, _R_3_5), RExtraInfo("UTF-8"), _to_parsed(value))
    _Writer(file).unparse_r_data(parsed)
    return file.getvalue()


def _info(
    r_type: RObjectType, classed: bool = False, attributes: bool = False, tag: bool = False
) -> RObjectInfo:
    return RObjectInfo(r_type, classed, attributes, tag, gp=0, reference=0)


def _to_parsed(value: RValue) -> RObject:
    if not value:
        return RObject(_info(RObjectType.NILVALUE), None, None)
    if value.kind == "symbol":
        return RObject(_info(RObjectType.SYM), value.data, None)
    if value.kind == "language":
        pairs = zip(value.attribute("names").data, value.data, strict=True)
        chain = _chain(list(pairs))
        chain.info.type = RObjectType.LANG
        return chain
    data = [_to_parsed(item) for item in value.data] if value.kind == "list" else value.data
    info = _info(_TYPES[value.kind], bool(value.classes), bool(value.attributes))
    return RObject(info, data, _chain(list(value.attributes.items())))


def _chain(pairs: list[tuple[str, RValue]]) -> RObject:
    """Build one of R's linked lists, which hold attributes and calls."""
    chain = _to_parsed(NULL)
    for name, item in reversed(pairs):
        tag = _to_parsed(RValue("symbol", name)) if name else None
        chain = RObject(
            _info(RObjectType.LIST, tag=bool(name)), (_to_parsed(item), chain), None, tag
        )
    return chain
