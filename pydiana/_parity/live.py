"""Ask live R for its answers."""

from collections.abc import Iterator
from typing import Any, Self

from pydiana._dissimilarity import CORRELATIONS, Distances, weight_vector
from pydiana._input import Dissimilarity, Table, as_table
from pydiana._parity.case import Case
from pydiana._parity.machine import Machine
from pydiana._recipe import Recipe, frame_in_r, r_fit, r_selection
from pydiana._robjects import decode_object, encode_object
from pydiana._rvalues import (
    NULL,
    RFailure,
    RValue,
    RWorker,
    doubles,
    logicals,
    named_list,
    shipped_path,
    strings,
)

_PROBE_SECONDS = 120  # a user's time limit is for the cases


class LiveR(RWorker):
    """A worker that has read r_reference/answer.R."""

    def __init__(self, timeout: float = 600) -> None:
        super().__init__(shipped_path("r_reference") / "answer.R", timeout)

    def __enter__(self) -> Self:
        """Start R, and find out by experiment how it rounds."""
        super().__enter__()
        probe = strings([str(shipped_path("r_reference") / "arithmetic.R")])
        request = "r_machine", named_list({"probe": probe})
        self.machine = Machine.of(_as_mapping(self._exchange(request, _PROBE_SECONDS)))
        return self

    def dataset(self, name: str) -> Any:
        """Return one of R's own data sets as a DataFrame."""
        return decode_object(self.call("r_dataset", named_list({"name": strings([name])})))

    def answer(self, case: Case) -> dict[str, Any]:
        """Return R's fields for a case, or its "refusal", or the "failure" that stopped it."""
        if case.recipe:
            return self._ask(_running(case.data, case.recipe))
        arguments = {
            "x": encode_object(case.data, text_as_factors=True),
            "via": strings([case.via]),
            "metric": strings([case.metric]),
            "stand": logicals(case.stand),
            "power": doubles(case.power),
            "zscore": logicals(case.zscore),
            "method": strings([case.method]),
            "given": encode_object(case.dissimilarity()) if case.via == "cosine" else NULL,
        }
        if case.types or case.weights is not None:
            schema = as_table(case.data, case.types).schema
            numbers = {
                kind: [k + 1 for k, column in schema.special.items() if column.kind == kind]
                for kind in case.types
            }
            arguments["types"] = named_list({kind: doubles(k) for kind, k in numbers.items() if k})
            arguments["weights"] = doubles(weight_vector(case.weights, schema))
        return self._ask(arguments)

    def _ask(self, arguments: dict[str, RValue]) -> dict[str, Any]:
        try:
            reply = self.call("r_answer", named_list(arguments))
        except RFailure as failure:
            return {"failure": str(failure)}
        answer = _as_mapping(reply)
        return answer | {"seconds": float(answer["seconds"][0])}

    def own_cases(self) -> Iterator[Case]:
        """Yield cases on the data sets that come with R, which cannot be shipped here."""
        for name in ("agriculture", "ruspini", "votes.repub", "USArrests", "swiss", "iris"):
            numbers = self.dataset(name).select_dtypes("number")
            yield Case(f"R's {name}", numbers)
            yield Case(f"R's {name}", numbers, metric="manhattan", stand=True)
        for name in ("iris", "flower", "plantTraits", "animals"):
            yield Case(f"R's {name}", self.dataset(name), "daisy", "gower")
        for metric in CORRELATIONS:
            yield Case("R's mtcars", self.dataset("mtcars"), "cor", metric, zscore=True)
        yield Case(
            "R's USArrests", self.dataset("USArrests"), "dist", zscore=True, method="ward.D2"
        )
        types = {"asymm": [0, 2], "symm": [1], "ordratio": [6], "logratio": [7]}
        weights = [1, 2, 1, 0.5, 3, 1, 1.5, 1]
        yield Case("R's flower", self.dataset("flower"), "daisy", "gower", False, types, weights)
        traits = {"ordratio": range(3, 11), "symm": range(11, 13), "asymm": range(13, 31)}
        yield Case("R's plantTraits", self.dataset("plantTraits"), "daisy", "gower", types=traits)
        binary = {"symm": range(3), "asymm": range(3, 6)}
        yield Case("R's animals", self.dataset("animals") - 1, "daisy", "gower", types=binary)


def _as_mapping(reply: RValue) -> dict[str, Any]:
    return {
        name: value.text if value.kind == "character" else value.floats()
        for name, value in zip(reply.attribute("names").data, reply.data, strict=True)
    }


def _running(data: Table | Distances, recipe: Recipe) -> dict[str, RValue]:
    """Return the arguments with which R runs a recipe on its own copy of the data."""
    code = r_selection(data, recipe) + r_fit(data, recipe)
    if isinstance(data, Distances):
        x, code = encode_object(Dissimilarity(data.condensed())), ["x <- as.matrix(x)", *code]
    else:
        x = frame_in_r(data)
    return {"x": x, "via": strings(["recipe"]), "code": strings(["\n".join(code)])}
