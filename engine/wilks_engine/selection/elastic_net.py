"""An elastic-net problem in glmnet's terms: a design, a response and row weights."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.distributions.families import FAMILIES, LINEAR_PREDICTOR
from wilks_engine.distributions.observed import Observed
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.response import bind_precisions
from wilks_engine.selection.glm_rows import evaluated, family_of
from wilks_schemas.problems import Refusal

_LEAST_CHANCE = 1e-5
"""cv.glmnet holds a predicted probability this far from 0 and 1."""
_CONSTANT_SD, _CONSTANT_VARIANCE = 1e-13, 1e-11
"""Rounding error in an SD as a share of the mean, and in E x² − (E x)² as a share of E x². Any less is 0."""


@dataclass(frozen=True)
class ElasticNet:
    """The data of a penalised GLM with a canonical link.

    The objective is glmnet's: Σ w loss / Σ w + λ Σ factor [α |β| + (1 − α) β² / 2].
    """

    family: str
    design: DesignMatrix
    """Scaled by `scales`. If there is an intercept, its dense columns are centred on `centres`."""
    centres: Array
    scales: Array
    has_intercept: bool
    offset: Array
    y: Array
    """For a binomial, the proportion; its trials are among the weights."""
    weights: Array
    factors: Array
    """The penalty's multiplier for each coefficient: 0 if it is unpenalised, infinite if it is left out."""
    standardised: bool

    def with_response(self, observed: Observed) -> "ElasticNet":
        """The same problem with another response in the same rows."""
        return replace(self, y=observed.y if observed.trials is None else observed.y / np.maximum(observed.trials, 1))

    def original(self, coefficients: Array) -> Array:
        """Coefficients of the scaled `design`, turned into those of the data's own columns."""
        values = coefficients / self.scales
        values[..., 0] -= (values @ self.centres) * self.has_intercept
        return np.asarray(values)

    def column_spreads(self, weights: Array) -> tuple[Array, Array]:
        """Each column's SD, which is 0 where it is constant, and its root mean square, under each member's weights."""
        squares = self.squares.cross(weights)
        variances = squares - self.design.cross(weights) ** 2
        return np.sqrt(np.where(variances > _CONSTANT_VARIANCE * squares, variances, 0.0)), np.sqrt(squares)

    def response_sd(self, weights: Array) -> Array:
        """A Gaussian response's SD under each member's weights, by which glmnet divides the ridge term; otherwise 1."""
        y = self.y - self.offset
        centre = (weights @ y)[:, None] * self.has_intercept
        variances = (weights * (y - centre) ** 2).sum(axis=1)
        return np.sqrt(variances) if self.family == "gaussian" else np.ones(len(weights))

    @cached_property
    def saturated(self) -> Array:
        """Each row's loss in the saturated model, where its mean is its response."""
        if self.family == "gaussian":
            return np.zeros(len(self.y))
        own = self.y if self.family == "poisson" else special.entr(1 - self.y)
        return np.asarray(own + special.entr(self.y))

    def held_out_deviance(self, eta: Array) -> Array:
        """Each row's deviance, 2 (loss − saturated loss), as `cv.glmnet` scores it."""
        limit = special.logit(1 - _LEAST_CHANCE) if self.family == "binomial" else np.inf
        return np.asarray(2 * (self.losses_and_means(np.clip(eta, -limit, limit))[0] - self.saturated))

    def losses_and_means(self, eta: Array) -> tuple[Array, Array]:
        """Each row's negative log-likelihood less a constant, and its mean, at linear predictors (members, rows)."""
        return evaluated(family_of(self.family), np.array(eta, order="C"), np.array(self.y, float))

    @cached_property
    def squares(self) -> DesignMatrix:
        """The design's."""
        return self.design.with_values(self.design.values**2)


def elastic_net_of(model: BoundModel, factors: Array, standardised: bool) -> ElasticNet:
    """A GLM as a penalised problem, with its columns centred and scaled to a weighted SD of 1.

    `factors` are 0 (unpenalised), 1 or infinite (left out), for each coefficient of the linear predictor.
    """
    glm, observed, layout = model.spec.glm, model.likelihood.observed, model.layouts[LINEAR_PREDICTOR]
    matrix = model.likelihood.structure.blocks[0].design
    assert glm and layout.design and matrix
    frequencies = model.likelihood.units.frequencies
    weights = np.ones(len(observed.y)) if frequencies is None else frequencies
    if (precisions := bind_precisions(model.spec, model.data, model.rows)) is not None:
        weights = weights * precisions
    weights = weights if observed.trials is None else weights * observed.trials
    has_intercept = layout.design.terms.intercept
    means, scales = matrix.moments(weights)
    constant = scales <= _CONSTANT_SD * np.abs(means)
    centres, scales, dense = np.zeros(matrix.size), np.where(constant, 1.0, scales), matrix.dense_columns
    centres[dense[1:]] = means[dense[1:]] * has_intercept
    centred = matrix.values.copy()
    centred[: len(dense)] -= centres[dense, None]
    # glmnet scales the factors to sum to the number of columns, the intercept and those left out aside.
    slopes = factors[has_intercept:][factors[has_intercept:] < np.inf]
    design, offset = matrix.with_values(centred).divided(scales), layout.design.offset(model.data, model.rows)
    scaled, offsets = factors * len(slopes) / slopes.sum(), offset + np.zeros(len(weights))
    y = observed.y if observed.trials is None else observed.y / np.maximum(observed.trials, 1)
    return ElasticNet(glm.family, design, centres, scales, has_intercept, offsets, y, weights, scaled, standardised)


def require_canonical_glm(model: BoundModel) -> None:
    """Refuses any model but a Gaussian, binomial or Poisson GLM with its canonical link."""
    spec, glm = model.spec, model.spec.glm
    if not (glm and glm.family in ("gaussian", "binomial", "poisson") and glm.link == FAMILIES[glm.family].link):
        detail = "A penalised path needs a GLM formula with the gaussian, binomial or poisson family"
        detail += " and its usual link."
    elif model.mixed:
        detail = "A penalised path takes no random effects, and no `reml`."
    elif spec.parameters or spec.censoring:
        detail = "A penalised path takes no `parameters` and no censoring."
    else:
        return
    raise Refusal("invalid_model", detail, "For any other model, give /v1/fits a `penalty`.", field=model.field)
