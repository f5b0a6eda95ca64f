"""One browser's runs, data and page settings. They outlive a refresh or a dropped connection."""

import time
from dataclasses import dataclass, field
from typing import Any

from core.data.dataset import Dataset
from playground.runs.job import Job


@dataclass(eq=False)
class Visitor:
    number: int
    """Tells visitors apart on the teacher's page, without showing their tokens."""
    grace_seconds: float
    jobs: tuple[Job, ...] = ()
    """Oldest first."""
    started: int = 0
    datasets: tuple[Dataset, ...] = ()
    chosen_data: Dataset | None = None
    """What new runs learn from. None is MNIST."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Whatever the pages want to find again: settings, the drawing, the job on show."""
    is_teacher: bool = False
    connections: int = 0
    left_at: float = field(default_factory=time.monotonic)

    @property
    def present(self) -> bool:
        return self.connections > 0 or time.monotonic() - self.left_at < self.grace_seconds

    def job(self, job_id: str | None) -> Job | None:
        return next((job for job in self.jobs if job.id == job_id), None)

    def of_kind(self, kind: str) -> list[Job]:
        return [job for job in self.jobs if job.kind == kind]

    def latest(self, kind: str) -> Job | None:
        return next(reversed(self.of_kind(kind)), None)
