"""What must hold of every row of the table of distributions, and of the lists outside the engine that repeat it."""

import itertools
from typing import get_args

import numpy as np
import pytest

from wilks_engine.comparison.special_cases import near_limit
from wilks_engine.distributions.families import FAMILIES
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.distributions.observed import Observed
from wilks_schemas.models import FamilyName


def test_the_schema_lists_every_family():
    assert set(get_args(FamilyName)) == FAMILIES.keys(), "See `FamilyName` in schemas/wilks_schemas/models.py."


@np.errstate(all="ignore")
def test_each_special_case_has_the_density_that_it_claims():
    found = set()
    for (name, small), (other, large) in itertools.permutations(((k, v.distribution) for k, v in NOTATIONS.items()), 2):
        args = [np.array([value]) for value in (0.4, 1.0, 0.3)[: len(small.arguments)]]
        if small.name.startswith("zero") and len(args) == 2:
            args[1] = np.array([0.3])
        if (wanted := next(iter(large.special_cases(small, args)), None)) is None:
            continue
        found.add(f"{name} {other}")
        domains = large.arguments.values()
        wanted = [np.array([near_limit(d, 1e-9)]) if w is None else w for d, w in zip(domains, wanted, strict=True)]
        y, trials = np.array([0.0, 2.0] if small.discrete else [0.3, 0.8]), np.full(2, 5.0)
        if "dlnorm" not in (name, other):
            ours, theirs = (
                d.log_density(Observed(y, trials), [*a, 1 - a[0]]) for d, a in ((small, args), (large, wanted))
            )
            assert theirs == pytest.approx(ours, abs=1e-7), (name, other)
    assert found >= {
        "dpois dzinbinom",
        "dbinom dbetabinom",
        "dlnorm dt",
        "dnorm dlnorm",
        "dgamma dweibull",
        "dgamma dexp",
    }
    assert not found & {"dnbinom dpois", "dzipois dnbinom", "dt dnorm"}
