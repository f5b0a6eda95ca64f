"""The Race page: optimizers against each other, on real data and on surfaces."""

from core.race.text import race_of
from playground.links import without_tracking
from playground.views.race.surfaces import show_surfaces
from playground.views.race.sweep import show_sweep
from playground.views.race.track import show_track
from playground.widgets.current_race import race_job, use_race
from playground.widgets.session import bound_tabs, follow_link, note, remember

TABS = {"race": "Race", "sweep": "Rate sweep", "surface": "On a surface"}


def show() -> None:
    follow_link(_follow)
    job = race_job()
    names = {title: name for name, title in TABS.items()}
    shown = TABS[note("race_tab", "race")]
    track, sweep, surfaces = bound_tabs(
        names, "race_tab", shown, lambda title: remember("race_tab", names[title])
    )
    if sweep.open:
        with sweep:
            show_sweep()
    elif surfaces.open:
        with surfaces:
            show_surfaces()
    else:
        with track:
            show_track(job)


def _follow(query: dict[str, str]) -> None:
    if query := without_tracking(query):
        use_race(race_of(query))
