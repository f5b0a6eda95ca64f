"""Every setting of a run, as one frozen and validated value.

The page's widgets, the links and the command line's flags all follow from these fields.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from core.architecture import Architecture
from core.errors import InputError, explain
from core.initializers import Init
from core.layers import BatchNorm, Dense
from core.layers.dropout import MAX_RATIO
from core.limits import ENGINE
from core.losses import Loss
from core.optimizers import Optimizer
from core.stack import PRESETS, parse_stack, stack_text, with_batch_norm, with_dropout

MAX_STD = 100
WARM_UP = 0.1
"""The share of a run in which the "cosine" schedule raises the rate from zero."""

Rate = Annotated[float, Field(gt=0, le=1000)]


def _setting(default: Any, title: str, description: str, **rules: Any) -> Any:
    return Field(default, title=title, description=description, **rules)


class Experiment(BaseModel):
    """Bad settings raise InputError. `changed` gives a copy with other settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    layers: str = _setting(
        "lenet", "Architecture", "The layers, from the pixels to the answer.", max_length=4000
    )
    optimizer: str = _setting(
        "adam", "Optimizer", "The rule that turns gradients into changes of weight.", max_length=200
    )
    lr: Rate | None = _setting(
        None, "Learning rate", "How far each step moves the weights; each optimizer has a default."
    )
    init: Init = _setting(
        "he", "Init std", "How large the random starting weights are: he, xavier or a std."
    )
    dropout: float | None = _setting(
        None,
        "Dropout ratio",
        "The share of hidden units silenced in each step.",
        ge=0,
        le=MAX_RATIO,
    )
    batch_norm: bool = _setting(
        False, "Batch norm", "Rescale each hidden layer to mean 0 and variance 1."
    )
    batch_size: int = _setting(
        100, "Batch size", "How many examples each step learns from.", ge=1, le=60_000
    )
    epochs: int = _setting(
        3, "Epochs", "How many times the network sees each example.", ge=1, le=100_000
    )
    steps: int | None = _setting(
        None, "Steps", "Train for so many batches, in place of epochs.", ge=1, le=ENGINE.steps
    )
    train_size: int | None = _setting(
        None, "Training images", "Learn from only so many, balanced by class.", ge=1, le=10**7
    )
    loss: str = _setting("cross-entropy", "Loss", "How a wrong answer is measured.", max_length=200)
    weight_decay: float = _setting(
        0.0, "Weight decay", "λ: each gradient gains λ·weight, to keep weights small.", ge=0, le=10
    )
    schedule: Literal["constant", "cosine"] = _setting(
        "constant", "Rate schedule", "Keep the rate, or warm up and then decay along a cosine."
    )
    augment: float = _setting(
        0.0, "Augmentation", "How strongly training images are distorted at random.", ge=0, le=1
    )
    seed: int = _setting(
        0, "Seed", "Fixes the starting weights, the batches and dropout.", ge=0, lt=2**32
    )
    rate_changes: tuple[tuple[Annotated[int, Field(ge=0)], Rate], ...] = _setting(
        (), "Rate changes", "The rate from a step on, such as 500:0.01,900:0.001.", max_length=200
    )
    checks: int = _setting(
        40, "Checks", "About how often the run is scored for its curves.", ge=1, le=200
    )
    score_test: bool = _setting(True, "Score the test set", "Score the test set, once, at the end.")

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise explain(error) from None

    def changed(self, **settings: Any) -> Self:
        return type(self)(**(vars(self) | settings))

    def differences(self) -> dict[str, Any]:
        """The settings that aren't at their defaults."""
        return self.model_dump(exclude_defaults=True)

    def as_text(self) -> dict[str, str]:
        """The differences as text that `Experiment(**text)` reads back, for links and flags."""
        text = {name: str(value).lower() for name, value in self.differences().items()}
        if self.rate_changes:
            text["rate_changes"] = ",".join(f"{step}:{rate}" for step, rate in self.rate_changes)
        return text

    def architecture(self, classes: int = 10) -> Architecture:
        """The layers that train. A last layer of `dense 10` stands for one unit for each class."""
        return _architecture(self.layers, self.dropout, self.batch_norm, classes)

    @property
    def rate(self) -> float:
        """The learning rate at the start."""
        return self.lr or Optimizer.parse(self.optimizer).default_rate

    def total_steps(self, train_count: int) -> int:
        return self.steps or math.ceil(self.epochs * train_count / self.batch_size)

    def rate_at(self, step: int, total_steps: int) -> float:
        """The rate for the step that follows `step` finished ones."""
        changes = [rate for since, rate in self.rate_changes if since <= step]
        rate = changes[-1] if changes else self.rate
        if self.schedule == "constant":
            return rate
        progress = (step + 0.5) / total_steps
        if progress < WARM_UP:
            return rate * progress / WARM_UP
        return rate * (1 + math.cos(math.pi * (progress - WARM_UP) / (1 - WARM_UP))) / 2

    @field_validator("layers")
    @classmethod
    def _tidy_layers(cls, text: str) -> str:
        text = stack_text(parse_stack(text))
        return next((name for name, layers in PRESETS.items() if layers == text), text)

    @field_validator("optimizer")
    @classmethod
    def _tidy_optimizer(cls, text: str) -> str:
        return str(Optimizer.parse(text))

    @field_validator("loss")
    @classmethod
    def _tidy_loss(cls, text: str) -> str:
        return str(Loss.parse(text))

    @field_validator("rate_changes", mode="before")
    @classmethod
    def _pairs(cls, value: Any) -> Any:
        if isinstance(value, str):
            return [pair.partition(":")[::2] for pair in value.split(",") if pair]
        return value

    @field_validator("rate_changes")
    @classmethod
    def _in_order(cls, changes: tuple[tuple[int, float], ...]) -> tuple[tuple[int, float], ...]:
        return tuple(sorted(dict(changes).items()))

    @field_validator("init", mode="before")
    @classmethod
    def _name_or_std(cls, value: Any) -> Any:
        if (name := str(value).strip().lower()) in ("he", "xavier"):
            return name
        with suppress(ValueError):
            if 0 <= float(name) <= MAX_STD:
                return float(name)
        raise InputError(f"Init can't be {name[:40]!r}: use he, xavier or a std, 0 to {MAX_STD}.")

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        written = parse_stack(self.layers)
        outputs = Architecture(written).shapes[-1][0]  # errors number the layers as written
        if not isinstance(written[-1], Dense):
            raise InputError(
                f"Layer {len(written)} ({written[-1]}): The last layer gives one score for each "
                "class. End the stack with dense 10; the softmax is added for you."
            )
        architecture = self.architecture(outputs)
        ENGINE.check(architecture, self.batch_size, self.steps or 0)
        if self.batch_size == 1 and any(
            isinstance(layer, BatchNorm) and len(shape) == 1
            for layer, shape in zip(architecture.layers, architecture.shapes, strict=False)
        ):
            raise InputError("Batch norm compares examples. Use a batch size of 2 or more.")
        return self


@lru_cache(256)
def _architecture(text: str, dropout: float | None, batch_norm: bool, classes: int) -> Architecture:
    layers = parse_stack(text)
    last = layers[-1]
    assert isinstance(last, Dense)
    if last.units not in (10, classes):
        raise InputError(
            f"Layer {len(layers)} ({last}): The last layer needs one unit for each of the "
            f"{classes} classes. Make it dense {classes}."
        )
    layers = (*layers[:-1], last.model_copy(update={"units": classes}))
    if dropout is not None:
        layers = with_dropout(layers, dropout)
    return Architecture(with_batch_norm(layers) if batch_norm else layers)
