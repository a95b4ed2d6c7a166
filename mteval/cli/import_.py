import click

from mteval.cli.options import current_database, database_option, encoding_option
from mteval.cli.output import warn


@click.command("import")
@click.argument("campaign")
@click.argument("file")
@encoding_option
@database_option
def command(campaign: str, file: str, encoding: str) -> None:
    """Store judgments from a table.

    Its columns are segment, system, annotator, and one for each question.
    """
    from mteval.campaigns.importing import import_judgments
    from mteval.formats.text import InputFile

    imported = import_judgments(current_database(), campaign, InputFile.at(file, encoding))
    warn(imported.warnings)
    click.echo(imported.summary())
