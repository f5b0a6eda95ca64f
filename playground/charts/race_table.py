"""A race in words and pictures: its status, its verdict, its table and its entrants' answers."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from core.ink.glyphs import Glyph
from core.ink.reading import read_glyphs
from core.inside.replay import change, moments
from core.race.entrant import Entrant
from core.race.race import Race, as_value, value_name
from core.race.standings import Cell
from core.race.verdict import Verdict
from core.run import Run
from playground.charts.answer import answer_text, probability_bars
from playground.charts.filters import first_title, first_weights, has_filters
from playground.charts.status import status_line
from playground.charts.tiles import sheet, titled
from playground.runs.job import Job

Styles = Sequence[dict[str, Any]]


def introduction(race: Race) -> str:
    """Plain text that says who will race, with which optimizers and rates."""
    rates = [f" at rate {as_value(entry.rate)}" for entry in race.lineup]
    optimizer = f" with {value_name('optimizer', race.base.optimizer)}"
    shared = "" if race.setting == "optimizer" else optimizer
    who: Sequence[str] = race.names
    if len(set(rates)) == 1:
        shared += rates[0]
    elif race.setting != "lr":
        who = [name + rate for name, rate in zip(who, rates, strict=True)]
    return " · ".join(who) + (f", all{shared}" if shared else "")


def race_status(job: Job) -> str:
    running = [run for run in job.runs if run.status != "diverged"]
    if len({run.total_steps for run in running}) == 1:
        slowest = min(running, key=lambda run: run.step)
        return status_line(job, [f"Step <b>{slowest.step:,}</b> of {slowest.total_steps:,}"])
    return status_line(job, [f"<b>{job.progress:.0%}</b> done"])


def banner(headline: str, text: str, colour: str = "transparent") -> str:
    return (
        f'<div class="verdict" style="border-color:{colour}">'
        f"<b>{escape(headline)}</b><span>{escape(text)}</span></div>"
    )


def verdict_banner(verdict: Verdict, styles: Styles) -> str:
    colour = "var(--quiet)" if verdict.winner is None else styles[verdict.winner]["color"]
    return banner(verdict.headline, verdict.reason, colour)


def table(rows: Sequence[Sequence[Cell]], styles: Styles, winner: int | None = None) -> str:
    """A row of headings, then a row for each style."""
    lines = ["<tr>" + "".join(f"<th>{escape(cell.text)}</th>" for cell in rows[0]) + "</tr>"]
    for index, (row, style) in enumerate(zip(rows[1:], styles, strict=True)):
        cells = "".join(
            f"<td>{escape(text)}<small>{escape(note)}</small></td>" for text, note in row
        )
        kind = "winner" if index == winner else ""
        lines.append(f'<tr class="{kind}" style="--own:{style["color"]}">{cells}</tr>')
    return f'<div class="standings"><table>{"".join(lines)}</table></div>'


def what_they_see(glyphs: Sequence[Glyph], label: str | None) -> str:
    images = np.stack([glyph.image for glyph in glyphs])
    picture = sheet(images, "ink", "What the entrants see", tile_pixels=56, limit=1)
    return titled("", picture, "What they see" + (f"; its label is {label}" if label else ""))


def answer_cards(entrants: Sequence[Entrant], styles: Styles, glyphs: Sequence[Glyph]) -> str:
    """Each entrant's first seed: what it makes of the drawing, above its first-layer filters."""
    cards = []
    for entrant, style in zip(entrants, styles, strict=True):
        run, answer = entrant.runs[0], ""
        if glyphs:
            reading = read_glyphs(run.model, glyphs)
            bars = probability_bars(reading.marks[0].probabilities, run.model.class_names)
            answer = answer_text(reading) + bars * (len(glyphs) == 1)
        note = "<small>before diverging</small>" * (run.status == "diverged")
        cards.append(
            f'<div style="--own:{style["color"]}"><b>{escape(entrant.name)}{note}</b>{answer}'
            f"{_filters(run)}</div>"
        )
    return f'<div class="entrants">{"".join(cards)}</div>'


def _filters(run: Run) -> str:
    """The random start hides much of what is learned, so the change is shown by itself too."""
    network = run.model.network
    count = 8 if has_filters(network) else 4
    pictures = titled("", first_weights(network, count, count), first_title(network))
    if len(frames := moments(run)) > 1:
        learned = change(run, frames[0], frames[-1])
        pictures += titled("", first_weights(learned, count, count), "Learned so far")
    return pictures
