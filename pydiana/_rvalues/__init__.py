"""R's values as plain Python, and the live R that they travel to and from."""

from pydiana._rvalues import session
from pydiana._rvalues.frames import as_text, decode_frame, decode_matrix, decode_vector
from pydiana._rvalues.session import is_r_object, receive_from_r, send_to_r
from pydiana._rvalues.shipped_path import shipped_path
from pydiana._rvalues.value import (
    NA_INTEGER,
    NULL,
    RValue,
    call,
    doubles,
    integers,
    logicals,
    metric_of,
    named_list,
    strings,
)
from pydiana._rvalues.worker import RFailure, RWorker

__all__ = [
    "NA_INTEGER",
    "NULL",
    "RFailure",
    "RValue",
    "RWorker",
    "as_text",
    "call",
    "decode_frame",
    "decode_matrix",
    "decode_vector",
    "doubles",
    "integers",
    "is_r_object",
    "logicals",
    "metric_of",
    "named_list",
    "receive_from_r",
    "send_to_r",
    "session",
    "shipped_path",
    "strings",
]
