"""Gives each coefficient its prior: the user's, or else a weakly informative one."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.defaults import default_priors, rounded
from wilks_engine.bayes.priors import Prior, read_prior
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximum_if_any
from wilks_engine.model.binding import BoundModel
from wilks_engine.phrases import suggestion
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Assignment:
    """The prior of each coefficient and each shared scale, with the fit to which the defaults were scaled."""

    priors: list[Prior]
    keys: list[str | None]
    """The entry of `priors` that gave each; None for a default."""
    scales: dict[str, Prior]
    """The priors of shared scales."""
    default_scales: list[str]
    mle: Fit | None
    """The maximum likelihood fit, if there is one."""
    typical: Array
    """Finite, plausible values."""


def assign_priors(model: BoundModel, written: dict[str, str]) -> Assignment:
    """Reads a request's `priors`. A coefficient's own entry comes before its parameter's, and that before a default."""
    read = {}
    for key, text in written.items():
        with within(f"priors.{key}"):
            read[key] = read_prior(text)
    choices = _keys_by_coefficient(model)
    shared = list(dict.fromkeys(prior.shared_scale for prior in read.values() if prior.shared_scale))
    known = list(dict.fromkeys(key for keys in choices for key in keys))
    for key, prior in read.items():
        if key not in (*known, *shared):
            hint, near = suggestion(key, known)
            detail = f"The model has no estimated parameter `{key}`."
            raise Refusal("unknown_parameter", detail, hint, field=f"priors.{key}", value=key, choices=near)
        if prior.shared_scale in known or (key in shared and (prior.shared_scale or "horseshoe" in prior.family)):
            detail = "A shared scale needs a name of its own, and a plain prior such as `exponential(1)`."
            raise Refusal("invalid_prior", detail, None, field=f"priors.{key}")
    keys = [next((key for key in options if key in read), None) for options in choices]
    mle, guess = None, model.likelihood.starts(1, np.random.default_rng(0))[0]
    if len(model.names) < model.likelihood.n:
        mle = maximum_if_any(model)
    typical = guess
    if mle and mle.reached_supremum:
        mixed = np.where(mle.regular | model.structure.kinked, mle.theta, guess)
        typical = min((mixed, guess), key=lambda theta: model.likelihood.value(theta[None])[0])
    defaults = default_priors(model, mle, typical, guess) if None in keys or set(shared) - set(read) else []
    priors = [defaults[at] if key is None else read[key] for at, key in enumerate(keys)]
    used = [name for name in shared if any(prior.shared_scale == name for prior in priors)]
    scales = {}
    for name in used:
        widths = [own.arguments[-1] for own, prior in zip(defaults, priors, strict=False) if prior.shared_scale == name]
        scales[name] = read.get(name) or Prior("student_t", (3.0, 0.0, rounded(np.median(widths) / 2.5)))
    return Assignment(priors, keys, scales, [name for name in used if name not in read], mle, typical)


def _keys_by_coefficient(model: BoundModel) -> list[list[str]]:
    """The names under which each coefficient's prior may be given, the most particular first."""
    return [
        [
            slot.name,
            layout.unknown.name,
            *["intercept" if slot.name.endswith("(Intercept)") else "slopes"] * layout.unknown.of_formula,
        ][:: 1 if layout.unknown.name else 2]
        for layout in model.layouts.values()
        for slot in layout.slots
        if slot.index is not None
    ] + [
        [slot.name, "sds" if j == k else "correlations"]
        for each in model.random
        for slot, (j, k) in zip(each.slots, each.pairs, strict=True)
        if slot.index is not None
    ]
