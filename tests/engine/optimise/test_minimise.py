"""The optimiser and the classifier, on functions with known minima and no model behind them."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.optimise.objective import Expansion, in_basis
from wilks_engine.optimise.recession import INFINITE, ON_BOUND, REGULAR, UNDETERMINED, Ordinary, classify
from wilks_engine.optimise.space import Space

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
PLANE = Space(np.full(2, -np.inf), np.full(2, np.inf), np.zeros(2))


@dataclass(frozen=True)
class Squares:
    """Half the sum of squares of `residuals(a, b)`, differentiated by complex steps."""

    residuals: object
    space: Space = PLANE
    n = rows = 3

    def value(self, theta):
        return np.nan_to_num(np.sum(np.square(self.residuals(*theta.T)), axis=0) / 2, nan=np.inf, posinf=np.inf)

    def information_factor(self, theta):
        slopes = [np.imag(self.residuals(*(theta + 1e-30j * unit).T)) / 1e-30 for unit in np.eye(2)]
        return np.linalg.qr(np.nan_to_num(np.transpose(slopes, (2, 1, 0))), "r")

    def derivatives(self, theta, exact, basis=None, free=None):
        jacobian = np.array([np.imag(self.residuals(*(theta + 1e-30j * unit).T)) / 1e-30 for unit in np.eye(2)])
        gradient = np.einsum("jrm,rm->mj", jacobian, self.residuals(*theta.T))
        found = in_basis(Expansion(self.value(theta), gradient, np.einsum("jrm,krm->mjk", jacobian, jacobian)), basis)
        found = Expansion(*map(np.ascontiguousarray, found))
        found.void_invalid()
        return found

    def compiled(self, projected=False):
        return None

    def rounding(self, theta):
        return np.zeros(len(theta))

    def project(self, theta, free):
        return theta

    def near_constraint(self, theta):
        return np.zeros(len(theta), bool)

    def select(self, members):
        return self

    def with_space(self, space):
        return replace(self, space=space)


def rosenbrock(a, b):
    return [10 * (b - a * a), 1 - a]


@pytest.mark.parametrize("units", [(1, 1), (1e12, 1e-9)])
def test_every_start_reaches_the_end_of_a_curved_valley_in_any_units(units):
    starts = np.random.default_rng(0).normal(0, 3, (20, 2)) * units
    found = minimise(Squares(lambda a, b: rosenbrock(a / units[0], b / units[1])), starts)
    assert found.converged.all()
    assert found.theta / units == pytest.approx(np.ones((20, 2)), abs=1e-6)


def test_each_member_holds_its_own_coefficients():
    found = minimise(Squares(rosenbrock), np.array([[2.0, 0.0], [0.5, 1.0]]), np.array([[False, True], [True, False]]))
    assert found.theta == pytest.approx(np.array([[2.0, 4.0], [1.0, 1.0]]), abs=1e-6)


def test_a_multistart_keeps_the_lower_basin():
    wells = Squares(lambda a, b: [3 * (a * a - 1), 0.3 * (a - 1), b])
    near, far = np.array([[-1.0, 1.0]]), np.array([[2.0, 1.0]])
    assert multistart(wells, Start(near), [Start(far)]).theta[0, 0] < 0
    for first, other in ((near, far), (far, near)):
        assert multistart(wells, Start(first), [Start(other, always=True)]).theta[0] == pytest.approx([1, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("residuals", "upper", "ridge", "kinds", "limits"),
    [
        (rosenbrock, np.inf, False, [REGULAR, REGULAR], [1, 1]),
        (rosenbrock, 0.5, False, [ON_BOUND, REGULAR], [0.5, 0.25]),
        (lambda a, b: [np.exp(-a), b - 2], np.inf, False, [INFINITE, REGULAR], [np.inf, 2]),
        (lambda a, b: [np.exp(a), a + b], np.inf, False, [INFINITE, INFINITE], [-np.inf, np.inf]),
        (lambda a, b: [np.exp(-a), b - a * a], np.inf, False, [INFINITE, INFINITE], [np.inf, np.inf]),
        (lambda a, b: [a + b - 1, 2 * (a + b - 1)], np.inf, True, [UNDETERMINED, UNDETERMINED], None),
    ],
)
def test_the_kind_of_each_estimate(residuals, upper, ridge, kinds, limits):
    objective = Squares(residuals, replace(PLANE, upper=np.array([upper, np.inf])))
    usual = Ordinary(np.zeros(2), np.ones(2), lambda: np.full(2, ridge))
    found = classify(objective, minimise(objective, np.array([[0.2, 0.3]])), np.ones(2, bool), lambda: usual)
    assert (found.converged[0], found.kinds[0].tolist(), found.at_limit[0]) == (True, kinds, INFINITE in kinds)
    assert limits is None or found.limits[0] == pytest.approx(limits, abs=1e-6)
