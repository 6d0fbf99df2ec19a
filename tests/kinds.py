"""One small study, with a response and a model for each kind of likelihood."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from analysing import columns

ROWS = 120
RNG = np.random.default_rng(17)
X, VISIT = np.repeat(RNG.uniform(-1, 1, ROWS // 4), 4), RNG.uniform(-1, 1, ROWS)
SITE, REGION = np.arange(ROWS) // 4, np.arange(ROWS) // 12
ETA = 0.8 * X + RNG.normal(0, 0.5, 10)[REGION]
TIME, END = np.exp(1 + ETA) * RNG.weibull(1.5, ROWS), RNG.uniform(2, 9, ROWS)
PRESENT = RNG.random(ROWS) > 0.3
COLUMNS = {
    "x": X,
    "visit": VISIT,
    "site": [f"s{at}" for at in SITE],
    "region": [f"r{at}" for at in REGION],
    "time": np.minimum(TIME, END),
    "died": TIME < END,
    "entry": np.minimum(TIME, END) * RNG.uniform(0, 0.5, ROWS),
    "lo": np.minimum(np.floor(TIME), 6),
    "hi": np.where(TIME < 6, np.ceil(TIME), np.nan),
    "amount": np.exp(ETA) * RNG.wald(1, 4, ROWS),
    "large": 1 + np.abs(RNG.normal(1 + ETA, 1)),
    "real": RNG.gumbel(2 * ETA, 1),
    "bimodal": ETA + RNG.normal(6 * PRESENT, 1),
    "biomass": RNG.gamma(2 * RNG.poisson(np.exp(0.5 + ETA / 2)), np.exp(ETA / 2)),
    "count": RNG.negative_binomial(3, 3 / (3 + np.exp(1.5 + ETA))) * PRESENT,
    "eggs": RNG.binomial(8, expit(ETA)),
    "rating": np.digitize(2 * ETA + RNG.logistic(size=ROWS), [-1.5, 0, 1.5]) + 1,
    "habitat": np.array(["bog", "fen", "heath"])[
        np.argmax(np.outer(ETA, [0, 1, -1]) + RNG.gumbel(size=(ROWS, 3)), axis=1)
    ],
    "seen": RNG.binomial((RNG.random(ROWS // 4) < expit(0.5 + ETA[::4]))[SITE] * 1, expit(0.5 + VISIT)),
    "birds": RNG.binomial(RNG.poisson(np.exp(1.5 + ETA[::4]))[SITE], expit(0.5 + VISIT)),
}
DATA = columns(**COLUMNS)


class Kind(NamedTuple):
    text: str
    """With `{}` in the place of the terms."""
    slope: str
    """The coefficient of `x`, which is positive."""

    def model(self, terms="x"):
        return self.text.replace("{}", terms)


KINDS = {
    "right-censored": Kind("survreg(Surv(time, died) ~ {})", "x"),
    "interval-censored": Kind('Surv(lo, hi, type = "interval2") ~ dgamma(shape, scale = s); log(s) ~ {}', "s.x"),
    "delayed entry": Kind("Surv(entry, time, died) ~ dlnorm(m, s); m ~ {}", "m.x"),
    "truncated": Kind("large ~ truncated(dnorm(m, s), lower = 1); m ~ {}", "m.x"),
    "hurdle": Kind("glm(count ~ {}, family = hurdle_negbin)", "x"),
    "continuous hurdle": Kind("glm(biomass ~ {}, family = hurdle_gamma)", "x"),
    "zero-inflated": Kind("count ~ zero_inflated(dgeom(p), z); p <- 1 / (1 + m); log(m) ~ {}", "m.x"),
    "mixture": Kind("bimodal ~ mixture(dnorm(m, s1), dnorm(m + gap, s2), weights = p); m ~ {}", "m.x"),
    "custom": Kind('real ~ custom(-log(s) - z - exp(-z), "real"); z <- (real - m) / s; m ~ {}', "m.x"),
    "normalised": Kind('eggs ~ custom(eggs * a - nu * lfactorial(eggs), "counts", normalise = TRUE); a ~ {}', "a.x"),
    "nbinom1": Kind("glm(count ~ {}, family = nbinom1)", "x"),
    "inverse Gaussian": Kind('glm(amount ~ {}, family = inverse_gaussian(link = "log"))', "x"),
    "Tweedie": Kind("glm(biomass ~ {}, family = tweedie)", "x"),
    "ordinal": Kind("clm(rating ~ {})", "x"),
    "multinomial": Kind("multinom(habitat ~ {})", "fen.x"),
    "occupancy": Kind("seen ~ doccu(psi, p, site); logit(psi) ~ {}; logit(p) ~ visit", "psi.x"),
    "N-mixture": Kind("birds ~ dnmix(lambda, p, site); log(lambda) ~ {}; logit(p) ~ visit", "lambda.x"),
}
