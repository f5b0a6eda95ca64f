"""`python -m playground` is the `digit-playground` command."""

from playground.cli import main

main()
