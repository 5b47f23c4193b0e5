"""What a user may say about a file, in place of each guess."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydiana._input import KINDS
from pydiana._runtime import first_number, listing

Column = str | int
Columns = Column | Sequence[Column]
Kind = Literal["data", "distances"]

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read_table`, which documents them. None leaves the choice to the reader."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    skip: int | None = None
    footer: int | None = None
    header: bool | None = None
    names: Column | Literal[False] | None = None
    keep: Columns = ()
    drop: Columns = ()
    kind: Kind | None = None
    missing: str | Sequence[str] | None = None
    types: Mapping[str, Columns] = field(default_factory=dict)
    levels: Mapping[Column, Sequence[str]] = field(default_factory=dict)

    command_line: bool = False  # messages then spell flags, and positions count from 1

    def __post_init__(self) -> None:
        if self.sep is not None:
            object.__setattr__(self, "sep", _SEPARATORS.get(self.sep, self.sep))
            if len(self.sep) != 1 or self.sep in '"\r\n':
                raise ValueError(
                    f"The separator {self.sep!r} is not usable. Give one character, or the word "
                    "tab or space."
                )
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.kind not in (None, "data", "distances"):
            raise ValueError(f"A file holds 'data' or 'distances', not {self.kind!r}.")
        if self.header is not None and not isinstance(self.header, bool):
            raise ValueError(
                f"header is True or False, not {self.header!r}. To pass over rows, use skip."
            )
        for name in ("skip", "footer"):
            if (count := getattr(self, name)) is not None and count < 0:
                raise ValueError(f"{name} counts rows, so it cannot be {count}.")
        for kind in self.types:
            if kind not in KINDS:
                raise ValueError(f"Unknown column type {kind!r}. Use one of {', '.join(KINDS)}.")

    def spell(self, option: str, value: object) -> str:
        """Spell an option for a message: as a flag on the command line, or else as a keyword."""
        if not self.command_line:
            return f"{option}={value!r}"
        flag = option.replace("_", "-")
        if isinstance(value, bool):
            return f"--{flag}" if value else f"--no-{flag}"
        if isinstance(value, dict):
            [(key, items)] = value.items()
            flag, value = flag.replace("types", "type"), f"{key}={','.join(items)}"
        elif isinstance(value, list):
            value = ",".join(value)
        return f"--{flag} {shlex.quote(str(value))}"

    def find(self, wanted: Columns, among: Sequence[str], what: str = "column") -> list[int]:
        """Return the positions of columns or sheets, given by name or number or as "a,b"."""
        if not isinstance(wanted, str):
            if hasattr(wanted, "__iter__"):
                return [position for each in wanted for position in self.find(each, among, what)]
            if 0 <= (position := wanted - self.command_line) < len(among):
                return [position]
        elif wanted in among:
            return [among.index(wanted)]
        else:
            folded = wanted.strip().casefold()
            alike = [position for position, name in enumerate(among) if name.casefold() == folded]
            if len(alike) == 1:
                return alike
            if "," in wanted:
                return self.find(wanted.split(","), among, what)
            if folded.isdecimal():
                return self.find(int(folded), among, what)
        raise ValueError(
            f"There is no {what} {wanted!r}. Choose from {listing([repr(n) for n in among], 20)}."
        )


def spelled(option: str, value: object) -> str:
    return Options(command_line=bool(first_number.get())).spell(option, value)


def find(wanted: Columns, among: Sequence[str], what: str = "column") -> list[int]:
    return Options(command_line=bool(first_number.get())).find(wanted, among, what)
