"""What needs a posterior's normalising constant: Bayes factors, and exact leave-one-out scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from wilks_engine.bayes.bridge import Estimate, log_normaliser, log_ratio
from wilks_engine.bayes.fitted import Prepared
from wilks_engine.bayes.laplace import laplace_approximation, starts_for
from wilks_engine.bayes.left_out import LeftOut
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.bayes.psis import smoothed_weights
from wilks_engine.bayes.sampling import CHAINS, Draws, Sampler, draw
from wilks_engine.seeds import stream

SCALES = (0.25, 0.5, 1.0, 2.0, 4.0)
_PRIOR_CELLS = 20_000_000
_MOST_PARETO_K, _LEAST_ESS = 0.3, 1000
"""Importance weights within both give an estimate as good as a new run's."""
_UNMIXED_RHAT = 1.05
"""Beyond this, chains have not explored one distribution, and bridge sampling would understate its error."""
_SMALL_ERROR = 0.1
"""In a log score. An estimate as good as this is not worth trying to better."""


@dataclass(frozen=True)
class Evidence:
    """The marginal likelihoods of one sampled model, and of its variants with other priors or one unit less."""

    sampler: Sampler
    prepared: Prepared
    draws: Draws
    seed: int

    @cached_property
    def _normaliser(self) -> Estimate:
        return log_normaliser(self.prepared.posterior, self.draws.u, stream(self.seed, 7))

    def log_marginal(self, scale: float = 1.0) -> Estimate:
        """log p(y), with the scale of each prior multiplied by `scale`.

        The draws are reweighted where importance sampling is reliable, and otherwise the model is sampled again.
        """
        posterior, found = self.prepared.posterior, self._normaliser
        other = posterior.widened(scale)
        if other.priors != posterior.priors:
            x = posterior.transform.constrained(self.draws.u)[0]
            ratios = (other.log_priors(x) - posterior.log_priors(x)).sum(axis=1)
            weights, shape = smoothed_weights(ratios)
            # Reweighting cannot see a mode that only the wider priors reach.
            covered = scale < 1 or self.prepared.model.structure.generalised_linear
            if covered and shape < _MOST_PARETO_K and (inverse_ess := weights @ weights) < 1 / _LEAST_ESS:
                found = Estimate(
                    found.value + special.logsumexp(ratios) - np.log(len(ratios)),
                    np.hypot(found.error, np.sqrt(inverse_ess)),
                )
            else:
                found = log_normaliser(other, self._sample(other).u, stream(self.seed, 8))
        mass = self._log_valid_mass(other)
        return Estimate(found.value - mass.value, float(np.hypot(found.error, mass.error)))

    def left_out(self, units: LeftOut, unit: int) -> Estimate:
        """log p(yᵢ | y₋ᵢ) = log p(y) − log p(y₋ᵢ) for one unit, by sampling again without it and bridging.

        Averaging the unit's likelihood over the new draws would fail for an outlier, which those never come near.
        """
        posterior, likelihood = self.prepared.posterior, self.prepared.posterior.likelihood
        rest = replace(posterior, likelihood=likelihood.with_frequencies(units.frequencies_without(unit)))
        without = self._sample(rest)
        unmixed = (
            self.draws.report.trustworthy
            and not without.report.trustworthy
            and (without.report.max_rhat or 1) > _UNMIXED_RHAT
        )
        if unmixed or rest.underflows(without.u):
            return Estimate(np.nan, np.inf)
        direct = log_ratio(
            *(units.pointwise(draws, slice(unit, unit + 1))[:, 0] for draws in (self.draws, without)),
            second_is_chained=True,
        )
        if direct.error < _SMALL_ERROR:
            return direct
        other = log_normaliser(rest, without.u, stream(self.seed, 9, unit))
        apart = Estimate(self._normaliser.value - other.value, float(np.hypot(self._normaliser.error, other.error)))
        return min(direct, apart, key=lambda estimate: estimate.error)

    def _sample(self, posterior: Posterior) -> Draws:
        laplace = laplace_approximation(posterior, starts_for(posterior, self.prepared.assignment))
        return draw(self.sampler, posterior, laplace, len(self.draws.u) // CHAINS, self.seed, lambda _: None)

    def _log_valid_mass(self, posterior: Posterior) -> Estimate:
        """The log prior probability of valid means, probabilities and correlations, to which the prior is cut."""
        structure = posterior.likelihood.structure
        if not ((structure.constrained or structure.latent) and posterior.priors):
            return Estimate(0.0, 0.0)
        from scipy.stats import qmc

        power = int(np.clip(np.log2(_PRIOR_CELLS / max(posterior.likelihood.rows, len(posterior.priors))), 10, 15))
        chances = qmc.Sobol(len(posterior.priors), rng=stream(self.seed, 10)).random_base2(power)
        share = posterior.likelihood.in_range(posterior.theta(posterior.prior_quantiles(chances + 2.0**-32))).mean()
        return Estimate(np.log(share) if share else np.nan, np.sqrt((1 - share) / share / len(chances)))
