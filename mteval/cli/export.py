from pathlib import Path

import click

from mteval.cli.options import current_database, database_option


@click.command("export")
@click.argument("campaign")
@click.option("-o", "--output", type=Path, required=True, metavar="FILE.csv", help="The file to write.")
@database_option
def command(campaign: str, output: Path) -> None:
    """Write the counted judgments as a table."""
    from mteval.campaigns.exporting import export_judgments

    export_judgments(current_database(), campaign, output)
    click.echo(f"Wrote {output}.", err=True)
