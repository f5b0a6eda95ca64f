"""An exercise is a lesson with faults in it, and a switch to mend each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import field_validator

from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.inside.health import health
from core.losses import Loss
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS
from core.run import Run
from playground.charts.lesson_html import signal_table
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.bugs.walk import Stop, first_wrong, walk_back
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import accuracies_on_test
from playground.lessons.wording import counted, listing

CHANCE = 0.125
"""Always answering with the commonest digit scores 11.4%."""
SAMPLE = 200


@dataclass(frozen=True)
class Fault:
    name: str
    """In links and flags."""
    title: str
    """Says where to look, and not what is wrong."""
    wrong: Excerpt
    right: Excerpt
    explanation: str

    @property
    def phrase(self) -> str:
        """The title inside a sentence."""
        return self.title[0].lower() + self.title[1:]


class Checkup(NamedTuple):
    stops: list[Stop]
    unseen: list[Fault]
    """The faults still in the network that pass the check even when they are alone."""

    @property
    def verdict(self) -> str:
        wrong = first_wrong(self.stops)
        text = "Backprop agrees with nudging in every layer."
        if wrong:
            error = f"a relative error of {wrong.relative_error:.0%}"
            text = f"Backprop first goes wrong at {wrong.title}, with {error}."
        if self.unseen:
            text += (
                f" The check can't see what is wrong with "
                f"{listing(fault.phrase for fault in self.unseen)}: the gradients there are "
                "right for what is computed."
            )
        return text


class Exercise(Lesson):
    topic = "Bug lab"
    may_diverge = True
    faults: ClassVar[tuple[Fault, ...]]

    mended: tuple[str, ...] = ()

    def with_faults(self, names: Collection[str]) -> Experiment:
        raise NotImplementedError

    @property
    def left(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.name not in self.mended]

    def switched(self, fault: Fault, mended: bool) -> Exercise:
        others = [name for name in self.mended if name != fault.name]
        return self.changed(mended=[*others, fault.name] if mended else others)

    def seeds(self) -> int:
        return 3

    def entries(self) -> dict[str, Experiment]:
        """The student's network, and one to measure it against."""
        yours = self.with_faults([fault.name for fault in self.left])
        if self.left:
            return {"Yours": yours, "Mended": self.with_faults([])}
        return {"Yours": yours, "As found": self.with_faults([f.name for f in self.faults])}

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        panels = [self.curves(entrants, ACCURACY, "a band spans the seeds")]
        if entrants[0].runs[0].experiment.batch_size > 1:  # one image's loss is mostly noise
            panels.append(self.curves(entrants, TRAINING_LOSS, "should fall"))
        return panels

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        yours, other = map(accuracies_on_test, entrants)
        run, left = entrants[0].runs[0], counted(len(self.left), "fault")
        sentences = [
            f"With {left if self.left else 'no fault'} left, your network {_result(entrants[0])}.",
            _favourite_answer(run, data),
            f"{entrants[1].name}, it {_result(entrants[1])}.",
        ]
        if yours and other and min(yours) <= max(other) and min(other) <= max(yours):
            sentences.append("Their seeds overlap, so test accuracy alone can't tell them apart.")
        figures = {
            entrant.name: fmean(scores) if scores else None
            for entrant, scores in zip(entrants, (yours, other), strict=True)
        }
        return Finding(" ".join(filter(None, sentences)), figures, [_signals(run, data)])

    def checkup(self, data: Dataset) -> Checkup:
        unseen = [fault for fault in self.left if not self.check_sees(fault, data)]
        return Checkup(_walk(self.lineup["Yours"], data), unseen)

    def check_sees(self, fault: Fault, data: Dataset) -> bool:
        """Whether the gradient check fails on a network with this fault alone."""
        return first_wrong(_walk(self.with_faults([fault.name]), data)) is not None

    @field_validator("mended", mode="before")
    @classmethod
    def _known_faults(cls, given: Any) -> tuple[str, ...]:
        known = [fault.name for fault in cls.faults]
        names = given.lower().replace(",", " ").split() if isinstance(given, str) else given
        if unknown := [name for name in names if name not in (*known, "all")]:
            choices = ", ".join([*known, "all"])
            raise InputError(f"{cls.name} has no fault {unknown[0][:40]!r}. Choose from {choices}.")
        return tuple(name for name in known if name in names or "all" in names)


_walk = lru_cache(256)(walk_back)


def _result(entrant: Entrant) -> str:
    if not (scores := accuracies_on_test(entrant)):
        return "diverges on every seed"
    text = f"scores {fmean(scores):.1%} on the test set"
    if fmean(scores) < CHANCE:
        text += ", which is chance"
    return text + (f" ({counted(entrant.diverged, 'seed')} diverged)" if entrant.diverged else "")


def _favourite_answer(run: Run, data: Dataset) -> str:
    images = as_inputs(data.images[split(data).validation[:SAMPLE]])
    shares = np.bincount(run.model.probabilities(images).argmax(axis=1)) / len(images)
    if shares.max() < 0.5:
        return ""
    return f"On its first seed it answers “{shares.argmax()}” to {shares.max():.0%} of the digits."


def _signals(run: Run, data: Dataset) -> Panel:
    assert data.labels is not None
    network, examples = run.model_at(run.history[0]).network, split(data).train[:SAMPLE]
    images, loss = as_inputs(data.images[examples]), Loss.parse(run.experiment.loss)
    table = signal_table(network.layers, health(network, loss, images, data.labels[examples]))
    return Panel("Your signals at the start", "a healthy std is near 1", table)
