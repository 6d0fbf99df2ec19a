"""Tukey's and Dunnett's distributions, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from wilks_engine.inference.means.simultaneous import dunnett, tukey

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("count", [2, 3, 7, 100])
@pytest.mark.parametrize("df", [1, 2.7, 12, 500, np.inf])
def test_the_studentised_range(count, df):
    t, family = np.array([0.0, 0.4, 2.0, 3.5, 4.5]), tukey(count)
    wanted = stats.studentized_range.sf(np.sqrt(2) * t, count, df)
    assert family.p_values(t, np.full(5, df)) == pytest.approx(wanted, rel=1e-4)
    (reach,) = family.quantiles(0.9, np.array([df]))
    assert stats.studentized_range.cdf(np.sqrt(2) * reach, count, df) == pytest.approx(0.9, abs=1e-5)


def test_far_out_a_known_variance_reaches_bonferronis_bound():
    t = np.array([11.0, 30.0])
    assert tukey(4).p_values(t, np.full(2, np.inf)) == pytest.approx(12 * stats.norm.sf(t), rel=1e-5, abs=0)


@pytest.mark.parametrize("sizes", [(5, 5, 5), (30, 3, 8, 4), (2, 40, 25, 9, 60)])
def test_dunnetts_test_of_independent_means(sizes):
    sds, df = 1 / np.sqrt(sizes), 9.0
    errors = np.c_[np.full(len(sizes) - 1, -sds[0]), np.diag(sds[1:])]
    units = errors / np.linalg.norm(errors, axis=1, keepdims=True)
    (reach,) = dunnett(errors).quantiles(0.95, np.array([df]))
    ends = np.full(len(units), reach)
    covered = stats.multivariate_t(shape=units @ units.T, df=df).cdf(
        ends, lower_limit=-ends, maxpts=50_000, random_state=1
    )
    assert covered == pytest.approx(0.95, abs=2e-4)
