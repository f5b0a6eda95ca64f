"""Choosing who races: the setting that differs, its values, and what the entrants share."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from core.experiment import Experiment
from core.losses import Loss
from core.optimizers import Optimizer
from core.race.race import DEFAULT_RACE, MAX_ENTRANTS, MAX_SEEDS, Race, as_value, value_name
from core.stack import PRESETS
from playground.widgets.current_race import change_race, current_race
from playground.widgets.session import bound, note, remember
from playground.widgets.settings import FIELDS, HIDDEN, IN_VIEW, RATES, Settings

SUGGESTED = {
    "optimizer": list(DEFAULT_RACE.values),
    "lr": ["0.0001", "0.001", "0.01", "0.1"],
    "init": ["0.01", "xavier", "he"],
    "dropout": ["0", "0.2", "0.5"],
    "batch_norm": ["false", "true"],
    "batch_size": ["8", "32", "128"],
    "layers": ["two-layer", "deep-mlp", "lenet"],
    "weight_decay": ["0", "0.001", "0.01"],
    "schedule": ["constant", "cosine"],
    "loss": list(Loss.kinds()),
    "augment": ["0", "0.5", "1"],
    "train_size": ["100", "1000", "none"],
    "epochs": ["1", "2"],
}
ALSO_OFFERED = {
    "optimizer": list(Optimizer.kinds()),
    "lr": list(map(as_value, RATES)),
    "init": ["1", "0.3", "0.1", "0.001", "0"],
    "dropout": ["0.1", "0.3", "0.8"],
    "batch_size": ["2", "16", "64", "256", "512"],
    "layers": list(PRESETS),
}


def lineup() -> Race | None:
    """The race to start, or None while fewer than two entrants are picked."""
    race = current_race()
    draft_of, draft = note("race_draft", (race, race.values))
    values = draft if draft_of is race else race.values
    shared = Settings(race.base, lambda base: change_race(replace(race, base=base)), "race")

    with st.container(horizontal=True, vertical_alignment="bottom", key="lineup"):
        st.selectbox(
            "Vary",
            list(dict.fromkeys([*SUGGESTED, race.setting])),
            format_func=lambda name: FIELDS[name].title or name,
            filter_mode=None,
            help="The one setting in which the entrants differ.",
            **bound("race_setting", race.setting, _vary),
        )
        offered = [*SUGGESTED.get(race.setting, []), *ALSO_OFFERED.get(race.setting, []), *values]
        st.multiselect(
            "Entrants",
            list(dict.fromkeys(offered)),
            format_func=partial(_offer_name, race.setting, offered),
            max_selections=MAX_ENTRANTS,
            accept_new_options=True,
            select_all=False,
            wrap=True,
            placeholder="Pick two or more",
            help="Pick two to eight, or type a value of your own.",
            **bound(f"race_values_{race.setting}", list(values), _enter),
        )
        if race.setting != "layers":
            shared.architecture()
        st.number_input(
            "Seeds",
            min_value=1,
            max_value=MAX_SEEDS,
            help="How often the race is repeated from new random weights, to tell skill from luck.",
            **bound("race_seeds", race.seeds, lambda n: change_race(replace(race, seeds=n))),
        )
        if race.setting != "lr":
            _rates(race)
        _more(race, shared)
    return race if len(values) > 1 else None


def _offer_name(setting: str, offered: list[str], value: str) -> str:
    """What was just typed may not be a value at all."""
    return value_name(setting, value) if value in offered else value


def _vary(setting: str) -> None:
    race = current_race()
    # Otherwise every optimizer would get a rate that was chosen for one of them.
    base = race.base.changed(lr=None) if setting == "optimizer" else race.base
    change_race(Race(base, setting, tuple(SUGGESTED[setting]), race.seeds))


def _enter(values: list[str]) -> None:
    race = current_race()
    if len(values) > 1:
        change_race(race.among(values))
    else:
        remember("race_draft", (race, tuple(map(race.tidy, values))))


def _rates(race: Race) -> None:
    popover = st.popover("Rates", key="race_rates", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=320):
        with st.grid(2, min_column_width=130):
            for index, (name, entry) in enumerate(zip(race.names, race.lineup, strict=True)):
                st.selectbox(
                    name,
                    [as_value(rate) for rate in sorted({*RATES, entry.rate})],
                    accept_new_options=True,
                    help="This entrant's learning rate; pick one or type your own.",
                    **bound(f"race_rate_{index}", as_value(entry.rate), partial(_set_rate, index)),
                )
        plain = replace(race, base=race.base.changed(lr=None), rates=())
        st.button("Use the default rates", on_click=remember, args=("race", plain))


def _set_rate(entrant: int, rate: str) -> None:
    change_race(current_race().with_rate(entrant, rate))


def _more(race: Race, shared: Settings) -> None:
    popover = st.popover("More", key="race_more", on_change="rerun")
    if not popover.open:
        return

    def change_optimizer(base: Experiment) -> None:
        change_race(replace(race, base=base, rates=()))

    widgets: dict[str, Callable[[], None]]
    widgets = {name: partial(shared.field, name) for name in FIELDS if name not in IN_VIEW + HIDDEN}
    widgets |= {
        "optimizer": Settings(race.base, change_optimizer, "race").optimizer,
        "init": shared.init,
        "dropout": shared.dropout,
        "layers": shared.editor,
    }
    with popover, st.container(width=560):
        st.caption("All entrants share these.")
        with st.grid(3, min_column_width=140, vertical_alignment="bottom"):
            for name, widget in widgets.items():
                if name != race.setting:
                    widget()
