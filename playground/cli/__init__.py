"""The `digit-playground` command. Each file here adds its own sub-commands."""

import os
import sys


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # see core/threads.py
    # On Windows, a pipe or a file would get an encoding that has no λ or →.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    import typer

    from core.errors import InputError
    from core.parts import import_all
    from playground.cli.base import app, complain

    import_all(__name__)
    try:
        sys.exit(app(standalone_mode=False))
    except InputError as error:
        complain(str(error))
        sys.exit(1)
    except typer.TyperException as error:
        complain(error.format_message())
        sys.exit(2)
    except typer.Abort:
        sys.exit(130)
