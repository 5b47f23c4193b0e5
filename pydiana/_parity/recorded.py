"""The built-in cases, with the answers that R gave when they were recorded."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pydiana._dissimilarity import DEFAULT_PLATFORM
from pydiana._input import Dissimilarity
from pydiana._parity.case import Case
from pydiana._parity.machine import Machine
from pydiana._rvalues import shipped_path
from pydiana._tree import Digest

RECORDED_PLATFORMS = (DEFAULT_PLATFORM, "linux-arm64")


def read_recording(
    platform: str = DEFAULT_PLATFORM,
) -> tuple[Machine, list[tuple[Case, dict[str, Any]]]]:
    """Return the R that answered on a platform, and each case with its answer."""
    path = shipped_path("r_reference") / f"answers-{platform}.json"
    recording = json.loads(path.read_text(encoding="utf-8"))
    machine = Machine.of({name: _stored(value) for name, value in recording["machine"].items()})
    return machine, list(_cases(recording, machine.platform))


def _stored(value: Any) -> Any:
    if isinstance(value, str):
        return value
    return Digest(**value) if isinstance(value, dict) else np.array(value, np.float64)[()]


def _cases(recording: dict[str, Any], platform: str) -> Iterator[tuple[Case, dict[str, Any]]]:
    for entry in recording["cases"]:
        settings, stored = entry["settings"], entry["input"]
        settings["types"] = {kind: [k - 1] for kind, k in settings.get("types", {}).items()}
        data: Any
        if "bundled" in stored:
            data, seed = _bundled(stored["bundled"], Digest(stored["md5"])), None
        else:
            data, seed = (
                pd.DataFrame(dict(enumerate(map(_column, stored["columns"])))),
                recording["seed"],
            )
        if settings["via"] == "precomputed":
            data = Dissimilarity(data[0])
        answer = {name: _stored(value) for name, value in entry["answer"].items()}
        for name in {"ks", "cut_heights"}.intersection(answer):
            answer[name] = np.atleast_1d(answer[name])
        yield Case(entry["name"], data, seed=seed, platform=platform, **settings), answer


def _column(stored: dict[str, Any]) -> Any:
    values = np.array(stored["values"], np.float64)
    if stored["type"] == "numeric":
        return values
    return pd.Categorical(values, ordered=stored["type"] == "ordered")


def _bundled(name: str, expected: Digest) -> np.ndarray:
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")().data
    if Digest.of(data) != expected:
        raise ValueError(
            f"scikit-learn's {name} data is not the data that R's answer was recorded for. "
            "Record again with r_reference/record.R, or install another scikit-learn."
        )
    return data
