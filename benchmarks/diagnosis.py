"""How often the diagnosis names the cause, helps, and cries wolf.

python benchmarks/diagnosis.py [--seed N] [--each N]

Sound settings are drawn at random. A broken one is a sound one with a single fault put in, so its
cause is known. Every draw counts, whatever becomes of it.
"""

import argparse
import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from core.answers import answers
from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.diagnosis import diagnose
from core.experiment import Experiment
from core.export import command_line
from core.history import check_steps
from core.optimizers import Optimizer
from core.training import advance, begin, fit

# Each preset's share of the draws, and the range of its runs' lengths.
PRESETS = {
    "two-layer": (0.24, 300, 1650),
    "deep-mlp": (0.24, 300, 1200),
    "tiny-cnn": (0.17, 300, 800),
    "lenet": (0.22, 200, 500),
    "simple-cnn": (0.10, 150, 300),
    "deep-cnn": (0.03, 150, 151),
}
OPTIMIZERS = tuple(Optimizer.kinds())
PLAIN = ("sgd", "momentum", "nesterov")
HELPS = 0.01
"""A change helps if it raises the accuracy on 2,000 of MNIST's test digits by so much."""


class Case(NamedTuple):
    fault: str
    experiment: Experiment
    causes: tuple[str, ...] = ()
    """The diagnosis must name one of these,"""
    culprits: tuple[str, ...] = ()
    """and offer to change one of these settings."""
    examples: int | None = None
    """The size of the data set, if it isn't all of MNIST."""


def between(random, low, high):
    """Evenly on a log scale, to two digits."""
    return float(f"{np.exp(random.uniform(np.log(low), np.log(high))):.2g}")


def pick(random, options):
    return options[random.integers(len(options))]


def sound(random, presets=tuple(PRESETS), optimizers=OPTIMIZERS):
    shares = np.array([PRESETS[name][0] for name in presets])
    preset, optimizer = random.choice(presets, p=shares / shares.sum()), pick(random, optimizers)
    return Experiment(
        layers=str(preset),
        optimizer=optimizer,
        lr=Optimizer.parse(optimizer).default_rate * between(random, 1 / 3, 2),
        init=pick(random, ["he", "he", "xavier"]) if preset != "deep-cnn" else "he",
        batch_size=pick(random, [32, 64, 100, 128]) if preset != "deep-cnn" else 32,
        steps=int(random.integers(*PRESETS[preset][1:])),
        seed=int(random.integers(1000)),
        checks=6,
        score_test=False,
    )


