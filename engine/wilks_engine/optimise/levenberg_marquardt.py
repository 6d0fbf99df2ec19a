"""The Levenberg–Marquardt rules, applied to one member of a batch between two passes over the data."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined
from wilks_engine.optimise.conjugate import add_moves, least_of, member_axes
from wilks_engine.optimise.quadratic import Quadratic
from wilks_engine.tolerances import EPSILON, LEAST_CURVATURE, TINY

DAMPING, FAILURES, IDLE, DECREMENT, EARLIER, PREDICTED, ALONG_STEP, LOG_STEPS, CAN_SWITCH, FUTILE, STEPS = range(11)
"""The columns of a member's state. EARLIER is the decrement before the last step, if that was a plain Newton step.
FUTILE counts the steps in a row that failed on both scales."""
STATE_WIDTH = 11

GOING, NEAR, ON_SADDLE, STOPPED, AT_MINIMUM = range(5)
"""Verdicts. NEAR an optimum, and ON_SADDLE, the next step uses the exact Hessian."""

_PATIENCE = 14
"""After this many steps with no gain, a member stops."""
_STALLED_DECREMENT = 1e-7
"""One that stops so has converged if its decrement is below this, which the arithmetic's noise can explain."""
_DEFINITE = 1e-4
"""A scaled curvature beyond this has a sign that neither rounding nor the last step can change."""
_POOR, _GOOD = 0.25, 0.75
"""The usual limits on the ratio of a step's gain to the predicted one (Nocedal and Wright, chapter 4)."""
_LEADING = 0.3
"""A coefficient leads a step if its relative change is at least this share of the greatest."""


@inlined
def judge(here: Quadratic, m: int, state: Array, tolerance: float, relative: float, n: float) -> int:
    """The verdict on a member's point."""
    value, slopes, curvatures, exact = here.value[m], here.axes.slopes[m], here.axes.curvatures[m], here.exact[m]
    decrement, least = 0.0, least_of(curvatures)[1]
    for j in range(len(slopes)):
        decrement += slopes[j] ** 2 / max(abs(curvatures[j]), LEAST_CURVATURE)
    state[DECREMENT], limit = decrement, tolerance + relative * value + here.noise[m] ** 2
    stalled, indefinite = state[IDLE] >= _PATIENCE, least < -_DEFINITE
    flat = decrement <= (max(limit, _STALLED_DECREMENT) if stalled else limit)
    # Where the decrement is being squared at each step, the next one is known without another look.
    if exact and least > _DEFINITE and decrement < min(1e4 * tolerance, 1e-3 * state[EARLIER]):
        flat = flat or decrement**3 < 1e-4 * tolerance * min(state[EARLIER], 1.0) ** 2
    if value < np.inf and flat and not indefinite and exact:
        return AT_MINIMUM
    if stalled or not value < np.inf:
        return STOPPED
    if flat and indefinite and state[IDLE] > 2:
        return ON_SADDLE
    return NEAR if decrement < 10 + n / 4 and (flat or not indefinite) else GOING


@inlined
def propose(
    here: Quadratic, m: int, max_log_step: Array, verdict: int, state: Array, moves: Array, trial: Array
) -> None:
    """Sets `trial` to where the damped step −(H + λI)⁻¹g leads, before any bound. `moves` is room to work in.

    It records the gain that the quadratic model predicts, and the damped curvature along the step.
    """
    theta, slopes, curvatures, damping = here.theta[m], here.axes.slopes[m], here.axes.curvatures[m], state[DAMPING]
    escape = least_of(curvatures)[0] if verdict == ON_SADDLE else -1
    for k in range(len(theta)):
        curvature = max(abs(curvatures[k]), LEAST_CURVATURE)
        trial[k] = 0.0
        moves[k] = -(np.copysign(0.1 * np.sqrt(curvature), slopes[k]) if k == escape else slopes[k]) / (
            curvature + damping
        )
    add_moves(member_axes(here.axes, m), moves, trial)
    excess = 1.0
    for j in range(len(theta)):
        if max_log_step[j] > 0 and theta[j] != 0:
            excess = max(excess, abs(trial[j] / theta[j]) / max_log_step[j])
    predicted = along = length = 0.0
    for k in range(len(theta)):
        curvature, move = max(abs(curvatures[k]), LEAST_CURVATURE), moves[k] / excess
        trial[k] /= excess
        predicted += ((curvature + damping) * moves[k] - 0.5 * curvature * move) * move
        along += (curvature + damping) * excess * move * move
        length += move * move
    state[PREDICTED], state[ALONG_STEP] = max(predicted, TINY), along / max(length, TINY)
    state[CAN_SWITCH] = _take_step(theta, here.root_diagonal[m], max_log_step, trial, state[LOG_STEPS] > 0)


@inlined
def _take_step(theta: Array, root_diagonal: Array, max_log_step: Array, step: Array, log_steps: bool) -> bool:
    """Replaces `step` by the point that it leads to. Says whether `log_steps` makes any difference to that.

    With `log_steps` the leading coefficients move on the log scale too, where a valley such as a × b = constant or
    a × exp(2000 r) = constant is straight. One within a standard error of 0 cannot lead, and so can change its sign.
    """
    greatest, optional = 0.0, False
    for j in range(len(theta)):
        if abs(theta[j]) * root_diagonal[j] > 1:
            greatest = max(greatest, abs(step[j] / theta[j]))
    for j in range(len(theta)):
        relative, always = step[j] / theta[j], max_log_step[j] > 0 and theta[j] != 0
        leads = not always and abs(theta[j]) * root_diagonal[j] > 1 and abs(relative) >= _LEADING * greatest
        optional |= leads
        step[j] = theta[j] * np.exp(relative) if always or (leads and log_steps) else theta[j] + step[j]
    return optional


@inlined
def adapt(here: Quadratic, m: int, after: float, state: Array, tolerance: float, n: float) -> bool:
    """Whether the step from `here` to the value `after` is accepted.

    Damping fades while the quadratic model holds. When it fails the other scale is tried, and then damping grows.
    """
    gain, noise = here.value[m] - after, here.noise[m] + 8 * EPSILON * (abs(here.value[m]) + n)
    # At a minimum by scoring, the step is only a look at the exact Hessian. An inner solve's error must not refuse it.
    noise += tolerance if state[DECREMENT] <= tolerance and not here.exact[m] else 0.0
    accepted, agreement = gain >= -noise, (gain + noise) / state[PREDICTED]
    state[EARLIER] = state[DECREMENT] if accepted and here.exact[m] and state[DAMPING] == 0 else 0.0
    retried = state[FAILURES] == 1
    state[FAILURES] = 0 if accepted else state[FAILURES] + 1
    state[IDLE] = 0 if gain > noise + tolerance / 10 else state[IDLE] + 1
    if state[FAILURES] == 2 or (accepted and retried):
        state[FUTILE] = 0 if accepted else state[FUTILE] + 1
    if agreement > _POOR:
        state[DAMPING] *= 0.1 if agreement > _GOOD else 0.5
        return bool(accepted)
    state[LOG_STEPS] = 1 - state[LOG_STEPS] if state[CAN_SWITCH] else 0
    if not (state[CAN_SWITCH] and state[FAILURES] == 1 and state[FUTILE] < 2):
        # Damping equal to the curvature along the last step halves the next one.
        state[DAMPING] += state[ALONG_STEP] * (2 ** state[FAILURES] - 0.5)
    return bool(accepted)
