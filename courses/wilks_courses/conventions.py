"""The numbers that R's usual calls give for a request, where R's conventions are not those of maximum likelihood."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from wilks_courses.paths import Entry, name_of
from wilks_courses.r_effects import by_dunnettx, emmeans, with_dispersion_held
from wilks_courses.r_tables import anova, criteria_table, dredged
from wilks_engine.distributions.real import Normal
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.prediction.forecast import forecast
from wilks_engine.inference.profile.invariance import profile_by_invariance
from wilks_engine.inference.r_conventions import as_in_r
from wilks_engine.inference.reference import Reference, reference_of
from wilks_engine.model.binding import BoundModel, bind_request, with_fixed
from wilks_engine.model.new_rows import bind_new_rows, new_evaluator
from wilks_engine.model.quantities import coefficient
from wilks_engine.model.specification import read_models
from wilks_engine.table import Table
from wilks_schemas.comparisons import ComparisonRequest
from wilks_schemas.fits import FitRequest
from wilks_schemas.means import MeansRequest
from wilks_schemas.models import FittingRequest, Request
from wilks_schemas.predictions import PredictionRequest
from wilks_schemas.problems import Refusal
from wilks_schemas.profiles import ProfileRequest
from wilks_schemas.subsets import SubsetsRequest
from wilks_schemas.terms import TermsRequest

_BY_REML = (FitRequest, ComparisonRequest, PredictionRequest, TermsRequest)


class InR:
    """Each figure is worked out when a question first needs it."""

    def __init__(self, request: Request, tables: dict[str, Table], result: dict[str, Any]) -> None:
        self._request, self._tables, self._result = request, tables, result
        self._fits: dict[str, Fit] = {}
        self._limits: dict[str, list[float]] = {}

    @cached_property
    def models(self) -> dict[str, BoundModel]:
        """The request's models by name; none if they need more than its data to be bound, as a simulation's can."""
        with suppress(Refusal):
            if "data" in self._tables and isinstance(self._request, FittingRequest) and self._request.located_models():
                bound = bind_request(self._request, self._tables["data"], keep_impossible=True)[0]
                return {model.name: model for model in bound}
        return {}

    @property
    def formulas(self) -> dict[str, str]:
        """Of each named model whose formula is its alone."""
        given = {model.name: model.formula for model in self._request.located_models().values() if model.name}
        counts = Counter(model.formula for model in self._request.located_models().values())
        return {name: formula for name, formula in given.items() if counts[formula] == 1}

    def other_requests(self) -> Iterator[Request]:
        """The request by the methods that R's packages would take in its place.

        `lm` and `nls` use t, and `mle2` uses z. glmmTMB and `glmer` use Laplace's approximation. `lmer` uses REML,
        which is as good an answer unless a model says which to use. A quasi `glm` has t in `summary` alone.
        """
        request, models = self._request, self._request.located_models()
        asked, specs = getattr(request, "inference", None), read_models(models).values()
        distributions = [spec.statement.distribution for spec in specs] if asked else []
        if any(isinstance(each, Normal) or each.is_quasi for each in distributions):
            yield request.model_copy(update={"inference": "asymptotic" if asked == "auto" else "auto"})
        if self._result.get("integration") == "quadrature":
            yield request.model_copy(update={"integration": "laplace"})
        if isinstance(request, TermsRequest) and (
            held := with_dispersion_held(request, self._fit(self._result["name"]))
        ):
            yield held
        unstated = not any(spec.states_method for spec in specs)
        if self._result.get("integration") == "exact" and unstated and isinstance(request, _BY_REML):
            restricted = [model.model_copy(update={"reml": True}) for model in models.values()]
            yield request.model_copy(update={"model": restricted[0]} if "model" in models else {"models": restricted})

    def unlisted(self, entry: Entry) -> set[str]:
        """The coefficients that R's tables leave out: a family's own, that of `nls`'s SD, and random terms'."""
        if (model := self._model_at(entry)) is None:
            return set()
        names = set()
        if model.spec.glm:
            own = (layout for layout in model.layouts.values() if not layout.unknown.of_formula)
            names = {layout.slots[0].name for layout in own if layout.design is None}
        elif isinstance(model.distribution, Normal):
            of_mean, of_sd = model.structure.enters
            alone = [model.names[at] for at in np.flatnonzero(of_sd & ~of_mean)]
            names = set(alone) if len(alone) == 1 else set()
        names |= {slot.name for each in model.random for slot in each.slots}
        return names - set(getattr(self._request, "parameters", None) or ())

    def values(self, entry: Entry) -> list[Any]:
        """What R gives in the place of the value at `entry`."""
        request, result = self._request, self._result
        if not self.models or result.get("penalty") or str(result.get("criterion")).startswith("q"):
            return []
        with suppress(Refusal):
            match request, entry.trail:
                case (FitRequest(), ("coefficients", _)) | (ComparisonRequest(), ("table", _, _)):
                    return self._summary(entry)
                case ProfileRequest(), ("intervals", "lower" | "upper"):
                    return self._confint(entry)
                case ProfileRequest(), ("intervals", _):
                    return self._summary(entry)
                case (FitRequest(), (_,)) | (ComparisonRequest() | SubsetsRequest(), ("table", _) | ("best",)):
                    return _found(self._ranking, entry)
                case ComparisonRequest(), ("tests", field) if self.models[entry.row["full"]].random:
                    # lme4's `anova` gives the plain chi-square, on a boundary too.
                    plain = entry.row["deviance"] is not None and field == "p_value"
                    return [special.chdtrc(entry.row["df"], entry.row["deviance"])] if plain else []
                case ComparisonRequest(), ("tests", _) if entry.row["method"] in ("f", "chisq"):
                    largest = max(result["table"], key=lambda row: row["k"] if row["aic"] is not None else 0)
                    fits = map(self._fit, (entry.row["reduced"], entry.row["full"], largest["name"]))
                    return [row[entry.field] for row in anova(*fits) if entry.field in row]
                case TermsRequest(), ("terms", "p_value") if entry.row["method"] == "boundary":
                    # So does lmerTest's `ranova`, of a fit by REML.
                    return [special.chdtrc(entry.row["df"], entry.row["statistic"])]
                case MeansRequest(), ("means" | "contrasts", _):
                    return self._of_emmeans(entry)
                case SubsetsRequest(), ("averaged" | "conditional" | "importance", _):
                    rows = (entry.row, self._dredged.get(entry.trail[0], {}).get(name_of(entry.row) or "", {}))
                    fields = ("se", "r_adjusted_se") if entry.field == "se" else (entry.field,)
                    return [row[field] for row in rows for field in fields if row.get(field) is not None]
                case PredictionRequest(), ("predictions", "se") if len(self.models) == 1 and "at" in self._tables:
                    return self._se_fit(entry)
        return []

    def _model_at(self, entry: Entry) -> BoundModel | None:
        return next(iter(self.models.values())) if len(self.models) == 1 else self.models.get(entry.model or "")

    def _fit(self, name: str) -> Fit:
        if name not in self._fits:
            self._fits[name] = maximise(self.models[name])
        return self._fits[name]

    def _coefficient_at(self, entry: Entry) -> tuple[Fit, int] | None:
        model, name = self._model_at(entry), name_of(entry.row)
        return (self._fit(model.name), model.names.index(name)) if model and name in model.names else None

    def _summary(self, entry: Entry) -> list[float]:
        """`summary` and `confint.default` of `lm`, `nls`, `glm` and `glm.nb`."""
        if (found := self._coefficient_at(entry)) is None:
            return []
        fit, index = found
        in_r, normal = as_in_r(fit), reference_of(fit, "auto")
        if normal.sd and index == normal.sd.index:
            return [in_r.sigma] * (entry.field == "estimate")
        estimate, (se, df) = fit.theta[index], (normal.se[index], normal.df) if normal.sd else (in_r.se[index], in_r.df)
        reach = special.ndtri(0.5 + getattr(self._request, "level", 0.95) / 2) * se
        row = {
            "se": se,
            "statistic": estimate / se,
            "p_value": 2 * special.stdtr(df, -abs(estimate / se)),
            "wald_lower": estimate - reach,
            "wald_upper": estimate + reach,
        }
        return [row[entry.field]] if entry.field in row else []

    def _confint(self, entry: Entry) -> list[float]:
        """`confint` of `glm` and `glm.nb`, which hold the dispersion or theta while they profile, with z as cutoff."""
        if (found := self._coefficient_at(entry)) is None:
            return []
        (fit, index), name = found, str(name_of(entry.row))
        if name not in self._limits:
            held, self._limits[name] = as_in_r(fit).held, []
            if held is not None and np.isnan(held[index]) and not np.isnan(held).all():
                again = maximise(with_fixed(fit.model, held), [fit.theta[None, np.isnan(held)]])
                rise = Reference(again).cutoff(self._result["level"])
                (profile,) = profile_by_invariance(again, [coefficient(again.model, index)], rise, 1, lambda _: None)[1]
                self._limits[name] = [end.limit for end in profile.ends]
        return self._limits[name][entry.field == "upper" :][:1]

    @cached_property
    def _ranking(self) -> dict[str, dict[str, Any]]:
        """R's table of criteria. It differs only where a model is a gamma GLM."""
        if not any(
            model.spec.glm and model.spec.glm.family == "gamma" and not model.mixed for model in self.models.values()
        ):
            return {}
        if isinstance(self._request, SubsetsRequest):
            return self._dredged.get("table", {})
        rows = [row for row in self._result.get("table", [self._result]) if row["aic"] is not None]
        ranked = [row for row in rows if row.get("eligible", True)]
        fits, jacobians = [self._fit(row["name"]) for row in ranked], [row.get("log_jacobian", 0.0) for row in ranked]
        names = [row["name"] for row in ranked]
        return criteria_table(names, fits, jacobians, self._result.get("criterion", "aic")) if fits else {}

    @cached_property
    def _dredged(self) -> dict[str, dict[str, dict[str, Any]]]:
        assert isinstance(self._request, SubsetsRequest)
        return dredged(self._request, self._tables["data"])

    @cached_property
    def _emmeans(self) -> dict[str, Any]:
        assert isinstance(self._request, MeansRequest)
        return emmeans(self._request, self._tables["data"])

    def _of_emmeans(self, entry: Entry) -> list[Any]:
        rows = [row for row in self._emmeans[entry.trail[0]] if row["name"] == entry.row["name"]]
        if entry.trail[0] == "contrasts" and self._result["adjustment"] == "dunnett":
            rows += [row | by_dunnettx(row, entry, self._result["level"]) for row in rows]
        return [row[entry.field] for row in rows if row.get(entry.field) is not None]

    def _se_fit(self, entry: Entry) -> list[float]:
        """`predict(m, type = "response", se.fit = TRUE)` of a GLM."""
        (model,), table = self.models.values(), self._tables["at"]
        fit, row = self._fit(model.name), [row is entry.row for row in entry.siblings].index(True)
        if not (root := as_in_r(fit).covariance_root).any():
            return []
        new = bind_new_rows(model, new_evaluator(model, table), np.array([row]))
        return [float(forecast(Reference(replace(fit, covariance_root=root)), new, model.distribution).se[0])]


def _found(table: dict[str, dict[str, Any]], entry: Entry) -> list[Any]:
    if entry.field == "best":
        return [name for name, row in table.items() if row["delta"] == 0]
    row = table.get(name_of(entry.row) or "", {})
    return [row[entry.field]] if entry.field in row else []
