"""Gives each coefficient its prior: the user's, or else a weakly informative one."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array, column_lengths
from wilks_engine.bayes.priors import Prior, read_prior
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.fitting.maximise import maximise
from wilks_engine.fitting.starts import scatter
from wilks_engine.likelihood.model import BoundModel
from wilks_engine.likelihood.specification import LINEAR_PREDICTOR
from wilks_engine.phrases import suggestion
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Assignment:
    """By coefficient, but for `scales`."""

    priors: list[Prior]
    keys: list[str | None]
    """The entry of `priors` that gave each; None for a default."""
    scales: dict[str, Prior]
    """The priors of shared scales."""
    default_scales: list[str]
    plain: Fit | None
    """The maximum likelihood fit, if there is one."""
    typical: Array
    """Finite, plausible values."""


def assign_priors(model: BoundModel, written: dict[str, str]) -> Assignment:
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
    plain, guess = None, scatter(model, model.likelihood, 1, np.random.default_rng(0))[0]
    if len(model.names) < model.likelihood.n:
        with suppress(Refusal):
            plain = maximise(model)
    typical = guess
    if plain and plain.reached_supremum:
        mixed = np.where(plain.regular | model.structure.kinked, plain.theta, guess)
        typical = min((mixed, guess), key=lambda theta: model.likelihood.value(theta[None])[0])
    defaults = _defaults(model, typical, guess) if None in keys or set(shared) - set(read) else []
    priors = [defaults[at] if key is None else read[key] for at, key in enumerate(keys)]
    used = [name for name in shared if any(prior.shared_scale == name for prior in priors)]
    scales = {}
    for name in used:
        widths = [own.arguments[-1] for own, prior in zip(defaults, priors, strict=False) if prior.shared_scale == name]
        scales[name] = read.get(name) or Prior("student_t", (3.0, 0.0, _rounded(np.median(widths) / 2.5)))
    return Assignment(priors, keys, scales, [name for name in used if name not in read], plain, typical)


def _keys_by_coefficient(model: BoundModel) -> list[list[str]]:
    """The names under which each coefficient's prior may be given, the most particular first."""
    return [
        [
            slot.name,
            ("intercept" if slot.name == "(Intercept)" else "slopes")
            if symbol == LINEAR_PREDICTOR
            else layout.unknown.name,
        ]
        for symbol, layout in model.layouts.items()
        for slot in layout.slots
        if slot.index is not None
    ]


def _defaults(model: BoundModel, typical: Array, guess: Array) -> list[Prior]:
    """A slope may move its linear predictor by about 2.5 units for each SD of its column, as in rstanarm.

    Any other coefficient gets a t that is 2.5 times as wide as its own size, or as one observation's worth of error.
    """
    likelihood, space = model.likelihood, model.likelihood.space
    errors = np.sqrt(likelihood.n) / column_lengths(likelihood.information_factor(typical[None]))[0]
    sizes = np.maximum(
        np.abs(typical), np.where(space.strides > 0, 0.0, np.minimum(errors, 1e6 * (1 + np.abs(typical))))
    )
    priors = [
        Prior("uniform", (low, high))
        if high - low < np.inf
        else Prior("student_t", (3.0, float(np.clip(0, low, high)), _rounded(2.5 * size)))
        for low, high, size in zip(space.lower.tolist(), space.upper.tolist(), sizes, strict=True)
    ]
    layouts = [(symbol, layout) for symbol, layout in model.layouts.items() if layout.estimated]
    for (symbol, layout), (columns, design) in zip(layouts, likelihood.predictor.blocks, strict=True):
        if design is None:
            continue
        level, spreads = guess[columns] @ design, design.std(axis=1)
        unit = float(
            np.sqrt(
                np.mean((typical[columns] @ design) ** 2) + np.min(errors[columns] * np.abs(design).mean(axis=1)) ** 2
            )
        )
        if layout.unknown.link in ("log", "logit", "probit", "cloglog", "cauchit"):
            unit = 1.0
        elif symbol == LINEAR_PREDICTOR and layout.unknown.link == "identity":
            unit = float(model.distribution.rough_location(likelihood.observed).std()) or 1.0
        # An intercept lies as far out as the slopes can carry it from the middle of the data.
        reach = np.sqrt(1 + np.sum((design.mean(axis=1)[spreads > 0] / spreads[spreads > 0]) ** 2))
        for at, spread in enumerate(spreads, columns.start):
            scale = 2.5 * unit * (1 / spread if spread else reach)
            scale = (
                scale
                if 0 in spreads
                else scale + 2.5 * abs(level.mean()) / np.abs(design[at - columns.start]).max(initial=1e-100)
            )
            if priors[at].family != "uniform":
                priors[at] = Prior("normal", (_rounded(guess[at] * (spread == 0), scale), _rounded(scale)))
    return priors


def _rounded(value: float, scale: float | None = None) -> float:
    """To two significant digits of `scale`, which is the value itself unless given; a size of 0 becomes 1."""
    size = (value if scale is None else scale) or 1.0
    return float(np.round(size if scale is None else value, 1 - int(np.floor(np.log10(size))))) + 0.0
