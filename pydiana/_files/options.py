"""What a user may say about a file, in place of each guess."""

import numbers
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydiana._input import KINDS
from pydiana._runtime import listing, truth_value, whole_number

Selection = str | int | Sequence[str | int]  # columns, by heading or position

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
    units: bool | None = None
    names: str | int | Literal[False] | None = None
    keep: Selection = ()
    drop: Selection = ()
    kind: Literal["data", "distances"] | None = None
    missing: str | Sequence[str] | None = None
    types: Mapping[str, Selection] = field(default_factory=dict)
    levels: Mapping[str | int, Sequence[str]] = field(default_factory=dict)

    command_line: bool = False  # messages then spell flags, and positions count from 1
    keep_doubtful: bool = False  # for a caller that tries such columns both ways, and asks nothing

    def __post_init__(self) -> None:
        for name, allowed, wanted in (
            ("sep", str, "one character"),
            ("encoding", str, "the name of a codec"),
            ("sheet", str | numbers.Integral, "one sheet's name or position"),
            ("names", str | numbers.Integral, "one column's heading or position, or False"),
            ("missing", Iterable, "text, or a list of texts"),
            ("types", Mapping, "a mapping, as in {'factor': ['a']}"),
            ("levels", Mapping, "a mapping, as in {'a': ['low', 'high']}"),
        ):
            if not isinstance(value := getattr(self, name), allowed | None):
                raise ValueError(f"{name} is {value!r}. Give {wanted}.")
        if self.sep is not None:
            object.__setattr__(self, "sep", _SEPARATORS.get(self.sep, self.sep))
            if len(self.sep) != 1 or self.sep in '"\r\n':
                raise ValueError(
                    f"The separator {self.sep!r} is not usable. Give one character, or the word "
                    "tab or space."
                )
        if self.missing is not None:
            texts = [self.missing] if isinstance(self.missing, str) else self.missing
            object.__setattr__(self, "missing", ("", *map(str, texts)))
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.kind not in (None, "data", "distances"):
            raise ValueError(f"A file holds 'data' or 'distances', not {self.kind!r}.")
        for name in self.given("header", "units"):
            truth_value(getattr(self, name), name, " To pass over rows, use skip.")
        for name in self.given("skip", "footer"):
            whole_number(getattr(self, name), name, 0)
        for kind in self.types:
            if kind not in KINDS:
                raise ValueError(f"Unknown column type {kind!r}. Use one of {', '.join(KINDS)}.")
        for column, order in self.levels.items():
            if isinstance(order, str | set) or not isinstance(order, Iterable):
                raise ValueError(f"The levels of {column!r} are {order!r}. Give them as a list.")

    def given(self, *names: str) -> list[str]:
        """Return those of these options that the user has set."""
        values = {name: getattr(self, name) for name in names}
        return [
            name
            for name, value in values.items()
            if value is not None and not (isinstance(value, tuple | list | dict) and not value)
        ]

    def refuse(self, reason: str, *names: str) -> None:
        """Stop if one of these options is set, since it would have no effect."""
        for name in self.given(*names):
            option = f"--{name.replace('types', 'type')}" if self.command_line else name
            raise ValueError(f"{reason}, so {option} has no effect. Omit it.")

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

    def find(self, wanted: Selection, among: Sequence[str], what: str = "column") -> list[int]:
        """Return the positions of columns or sheets, given by name or number or as "a,b"."""
        if isinstance(wanted, str):
            if wanted in among:
                return [among.index(wanted)]
            folded = wanted.strip().casefold()
            alike = [position for position, name in enumerate(among) if name.casefold() == folded]
            if len(alike) == 1:
                return alike
            if "," in wanted:
                return self.find(wanted.split(","), among, what)
            if folded.isdecimal():
                return self.find(int(folded), among, what)
        elif isinstance(wanted, Iterable):
            return [position for each in wanted for position in self.find(each, among, what)]
        elif not isinstance(wanted, numbers.Integral) or isinstance(wanted, bool):
            raise ValueError(f"{wanted!r} is no {what}. Give its name or its position.")
        elif 0 <= (position := int(wanted) - self.command_line) < len(among):
            return [position]
        raise ValueError(
            f"There is no {what} {wanted!r}. Choose from {listing([repr(n) for n in among], 20)}."
        )
