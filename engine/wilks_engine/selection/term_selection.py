"""How often AIC, BIC and the lasso pick the true terms of a GLM."""

from contextlib import suppress
from typing import get_args

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import Observed
from wilks_engine.inference import criteria
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.resampling import refit
from wilks_engine.model.binding import BoundModel
from wilks_engine.selection.elastic_net import ElasticNet, elastic_net_of, require_canonical_glm
from wilks_engine.selection.folds import draw_folds
from wilks_engine.selection.model_space import ModelSpace
from wilks_engine.selection.paths import cross_validate_path
from wilks_engine.selection.penalty_factors import penalty_factors
from wilks_engine.selection.subset_fits import SubsetFitter
from wilks_engine.selection.true_values import true_terms
from wilks_schemas import limits
from wilks_schemas.problems import Refusal
from wilks_schemas.simulations import Method, Selection

_METHODS: tuple[Method, ...] = get_args(Method)


class TermSelection:
    """Chooses among a GLM's terms in each dataset of a simulation, by AIC, AICc, BIC and the cross-validated lasso.

    `true` marks the terms that the true model needs. The lasso is left out unless the GLM has a canonical link.
    """

    def __init__(self, model: BoundModel, truth: Fit) -> None:
        self.model_space = model_space = ModelSpace(model, [])
        self.subsets = model_space.subsets(most=limits.SIMULATED_SUBSETS)
        self.fitter = SubsetFitter(model_space, maximise(model_space.whole()))
        self.problem: ElasticNet | None = None
        with suppress(Refusal):
            require_canonical_glm(model)
            self.problem = elastic_net_of(model, penalty_factors(model, [], None)[0], standardised=True)
        self.true = true_terms(model_space, truth)

    def true_names(self) -> list[str]:
        """The labels of the terms that the true model needs."""
        return [term.name for term, true in zip(self.model_space.terms, self.true, strict=True) if true]

    def choose(self, observed: Observed, rng: np.random.Generator) -> Array:
        """Each method's choice for each response, as (responses, methods, terms): 1 if picked, NaN if it failed."""
        model_space, whole = self.model_space, self.fitter.whole
        picked = np.full((len(observed.y), len(_METHODS), len(model_space.terms)), np.nan)
        wholes = refit(whole, observed, search=False)
        for at, row in enumerate(picked):
            own = observed.select(at)
            finite = wholes.succeeded[at] and np.array_equal(wholes.theta[at], wholes.limits[at])
            centre = wholes.theta[at] if finite and len(whole.theta) == len(model_space.model.names) else None
            fits = self.fitter.fit(self.subsets, model_space.model.with_response(own).likelihood, centre)
            scores = criteria.all_criteria(fits.loglik, fits.k, whole.model.likelihood.n, np.nan)
            for method, values in enumerate((scores["aic"], scores["aicc"], scores["bic"])):
                if np.isfinite(values).any():
                    row[method] = model_space.included(self.subsets[[np.nanargmin(values)]])[0]
            if self.problem and np.ptp(own.y) > 0:
                row[3:] = self._by_lasso(self.problem.with_response(own), rng)
        return picked

    def summaries(self, picked: Array) -> list[Selection]:
        """For each method, how often it picked exactly the true terms, all of them, and each term, when it did not
        fail.
        """
        rows, names = [], [term.name for term in self.model_space.terms]
        for name, choices in zip(_METHODS if self.problem else _METHODS[:3], picked.swapaxes(0, 1), strict=False):
            made = choices[~np.isnan(choices).any(axis=1)] > 0
            count = np.float64(len(made))
            row = Selection(
                name=name,
                exact=np.all(made == self.true, axis=1).sum() / count,
                all_true=made[:, self.true].all(axis=1).sum() / count,
                false_terms=made[:, ~self.true].sum() / count,
                terms=dict(zip(names, (made.sum(axis=0) / count).tolist(), strict=True)),
                replicates=len(made),
            )
            rows.append(row)
        return rows

    def _by_lasso(self, problem: ElasticNet, rng: np.random.Generator) -> Array:
        strata = problem.y * np.isin(problem.y, (0, 1)).all()
        folds = draw_folds(np.arange(len(strata)), strata, min(10, len(strata)), rng)
        try:
            found = cross_validate_path(problem, 1.0, None, folds, lambda _: None)
        except Refusal:
            return np.full((2, len(self.model_space.terms)), np.nan)
        chosen = found.path.coefficients[[found.least, found.within_1se]]
        return np.array([chosen[:, list(term.coefficients)].any(axis=1) for term in self.model_space.terms]).T
