"""The table of a race, as text that the page and the command both show."""

from collections.abc import Sequence
from statistics import stdev
from typing import NamedTuple

from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS, Measure
from core.race.race import as_value


class Cell(NamedTuple):
    text: str
    note: str = ""


_NOTHING = Cell("–")


def standings(entrants: Sequence[Entrant], measure: Measure, target: float) -> list[list[Cell]]:
    """A row of headings, then a row for each entrant. `target` is a level of `measure`."""
    scored = measure if measure.is_loss else TRAINING_LOSS, ACCURACY
    goal = f"loss {target:g}" if measure.is_loss else f"{100 * target:g}%"
    headings = ["Entrant", *(each.title for each in scored), f"Steps to {goal}", f"Time to {goal}"]
    return [list(map(Cell, headings))] + [
        [_who(e), *(_score(e, each) for each in scored), *_arrival(e, measure, target)]
        for e in entrants
    ]


def _who(entrant: Entrant) -> Cell:
    note, seeds = f"rate {as_value(entrant.runs[0].experiment.rate)}", len(entrant.runs)
    note = "" if note == entrant.name.lower() else note
    if entrant.diverged:
        trouble = f" on {entrant.diverged} of {seeds} seeds" if entrant.diverged < seeds else ""
        note = ", ".join(filter(None, [note, f"diverged{trouble}"]))
    return Cell(entrant.name, note)


def _score(entrant: Entrant, measure: Measure) -> Cell:
    """The mean over the seeds, ± their standard deviation."""
    if (mean := entrant.mean(measure)) is None:
        return _NOTHING
    if len(scores := entrant.scores(measure)) < 2:
        return Cell(measure.text(mean))
    spread = f"{stdev(scores):.2g}" if measure.is_loss else f"{100 * stdev(scores):.2f}"
    return Cell(measure.text(mean), f"± {spread}")


def _arrival(entrant: Entrant, measure: Measure, target: float) -> tuple[Cell, Cell]:
    seeds = len(entrant.runs)
    if arrival := entrant.arrival(measure, target):
        some = f"{arrival.seeds} of {seeds} seeds" if arrival.seeds < seeds else ""
        return Cell(f"{arrival.steps:,}", some), Cell(f"{arrival.seconds:.2f} s")
    return Cell("–", "not reached" * all(run.over for run in entrant.runs)), _NOTHING
