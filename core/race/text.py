"""A race as text, for links and flags."""

from collections.abc import Iterable, Mapping

from core.errors import InputError
from core.experiment import Experiment
from core.race.race import DEFAULT_RACE, Race, as_value

_KEYS = ("vary", "seeds", "rates")


def as_text(race: Race) -> dict[str, str]:
    """What a race adds to the settings of its base."""
    text = {"vary": f"{race.setting}={_joined(race.values)}", "seeds": str(race.seeds)}
    return text | ({"rates": _joined(map(as_value, race.rates))} if race.rates else {})


def read_race(base: Experiment, text: Mapping[str, str]) -> Race:
    """The reverse of `as_text`. What `text` leaves out is as in the default race."""
    text = as_text(DEFAULT_RACE) | dict(text)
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


def race_of(query: Mapping[str, str]) -> Race:
    """From the text of a race and of its base together, as a link holds them."""
    base = Experiment(**{key: text for key, text in query.items() if key not in _KEYS})
    return read_race(base, query)


def _joined(values: Iterable[str]) -> str:
    """Values with commas of their own, such as stacks of layers, have | between them."""
    values = list(values)
    return ("|" if any("," in value for value in values) else ",").join(values)


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("|" if "|" in text else ","))))
