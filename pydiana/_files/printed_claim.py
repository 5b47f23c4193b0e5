"""Read a claim as R, knitr or an author printed it."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np

_OUTPUT = re.compile(r"\s*(##|#>|#) ?")
_PROMPT = re.compile(r"\s*[>+] ")
_VECTOR = re.compile(r"\s*\[(\d+)\]\s+(.*)")
_SUBJECTS = {  # None is printed beside these, and is no part of a claim about DIANA
    "cophenetic": r"cophenetic|\bcpcc\b",
    "silhouette": r"silhouette|avg\.width|sil_width",
    "dc": r"divisi\w+ coef|\bdc\b|\bcoef\(|\bdiana(?= +0\.\d+ *$)",
    None: r"agglomerative|\bac\b|\bdunn|\brand\b|\bari\b|accuracy|purity|"
    r"\border\b|\bheights?:?\s*$|\$height|\bmerge\b",
}
_SUBJECT = re.compile("|".join(f"({pattern})" for pattern in _SUBJECTS.values()), re.IGNORECASE)
_FRACTION = re.compile(r"(?<![\w.])[-\u2212]?(?:[01][.,]\d+|\.\d+)(?![\d%])")
_SIZES = re.compile(
    r"(?i)(?:\bsizes?\b\D{0,20}|\b(?:clusters|groups) (?:of|with|held|had|have|contain\w*) )"
    r"(\d+(?:(?:[,;]| and|, and)? ?\b\d+\b)+)(?![.]\d)"
)
_MEMBERS = re.compile(
    r"(?i)\s*(?:cluster|group|segment|profile|class|type) *(\d+) *(?:\([^)]*\))? *: *(.*\S)"
)
_HEIGHT = re.compile(
    r"(?i)(?:\bh\s*=|\bcut\w*\s+(?:\w+\s+){0,4}?height(?:\s+of)?\s*[:=]?)\s*(\d+(?:\.\d+)?|\S*\bdc\b)"
)
_K = re.compile(r"(?i)\bk\s*=\s*(\d+)\b(?![:.]\d)")
_CLUSTERS = re.compile(r"(?i)diana|divisive|clus|group|grp|cut|member")
_SIZE_HEADINGS = ("n", "size", "sizes", "freq", "count", "members")
_MOST_LINES = 5000  # of one printed value
_WIDE = 40  # characters; R fills each line of a named vector


def parse_printed(text: str) -> dict[str, Any] | None:
    """Return the labels and figures in some printed output, or None if it holds none.

    A lone number from 0 to 1 that nothing names is taken for the divisive coefficient.
    """
    lines = text.replace("\xa0", " ").expandtabs().splitlines()
    marked = any(_OUTPUT.match(line) for line in lines)
    # Where output is marked, as in knitr, the other lines are code or prose.
    prose = [bool(_PROMPT.match(line)) or (marked and not _OUTPUT.match(line)) for line in lines]
    lines = [line[match.end() :] if (match := _OUTPUT.match(line)) else line for line in lines]
    found: dict[str, Any] = {}
    subject: str | None = ""
    at = end = 0
    while at < len(lines):
        end = end if at < end else next((i for i in range(at, len(lines)) if prose[i]), len(lines))
        block = lines[at : min(end, at + _MOST_LINES)]
        used = _vector(block, subject, found) or _size_column(block, found)
        used = used or _counts(block, lines[at - 1] if at else "", found)
        used = used or _members(block, found) or _named_fractions(block, found)
        if used:
            subject = ""
        elif lines[at].strip():
            subject = _sentence(lines[at], subject, found)
        at += used or 1
    # Whole numbers that nothing names may be dimensions, heights or an order. Alone they are sizes.
    if (counts := found.pop("counts", None)) and found.keys() <= {"k"}:
        found["sizes"] = counts
    if len(found.get("labels", ())) < sum(map(int, found.get("sizes", ()))):
        found.pop("labels", None)  # only their head was printed
    if "labels" in found or "sizes" in found:
        found.pop("k", None)  # code may name other values of k on the way
    return found if found.keys() - {"k"} else None


def _sentence(line: str, subject: str | None, found: dict[str, Any]) -> str | None:
    """Take the figures that a line names, and return what the next output is about."""
    for name, pattern in (("sizes", _SIZES), ("height", _HEIGHT), ("k", _K)):
        if match := pattern.search(line):
            value = re.findall(r"\d+", match[1]) if name == "sizes" else match[1]
            found.setdefault(name, "dc" if str(value).endswith("dc") else value)
    mentions = list(_SUBJECT.finditer(line))
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        subject = list(_SUBJECTS)[(mention.lastindex or 1) - 1]
        if number := _FRACTION.search(
            line, mention.end(), following.start() if following else len(line)
        ):
            if subject:
                found.setdefault(subject, number[0])
            subject = ""
    if not mentions and subject and _FRACTION.fullmatch(line.strip()):
        found.setdefault(subject, line.strip())
    elif not mentions and subject and _FRACTION.search(line):
        subject = ""  # it headed a table, and names nothing below that
    return "sizes" if re.search(r"(?i)\bsizes?\b|table\(|tabulate", line) else subject


def _vector(lines: list[str], subject: str | None, found: dict[str, Any]) -> int:
    """Take a vector whose lines start like ``[1]``, and count its lines."""
    cells: list[str] = []
    used = 0
    for line in lines:
        if not (match := _VECTOR.fullmatch(line)) or (used and match[1] == "1"):
            break
        if match[2].startswith('"'):  # print(paste(...))
            _sentence(match[2], "", found)
        cells, used = cells + match[2].split(), used + 1
    if not cells or subject is None:
        return used
    if len(cells) == 1 and _FRACTION.fullmatch(cells[0]):
        name = subject if subject in _SUBJECTS else "dc"
        if found.setdefault(name, cells[0]) != cells[0] and name != subject:
            if cells[0].startswith(found["dc"][:-1]):  # the same, with more digits
                found["dc"] = cells[0]
                return used
            raise ValueError(
                f"The claim prints both {found['dc']} and {cells[0]}, and does not say what each "
                "is. Name them, as in 'dc = 0.85' and 'cophenetic = 0.80'."
            )
    elif len(cells) > 1 and all(map(str.isdecimal, cells)):
        is_cut = subject != "sizes" and _is_cutree(cells)
        found.setdefault("labels" if is_cut else "sizes" if subject == "sizes" else "counts", cells)
    return used


def _members(lines: list[str], found: dict[str, Any]) -> int:
    """Take lines such as ``Cluster 1: Ohio, Utah``, and count them."""
    matches = list(takewhile(bool, map(_MEMBERS.fullmatch, lines)))
    between = r",\s*" if any("," in line for line in lines[: len(matches)]) else r"\s+"
    lists = [(each[1], re.split(between, each[2])) for each in matches if each]
    said = (re.fullmatch(r"(?:[nN] ?= ?)?(\d+)(?: \D.*)?", " ".join(names)) for _, names in lists)
    counts = [match[1] for match in said if match]
    labels = {name.rstrip("."): cluster for cluster, names in lists for name in names}
    if len(lists) > 1 and len(counts) == len(lists):  # as in "Cluster 1: 12 states"
        found.setdefault("sizes", counts)
    elif len(lists) > 1 and len(labels) == sum(len(names) for _, names in lists):
        found.setdefault("labels", labels)
    else:
        return 0
    return len(lists)


def _size_column(lines: list[str], found: dict[str, Any]) -> int:
    """Take the sizes from a data frame that has a row for each cluster, and count its lines."""
    header = lines[0].lower().split() if lines else []
    sized = [at for at, heading in enumerate(header) if heading in _SIZE_HEADINGS]
    if not (sized and _CLUSTERS.search(header[0]) and sized[0]):
        return 0
    rows = (line.split()[-len(header) :] for line in lines[1:])
    table = list(takewhile(lambda row: len(row) == len(header) and row[sized[0]].isdecimal(), rows))
    if len(table) < 2 or not _counts_up([row[0] for row in table]):
        return 0
    found.setdefault("sizes", [row[sized[0]] for row in table])
    return 1 + len(table)


def _named_fractions(lines: list[str], found: dict[str, Any]) -> int:
    """Take the figures of a named vector, such as ``c(agnes = ac, diana = dc)``."""
    names, values = (line.split() for line in [*lines, "", ""][:2])
    if not (len(names) == len(values) > 0 and all(map(_FRACTION.fullmatch, values))):
        return 0
    if any(map(_FRACTION.fullmatch, names)):
        return 0
    for name, value in zip(names, values, strict=True):
        _sentence(f"{re.sub('(?i)^(diana|divisive)$', 'dc', name)} {value}", "", found)
    return 2


def _is_cutree(cells: list[str]) -> bool:
    """Whether whole numbers can be labels: they run from 1 up, and some repeat."""
    distinct = set(map(int, cells))
    return len(cells) > len(distinct) and distinct == set(range(1, len(distinct) + 1))


def _counts(lines: list[str], title: str, found: dict[str, Any]) -> int:
    """Take a named vector or a table of one or two ways, and count its lines."""
    if len(lines) < 2 or not (header := lines[0].split()):
        return 0
    pairs = list(_named_values(lines))
    names = [name for some, _ in pairs for name in some]
    values = [value for _, some in pairs for value in some]
    rest = lines[2 * len(pairs) : 2 * len(pairs) + 1]
    if len(values) > 1 and _counts_up(names) and not _is_cutree(values):
        more = rest and len(rest[0].split()) == len(values) and rest[0].split()[0].isdecimal()
        if not more:  # or else these are two rows of a longer table
            found.setdefault("sizes", values)
            return 2 * len(pairs)
    elif len(values) > 2 and _is_cutree(values) and (len(pairs) == 1 or len(lines[1]) >= _WIDE):
        named = len(set(names)) == len(values)
        goes_on = rest and rest[0].strip()[-1:].isdecimal() and not _VECTOR.fullmatch(rest[0])
        if len(pairs) > 1 or not goes_on:
            found.setdefault("labels", dict(zip(names, values, strict=True)) if named else values)
            return 2 * len(pairs)
    return (
        _cross_table(header, lines[1:], title, found)
        if lines[0].startswith(" ") or title.startswith(" ")
        else 0
    )


def _counts_up(names: list[str]) -> bool:
    return names == [str(number + 1) for number in range(len(names))]


def _named_values(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each line of whole numbers, with the names that stand right-aligned above them."""
    for above, line in zip(lines[::2], lines[1::2], strict=False):
        if not (values := line.split()) or not all(map(str.isdecimal, values)) or not above.strip():
            return
        names = above.split()
        if len(names) < len(values):
            return
        if len(names) > len(values):  # some hold spaces
            ends = [match.end() for match in re.finditer(r"\S+", line)]
            aligned = all(
                above[end - 1 : end].strip() and not above[end : end + 1].strip() for end in ends
            )
            names = [above[a:b].strip() for a, b in zip([0, *ends], ends, strict=False)] * aligned
        yield names, values


def _cross_table(header: list[str], lines: list[str], title: str, found: dict[str, Any]) -> int:
    """Take the sizes from the margin of the side that is numbered as clusters are."""
    for columns in (header, header[1:]):  # the corner may name the rows
        rows = []
        for line in lines if len(columns) > 1 else ():
            label, counts = line.split()[: -len(columns)], line.split()[-len(columns) :]
            if not (label and line.startswith(" ") and all(map(str.isdecimal, counts))):
                break
            rows.append((" ".join(label), list(map(int, counts))))
        if len(rows) < 2:
            continue
        table = np.array([counts for _, counts in rows])
        by_rows, by_columns = _counts_up([label for label, _ in rows]), _counts_up(columns)
        if by_rows and by_columns:
            by_rows = not _CLUSTERS.search(title)
        if by_rows or by_columns:
            found.setdefault("sizes", table.sum(axis=int(by_rows)).tolist())
            return 1 + len(rows)
    return 0
