"""How numbers, dates and missing values are spelled. Python's re and Arrow's RE2 share these."""

import re

MISSING = (
    "",
    "NA",
    "<NA>",
    "NaN",
    "nan",
    "N/A",
    "n/a",
    "#N/A",
    "NA_real_",
    "NA_integer_",
    "NA_character_",
)
TRUE = ("true", "wahr", "vrai", "verdadero", "vero", "waar")  # R's, then a spreadsheet's
FALSE = ("false", "falsch", "faux", "falso", "onwaar")

CURRENCY = "[$€£¥₹]"
GROUPING = "[ '\u2019\u00a0\u202f]"


def _number(decimal: str, thousands: str) -> str:
    whole = f"[1-9][0-9]{{0,2}}(?:(?:[{thousands}]|{GROUPING})[0-9]{{3}})+"
    plain = f"(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    digits = f"(?:{plain}|{whole}(?:[{decimal}][0-9]*)?)"
    after = f"(?:{GROUPING}?(?:%|{CURRENCY}))?"
    scientific = f"{plain}[eE][+-]?[0-9]+|[iI]nf(?:inity)?|INF"
    return f"[+\u2212-]?(?:(?:{CURRENCY} ?)?{digits}{after}|{scientific})"


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}
CENSORED = "[<>≤≥]=? ?-?[0-9.,]+"
ANNOTATED = r"[(~≈]?-?[0-9][0-9.,]*(?:[)]|[*]+| ?±.+| [a-zA-Zµμ°/]{1,3})"
COMMENT_MARKS = ("#", "!", "```")
ANY_NUMBER = f"(?:{NUMBER['.']}|{NUMBER[',']})"

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_TIME = "[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-][0-9:]+))?"
_DAYS = (
    "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
    "[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{2}|[0-9]{4})",
    f"[0-9]{{1,2}}[-. ]+{_MONTH}[-, ]+[0-9]{{2,4}}",
    f"{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}",
    "[0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日",
)
DATE = f"(?i:(?:{'|'.join(_DAYS)})(?:[t, ]+{_TIME})?|{_TIME})"

is_number = re.compile(ANY_NUMBER).fullmatch

# Headings that say what a column is for, in any letter case.
is_name_heading = re.compile(r"(?i)(row[ ._]?)?names?|rn").fullmatch
is_id_heading = re.compile(
    r"(?i:(.*[ ._#-])?(id|name)( ?#|_ref)?|(sample|patient|subject|customer|user|gene|row)id"
    r"|identifier|subject|sample|patient|participant|respondent|unnamed: 0|\.\.\.1)"
    r"|.*[a-z](ID|Id|Name)"
).fullmatch
is_counter_heading = re.compile(
    r"(?i:#|№|n[or]\.?|index|row|obs|case|code|gene|probe|station|(site|plot|sample)s?)|X"
).fullmatch
is_date_heading = re.compile(r"(?i)(.*[ ._-])?(date|datum|fecha)([ ._-].*)?").fullmatch
is_remark_heading = re.compile(r"(?i)(note|remark|comment|description)s?").fullmatch
is_mean_label = re.compile(r"(?i)(mean|average):?").fullmatch
is_summary_label = re.compile(
    r"(?i)((grand |sub)?totals?|sum(me)?|gesamt|mean|average|итого|合计|合計):?"
).fullmatch
