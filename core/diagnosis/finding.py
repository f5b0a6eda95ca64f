"""What a diagnosis says."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from core.experiment import Experiment
from core.run import Run

Cause = Literal[
    "diverged",
    "rate too high",
    "rate too low",
    "vanishing signal",
    "exploding signal",
    "saturated units",
    "dead units",
    "overfitting",
    "too much dropout",
    "too much decay",
    "too few steps",
]


class Remedy(NamedTuple):
    label: str
    """Short enough for a button."""
    settings: dict[str, Any]

    def applied_to(self, run: Run) -> Experiment:
        """The settings for a fresh run. Changes of rate along the way are not repeated."""
        return run.experiment.changed(rate_changes=(), **self.settings)


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    sentence: str
    evidence: str
    """The measurements that point to it."""
    remedy: Remedy | None

    def __str__(self) -> str:
        advice = f"{self.remedy.label}, and train again." if self.remedy else ""
        return "\n".join(filter(None, [self.sentence, self.evidence, advice]))

    def as_record(self) -> dict[str, Any]:
        """For JSON."""
        words = {"cause": self.cause, "sentence": self.sentence, "evidence": self.evidence}
        return {**words, "change": self.remedy.settings if self.remedy else None}
