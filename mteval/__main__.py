"""``python -m mteval`` runs the command line."""

from mteval.cli import main

main(prog_name="mteval")
