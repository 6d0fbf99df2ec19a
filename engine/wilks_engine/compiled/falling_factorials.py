"""The sum over an N-mixture's unseen abundance, as a polynomial with no upper limit on N (Dennis and others, 2015).

With N⁽ʸ⁾ = N (N − 1) … (N − y + 1), a site's product Π N⁽ʸ⁾ is Σ cₖ N⁽ᵏ⁾, for k from its largest count to their sum. A
Poisson's mean of N⁽ᵏ⁾ is θᵏ, so that of the product is Σ cₖ θᵏ.
"""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import kernel


@kernel
def log_coefficients(counts: Array, starts: Array, places: Array, logs: Array) -> None:
    """Site s has the `counts` from `starts[s]` on. Its log cₖ go in `logs` from `places[s]` on, the highest k first."""
    for s in range(len(starts) - 1):
        own, ratios = counts[starts[s] : starts[s + 1]], logs[places[s] : places[s + 1]]
        largest = np.argmax(own)
        least, degree = own[largest], 0
        # Entry i is the ratio of the coefficients of the powers `least + i − 1` and `least + i`, which cannot overflow.
        ratios[0] = 0.0
        for visit in range(len(own)):
            for factor in range(0 if visit == largest else int(own[visit])):
                # N⁽ᵏ⁾ (N − factor) = N⁽ᵏ⁺¹⁾ + (k − factor) N⁽ᵏ⁾.
                growth = ratios[degree] + least + degree - factor
                ratios[degree + 1] = growth
                for i in range(degree, 0, -1):
                    below = ratios[i - 1] + least + i - 1 - factor
                    ratios[i], growth = ratios[i] * below / growth, below
                degree += 1
        for i in range((degree + 1) // 2):
            ratios[i], ratios[degree - i] = ratios[degree - i], ratios[i]
        total = 0.0
        for i in range(degree + 1):
            ratios[i], total = total, total + np.log(ratios[i])


@kernel
def log_polynomials(logs: Array, places: Array, tops: Array, sites: Array, t: Array, found: Array) -> None:
    """For each of `sites` and its t = log θ: log Σ cₖ θᵏ, with two derivatives in t. `tops` are the highest k."""
    for cell in range(len(t)):
        own, peak = logs[places[sites[cell]] : places[sites[cell] + 1]], 0
        while peak + 1 < len(own) and own[peak + 1] - t[cell] > own[peak]:
            peak += 1
        total = first = second = 0.0
        for i in range(len(own)):
            gap = own[i] - own[peak] - (i - peak) * t[cell]
            if gap > -45:
                weight = np.exp(gap)
                total, first, second = total + weight, first + weight * (peak - i), second + weight * (peak - i) ** 2
        power = tops[sites[cell]] - peak
        found[0, cell] = own[peak] + power * t[cell] + np.log(total)
        found[1, cell], found[2, cell] = power + first / total, second / total - (first / total) ** 2
