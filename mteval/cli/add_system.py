import click

from mteval.cli.options import current_database, database_option, encoding_option
from mteval.cli.output import warn


@click.command("add-system")
@click.argument("campaign")
@click.argument("name")
@click.argument("file")
@encoding_option
@database_option
def command(campaign: str, name: str, file: str, encoding: str) -> None:
    """Add a system's output. Only translations that are new cost work."""
    from mteval.campaigns.systems import add_system
    from mteval.formats.text import InputFile

    added = add_system(current_database(), campaign, name, InputFile.at(file, encoding))
    warn(added.warnings)
    click.echo(added.summary())
