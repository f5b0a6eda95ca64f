"""Finding the lessons. A new file in this package needs no line anywhere else."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from core.errors import InputError
from core.parts import import_all
from playground.lessons.base import Lesson, Topic
from playground.links import without_tracking

TOPICS: tuple[Topic, ...] = get_args(Topic)


@cache
def lessons() -> dict[str, type[Lesson]]:
    """By name, in the order of a course."""
    import_all("playground.lessons")
    kinds = sorted(Lesson.kinds().values(), key=lambda k: (TOPICS.index(k.topic), k.place))
    return {kind.name: kind for kind in kinds}


def lesson_named(name: str, settings: Mapping[str, Any] | None = None) -> Lesson:
    if (kind := lessons().get(name.strip().lower())) is None:
        raise InputError(f"There is no lesson {name[:40]!r}. Choose from {', '.join(lessons())}.")
    return kind.of(settings or {})


def lesson_of(query: Mapping[str, str]) -> Lesson | None:
    """The lesson of a link, with its settings. None if the link asks for nothing."""
    settings = without_tracking(query)
    if "lesson" in settings:
        return lesson_named(settings.pop("lesson"), settings)
    if settings:
        raise InputError("It names no lesson. It should begin like /lessons?lesson=dropout.")
    return None
