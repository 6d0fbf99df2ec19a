"""Turns a function's arguments into a request, runs it, and gives the result."""

import inspect
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from wilks.frames import Data, Source, digest_of, source_of
from wilks.jobs import Finished
from wilks.messages import WilksWarning, refusals_as_errors
from wilks.results import Origin, Shown
from wilks.server import named_server
from wilks_engine.model.text.printing import distinct_names
from wilks_engine.table import Table
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal, within
from wilks_service.cli.progress import progress_bar

Answer = TypeVar("Answer", bound=Shown)
_MODELS = ("model", "models", "truth", "select")
_CARRIED_OVER = {"subset", "integration", "inference"}
_DOC = """{summary}.

The first argument is `{first}`. A model is its text, a dict of its fields, or an earlier result, whose rows are then
used unless `data` is given. `family`, `link` and a model's other fields apply to every model. The options are:

{options}"""


class Function(Generic[Answer]):
    """The function of the analysis whose result `kind` extends."""

    def __init__(self, kind: type[Answer]) -> None:
        self._kind = kind
        self._name, analysis = next((name, own) for name, own in ANALYSES.items() if issubclass(kind, own.result))
        self._first, self._datasets = analysis.first_field, analysis.data_fields
        self._selects = analysis.selects
        self._fields = fields = analysis.request.model_fields
        options = {name: field for name, field in fields.items() if name not in (self._first, "data")}
        listed = (
            textwrap.fill(f"{name}: {own.description or ''}".strip(" :"), 116, subsequent_indent="    ")
            for name, own in options.items()
        )
        self.__name__ = analysis.function
        self.__doc__ = _DOC.format(summary=analysis.summary, first=self._first, options="\n".join(listed))
        either, by_name = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, either, default=None) for name in dict.fromkeys([self._first, "data"])]
            + [
                inspect.Parameter(name, by_name, default=own.get_default(call_default_factory=True))
                for name, own in options.items()
            ],
            return_annotation=kind,
        )

    def __call__(self, first: Any = None, /, data: Data = None, **options: Any) -> Answer:
        given = {"data": data} | ({} if first is None else {self._first: first}) | options
        server = named_server()
        with refusals_as_errors(), progress_bar(compiles=not server) as progress:
            fields, sources = self._request({name: value for name, value in given.items() if value is not None})
            job: Finished
            if server:
                job = server.run(self._name, fields, sources, progress)
            else:
                from wilks import in_process

                job = in_process.run(self._name, fields, sources, progress)
        result = cast(Answer, self._kind.model_construct(**job.fields))
        # A comparison may have had fewer rows than any one of its models would.
        rows = {"subset": subset} if (subset := getattr(result, "subset", None)) else {}
        result._origin = Origin(job, self._selects or "penalty" in fields, fields | rows, sources)
        for notice in result.warnings:
            warnings.warn(WilksWarning(notice), stacklevel=2)
        return result

    def _request(self, given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Source]]:
        shared = {
            name: given.pop(name) for name in list(given) if name in Model.model_fields and name not in self._fields
        }
        if "models" in self._fields and "models" not in given and _are_several(given.get("model")):
            given["models"] = given.pop("model")
        earlier: list[Origin] = []
        for field in given.keys() & _MODELS:
            found = [_model(each, earlier) | shared | name for name, each in _listed(given[field], field == "models")]
            given[field] = found if field == "models" else found[0]
        sources = {}
        for field in given.keys() & self._datasets:
            with within(field):
                sources[field] = source_of(given.pop(field))
        if earlier and "data" not in sources:
            _check_alike(earlier)
            sources["data"] = earlier[0].sources["data"]
            carried = _CARRIED_OVER & self._fields.keys() & earlier[0].fields.keys()
            given = {name: earlier[0].fields[name] for name in carried} | given
        return to_jsonable_python(given, inf_nan_mode="constants", fallback=plain), sources


def _are_several(models: Any) -> bool:
    return isinstance(models, list | tuple) or (
        isinstance(models, Mapping) and models.keys().isdisjoint(["formula", "stan"])
    )


def _listed(models: Any, several: bool) -> list[tuple[dict[str, str], Any]]:
    """Each model, with any name that a dict gives it."""
    if not (several and _are_several(models)):
        return [({}, models)]
    return (
        [({"name": name}, own) for name, own in models.items()]
        if isinstance(models, Mapping)
        else [({}, own) for own in models]
    )


def _model(model: Any, earlier: list[Origin]) -> dict[str, Any]:
    """A result stands for its model, or for its best. Its origin is added to `earlier`."""
    if not isinstance(model, Shown):
        fields = model.model_dump(exclude_unset=True) if isinstance(model, BaseModel) else model
        return dict(fields) if isinstance(fields, Mapping) else {"formula": model}
    fields, best = model._origin.fields if model._origin else {}, getattr(model, "best", None)
    if model._origin is None or model._origin.selected or not ("model" in fields or (best and "models" in fields)):
        raise Refusal("invalid_request", "That result is not the plain fit of one model.", "Give the model's text.")
    if str(getattr(model, "criterion", "")).startswith("q"):
        detail = "That result's errors allow for overdispersion, and its model's own would not."
        raise Refusal("invalid_request", detail, "Fit the model with the family `quasipoisson` or `quasibinomial`.")
    earlier.append(model._origin)
    if "model" in fields:
        return dict(fields["model"])
    return dict(fields["models"][distinct_names([Model(**own) for own in fields["models"]]).index(str(best))])


def _check_alike(earlier: list[Origin]) -> None:
    def rows(origin: Origin) -> object:
        data = origin.sources["data"]
        return digest_of(data) if isinstance(data, Table) else data, origin.fields.get("subset")

    if len(earlier) > 1 and len(set(map(rows, earlier))) > 1:
        raise Refusal("incomparable_models", "The results are of different data or subsets.", "Give `data`.")


def plain(value: Any) -> Any:
    """Of NumPy's, pandas' and polars' arrays and numbers, and of a range."""
    return value.tolist() if hasattr(value, "tolist") else list(value)
