"""Who won, if the runs can tell.

Entrants on one seed share their luck, so they are compared seed by seed. With dᵢ the leader's
lead over a rival on seed i of n, the lead is clear when

    mean(d) − t(97.5%, n − 1) · std(d) / √n  >  0

which is a paired t-test, two-sided because the leader was picked after the fact. A winner needs a
clear lead over every rival. Losses are compared as logarithms, that is, as ratios.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

lazy from scipy.special import stdtrit

from core.race.entrant import Entrant
from core.race.measures import Measure

CONFIDENCE = 0.95

# A lead that is the same on every seed passes any t-test, however tiny. It has to matter too.
LEAST_LOSS_LEAD = 0.01
LEAST_ACCURACY_LEAD = 0.001

TOO_CLOSE = "Too close to call"


@dataclass(frozen=True)
class Verdict:
    winner: int | None
    """Its place among the entrants."""
    headline: str
    reason: str

    def __str__(self) -> str:
        return f"{self.headline}. {self.reason}"


class Lead(NamedTuple):
    """The mean lead, and the ends of its confidence interval."""

    mean: float
    low: float
    high: float


def verdict(entrants: Sequence[Entrant], measure: Measure) -> Verdict:
    """For runs that are all over."""
    seeds, what = len(entrants[0].runs), measure.title.lower()
    out = [entrant for entrant in entrants if entrant.is_out]
    if not (ranked := ranking(entrants, measure)):
        return Verdict(None, "No winner", "Every entrant diverged. Try lower learning rates.")
    leader, *rivals = ranked
    fallen = f" {_listed(out)} diverged." if out else ""

    if seeds == 1:
        tied = [e for e in ranked if e.mean(measure) == leader.mean(measure)]
        reason = f"{_listed(tied)} had the best {what} on this one seed, which may be luck."
        return Verdict(None, TOO_CLOSE, f"{reason}{fallen} Race with more seeds.")
    if leader.diverged:
        reason = f"{leader.name} has the best {what} where it finished, but it diverged on "
        return Verdict(None, "No winner", f"{reason}{leader.diverged} of {seeds} seeds.{fallen}")

    leads = {rival: lead(leader, rival, measure) for rival in rivals}
    least = LEAST_LOSS_LEAD if measure.is_loss else LEAST_ACCURACY_LEAD
    if close := [rival for rival, gap in leads.items() if gap.low <= 0 or gap.mean < least]:
        reason = f"{leader.name} has the best mean {what}, but {seeds} seeds don't set it apart "
        reason += f"from {_listed(close)}."
        # Among many pairs some differ by chance, so this lesser claim shares the 5% among them.
        strict = 1 - (1 - CONFIDENCE) / math.comb(len(ranked), 2)
        rest = [rival for rival in rivals if rival not in close]
        if rest and all(lead(leader, rival, measure, strict).low > 0 for rival in rest):
            reason += f" It does beat {_listed(rest)}."
        return Verdict(None, TOO_CLOSE, f"{reason}{fallen} More seeds may decide it.")

    if rivals:
        mean, low, high = (_amount(size, measure) for size in leads[rivals[0]])
        paired = seeds - rivals[0].diverged
        lengths = {entrant.runs[0].total_steps for entrant in entrants}
        when = f"After {lengths.pop():,} steps" if len(lengths) == 1 else "At the end"
        reason = (
            f"{when} its {what} is {mean} {'below' if measure.is_loss else 'above'} that of "
            f"{rivals[0].name}, the runner-up ({CONFIDENCE:.0%} interval over {paired} seeds: "
            f"{low} to {high})."
        )
    else:
        reason = f"It finished on all {seeds} seeds."
    return Verdict(entrants.index(leader), f"{leader.name} wins", reason + fallen)


def ranking(entrants: Sequence[Entrant], measure: Measure) -> list[Entrant]:
    """Those that aren't out, from the best mean to the worst."""
    standing = [entrant for entrant in entrants if not entrant.is_out]
    return sorted(standing, key=lambda entrant: measure.cost(entrant.mean(measure) or 0))


def lead(leader: Entrant, rival: Entrant, measure: Measure, confidence: float = CONFIDENCE) -> Lead:
    """Over the seeds that both finished. Leaving out a rival's divergences can only help it."""
    gaps = []
    for own_run, other_run in zip(leader.runs, rival.runs, strict=True):
        own, other = measure.latest(own_run), measure.latest(other_run)
        if own is not None and other is not None:
            gaps.append(_log(other) - _log(own) if measure.is_loss else own - other)
    if len(gaps) < 2:
        return Lead(0, -math.inf, math.inf)
    t = float(stdtrit(len(gaps) - 1, (1 + confidence) / 2))
    mean, margin = fmean(gaps), t * stdev(gaps) / math.sqrt(len(gaps))
    return Lead(mean, mean - margin, mean + margin)


def _log(loss: float) -> float:
    """In float32 a loss below 10⁻⁷ is rounding, and may be exactly zero."""
    return math.log(max(loss, 1e-7))


def _amount(size: float, measure: Measure) -> str:
    if not measure.is_loss:
        return f"{100 * size:.2f} points"
    if (share := -math.expm1(-size)) > 0.999:
        return "over 99.9%"
    return f"{share:.0%}" if 0.02 < share < 0.98 else f"{share:.1%}"


def _listed(entrants: Sequence[Entrant]) -> str:
    *most, last = [entrant.name for entrant in entrants] or [""]
    return f"{', '.join(most)} and {last}" if most else last
