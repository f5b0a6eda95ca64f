"""The `digit-playground` command. Each file here adds its own sub-commands."""

import os
import sys

INTERRUPTED = 130


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # see core/threads.py
    # The environment may ask for an encoding that has no λ or →.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        sys.exit(_run())
    except KeyboardInterrupt:  # during the imports; Typer sees to the rest
        sys.exit(INTERRUPTED)


def _run() -> int | None:
    """Returns the exit code."""
    import typer

    from core.errors import InputError
    from core.parts import import_all
    from playground.cli.base import app, complain

    import_all(__name__)
    try:
        code: int | None = app(standalone_mode=False)
    except (InputError, OSError) as error:  # a full disk, say
        complain(str(error))
        return 1
    except MemoryError:
        complain("There isn't enough memory. Use less data, a smaller batch or a smaller network.")
        return 1
    except typer.TyperException as error:
        complain(error.format_message())
        return 2
    except typer.Abort:
        return INTERRUPTED
    return code
