"""A rule for each cause. Each needs a symptom in the curves, and evidence for that very cause.

The cheap conditions come first, so a run that learns well is never probed.
"""

import math
from dataclasses import replace

from core.diagnosis import remedies
from core.diagnosis.finding import Diagnosis
from core.diagnosis.remedies import written
from core.diagnosis.signs import Signs
from core.run import Run

FAINT = 0.02
"""A `Probe.signal` below this can hold a run back."""


def overfitting(signs: Signs) -> Diagnosis | None:
    if signs.diverged or not signs.run.checks or signs.latest.train_accuracy < 0.9:
        return None
    train, validation = signs.latest.train_accuracy, signs.latest.validation_accuracy
    # How much worse the validation sample could come out by chance, were it as easy.
    luck = math.sqrt(max(1 - train, 0.01) / signs.validation_count)
    if train - validation < 0.04 + 2 * luck:
        return None
    return Diagnosis(
        "overfitting",
        f"It is overfitting: it learns its {signs.run.source.train_count:,} images by heart.",
        f"It gets {train:.0%} of them right, but {validation:.0%} of those it hasn't seen.",
        remedies.more_variety(signs),
    )


def too_much_dropout(signs: Signs) -> Diagnosis | None:
    if signs.dropout < 0.65:
        return None
    evidence = f"Each step silences {signs.dropout:.0%} of a layer."
    if not signs.diverged:
        if not signs.batches_lag(patience=20, floor=0.15):
            return None
        evidence = (
            f"With {signs.dropout:.0%} of units silenced it gets {signs.batch_accuracy:.0%} right, "
            f"and with all of them {signs.latest.train_accuracy:.0%}."
        )
    return Diagnosis(
        "too much dropout",
        "There is too much dropout: too few units are left to learn with.",
        evidence,
        remedies.less_dropout(signs),
    )


def large_start(signs: Signs) -> Diagnosis | None:
    if not signs.lags(patience=5, floor=0.04) or not signs.may_start_badly:
        return None
    start = signs.at_start
    if start.saturated > 0.4:
        return Diagnosis(
            "saturated units",
            "The starting weights are too large: they push the units onto their flat ends.",
            f"{start.saturated:.0%} of a layer's outputs began saturated, with almost no slope.",
            remedies.sound_start(signs),
        )
    # Dropout scales up what it keeps, which is no fault of a sound init.
    if start.signal > 10 and not (signs.dropout and isinstance(signs.run.experiment.init, str)):
        return Diagnosis(
            "exploding signal",
            "The starting weights are too large: the signal explodes from layer to layer.",
            f"The output scores began at about ±{_size(start.signal)}, where ±1 is plenty.",
            remedies.sound_start(signs),
        )
    return None


def too_much_decay(signs: Signs) -> Diagnosis | None:
    decay = signs.run.experiment.weight_decay
    if decay < 0.02 or signs.diverged or not signs.lags(patience=10, floor=0.1):
        return None
    if signs.growth > 0.7:
        return None
    return Diagnosis(
        "too much decay",
        "Weight decay is too strong: it shrinks the weights faster than they learn.",
        f"They are down to {signs.growth:.0%} of their first size, and {_right(signs)}.",
        remedies.less_decay(),
    )


def rate_too_high(signs: Signs) -> Diagnosis | None:
    highest = max(signs.rates)
    if signs.diverged:
        times = highest / signs.usual_rate
        return Diagnosis(
            "rate too high",
            "The learning rate is too high: each step overshoots further.",
            f"A rate of {written(highest)} is {times:,.0f} times the usual." if times >= 2 else "",
            remedies.lower_rate(signs),
        )
    is_high = highest >= 4 * signs.usual_rate and signs.lags(patience=10, floor=0.1)
    # Now and then even a usual rate is too much: the loss leaps, and never recovers.
    if not is_high and not (signs.overshoot > 2 and signs.lags(patience=50, floor=0.5)):
        return None
    start, now, remedy = signs.at_start, signs.now, remedies.lower_rate(signs)
    blame = f"The learning rate of {written(highest)}"
    if now.dead > max(0.7, start.dead + 0.2):
        return Diagnosis(
            "dead units",
            f"{blame} has killed the ReLUs, and dead units don't learn.",
            f"{now.dead:.0%} of a layer's units never fire; at the start it was {start.dead:.0%}.",
            remedy,
        )
    if now.saturated > 0.8:
        return Diagnosis(
            "saturated units",
            f"{blame} has pushed the units onto their flat ends.",
            f"{now.saturated:.0%} of a layer's outputs are saturated, with almost no slope.",
            remedy,
        )
    if signs.overshoot > 2:
        return Diagnosis(
            "rate too high",
            f"{blame} is too high: the steps overshoot.",
            f"The loss leapt to {_size(signs.overshoot)} times its start, and {_right(signs)}.",
            remedy,
        )
    return None


