"""Work with a paid crowd."""

from decimal import Decimal
from pathlib import Path

import click

from mteval.cli.options import current_database, json_option, url_option
from mteval.cli.output import command_line, print_json, print_table, require_terminal, warn
from mteval.errors import plural


@click.command("open-link")
@click.argument("campaign")
@click.option("--people", type=int, metavar="N", help="How many may join. [default: 100]")
@click.option("--batches", type=int, metavar="N", help="How many batches each may finish. [default: no cap]")
@click.option("--replace", is_flag=True, help="Make a new link, and end the old one.")
@click.option("--off", is_flag=True, help="Let nobody else join.")
@url_option
@json_option
def open_link_command(
    campaign: str, people: int | None, batches: int | None, replace: bool, off: bool, url: str, as_json: bool
) -> None:
    """Make one link by which anyone can join.

    The link is shown once. Run this again to change its caps and keep the link.
    """
    from mteval.campaigns.crowd.joining import close_link, open_link

    if off:
        if people or batches or replace:
            raise click.UsageError("--off takes no --people, --batches or --replace.")
        close_link(current_database(), campaign)
        click.echo("The open link is off. It still leads those who have joined to their work.", err=True)
        return
    link = open_link(current_database(), campaign, people, batches, replace)
    address = url.rstrip("/") + link.path if link.path else None
    if as_json:
        print_json({"url": address, "people": link.people, "batches": link.batches, "joined": link.joined})
    elif address:
        click.echo(address)
    kept = "" if address else " The link is unchanged; --replace makes a new one."
    cap = f"{link.batches:,}" if link.batches else "no cap"
    click.echo(f"Joined: {link.joined:,} of {link.people:,} people. Batches for each: {cap}.{kept}", err=True)


@click.command("promote")
@click.argument("campaign")
def promote_command(campaign: str) -> None:
    """Use the adjudicators' rulings as hidden checks.

    Run it again after rulings are added, changed or withdrawn.
    """
    from mteval.campaigns.crowd.gold import promote_rulings

    click.echo(
        f"The rulings now give {plural(promote_rulings(current_database(), campaign), 'hidden check')}."
    )


@click.command("exclude")
@click.argument("campaign")
@click.argument("name")
@click.option("--reason", metavar="TEXT", help="Why. It is kept, and shown in the status.")
@click.option("--undo", is_flag=True, help="Count the person's work again.")
def exclude_command(campaign: str, name: str, reason: str | None, undo: bool) -> None:
    """Leave a person's work out of the figures.

    Their places reopen, and nothing is deleted.
    """
    from mteval.campaigns.people.exclusion import exclude, reinstate

    if undo == (reason is not None):
        raise click.UsageError("Give either --reason TEXT or --undo.")
    if reason is None:
        counted = reinstate(current_database(), campaign, name, warn)
        click.echo(f"{name} is no longer excluded. Counted again: {plural(counted, 'judgment')}.")
        return
    left_out = exclude(current_database(), campaign, name, reason, warn)
    click.echo(f"Excluded {name}, with {plural(left_out, 'judgment')}.")
    click.echo(f"To undo: {command_line('exclude', campaign, name, '--undo')}", err=True)


@click.command("erase")
@click.argument("campaign", metavar="CAMPAIGN|STUDY")
@click.argument("name")
@click.option("--yes", is_flag=True, help="Ask nothing.")
def erase_command(campaign: str, name: str, yes: bool) -> None:
    """Erase a person's name and platform id for good, and keep their work."""
    from mteval.campaigns.people.erasure import erase, out_of_reach

    if not yes:
        require_terminal("Erasing")
        click.confirm("This cannot be undone, so pay the person first. Erase their name?", abort=True)
    database = current_database()
    click.echo(f"Erased. Their work now stands under {erase(database, campaign, name)}.")
    click.echo(out_of_reach(database), err=True)


@click.command("pay")
@click.argument("campaign", metavar="CAMPAIGN|STUDY")
@click.option("--per-judgment", type=float, default=0, metavar="AMOUNT", help="For each item judged.")
@click.option("--per-batch", type=float, default=0, metavar="AMOUNT", help="For each batch with a judgment.")
@click.option("--per-hour", type=float, default=0, metavar="AMOUNT", help="For each hour of active time.")
@click.option("--pseudonyms", is_flag=True, help="Replace names, and leave out the platform's ids.")
@click.option("-o", "--output", type=Path, metavar="FILE.csv", help="Write a file instead of printing.")
def pay_command(campaign: str, pseudonyms: bool, output: Path | None, **amounts: float) -> None:
    """Show each person's work, active time and amount due."""
    from mteval.admin.pay import PayRates, pay_table
    from mteval.campaigns.catalog import find_study
    from mteval.formats.tables.writing import write_table

    rates = PayRates(**{name: Decimal(str(amount)) for name, amount in amounts.items()})
    with current_database().read() as connection:
        header, rows = pay_table(connection, find_study(connection, campaign), rates, pseudonyms)
    if output:
        write_table(output, header, rows)
        click.echo(f"Wrote {output}.", err=True)
    elif rows:
        used = [at for at in range(len(header)) if any(row[at] is not None for row in rows)]
        cells = (["" if row[at] is None else row[at] for at in used] for row in rows)
        print_table([header[at] for at in used], cells)
    else:
        click.echo("Nobody has judged on the page yet, so nothing is due.")


commands = [open_link_command, promote_command, exclude_command, erase_command, pay_command]
