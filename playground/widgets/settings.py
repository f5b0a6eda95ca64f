"""Widgets for an `Experiment`. Their labels, tooltips and bounds come from its fields."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import numpy as np
import streamlit as st
from pydantic.fields import FieldInfo

from core.errors import InputError
from core.experiment import Experiment
from core.layers import Dropout, Layer
from core.losses import Loss
from core.optimizers import Optimizer
from core.stack import PRESETS, parse_stack
from playground.widgets.problems import plain, report_later
from playground.widgets.session import bound

FIELDS = Experiment.model_fields
IN_VIEW = ("layers", "optimizer", "lr", "init", "dropout")
HIDDEN = ("rate_changes", "checks", "score_test")
RATES = (0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
INITS = ("he", "xavier", 1.0, 0.3, 0.1, 0.01, 0.001, 0.0)
OWN = "your own"

ECHO_SECONDS = 1.5
"""When one widget changes another, a click already on its way reports the other's old value.

For so long, that value is no choice of the user's. It would undo what they have just done.
"""


@dataclass
class Settings:
    """The widgets of one experiment. A change that can't work is reported and not applied."""

    experiment: Experiment
    on_change: Callable[[Experiment], object]
    key: str

    def row(self, extra: Callable[[], None] | None = None) -> None:
        """The five settings that are in view, and the rest folded away, with `extra` below."""
        with st.container(horizontal=True, vertical_alignment="bottom", key="settings"):
            self.architecture()
            self.editor()
            self.optimizer()
            self.rate()
            self.init()
            self.dropout()
            self.more(extra)

    def architecture(self) -> None:
        layers = self.experiment.layers
        st.selectbox(
            options=list(dict.fromkeys([*PRESETS, layers])),
            format_func=lambda text: text if text in PRESETS else OWN,
            filter_mode=None,
            **self._bind("layers", layers, dropout=None),
        )

    def editor(self) -> None:
        """A stack that can't work stays in the box, with what is wrong below it."""
        draft_key, news_key = f"{self.key}_draft", f"{self.key}_draft_is_new"
        layers = self.experiment.layers
        written = "\n".join(map(str, parse_stack(layers)))
        draft_of, draft, problem = st.session_state.get(draft_key, (None, "", ""))
        if draft_of != layers:
            draft, problem = written, ""

        def edit(text: str) -> None:
            st.session_state.pop(draft_key, None)
            try:
                self._change(layers=text, dropout=None)
            except InputError as error:
                st.session_state[draft_key] = (layers, text, str(error))
                st.session_state[news_key] = True

        popover = st.popover("Layers", key=f"{self.key}_editor", on_change="rerun")
        if not popover.open:
            if st.session_state.pop(news_key, False) and problem:
                report_later(f"The layers were not changed. {problem}")
            return
        with popover:
            st.text_area(
                "One layer a line",
                height=260,
                width=420,
                help="Write your own stack. The softmax at the end is added for you.",
                **bound(f"{self.key}_stack", draft, edit),
            )
            st.button("Apply", key=f"{self.key}_apply")  # leaving the box is what applies it
            if problem:
                st.error(plain(problem), width=420)
            usages = (f"`{kind.usage()}`" for kind in Layer.kinds().values())
            st.caption(" · ".join(usages), width=420)

    def optimizer(self) -> None:
        kinds, current = Optimizer.kinds(), Optimizer.parse(self.experiment.optimizer)
        kinds.setdefault(current.name, type(current))
        st.selectbox(
            options=list(kinds),
            format_func=lambda name: kinds[name].title,
            filter_mode=None,
            **self._bind("optimizer", current.name, lr=None),
        )

    def rate(self) -> None:
        rate = self.experiment.rate
        st.selectbox(
            options=[_number(option) for option in sorted({*RATES, rate})],
            accept_new_options=True,
            **self._bind("lr", _number(rate)),
        )

    def init(self) -> None:
        def text(init: str | float) -> str:
            return init.capitalize() if isinstance(init, str) else _number(init)

        st.selectbox(
            options=list(dict.fromkeys(map(text, [*INITS, self.experiment.init]))),
            accept_new_options=True,
            **self._bind("init", text(self.experiment.init)),
        )

    def dropout(self) -> None:
        ratio = self.experiment.dropout
        if ratio is None:
            layers = parse_stack(self.experiment.layers)
            ratio = next((layer.ratio for layer in layers if isinstance(layer, Dropout)), 0.0)
        most = max(ratio, 0.95)
        st.slider(min_value=0.0, max_value=most, step=0.05, **self._bind("dropout", ratio))

    def more(self, extra: Callable[[], None] | None = None) -> None:
        popover = st.popover("More", key=f"{self.key}_more", on_change="rerun")
        if not popover.open:
            return
        with popover, st.container(width=560):
            with st.grid(3, min_column_width=140):
                for name in FIELDS:
                    if name not in IN_VIEW + HIDDEN:
                        self.field(name)
                self._optimizer_fields()
            if extra:
                extra()

    def field(self, name: str) -> None:
        value = getattr(self.experiment, name)
        if name == "loss":
            losses = {name: kind.title for name, kind in Loss.kinds().items()}
            options = list(dict.fromkeys([*losses, value]))
            arguments = self._bind(name, value)
            st.selectbox(options=options, format_func=lambda n: losses.get(n, n), **arguments)
        else:
            also = {"steps": None} if name == "epochs" else {}
            _widget(FIELDS[name], value, self._bind(name, value, **also))

    def _optimizer_fields(self) -> None:
        optimizer = Optimizer.parse(self.experiment.optimizer)

        def change(name: str, value: float) -> None:
            self._change(optimizer=f"{self.experiment.optimizer} {name}={value}")

        for name, field in type(optimizer).model_fields.items():
            value = getattr(optimizer, name)
            arguments = bound(f"{self.key}_{optimizer.name}_{name}", value, partial(change, name))
            label = f"{optimizer.title}: {name}"
            _widget(field, value, {"label": label, "help": field.description, **arguments})

    def _change(self, **settings: Any) -> None:
        changed = self.experiment.changed(**settings)
        self.on_change(changed)
        self.experiment = changed  # another widget may report before the page is drawn again

    def _bind(self, name: str, value: Any, **also: Any) -> dict[str, Any]:
        key = f"{self.key}_{name}"

        def is_echo(reported: Any) -> bool:
            old, until = st.session_state.get(f"{key}_replaced", (None, 0))
            return bool(reported == old and time.monotonic() < until)

        def change(new: Any) -> None:
            if not is_echo(new):
                self._change(**{name: new}, **also)

        if (shown := st.session_state.get(key, value)) != value and not is_echo(shown):
            st.session_state[f"{key}_replaced"] = shown, time.monotonic() + ECHO_SECONDS
        about = {"label": FIELDS[name].title, "help": FIELDS[name].description}
        return about | bound(key, value, change)


def _widget(field: FieldInfo, value: Any, arguments: dict[str, Any]) -> None:
    """The widget that suits a field's type. Its bounds are the model's to enforce."""
    if isinstance(value, bool):
        st.toggle(**arguments)
    elif isinstance(value, str):
        st.selectbox(options=get_args(field.annotation), filter_mode=None, **arguments)
    elif isinstance(value, float):
        st.number_input(step=0.1, format="%g", **arguments)
    elif field.default is None:
        st.number_input(value=None, step=100, placeholder="not set", **arguments)
    else:
        st.number_input(step=1, **arguments)


def _number(value: float) -> str:
    return np.format_float_positional(value, trim="-")
