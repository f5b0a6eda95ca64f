"""The few lines that a lesson is about, read from the code that runs."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Excerpt:
    """A function or a class, from the line that holds `first` to the next that holds `last`."""

    of: Callable[..., object]
    first: str = ""
    last: str = ""

    @cached_property
    def place(self) -> str:
        return f"{self.of.__module__.replace('.', '/')}.py · {self.of.__qualname__}"

    @cached_property
    def code(self) -> str:
        lines = inspect.getsource(self.of).splitlines()
        lines = lines[next((i for i, line in enumerate(lines) if self.first in line), 0) :]
        ends = (i + 1 for i, line in enumerate(lines) if self.last and self.last in line)
        return textwrap.dedent("\n".join(lines[: next(ends, None)]))
