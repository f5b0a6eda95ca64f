"""The training loop. However it is cut into pieces, a run comes out the same to the last bit."""

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.history import check_steps, frame_steps
from core.learner import Learner
from core.limits import ENGINE, Limits
from core.network import Network
from core.optimizers import Optimizer
from core.run import CURVE, Check, Frame, Run, Score, Source
from core.scoring import score
from core.threads import using_threads

BLOW_UP = 1000
"""A run has diverged when its loss is no number, or so many times what it was at the start."""

TRAIN_SAMPLE = 500


def train(
    start: Experiment | Run, data: Dataset | None = None, *, threads: int = 1
) -> Iterator[Run]:
    """Train on `data` (MNIST if none), and yield a snapshot a few times a second until the end."""
    data = load_mnist() if data is None else data.resized()
    run = begin(start, data) if isinstance(start, Experiment) else start
    while not (run := advance(run, data, seconds=0.25, threads=threads)).over:
        yield run
    yield run


def fit(start: Experiment | Run, data: Dataset | None = None, *, threads: int = 1) -> Run:
    """Train to the end, and return the last snapshot."""
    return deque(train(start, data, threads=threads), maxlen=1)[0]


def begin(experiment: Experiment, data: Dataset, limits: Limits = ENGINE) -> Run:
    """A run that hasn't taken a step yet."""
    train_count = len(split(data, experiment.train_size).train)
    architecture = experiment.architecture(len(data.class_names))
    limits.check(architecture, experiment.batch_size, experiment.total_steps(train_count))
    values = Network.create(architecture, experiment.init, experiment.seed).values
    state = Optimizer.parse(experiment.optimizer).init(values[: architecture.parameter_count])
    source = Source(data.name, data.fingerprint, data.class_names, train_count)
    return Run(experiment, source, values, state, history=(Frame(0, values),))


def advance(
    run: Run, data: Dataset, *, until: float = math.inf, seconds: float = math.inf, threads: int = 1
) -> Run:
    """The run at step `until`, or after about so many `seconds`, or at its end."""
    if run.over:
        return run
    if data.fingerprint != run.source.fingerprint:
        raise InputError(f"This run learns from {run.source.name}. Load that data to train on.")
    deadline = time.perf_counter() + seconds
    learner = Learner(run, data)
    # Overflow is no accident here: it is how divergence shows, and the loop watches for it.
    with using_threads(threads), np.errstate(all="ignore"):
        run = _take_steps(run, learner, min(until, run.total_steps), deadline)
        if run.step >= run.total_steps and not run.over:
            run = _score_the_end(run, learner, deadline)
    return run


def _take_steps(run: Run, learner: Learner, until: float, deadline: float) -> Run:
    values = learner.network.values
    check_at = check_steps(run.total_steps, run.experiment.checks)
    frame_at = frame_steps(run.total_steps, run.max_frames)
    step, curve, history = run.step, [], list(run.history)
    checks = list(run.checks or [_check(learner, 0)])
    ceiling = BLOW_UP * max(checks[0].train_loss, 1)

    healthy = math.isfinite(sum(checks[0]))
    while healthy and step < until:
        started = time.perf_counter()
        loss, accuracy = learner.learn(step)
        if math.isfinite(loss):
            step += 1
            curve.append((loss, accuracy, time.perf_counter() - started))
        healthy = loss < ceiling
        if healthy and step in check_at:
            checks.append(_check(learner, step))
            healthy = math.isfinite(checks[-1].validation_loss)
        if healthy and step in frame_at and np.isfinite(values).all():
            history.append(Frame(step, values.copy()))
        if time.perf_counter() > deadline:
            break

    return replace(
        run,
        step=step,
        status="training" if healthy else "diverged",
        values=values,
        optimizer_state=learner.optimizer_state,
        curve=np.concatenate([run.curve, np.array(curve, CURVE)]),
        checks=tuple(check for check in checks if math.isfinite(sum(check))),
        history=tuple(history),
    ).within_budget()


def _check(learner: Learner, step: int) -> Check:
    train, validation = (
        score(learner.network, learner.data, examples, learner.loss, Score())
        for examples in (learner.split.train[:TRAIN_SAMPLE], learner.split.validation)
    )
    return Check(step, train.loss, train.accuracy, validation.loss, validation.accuracy)


def _score_the_end(run: Run, learner: Learner, deadline: float) -> Run:
    """Score all validation and test examples, a piece at a time, so that this too can pause."""
    network, data, parts = learner.network, learner.data, learner.split
    test = parts.test if run.experiment.score_test else parts.test[:0]
    while True:
        if run.validation.examples < len(parts.validation):
            tally = score(network, data, parts.validation, learner.loss, run.validation)
            run = replace(run, validation=tally)
        elif run.test.examples < len(test):
            run = replace(run, test=score(network, data, test, learner.loss, run.test))
        else:
            return replace(run, status="finished")
        if time.perf_counter() > deadline:
            return run
