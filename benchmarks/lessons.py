"""Run every lesson in every variant, and print its time, its conclusion and its figures.

python -m benchmarks.lessons [NAME…] [--seed N]

The seconds include starting the workers. A lesson should take at most 30 on two cores.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from core.data.mnist import load_mnist
from playground.cli.lesson import run_lesson
from playground.lessons.catalogue import lesson_named, lessons


def cpu_seconds() -> float:
    """Of this process and of the workers that have ended."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="all lessons if left out")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    load_mnist()
    for name in arguments.names or lessons():
        first = lesson_named(name, {"seed": arguments.seed})
        for variant in first.variants or [""]:
            before = cpu_seconds()
            record = run_lesson(first.changed(variant=variant), quiet=False)
            title = f"{name} {variant}".strip()
            print(f"{title}: {record['seconds']:.1f} s, {cpu_seconds() - before:.1f} s of CPU")
            print(f"  {record['conclusion']}")
            if "gradient_check" in record:
                print(f"  {record['gradient_check']}")
            figures = record["figures"].items()
            print("  " + "; ".join(f"{k} {v:.4g}" for k, v in figures if v is not None), flush=True)


if __name__ == "__main__":
    main()