def rate_far_too_low(signs: Signs) -> Diagnosis | None:
    is_low = 20 * max(signs.rates) <= signs.usual_rate
    return _crawling(signs) if is_low and signs.lags(patience=20, floor=0.07) else None


def vanishing(signs: Signs) -> Diagnosis | None:
    """The fainter the signal at the start, the sooner a lag is put down to it."""
    if not signs.lags(patience=20, floor=0.2) or not signs.may_start_badly:
        return None
    start = signs.at_start
    if start.signal > (FAINT if signs.lags(patience=80, floor=0.3) else 0.0003):
        return None
    remedy = remedies.sound_start(signs)
    if signs.run.experiment.init == 0:
        sentence = "All weights start at zero, so the hidden units stay alike."
    elif remedy and "layers" in remedy.settings:
        sentence = "The signal vanishes: each sigmoid passes on a quarter of it at most."
    else:
        sentence = "The starting weights are too small: the signal vanishes from layer to layer."
    evidence = (
        f"At the start, pictures moved the output by {_size(start.signal)} (0.3 is sound), and "
        f"the first layer's gradient was {_size(start.gradient)}."
    )
    return Diagnosis("vanishing signal", sentence, evidence, remedy)


def dead_layer(signs: Signs) -> Diagnosis | None:
    """A narrow layer can die at any rate."""
    if not signs.lags(patience=20, floor=0.5) or signs.now.dead < 0.95:
        return None
    if not isinstance(signs.run.experiment.init, str) and signs.at_start.signal < FAINT:
        return None  # they died of a vanishing signal
    return Diagnosis(
        "dead units",
        "A layer's ReLUs are dead, so nothing gets through it.",
        f"{signs.now.dead:.0%} of its units never fire, and {_right(signs)}.",
        remedies.units_that_cant_die(signs),
    )


def stopped_short(signs: Signs) -> Diagnosis | None:
    """A run that ended while it was still on its way."""
    run = signs.run
    if run.status != "finished" or signs.latest.train_accuracy > 0.8:
        return None
    if run.step < 100:
        return Diagnosis(
            "too few steps",
            "It stopped before it had time to learn.",
            f"After only {run.step} {'step' if run.step == 1 else 'steps'}, {_right(signs)}.",
            remedies.more_steps(),
        )
    return _crawling(signs) if 5 * max(signs.rates) <= signs.usual_rate else None


RULES = (
    too_much_dropout,
    large_start,
    overfitting,
    too_much_decay,
    rate_too_high,
    rate_far_too_low,
    dead_layer,
    vanishing,
    stopped_short,
)
"""The first that applies is the diagnosis. A cause comes before those that it can look like."""


def diverged(run: Run, reason: Diagnosis | None = None) -> Diagnosis:
    """Says that the run blew up, and why if that is known."""
    news = f"This run diverged at step {run.step:,}"
    if reason is None:
        return Diagnosis("diverged", f"{news}: its loss blew up, so it stopped.", "", None)
    cause = reason.sentence.partition(":")[0]
    evidence = f"Its loss blew up, so it stopped. {reason.evidence}".strip()
    return replace(reason, sentence=f"{news}: {cause[0].lower()}{cause[1:]}.", evidence=evidence)


def _crawling(signs: Signs) -> Diagnosis:
    first, latest = signs.run.checks[0], signs.latest
    return Diagnosis(
        "rate too low",
        f"The learning rate of {written(max(signs.rates))} is too low: the steps are tiny.",
        f"In {latest.step:,} steps the weights moved by {_size(100 * signs.movement)}%, and the "
        f"loss went from {first.train_loss:.2f} to {latest.train_loss:.2f}.",
        remedies.usual_rate(signs),
    )


def _right(signs: Signs) -> str:
    return f"it gets {signs.latest.train_accuracy:.0%} of its training images right"


def _size(value: float) -> str:
    """Two digits, written out unless that takes a row of zeros."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,g}" if math.isfinite(value) else "∞"
