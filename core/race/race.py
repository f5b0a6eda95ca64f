"""A race: one experiment, with one setting varied, repeated over several seeds.

Fairness needs no code here. Every random choice is a function of the seed (`core/randomness.py`),
so entrants on the same seed share their starting weights, batches and dropout masks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from core.errors import InputError
from core.experiment import Experiment
from core.optimizers import Optimizer
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS, Measure
from core.run import Run
from core.stack import PRESETS

MAX_ENTRANTS = 8
MAX_SEEDS = 20

SETTINGS = tuple(name for name in Experiment.model_fields if name not in ("checks", "score_test"))
"""All that can change how a run learns."""

_ALIASES = {"preset": "layers", "architecture": "layers", "rate": "lr", "learning_rate": "lr"}
_SHORT_TITLES = {
    "lr": "Rate",
    "init": "Std",
    "dropout": "Dropout",
    "batch_size": "Batch",
    "train_size": "Images",
    "weight_decay": "Decay",
    "augment": "Augment",
}
_SAME_TASK = ("optimizer", "lr", "init", "batch_norm", "schedule", "rate_changes", "seed")
"""These leave the training loss comparable. Dropout, say, raises it in order to do better later."""


@dataclass(frozen=True)
class Race:
    """Bad settings raise InputError. `dataclasses.replace` gives a copy with others."""

    base: Experiment
    setting: str
    """A field of `Experiment`. Its flag's spelling will do."""
    values: tuple[str, ...]
    """One for each entrant."""
    seeds: int = 3
    """How many: the base's own, and those that follow it."""
    rates: tuple[float, ...] = ()
    """A learning rate for each entrant. Without: the base's, or else each optimizer's default."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "setting", setting_named(self.setting))
        count = len(self.values)
        if not 2 <= count <= MAX_ENTRANTS:
            raise InputError(f"A race has 2 to {MAX_ENTRANTS} entrants, and this has {count}.")
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"A race has 1 to {MAX_SEEDS} seeds, and this has {self.seeds}.")
        if self.rates and self.setting == "lr":
            raise InputError("These entrants are learning rates, so they take no other rates.")
        if self.rates and len(self.rates) != count:
            raise InputError(f"Give a rate for each of the {count} entrants, or none.")
        values = tuple(map(self.tidy, self.values))
        if twice := next((value for value in values if values.count(value) > 1), None):
            raise InputError(f"Two entrants are the same: {twice[:60]}.")
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "rates", tuple(Experiment(lr=rate).rate for rate in self.rates))

    @cached_property
    def lineup(self) -> tuple[Experiment, ...]:
        """Each entrant's settings, on the first seed."""
        lineup = tuple(map(self._entry, self.values))
        rated = zip(lineup, self.rates, strict=False)
        return tuple(entry.changed(lr=rate) for entry, rate in rated) or lineup

    @cached_property
    def names(self) -> tuple[str, ...]:
        """One for each entrant."""
        return tuple(
            f"Stack {number}"
            if self.setting == "layers" and value not in PRESETS
            else value_name(self.setting, value)
            for number, value in enumerate(self.values, 1)
        )

    @property
    def run_names(self) -> list[str]:
        """One for each of `experiments()`."""
        if self.seeds == 1:
            return list(self.names)
        named = zip(self.names * self.seeds, self.experiments(), strict=True)
        return [f"{name}, seed {experiment.seed}" for name, experiment in named]

    @property
    def measure(self) -> Measure:
        """What it is fair to judge this race by."""
        return TRAINING_LOSS if self.setting in _SAME_TASK else ACCURACY

    def among(self, values: Sequence[str]) -> Self:
        """The race with other entrants. Those that stay keep their rates."""
        race = replace(self, values=tuple(values), rates=())
        kept = dict(zip(self.values, self.rates, strict=False))
        pairs = zip(race.values, race.lineup, strict=True)
        return replace(race, rates=tuple(kept.get(v, e.rate) for v, e in pairs)) if kept else race

    def with_rate(self, entrant: int, rate: float | str) -> Self:
        rates = [entry.rate for entry in self.lineup]
        rates[entrant] = Experiment(lr=rate).rate
        return replace(self, rates=tuple(rates))

    def experiments(self) -> list[Experiment]:
        """Every entrant on the first seed, then every entrant on the second, and so on."""
        return [on_seed(entry, later) for later in range(self.seeds) for entry in self.lineup]

    def entrants(self, runs: Sequence[Run]) -> list[Entrant]:
        """The runs of `experiments()`, gathered by entrant."""
        count = len(self.names)
        return [Entrant(name, tuple(runs[i::count])) for i, name in enumerate(self.names)]

    def tidy(self, value: str) -> str:
        """A value of the setting in its one spelling: "1e-2" is "0.01"."""
        return as_value(getattr(self._entry(value), self.setting))

    def _entry(self, value: str) -> Experiment:
        changes: dict[str, Any] = {self.setting: value}
        if str(value).strip().lower() == "none":
            changes[self.setting] = () if self.setting == "rate_changes" else None
        if self.setting == "epochs":
            changes["steps"] = None
        return self.base.changed(**changes)


def value_name(setting: str, value: str) -> str:
    """Such as "AdaGrad", "Batch 32" or "No batch norm"."""
    title = _SHORT_TITLES.get(setting) or Experiment.model_fields[setting].title or setting
    match setting, value:
        case "optimizer", _:
            optimizer = Optimizer.parse(value)
            return optimizer.title + value.removeprefix(optimizer.name)
        case "layers", _:
            return value
        case ("init", "he" | "xavier") | ("loss" | "schedule", _):
            return value.capitalize()
        case "train_size", "none":
            return "All images"
        case "lr", "none":
            return "Default rate"
        case _, "true":
            return title
        case _, "false":
            return f"No {title.lower()}"
    return f"{title} {value}"


def on_seed(experiment: Experiment, later: int) -> Experiment:
    return experiment.model_copy(update={"seed": (experiment.seed + later) % 2**32})


def setting_named(text: str) -> str:
    name = text.strip().lower().lstrip("-").replace("-", "_").replace(" ", "_")
    if (name := _ALIASES.get(name, name)) not in SETTINGS:
        choices = ", ".join(setting.replace("_", "-") for setting in SETTINGS)
        raise InputError(f"A race can't vary {text[:40]!r}. Choose from preset, {choices}.")
    return name


def as_value(setting: object) -> str:
    """A setting as the text that a race keeps."""
    if isinstance(setting, tuple):
        return ",".join(f"{step}:{rate}" for step, rate in setting) or "none"
    return str(setting).lower().removesuffix(".0" if isinstance(setting, float) else "")


DEFAULT_RACE = Race(
    Experiment(layers="deep-mlp", batch_size=128, steps=200, score_test=False),
    "optimizer",
    ("sgd", "momentum", "adagrad", "adam"),
    seeds=5,
)
