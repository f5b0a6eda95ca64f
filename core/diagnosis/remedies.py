"""The changes of settings that a diagnosis offers."""

import numpy as np

from core.diagnosis.finding import Remedy
from core.diagnosis.signs import Signs
from core.layers import Dropout, ReLU, Sigmoid, Tanh
from core.stack import parse_stack, stack_text

ENOUGH_STEPS = 500
DEEP = 3
"""With so many sigmoids in a row, no init gets the signal through."""


def usual_rate(signs: Signs) -> Remedy:
    return _rate(signs.usual_rate)


def lower_rate(signs: Signs) -> Remedy:
    """The usual rate, or a tenth of this one if that is what failed."""
    highest = max(signs.rates)
    return _rate(signs.usual_rate if highest > 2 * signs.usual_rate else highest / 10)


def sound_start(signs: Signs) -> Remedy | None:
    """The init that suits the activations or, if that is in use, what else carries the signal."""
    experiment = signs.run.experiment
    layers = parse_stack(experiment.layers)
    if sum(isinstance(layer, Sigmoid) for layer in layers) >= DEEP:
        relus = stack_text(ReLU() if isinstance(layer, Sigmoid) else layer for layer in layers)
        return Remedy("Use ReLU and He init", {"layers": relus, "init": "he"})
    init = "he" if any(isinstance(layer, ReLU) for layer in layers) else "xavier"
    if experiment.init != init:
        return Remedy(f"Use {init.capitalize()} init", {"init": init})
    if not experiment.batch_norm and experiment.batch_size > 1:
        return Remedy("Add batch norm", {"batch_norm": True})
    return None


def units_that_cant_die(signs: Signs) -> Remedy:
    layers = parse_stack(signs.run.experiment.layers)
    tanhs = stack_text(Tanh() if isinstance(layer, ReLU) else layer for layer in layers)
    return Remedy("Use tanh for ReLU", {"layers": tanhs})


def less_dropout(signs: Signs) -> Remedy:
    count = sum(isinstance(layer, Dropout) for layer in signs.run.architecture.layers)
    ratio = 0.2 if count == 1 else 0.1
    return Remedy(f"Use dropout {ratio}", {"dropout": ratio})


def less_decay() -> Remedy:
    return Remedy("Use weight decay 0.0001", {"weight_decay": 0.0001})


def more_variety(signs: Signs) -> Remedy | None:
    """More images if there are any, else distorted ones, else dropout."""
    experiment, steps = signs.run.experiment, signs.run.total_steps
    if experiment.train_size and 2 * experiment.train_size <= signs.available:
        # The same number of epochs would take far longer.
        return Remedy(f"Use all {signs.available:,} images", {"train_size": None, "steps": steps})
    if experiment.augment < 0.3:
        return Remedy("Add augmentation", {"augment": 0.5})
    return None if signs.dropout else Remedy("Add dropout 0.3", {"dropout": 0.3})


def more_steps() -> Remedy:
    return Remedy(f"Train for {ENOUGH_STEPS} steps", {"steps": ENOUGH_STEPS})


def written(rate: float) -> str:
    """0.00001, as on the page, and not 1e-05."""
    return np.format_float_positional(rate, precision=3, fractional=False, trim="-")


def _rate(rate: float) -> Remedy:
    return Remedy(f"Use rate {written(rate)}", {"lr": float(written(rate))})
