"""A race: one experiment, with one setting varied, repeated over several seeds.

Fairness needs no code here. Every random choice is a function of the seed (`core/randomness.py`),
so entrants on the same seed share their starting weights, batches and dropout masks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
        values = tuple(as_value(getattr(entry, self.setting)) for entry in self.lineup)
        if twice := next((value for value in values if values.count(value) > 1), None):
            raise InputError(f"Two entrants are the same: {twice[:60]}.")
        object.__setattr__(self, "values", values)

    @cached_property
    def lineup(self) -> tuple[Experiment, ...]:
        """Each entrant's settings, on the first seed."""
        lineup = []
        for index, value in enumerate(self.values):
            changes: dict[str, Any] = {"steps": None} if self.setting == "epochs" else {}
            if self.rates:
                changes["lr"] = self.rates[index]
            changes[self.setting] = self._read(value)
            lineup.append(self.base.changed(**changes))
        return tuple(lineup)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """One for each entrant."""
        return tuple(self._name(index) for index in range(len(self.values)))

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

    def experiments(self) -> list[Experiment]:
        """Every entrant on the first seed, then every entrant on the second, and so on."""
        return [on_seed(entry, later) for later in range(self.seeds) for entry in self.lineup]

    def entrants(self, runs: Sequence[Run]) -> list[Entrant]:
        """The runs of `experiments()`, gathered by entrant."""
        count = len(self.names)
        return [Entrant(name, tuple(runs[i::count])) for i, name in enumerate(self.names)]

    def _read(self, value: str) -> str | None:
        if str(value).strip().lower() != "none":
            return value
        return "" if self.setting == "rate_changes" else None

    def _name(self, index: int) -> str:
        value, title = self.values[index], Experiment.model_fields[self.setting].title or ""
        match self.setting, value:
            case "optimizer", _:
                optimizer = Optimizer.parse(value)
                return optimizer.title + value.removeprefix(optimizer.name)
            case "layers", _:
                return value if value in PRESETS else f"Stack {index + 1}"
            case "init", "he" | "xavier":
                return value.capitalize()
            case "loss" | "schedule", _:
                return value.capitalize()
            case _, "true":
                return title
            case _, "false":
                return f"No {title.lower()}"
            case "train_size", "none":
                return "All images"
        short = {"lr": "Rate", "init": "Std", "dropout": "Dropout", "batch_size": "Batch"}
        short |= {"train_size": "Images", "weight_decay": "Decay", "augment": "Augment"}
        return f"{short.get(self.setting, title)} {value}"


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
    Experiment(layers="deep-mlp", batch_size=128, steps=1000),
    "optimizer",
    ("sgd", "momentum", "adagrad", "adam"),
    seeds=3,
)
