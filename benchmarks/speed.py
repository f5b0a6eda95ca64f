"""The engine against PyTorch and JAX, on one core each.

pip install ".[peers]"
python -m benchmarks.speed [presets] [corners] [predict] [threads] [recipe]
"""

import os
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import torch

from benchmarks.peers import FORMATS, Jax, Torch, torch_images
from benchmarks.timing import Timing, against, header, interleaved, row
from core.data.dataset import as_inputs
from core.data.mnist import load_mnist
from core.experiment import Experiment
from core.learner import Learner
from core.stack import PRESETS
from core.threads import using_threads
from core.training import begin

CORNERS: list[dict[str, Any]] = [
    *({"layers": name, "batch_size": size} for name in PRESETS for size in (1, 16, 512)),
    *({"layers": name, "batch_norm": True, "dropout": 0.3} for name in PRESETS),
    {"layers": "conv 16x5 stride=2, relu, conv 32x3 stride=2, relu, dense 10"},
    {"layers": "conv 6x5 pad=2, tanh, avgpool 2, conv 16x5, tanh, avgpool 2, dense 84, dense 10"},
    {"layers": "conv 12x7, relu, maxpool 3 stride=2, conv 20x3 pad=1, relu, dense 64, dense 10"},
    {"layers": "conv 32x3, relu, conv 64x3, relu, maxpool 2, dense 128, relu, dense 10"},
    {"layers": "dense 512, relu, dense 256, sigmoid, dense 10"},
]
RECIPE = {
    "layers": "lenet",
    "lr": 0.01,
    "schedule": "cosine",
    "batch_size": 64,
    "epochs": 3,
    "weight_decay": 1e-4,
}


def learner(**settings: Any) -> Learner:
    experiment = Experiment(**{"steps": 10**6} | settings)
    return Learner(begin(experiment, load_mnist()), load_mnist())


@cache
def images() -> torch.Tensor:
    return torch_images(learner())


def step_times(settings: dict[str, Any], with_jax: bool = False) -> tuple[Timing, Timing, Any]:
    """Ours, PyTorch in the faster of its memory formats, and JAX."""

    def contenders(**changes: Any) -> dict[str, Callable[[int], float]]:
        fresh = partial(learner, **settings | changes)
        ours = fresh()
        found = {"ours": lambda step: ours.learn(step)[0]}
        found |= {name: Torch(fresh(), images(), name).learn for name in FORMATS}
        return found | ({"jax": Jax(fresh()).learn} if with_jax else {})

    # The second loss depends on the first gradient and update. Dropout masks can't be shared.
    losses = [[learn(0), learn(1)] for learn in contenders(dropout=0).values()]
    np.testing.assert_allclose(losses, [losses[0]] * len(losses), rtol=2e-3)
    times = interleaved(contenders())
    return times["ours"], min(times[name] for name in FORMATS), times.get("jax")


def presets() -> None:
    square = np.ones((1500, 1500), np.float32)
    peak = 2 * 1500**3 / interleaved({"": lambda _: square @ square})[""].median / 1e6
    print(f"\nMatrix-product peak: {peak:.0f} GFLOP/s")
    header("Step, ms", "Ours", "PyTorch", "JAX", "vs PyTorch", "vs JAX", "Of peak")
    for name in PRESETS:
        ours, peer, jax = step_times({"layers": name}, with_jax=name != "deep-cnn")
        architecture = Experiment(layers=name).architecture()
        # Forward, dW and dx for each layer, but no dx for the first.
        first = architecture.fan_ins[0] * np.prod(architecture.shapes[1])
        gigaflops = 2 * 100 * (3 * architecture.multiplications - first) / ours.median / 1e6
        row(
            f"`{name}`",
            ours,
            peer,
            jax or "",
            against(peer.median / ours.median, 1 if name == "deep-cnn" else 2),
            against(jax.median / ours.median, 1) if jax else "",
            f"{gigaflops / peak:.0%}",
        )


def corners() -> None:
    header("Step, ms", "Ours", "PyTorch", "vs PyTorch")
    for settings in CORNERS:
        ours, peer, _ = step_times(settings)
        changes = [f"{name} {value}" for name, value in settings.items() if name != "layers"]
        name = ", ".join([f"`{settings['layers']}`", *changes])
        row(name, ours, peer, against(peer.median / ours.median, 1))


def predict() -> None:
    header("Prediction, ms", "Digits", "Ours", "PyTorch", "vs PyTorch")
    for name in PRESETS:
        for count in 1, 10_000:
            ours, digits = learner(layers=name), as_inputs(load_mnist().images[:count])
            contenders = {"ours": lambda _, n=ours.network, x=digits: n.logits(x)}
            for memory_format in FORMATS:
                peer = Torch(ours, images(), memory_format)
                peer.model.eval()
                contenders[memory_format] = lambda _, p=peer, n=count: p.predict(images()[:n])
            answers = [np.asarray(call(0)) for call in contenders.values()]
            np.testing.assert_allclose(answers[0], answers[1], atol=1e-3)
            times = interleaved(contenders, rounds=3 if count > 1 else 9, seconds=0.05)
            best = min(times[memory_format] for memory_format in FORMATS)
            ratio = against(best.median / times["ours"].median, 1)
            row(f"`{name}`", f"{count:,}", times["ours"], best, ratio)


def threads() -> None:
    header("Step, ms", "One thread", "Two", "Speed-up")
    for name in "tiny-cnn", "simple-cnn", "lenet", "deep-cnn":

        def steps(count: int, ours: Learner, call: int) -> None:
            with using_threads(count):
                for step in range(10 * call, 10 * call + 10):
                    ours.learn(step)

        times = interleaved({str(n): partial(steps, n, learner(layers=name)) for n in (1, 2)})
        one, two = (Timing(time.median / 10, time.spread / 10) for time in times.values())
        row(f"`{name}`", one, two, against(one.median / two.median, 1.5))


def recipe() -> None:
    header("Seed", "Our accuracy", "Our seconds", "PyTorch's accuracy", "Its seconds", "Ratio")
    test, labels = as_inputs(load_mnist().images[-10_000:]), load_mnist().labels[-10_000:]
    for seed in range(5):
        ours = learner(**RECIPE, steps=None, seed=seed)
        peer = Torch(learner(**RECIPE, steps=None, seed=seed), images(), "channels-last")
        seconds = {ours: 0.0, peer: 0.0}
        for steps in np.array_split(range(ours.total_steps), 30):  # they take turns
            for contender in seconds:
                started = time.perf_counter()
                for step in steps.tolist():
                    contender.learn(step)
                seconds[contender] += time.perf_counter() - started
        peer.model.eval()
        row(
            seed,
            f"{np.mean(ours.network.logits(test).argmax(1) == labels):.2%}",
            f"{seconds[ours]:.1f}",
            f"{np.mean(peer.predict(images()[-10_000:]).numpy().argmax(1) == labels):.2%}",
            f"{seconds[peer]:.1f}",
            against(seconds[peer] / seconds[ours], 2),
        )


if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    parts = {part.__name__: part for part in (threads, presets, corners, predict, recipe)}
    for chosen in sys.argv[1:] or parts:
        # JAX has no setting for its threads, so the process is held to one core.
        os.sched_setaffinity(0, cores if chosen == "threads" else {max(cores)})
        with using_threads(1):
            parts[chosen]()
