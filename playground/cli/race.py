"""`digit-playground race`"""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.console import Console
lazy from rich.table import Table

from core.errors import InputError
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, MEASURES, TRAINING_LOSS, Measure
from core.race.race import DEFAULT_RACE, Race
from core.race.standings import Cell, standings
from core.race.sweep import Sweep
from core.race.text import race_of
from core.race.verdict import ranking, verdict
from core.runfile import save_run
from playground.cli.base import (
    Data,
    Json,
    Threads,
    app,
    check_writable,
    load_data,
    print_json,
    with_settings,
)
from playground.cli.jobs import train_all


def _option(about: str, metavar: str) -> Any:
    return typer.Option(help=about, metavar=metavar)


@app.command()
@with_settings
def race(
    settings: dict[str, Any],
    vary: Annotated[
        list[str] | None,
        _option("Such as optimizer=sgd,adam. Put | between stacks of layers.", "SETTING=A,B"),
    ] = None,
    seeds: Annotated[
        str | None,
        _option(f"How many seeds, from --seed on.  [default: {DEFAULT_RACE.seeds}]", "N"),
    ] = None,
    rates: Annotated[str | None, _option("A learning rate for each entrant.", "X,Y")] = None,
    sweep: Annotated[bool, typer.Option("--sweep", help="Find the best rates first.")] = False,
    judge: Annotated[str | None, _option(f"One of {', '.join(MEASURES)}.", "MEASURE")] = None,
    target: Annotated[float | None, _option("A level of that measure to time.", "X")] = None,
    data: Data = None,
    threads: Threads = None,
    save: Annotated[Path | None, _option("Save the leader's first run.", "FILE")] = None,
    as_json: Json = False,
) -> None:
    """Race entrants that differ in one setting. Without --vary: the Race page's own race."""
    if vary and len(vary) > 1:
        raise InputError("A fair race varies one setting. Give --vary once.")
    given = {"vary": vary[0] if vary else None, "seeds": seeds, "rates": rates}
    plan = race_of(settings | {key: text for key, text in given.items() if text is not None})
    if judge is not None and judge not in MEASURES:
        raise InputError(f"--judge can't be {judge[:40]!r}. Choose from {', '.join(MEASURES)}.")
    measure = MEASURES[judge] if judge else plan.measure
    target = measure.target if target is None else measure.checked(target)
    check_writable(save, data)

    workers = threads and min(threads, os.cpu_count() or 1)
    train = partial(
        train_all, data=load_data(data) if data else None, workers=workers, quiet=as_json
    )
    if sweep:
        trials = Sweep(plan)
        plan = trials.at_best(train(trials.experiments()))
    entrants = plan.entrants(train(plan.experiments()))
    ranked = ranking(entrants, measure)
    if save and ranked:
        save_run(next(run for run in ranked[0].runs if run.status == "finished"), save)

    if as_json:
        print_json(_record(plan, entrants, measure, target))
    else:
        _print_table(standings(entrants, measure, target))
        print(f"\n{verdict(entrants, measure)}")
    if save and not ranked:
        raise InputError("Every entrant diverged, so there is no leader to save.")


def _record(
    plan: Race, entrants: Sequence[Entrant], measure: Measure, target: float
) -> dict[str, Any]:
    result, rows = verdict(entrants, measure), []
    for value, settings, entrant in zip(plan.values, plan.lineup, entrants, strict=True):
        arrival = entrant.arrival(measure, target)
        rows.append(
            {
                "name": value,
                "lr": settings.rate,
                "first_loss": entrant.first_loss,
                "final_loss": entrant.mean(TRAINING_LOSS),
                "validation_accuracy": entrant.mean(ACCURACY),
                "steps": max(run.step for run in entrant.runs),
                "train_seconds": entrant.seconds,
                "steps_to_target": arrival and arrival.steps,
                "seconds_to_target": arrival and arrival.seconds,
                "diverged": entrant.diverged,
                "scores": [measure.latest(run) for run in entrant.runs],
            }
        )
    return {
        "setting": plan.setting,
        "seeds": plan.seeds,
        "judge": measure.name,
        "target": target,
        "entrants": rows,
        "winner": None if result.winner is None else plan.values[result.winner],
        "verdict": str(result),
    }


def _print_table(rows: list[list[Cell]]) -> None:
    table = Table(*(cell.text for cell in rows[0]), box=None, pad_edge=False)
    for name, *cells in rows[1:]:
        who = f"{name.text} ({name.note})" if name.note else name.text
        table.add_row(who, *(" ".join(cell).strip() for cell in cells))
    console = Console(markup=False, highlight=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)
