"""What every lesson is: a question, the runs that answer it, and a conclusion drawn from them.

A lesson trains nothing itself. Its fields are all that a visitor can change, so they are its link.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from core.data.dataset import Dataset
from core.errors import InputError, explain
from core.experiment import Experiment
from core.parts import Part
from core.race.entrant import Entrant
from core.race.measures import Measure
from core.race.race import Race, on_seed
from core.run import Run
from playground.charts.race import entrant_curves, entrant_styles
from playground.charts.style import Figure, line_style
from playground.lessons.excerpts import Excerpt
from playground.lessons.wording import listing

Topic = Literal["Optimizers", "Initialisation", "Regularisation", "Convolution", "Bug lab"]

HEIGHT = 290
"""Of a chart, so that it fits a projector together with the question and the conclusion."""


class Panel(NamedTuple):
    title: str
    look_for: str
    content: Figure | str
    """A chart, or HTML."""


class Finding(NamedTuple):
    conclusion: str
    figures: Mapping[str, float | None]
    """The numbers behind the conclusion, by name. None for a run that diverged."""
    panels: Sequence[Panel] = ()


class Lesson(Part):
    topic: ClassVar[Topic]
    place: ClassVar[int]
    """Its turn among the lessons of its topic."""
    question: ClassVar[str]
    setup: ClassVar[str]
    """What is run, in one line."""
    excerpts: ClassVar[tuple[Excerpt, ...]] = ()
    variants: ClassVar[Mapping[str, str]] = {}
    """Their titles by name. The first is the default."""
    surface: ClassVar[str | None] = None
    """The Race page's surface that the lesson is about. Nothing is random on one."""
    together: ClassVar[bool] = True
    """Whether its runs advance side by side. Many runs are done sooner one after another."""
    may_diverge: ClassVar[bool] = False
    """Whether `conclude` makes sense of runs that diverged."""

    seed: int = Field(0, ge=0, lt=2**32, description=Experiment.model_fields["seed"].description)
    variant: str = ""

    def race(self) -> Race | None:
        """The race that the lesson is, or that carries it further."""
        return None

    def entries(self) -> dict[str, Experiment]:
        """What is trained, by name, on the first seed. A lesson without any needs no workers."""
        race = self.race()
        return dict(zip(race.names, race.lineup, strict=True)) if race else {}

    def seeds(self) -> int:
        race = self.race()
        return race.seeds if race else 1

    def playable(self) -> dict[str, Experiment]:
        """What can be opened in the Playground."""
        return self.lineup

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        """What is on show while the runs train, and stays afterwards."""
        return []

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        """`entrants` are those of `entries`, finished."""
        raise NotImplementedError

    # The rest follows from the above.

    @cached_property
    def lineup(self) -> dict[str, Experiment]:
        """`entries`, made once: a page asks in every frame."""
        return self.entries()

    def experiments(self) -> list[Experiment]:
        entries = self.lineup.values()
        return [on_seed(entry, later) for later in range(self.seeds()) for entry in entries]

    def entrants(self, runs: Sequence[Run]) -> list[Entrant]:
        names = self.lineup
        return [Entrant(name, tuple(runs[i :: len(names)])) for i, name in enumerate(names)]

    def finding(self, runs: Sequence[Run], data: Dataset) -> Finding:
        entrants = self.entrants(runs)
        if not self.may_diverge and (broken := [e.name for e in entrants if e.diverged]):
            advice = "so there is no fair comparison to make. Try another seed."
            return Finding(f"{listing(broken)} diverged, {advice}", {})
        return self.conclude(entrants, data)

    def curves(self, entrants: Sequence[Entrant], measure: Measure, look_for: str) -> Panel:
        chart = entrant_curves(entrants, self._styles, measure, height=HEIGHT)
        return Panel(measure.title, look_for, chart)

    @cached_property
    def _styles(self) -> list[dict[str, Any]]:
        race = self.race()
        return entrant_styles(race) if race else list(map(line_style, range(len(self.lineup))))

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Bad settings raise InputError."""
        try:
            return cls.model_validate({"variant": next(iter(cls.variants), ""), **settings})
        except ValidationError as error:
            raise explain(error) from None

    def changed(self, **settings: Any) -> Self:
        return self.of(self.model_dump() | settings)

    def as_query(self) -> dict[str, str]:
        """What `catalogue.lesson_of` reads back."""
        settings = {"lesson": self.name} | self.model_dump()
        text = {k: ",".join(v) if isinstance(v, tuple) else str(v) for k, v in settings.items()}
        return {name: value for name, value in text.items() if value}

    @model_validator(mode="after")
    def _has_the_variant(self) -> Self:
        if self.variant not in (self.variants or [""]):
            choices = (
                f"Choose from {', '.join(self.variants)}." if self.variants else "It has none."
            )
            raise InputError(f"{self.name} has no variant {self.variant[:40]!r}. {choices}")
        return self


def hidden_layers(count: int, activation: str = "relu") -> str:
    """The book's MLP: so many layers of 100 units, and the ten answers."""
    return f"dense 100, {activation}, " * count + "dense 10"
