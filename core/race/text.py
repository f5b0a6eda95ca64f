"""A race as text, for links and flags."""

from collections.abc import Iterable, Mapping
from typing import Any

from core.errors import InputError
from core.experiment import Experiment
from core.race.race import DEFAULT_RACE, Race, as_value

_KEYS = ("vary", "seeds", "rates")


def as_text(race: Race) -> dict[str, str]:
    """What a race adds to the settings of its base."""
    text = {"vary": f"{race.setting}={_joined(race.values)}", "seeds": str(race.seeds)}
    return text | ({"rates": _joined(map(as_value, race.rates))} if race.rates else {})


def race_of(given: Mapping[str, Any]) -> Race:
    """From what `as_text` gives and the base's settings together, as a link or flags hold them.

    Without "vary" it is the default race, with whatever changes are given.
    """
    settings = {key: value for key, value in given.items() if key not in _KEYS}
    base = Experiment(**settings) if "vary" in given else _default_base(settings)
    text = as_text(DEFAULT_RACE) | dict(given)
    setting, equals, values = text["vary"].partition("=")
    if not equals:
        raise InputError(
            f"Vary can't be {text['vary'][:40]!r}: give a setting and its values, "
            "such as optimizer=sgd,adam."
        )
    if not (seeds := text["seeds"].strip()).isdecimal() or len(seeds) > 9:
        raise InputError(f"Seeds can't be {seeds[:40]!r}: give a count, such as 5.")
    rates = tuple(Experiment(lr=rate).rate for rate in _split(text.get("rates", "")))
    return Race(base, setting, _split(values), int(seeds), rates)


def _default_base(settings: dict[str, Any]) -> Experiment:
    """Its fixed number of steps would overrule any epochs that are asked for."""
    length = {"steps": None} if "epochs" in settings else {}
    return Experiment(**DEFAULT_RACE.base.differences() | length | settings)


def _joined(values: Iterable[str]) -> str:
    """Values with commas of their own, such as stacks of layers, have | between them."""
    values = list(values)
    return ("|" if any("," in value for value in values) else ",").join(values)


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("|" if "|" in text else ","))))
