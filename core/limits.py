"""How large a run may be. These are checked from the settings, before anything is allocated."""

from dataclasses import dataclass

from core.architecture import Architecture
from core.errors import InputError


@dataclass(frozen=True)
class Limits:
    parameters: int
    activation_megabytes: int
    """What one step holds between its forward and its backward pass."""
    step_gigaflops: int
    """A step can't be interrupted, so this bounds how long others wait for it."""
    steps: int

    def check(self, architecture: Architecture, batch_size: int, steps: int) -> None:
        megabytes = 4 * architecture.values_per_example * batch_size / 1e6
        gigaflops = 6 * architecture.multiplications * batch_size / 1e9
        smaller = "Use a smaller batch or a smaller network."
        for amount, limit, what, remedy in [
            (architecture.parameter_count, self.parameters, "parameters", "Use smaller layers."),
            (megabytes, self.activation_megabytes, "MB of activations for a step", smaller),
            (gigaflops, self.step_gigaflops, "GFLOP for a step", smaller),
            (steps, self.steps, "steps", "Use fewer epochs or a larger batch."),
        ]:
            if amount > limit:
                raise InputError(
                    f"This needs {amount:,.0f} {what}, and the limit is {limit:,}. {remedy}"
                )


ENGINE = Limits(parameters=20_000_000, activation_megabytes=4000, step_gigaflops=1000, steps=10**7)
