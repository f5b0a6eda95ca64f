"""`digit-playground`, with no sub-command: start the app."""

from pathlib import Path
from typing import Annotated

import typer

from playground.cli.base import app

APP = Path(__file__).resolve().parents[1] / "app.py"


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="[default: 8501]")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Watch a neural network learn. With no sub-command, this starts the app."""
    if context.invoked_subcommand:
        return
    from streamlit.web.cli import main as streamlit

    flags = [f"--server.port={port}"] if port else []
    if not browser:
        flags.append("--server.headless=true")
    streamlit(["run", str(APP), *flags], prog_name="streamlit")
