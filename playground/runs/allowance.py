"""What one visitor may ask of the machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.experiment import Experiment
from core.history import HISTORY_BYTES, frame_budget
from core.limits import Limits
from core.optimizers import Optimizer
from core.run import CURVE

MB = 1_000_000


@dataclass(frozen=True)
class Allowance:
    run: Limits
    runs_in_a_job: int = 200
    jobs: int = 50
    """Past this many, a visitor's oldest job that isn't kept makes way."""
    job_history_bytes: int = 96 * MB
    visitor_bytes: int = 1500 * MB
    total_bytes: int = 3000 * MB
    datasets: int = 6
    dataset_bytes: int = 1000 * MB
    total_dataset_bytes: int = 4000 * MB
    """Of all visitors together. Data sets are files on disk, mapped into memory when used."""
    upload_share: float = 1
    """Of the readers' own limits on what an upload may unpack to."""
    visitors: int = 500
    grace_seconds: float = 120
    """How long runs go on after their visitor's last tab has closed."""

    def history_bytes(self, runs: int) -> int:
        """For each run of a job."""
        return min(HISTORY_BYTES, self.job_history_bytes // runs)

    def bytes_needed(self, plans: Sequence[tuple[Experiment, int, int]]) -> int:
        """What finished runs will hold, from each one's settings, classes and training examples."""
        total = 0
        for experiment, classes, train_count in plans:
            weights = 4 * experiment.architecture(classes).size
            frames = frame_budget(weights, self.history_bytes(len(plans)))
            total += weights * (1 + Optimizer.parse(experiment.optimizer).slots + frames)
            total += CURVE.itemsize * experiment.total_steps(train_count)
        return total


ALONE = Allowance(
    Limits(parameters=5_000_000, activation_megabytes=1000, step_gigaflops=100, steps=1_000_000)
)
CLASSROOM = Allowance(
    Limits(parameters=1_000_000, activation_megabytes=150, step_gigaflops=10, steps=200_000),
    job_history_bytes=16 * MB,
    visitor_bytes=250 * MB,
    total_bytes=1150 * MB,
    datasets=3,
    upload_share=0.15,
    dataset_bytes=120 * MB,
    total_dataset_bytes=2000 * MB,
)
