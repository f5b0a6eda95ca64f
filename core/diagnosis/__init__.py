"""Why a run isn't learning, from its own measurements. `docs/diagnosis.md` lists the rules."""

from core.data.dataset import Dataset
from core.diagnosis.finding import Cause, Diagnosis
from core.diagnosis.rules import RULES, diverged
from core.diagnosis.signs import Signs
from core.run import Run

__all__ = ["Cause", "Diagnosis", "diagnose"]


def diagnose(run: Run, data: Dataset | None) -> Diagnosis | None:
    """What is most wrong with a run so far, or None. `data` is what it learns from.

    Without that very data, or the random weights that it began with, only divergence can be told.
    """
    data = None if data is None else data.resized()
    if (
        data is None
        or data.fingerprint != run.source.fingerprint
        or run.begun_from is not None
        or not run.history
    ):
        return diverged(run) if run.status == "diverged" else None
    signs = Signs(run, data)
    found = next(filter(None, (rule(signs) for rule in RULES)), None)
    return diverged(run, found) if run.status == "diverged" else found
