"""Change your mind."""

import click

from mteval.cli.options import current_database, encoding_option, json_option
from mteval.cli.output import command_line, print_json, printable, require_terminal, warn


@click.command("update")
@click.argument("file", metavar="CAMPAIGN.toml")
@click.option("--dry-run", is_flag=True, help="Print what would change and what it costs, and store nothing.")
def update_command(file: str, dry_run: bool) -> None:
    """Apply an edited campaign file to the campaign of that name.

    It refuses what would change the meaning of stored judgments. People can go on judging meanwhile.
    """
    from mteval.campaigns.changes.updating import update_campaign
    from mteval.campaigns.creation.draft import read_campaign_file
    from mteval.formats.text import InputFile

    plan = update_campaign(current_database(), read_campaign_file(InputFile.at(file)), dry_run=dry_run)
    warn(plan.warnings)
    for line in plan.summary().split("\n"):
        click.echo(printable(line))


@click.command("add-system")
@click.argument("campaign")
@click.argument("name")
@click.argument("file")
@click.option("--judge-again", is_flag=True, help="Take over no judgment, even of an identical translation.")
@encoding_option
def add_system_command(campaign: str, name: str, file: str, judge_again: bool, encoding: str) -> None:
    """Add a system's output. Only translations that are new cost work."""
    from mteval.campaigns.changes.updating import add_system
    from mteval.formats.text import InputFile

    output = InputFile.at(file, encoding)
    added = add_system(current_database(), campaign, name, output, judge_again=judge_again)
    warn(added.warnings)
    click.echo(added.summary())


@click.command("remove-system")
@click.argument("campaign")
@click.argument("name")
def remove_system_command(campaign: str, name: str) -> None:
    """Take a system out of the queue and the figures.

    Its judgments stay stored and are paid. Those that it shares with other systems still count.
    `mteval undo` brings it back.
    """
    from mteval.campaigns.changes.updating import remove_system

    click.echo(remove_system(current_database(), campaign, name))
    click.echo("Take it out of the campaign file too, or `mteval update` adds it again.", err=True)


@click.command("rename")
@click.argument("old")
@click.argument("new")
@click.option("--system-of", metavar="CAMPAIGN", help="OLD is a system of this campaign.")
@click.option("--person-of", metavar="CAMPAIGN", help="OLD is a person in this campaign or study.")
@click.option("--merge", is_flag=True, help="With --person-of: NEW exists, and is the same person.")
def rename_command(old: str, new: str, system_of: str | None, person_of: str | None, merge: bool) -> None:
    """Rename a campaign, a system or a person. Links and judgments stay as they are."""
    from mteval.campaigns.changes.naming import merge_people, rename_campaign, rename_person, rename_system

    if system_of is not None and person_of is not None:
        raise click.UsageError("Give either --system-of or --person-of.")
    if merge and person_of is None:
        raise click.UsageError("Only people can be merged. Add --person-of CAMPAIGN.")
    if person_of is not None:
        click.echo((merge_people if merge else rename_person)(current_database(), person_of, old, new))
        return
    if system_of is not None:
        click.echo(rename_system(current_database(), system_of, old, new))
    else:
        click.echo(rename_campaign(current_database(), old, new))
    click.echo("Change the name in the campaign file too, so that `mteval update` finds it.", err=True)


@click.command("delete")
@click.argument("campaign")
@click.option("--yes", is_flag=True, help="Ask nothing.")
def delete_command(campaign: str, yes: bool) -> None:
    """Delete a campaign for good, with its judgments and links."""
    from mteval.campaigns.catalog import reading
    from mteval.campaigns.changes.deletion import delete_campaign, what_is_lost
    from mteval.formats.text import nfc

    database, agreed = current_database(), None
    if not yes:
        require_terminal("Deleting")
        with reading(database, campaign) as (connection, stored):
            loss = what_is_lost(connection, stored)
        click.echo(f'Deleting "{stored.name}" cannot be undone. You lose {loss.summary()}.')
        archive = command_line("archive", "write", stored.name, "-o", "archive.zip")
        click.echo(f"To keep a copy, first run: {archive}")
        if (
            nfc(click.prompt("To delete it, type its name", default="", show_default=False)).strip()
            != stored.name
        ):
            raise click.ClickException("That is not its name, so nothing was deleted.")
        agreed = loss.judgments
    click.echo(delete_campaign(database, campaign, agreed))


@click.command("log")
@click.argument("campaign")
@click.option("--wordings", is_flag=True, help="Print each wording of the protocol instead, as JSON.")
@json_option
def log_command(campaign: str, wordings: bool, as_json: bool) -> None:
    """List the changes made to a campaign, the oldest first."""
    from mteval.campaigns.catalog import reading
    from mteval.campaigns.changes.log import load_changes
    from mteval.campaigns.changes.wordings import load_wordings
    from mteval.formats.tables.cells import time_text

    with reading(current_database(), campaign) as (connection, stored):
        if wordings:
            used = load_wordings(connection, stored)
            print_json([vars(each) | {"protocol": each.protocol.model_dump(mode="json")} for each in used])
            return
        changes = [
            {
                "number": each.number,
                "time": time_text(each.created_at),
                "text": each.text,
                "undone_by": each.undone_by,
            }
            for each in load_changes(connection, stored)
        ]
    if as_json:
        print_json(changes)
        return
    for change in changes:
        number, undone = (
            f"{change['number']:>{len(str(len(changes)))}}",
            " (undone)" * bool(change["undone_by"]),
        )
        click.echo(printable(f"{number}  {change['time']}  {change['text']}{undone}"))
    if not changes:
        click.echo(f'"{stored.name}" has not been changed since it was created.')


@click.command("undo")
@click.argument("campaign")
@click.argument("number", metavar="[N]", type=int, required=False)
def undo_command(campaign: str, number: int | None) -> None:
    """Undo change N of `mteval log`, by default the latest that stands.

    No judgment is lost. An undo is logged, and can be undone in its turn.
    A change that reached several campaigns of a study is undone in all of them.
    """
    from mteval.campaigns.changes.undoing import undo

    for line in undo(current_database(), campaign, number).split("\n"):
        click.echo(printable(line))


commands = [
    update_command,
    add_system_command,
    remove_system_command,
    rename_command,
    delete_command,
    log_command,
    undo_command,
]