def healthy(random):
    base = sound(random)
    extras = [
        {},
        {"dropout": between(random, 0.1, 0.3 if base.layers == "deep-mlp" else 0.5)},
        {"batch_norm": True},
        {"weight_decay": between(random, 1e-5, 1e-3)},
        {"schedule": "cosine"},
        {"augment": between(random, 0.1, 0.5)},
        {"train_size": 20_000},
        {"rate_changes": [(base.steps // 2, base.rate / 10)]},
    ]
    if base.layers in ("two-layer", "simple-cnn"):
        extras.append({"init": 0.01, "optimizer": "adam", "lr": None})  # as in the book
    return Case("none", base.changed(**pick(random, extras)))


def high_rate(random, base):
    default = Optimizer.parse(base.optimizer).default_rate
    return default * between(random, *((30, 1000) if base.optimizer in PLAIN else (100, 10_000)))


def rate_too_high(random):
    """It may blow up, kill or saturate the units, or only bounce. Each is a true account."""
    base = sound(random)
    causes = "rate too high", "dead units", "saturated units"
    return Case("Rate too high", base.changed(lr=high_rate(random, base)), causes, ("lr",))


def rate_spike(random):
    base = sound(random, ("deep-mlp", "lenet"), ("adam",))
    spike = [(20, between(random, 0.15, 0.4)), (120, base.rate)]
    causes = "dead units", "rate too high"
    return Case("A burst of a high rate", base.changed(rate_changes=spike), causes, ("lr",))


def rate_too_low(random):
    base = sound(random)
    rate = Optimizer.parse(base.optimizer).default_rate / between(random, 50, 10_000)
    return Case("Rate too low", base.changed(lr=rate), ("rate too low",), ("lr",))


def small_init(random):
    """Adaptive optimizers and shallow networks get over it, so there only zero is a fault."""
    if random.random() < 0.25:
        experiment = sound(random).changed(init=0)
    else:
        base = sound(random, ("deep-mlp", "lenet", "deep-cnn"), PLAIN)
        experiment = base.changed(init=between(random, 0.0001, 0.01))
    return Case("Init too small", experiment, ("vanishing signal",), ("init",))


def large_init(random):
    base = sound(random, tuple(name for name in PRESETS if name != "tiny-cnn"))
    experiment = base.changed(init=between(random, 1, 10))
    return Case("Init too large", experiment, ("exploding signal",), ("init",))


def saturated(random):
    base = sound(random, ("tiny-cnn",))
    layers = pick(
        random, ["tiny-cnn", "dense 50, sigmoid, dense 10", "dense 100, tanh, " * 2 + "dense 10"]
    )
    experiment = base.changed(layers=layers, init=between(random, 1, 10))
    return Case("Sigmoids with a large init", experiment, ("saturated units",), ("init",))


def deep_sigmoids(random):
    layers = "dense 100, sigmoid, " * random.integers(5, 10) + "dense 10"
    experiment = sound(random, ("deep-mlp",), PLAIN).changed(layers=layers)
    return Case("Deep sigmoid stack", experiment, ("vanishing signal",), ("layers",))


def overfitting(random):
    base, count = sound(random), int(between(random, 100, 600))
    if random.random() < 0.3:
        return Case("Few images", base, ("overfitting",), ("augment",), examples=2 * count)
    return Case("Few images", base.changed(train_size=count), ("overfitting",), ("train_size",))


def heavy_dropout(random):
    experiment = sound(random).changed(dropout=between(random, 0.85, 0.97))
    return Case("Too much dropout", experiment, ("too much dropout",), ("dropout",))


def heavy_decay(random):
    experiment = sound(random).changed(weight_decay=between(random, 0.1, 3))
    return Case("Too much decay", experiment, ("too much decay",), ("weight_decay",))


FAULTS = (
    *(rate_too_high, rate_spike, rate_too_low, small_init, large_init),
    *(saturated, deep_sigmoids, overfitting, heavy_dropout, heavy_decay),
)


def draw(seed, each):
    random = np.random.default_rng(seed)
    broken = [fault(random) for fault in FAULTS for _ in range(each)]
    return broken + [healthy(random) for _ in broken]


def data_of(case):
    mnist, count = load_mnist(), case.examples
    return Dataset("Part", mnist.images[:count], mnist.labels[:count]) if count else mnist


def snapshots(experiment, data):
    """The run at each of its checks, and at its end."""
    run = begin(experiment, data)
    for step in sorted(check_steps(run.total_steps, experiment.checks)):
        if not run.over:
            yield (run := advance(run, data, until=step))


def accuracy(run):
    mnist = load_mnist()
    return np.mean(answers(run.model, mnist.images[-2000:]) == mnist.labels[-2000:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=5, help="broken settings for each fault")
    arguments = parser.parse_args()

    outcomes, alarms, milliseconds = defaultdict(list), [], []
    for case in draw(arguments.seed, arguments.each):
        data, said = data_of(case), []
        for run in snapshots(case.experiment, data):
            started = time.process_time()
            said.append(diagnose(run, data))
            milliseconds.append(1000 * (time.process_time() - started))
        found = said[-1]
        if not case.causes:
            alarms.append((found is not None, any(said)))
            if any(said):
                report("False alarm", case, next(filter(None, said)))
            continue
        remedy = found and found.remedy
        is_right = bool(
            remedy and found.cause in case.causes and {*case.culprits} & {*remedy.settings}
        )
        before = accuracy(run)
        after = accuracy(fit(remedy.applied_to(run).changed(checks=1), data)) if remedy else before
        outcomes[case.fault].append((is_right, after >= before + HELPS, before, after))
        if not is_right or after < before + HELPS:
            report(f"{case.fault}, {before:.1%} -> {after:.1%}", case, found)

    outcomes["All"] = [row for rows in outcomes.values() for row in rows]
    print("\n| Fault | Right cause | The change helps | Median accuracy, before → after |")
    print("|---|---|---|---|")
    for fault, rows in outcomes.items():
        right, helps, before, after = np.array(rows).T
        counts = " | ".join(f"{hits.sum():.0f} of {len(rows)}" for hits in (right, helps))
        print(f"| {fault} | {counts} | {np.median(before):.0%} → {np.median(after):.0%} |")
    at_the_end, ever = np.sum(alarms, axis=0)
    print(f"\nFalse alarms in {len(alarms)} healthy runs: {at_the_end} at the end, {ever} ever")
    median, worst = np.percentile(milliseconds, [50, 99])
    print(f"A diagnosis: median {median:.2f} ms, mean {np.mean(milliseconds):.1f}, 99% {worst:.0f}")
    print(f"{time.process_time():.0f} s of CPU time in all")


def report(what, case, found):
    data = f" (on {case.examples} images)" if case.examples else ""
    print(f"{what}: {found and found.cause}{data}\n    {command_line(case.experiment)}", flush=True)


if __name__ == "__main__":
    main()
