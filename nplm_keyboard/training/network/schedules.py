"""How the learning rate changes over a run."""

import math

from nplm_keyboard.training.recipe import Curve, Schedule

_WARM_UP_STEPS = 50
_FINAL_SHARE = 0.01  # of the rate, for the curves that never reach zero


def rate_factor(schedule: Schedule, step: int, steps: int) -> float:
    """The share of the full rate. Every curve begins with a short warm-up."""
    done = step / steps
    factors = {
        Curve.CONSTANT: 1.0,
        Curve.LINEAR: (steps - step) / max(1.0, schedule.decay_share * steps),
        Curve.STEP: _FINAL_SHARE ** (((done >= 0.5) + (done >= 0.75)) / 2),
        Curve.EXPONENTIAL: _FINAL_SHARE**done,
        Curve.COSINE: (1 + math.cos(math.pi * done)) / 2,
    }
    warm_up = (step + 1) / min(_WARM_UP_STEPS, max(1, steps // 10))
    return min(1.0, warm_up, factors[schedule.curve])
