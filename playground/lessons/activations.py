from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from core.architecture import Architecture
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.initializers import Init, weight_std
from core.inside.health import LayerHealth, measure, probe
from core.layers import Weighted
from core.losses import CrossEntropy
from core.network import Network
from core.race.entrant import Entrant
from core.stack import parse_stack
from playground.charts.lesson import violins
from playground.lessons.base import Finding, Lesson, Panel, hidden_layers
from playground.lessons.excerpts import Excerpt

INITS: dict[str, Init] = {"Std 1": 1.0, "Std 0.01": 0.01, "Xavier": "xavier", "He": "he"}
RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0), "relu": (0.0, 6.0)}
LAYERS, UNITS, INPUTS = 5, 100, 1000


class Activations(Lesson):
    name = "activations"
    title = "Activations under each init"
    topic, place = "Initialisation", 1
    question = "How large should the starting weights be?"
    setup = f"{INPUTS:,} random inputs pass through {LAYERS} untrained layers of {UNITS} units."
    variants: ClassVar = {"sigmoid": "Sigmoid", "tanh": "Tanh", "relu": "ReLU"}
    excerpts = (Excerpt(weight_std), Excerpt(Weighted.initialize))

    def playable(self) -> dict[str, Experiment]:
        base = Experiment(
            layers=hidden_layers(LAYERS, self.variant), optimizer="sgd", seed=self.seed
        )
        return {name: base.changed(init=init) for name, init in INITS.items()}

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        stack = parse_stack(f"dense {UNITS}, {self.variant}, " * LAYERS)
        inputs = np.random.default_rng(self.seed).standard_normal((INPUTS, UNITS), np.float32)
        sentences, figures, panels = [], {}, []
        for name, init in INITS.items():
            network = Network.create(Architecture(stack, (UNITS,)), init, self.seed)
            trace, gradients = probe(network, CrossEntropy(), inputs, np.zeros(INPUTS, np.int64))
            first, *_, last = measure(network, trace, gradients)[1::2]
            outputs = trace.outputs[2::2]
            fate, evidence = _fate(first, last, float(outputs[-1].mean()))
            sentences.append(f"{name}: {fate} ({evidence}).")
            figures[f"{name}, last std"] = last.activation_std
            if last.saturated is not None:
                figures[f"{name}, saturated"] = last.saturated
            if self.variant == "relu":  # its zeros would dwarf all the rest
                outputs = [values[values > 0] for values in outputs]
            y_title = "Activation, zeros left out" if self.variant == "relu" else "Activation"
            panels.append(Panel(name, fate, violins(outputs, RANGES[self.variant], y_title)))
        return Finding(" ".join(sentences), figures, panels)


def _fate(first: LayerHealth, last: LayerHealth, mean: float) -> tuple[str, str]:
    """What becomes of the signal, and the evidence."""
    before, after = first.activation_std, last.activation_std
    change = f"std {before:.2g} in layer 1, {after:,.{0 if after > 10 else 2}f} in layer {LAYERS}"
    if last.saturated and last.saturated > 0.3:
        return "the signal saturates", f"{last.saturated:.0%} of layer {LAYERS} is on the flat ends"
    if after < 0.03:
        return "the signal collapses", f"all of layer {LAYERS} is near {abs(mean):.1f}"
    if after > 10 * before:
        return "the signal explodes", change
    return "the signal narrows" if after < before / 2 else "the signal keeps its spread", change
