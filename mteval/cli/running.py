"""Run a campaign."""

import sys
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from mteval.cli.options import (
    current_database,
    database_option,
    json_option,
    port_option,
    table_options,
    url_option,
)
from mteval.cli.output import command_line, print_json, print_table, printable, warn
from mteval.errors import listed, plural
from mteval.formats.tables.options import TableOptions

if TYPE_CHECKING:
    from mteval.admin.items import ItemRecord
    from mteval.admin.status import AnnotatorStatus, Status
    from mteval.admin.studies import StudyStatus
    from mteval.protocols.model import Protocol
    from mteval.store.database import Database


@click.command("invite")
@click.argument("campaign", metavar="CAMPAIGN|STUDY")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--role",
    type=click.Choice(["annotator", "adjudicator"]),
    default="annotator",
    show_default=True,
    help="An annotator judges items; an adjudicator rules on disputes.",
)
@click.option(
    "--set-aside",
    is_flag=True,
    help="The old link reached the wrong person: set aside what was done through it.",
)
@click.option(
    "--only", multiple=True, metavar="CAMPAIGN", help="Only this campaign of the study. Repeatable."
)
@click.option("--join", is_flag=True, help="Make no link: each name is one person throughout the study.")
@click.option(
    "--link",
    "number",
    type=int,
    metavar="N",
    help="With --set-aside: their Nth link. [default: the last used]",
)
@url_option
@json_option
def invite_command(
    campaign: str,
    names: tuple[str, ...],
    role: Literal["annotator", "adjudicator"],
    set_aside: bool,
    number: int | None,
    only: tuple[str, ...],
    join: bool,
    url: str,
    as_json: bool,
) -> None:
    """Make a personal link for each name.

    A link is shown once. Inviting a name again replaces its link and keeps its work.
    In a study, a person who is invited to a further campaign keeps their link.
    """
    from mteval.campaigns.changes.wrong_link import replace_and_set_aside
    from mteval.campaigns.people.roster import invite
    from mteval.campaigns.people.studies import join_people

    # A shell leaves the commas of "Ann, Bo, Cy" on the names.
    names = tuple(name.rstrip(",") for name in names if name != ",")
    if join + set_aside + bool(only) > 1:
        raise click.UsageError("Give only one of --only, --join and --set-aside.")
    if number is not None and not set_aside:
        raise click.UsageError("--link goes only with --set-aside.")
    if join:
        click.echo(join_people(current_database(), campaign, names), err=as_json)
        links = []
    elif not set_aside:
        links = invite(current_database(), campaign, names, role, only=only)
    elif len(names) > 1:
        raise click.UsageError("--set-aside takes one name at a time.")
    else:
        link, done = replace_and_set_aside(current_database(), campaign, names[0], role, number)
        click.echo(done, err=True)
        links = [link]
    warn(f'"{name}" is one person. For several, give each name by itself.' for name in names if "," in name)
    warn(f"The earlier link of {link.name} no longer works." for link in links if link.replaces)
    for note in (link.note for link in links if link.note):
        click.echo(note, err=True)
    if as_json:
        print_json(
            [
                {"name": each.name, "token": each.token or None, "url": each.url(url) if each.token else None}
                for each in links
            ]
        )
    elif new := [link for link in links if link.token]:
        for link in new:
            click.echo(f"{link.name}\t{link.url(url)}")
        click.echo(
            f"Send each person their link; it is shown only once. Next: {command_line('serve')}", err=True
        )


@click.command("revoke")
@click.argument("campaign", metavar="CAMPAIGN|STUDY")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--role", type=click.Choice(["annotator", "adjudicator"]), help="Only this link. [default: both]"
)
def revoke_command(
    campaign: str, names: tuple[str, ...], role: Literal["annotator", "adjudicator"] | None
) -> None:
    """End people's links. Their work still counts, and their batches go to others."""
    from mteval.campaigns.people.roster import revoke

    revoke(current_database(), campaign, names, role)
    click.echo(f"Revoked: {listed(names)}. Invite a name again to give it a new link.")


@click.command("researcher-link")
@url_option
@json_option
def researcher_link_command(url: str, as_json: bool) -> None:
    """Make a link to the console. It is shown once, and replaces the earlier one."""
    from mteval.campaigns.people.roster import researcher_link

    link = researcher_link(current_database())
    if link.replaces:
        warn(["The earlier researcher link no longer works."])
    if as_json:
        print_json({"token": link.token, "url": link.url(url)})
    else:
        click.echo(link.url(url))


def show_way_in(database: "Database", url: str) -> None:
    """Say how to reach the console. Only a terminal is shown a link, since other output may be a log."""
    from mteval.campaigns.people.roster import first_researcher_link

    if sys.stdout.isatty() and (link := first_researcher_link(database)):
        click.echo(
            f"Your link to the console. Keep it to yourself; it is shown only once:\n  {link.url(url)}"
        )
        return
    click.echo(
        f"The console is at {url.rstrip('/')}/console/. This prints a new link that lets you in:\n"
        f"  {command_line('researcher-link', '--url', url)}",
        err=True,
    )


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@port_option
@database_option
def serve_command(host: str, port: int) -> None:
    """Run the server that annotators work on."""
    from mteval.web.server import Server

    database = current_database(create=True)
    server = Server(database, host, port)
    context = click.get_current_context()

    def announce() -> None:
        with context.scope(cleanup=False):
            click.echo(f"Serving {database} at {server.url}. Stop with Ctrl+C.", err=True)
            show_way_in(database, server.public_url)

    server.run(announce)


def _state_command(name: str, state: Literal["open", "paused", "closed"], description: str) -> click.Command:
    @click.command(name, help=description)
    @click.argument("campaign", metavar="CAMPAIGN|STUDY")
    def command(campaign: str) -> None:
        from mteval.campaigns.lifecycle import set_state

        click.echo(set_state(current_database(), campaign, state))

    return command


_STATE_COMMANDS = [
    _state_command(
        "close", "closed", "End a campaign. Batches are released, and later answers do not count."
    ),
    _state_command(
        "pause", "paused", "Hand out no work until the campaign is resumed. Annotators keep their batches."
    ),
    _state_command("resume", "open", "Open a paused or closed campaign again."),
]


@click.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the campaigns, with their progress."""
    from mteval.admin.listing import summarize_campaigns

    with current_database().read() as connection:
        campaigns = summarize_campaigns(connection).values()
    if as_json:
        print_json([*map(asdict, campaigns)])
    elif not campaigns:
        click.echo(f"There is no campaign yet. Next: {command_line('create', 'CAMPAIGN.toml')}")
    else:
        print_table(
            ["Campaign", "State", "Protocol", "Languages", "Systems", "Items", "Judgments needed", "Missing"],
            (
                [
                    *(
                        each.name,
                        each.state,
                        each.protocol,
                        f"{each.source_language} to {each.target_language}",
                    ),
                    *(each.systems, each.items, each.judgments_needed, each.judgments_missing),
                ]
                for each in campaigns
            ),
        )
        for study in dict.fromkeys(each.study for each in campaigns if each.study):
            members = listed((each.name for each in campaigns if each.study == study), 30)
            click.echo(printable(f"The study {study} has: {members}."))


_SHOWN_SKIPS = 20


@click.command("status")
@click.argument("campaign", metavar="CAMPAIGN|STUDY")
@click.option("--per-judgment", type=float, metavar="AMOUNT", help="Show costs too, at this pay.")
@click.option("--per-hour", type=float, metavar="AMOUNT", help="The same, for an hour. The two add up.")
@json_option
def status_command(campaign: str, as_json: bool, **amounts: float | None) -> None:
    """Show progress, overall and for each annotator."""
    from mteval.admin.pay import PayRates
    from mteval.admin.studies import StudyStatus, status_of
    from mteval.campaigns.catalog import find_study

    given = {name: Decimal(str(amount)) for name, amount in amounts.items() if amount is not None}
    rates = PayRates(**given) if given else None
    with current_database().read() as connection:
        status = status_of(connection, find_study(connection, campaign), rates)
    if as_json:
        print_json(asdict(status))
    elif isinstance(status, StudyStatus):
        _print_study(status)
    else:
        _print_status(status)
        if any(person.flagged and not person.excluded for person in status.annotators.values()):
            exclude = command_line("exclude", campaign, "NAME", "--reason", "WHY")
            click.echo(f"A flag changes no figure. To leave a person's work out: {exclude}")
    warn(status.warnings)


def _print_study(study: "StudyStatus") -> None:
    filled = study.judgments_needed - study.judgments_missing
    click.echo(
        f"{study.study} has {plural(len(study.campaigns), 'campaign')}: "
        f"{filled:,} of {study.judgments_needed:,} judgments.\n"
    )
    rows = [
        [
            *(each.campaign, each.state if each.judgments_missing else "finished"),
            *(each.judgments_needed, each.judgments_missing),
            sum(person.flagged and not person.excluded for person in each.annotators.values()),
        ]
        for each in study.campaigns
    ]
    print_table(["Campaign", "State", "Judgments needed", "Missing", "People flagged"], rows)
    if not study.people:
        click.echo(f"\nNobody is invited yet. Next: {command_line('invite', study.study, 'NAME')}")
        return
    click.echo()
    names = [each.campaign for each in study.campaigns]
    print_table(
        ["Annotator", *names, "Judgments"],
        (
            [each.name, *(each.judgments.get(name, "") for name in names), sum(each.judgments.values())]
            for each in study.people
        ),
    )
    costs = [f"{each.campaign}: {each.spent.sentence()}" for each in study.campaigns if each.spent.judgments]
    click.echo("\n".join(["", *map(printable, costs), "A campaign's own status has more on each person."]))


def print_people(status: "Status") -> None:
    """A column that is empty for everyone is left out."""
    rows = [_person_columns(name, person) for name, person in status.annotators.items()]
    header = [title for title in rows[0] if any(row[title] != "" for row in rows)]
    print_table(header, ([row[title] for title in header] for row in rows))
    notes = []
    for name, person in status.annotators.items():
        notes += [f"{name} is flagged. {flag}" for flag in person.flags]
        if person.excluded:
            notes.append(f"{name} is excluded: {person.excluded_reason}")
    if notes:
        click.echo("\n" + "\n".join(map(printable, notes)))


def _person_columns(name: str, person: "AnnotatorStatus") -> dict[str, object]:
    return {
        "Annotator": f"{name} (simulated)" if person.simulated else name,
        "Platform id": person.platform_id or "",
        "Stage": person.stage or "",
        "Judgments": person.judgments,
        "Left out": person.excluded_judgments or "",
        "Holding": person.holding,
        "Skipped": person.skipped,
        "Surplus": person.surplus,
        "Pace": "" if person.pace is None else f"{person.pace:.1f} s",
        "Kappa": "" if person.agreement is None else f"{person.agreement:z.2f}",
        "Checks": f"{person.checks_passed}/{person.checks_seen}" if person.checks_seen else "",
        "Repeats": ""
        if person.self_agreement is None
        else f"{person.self_agreement:.0%} of {person.repeats}",
        "Standing": "excluded" if person.excluded else "flagged" if person.flagged else "",
    }


def _print_status(status: "Status") -> None:
    filled = status.judgments_needed - status.judgments_missing
    click.echo(
        f"{status.campaign} is {status.state if status.judgments_missing else 'finished'}: "
        f"{filled:,} of {status.judgments_needed:,} judgments, "
        f"{status.items_complete:,} of {status.items:,} items complete.\n"
    )
    if outlook := status.outlook():
        click.echo("\n".join(map(printable, outlook)) + "\n")
    if models := status.model_sentences():
        click.echo("\n".join(map(printable, models)) + "\n")
    if not status.annotators:
        click.echo(f"Nobody is invited yet. Next: {command_line('invite', status.campaign, 'NAME')}")
        return
    if status.judgments_missing and status.state == "open":
        click.echo(f"{status.forecast.sentence()}\n")
    print_people(status)
    if status.skipped:
        worst = sorted(status.skipped, key=lambda item: (not item.set_aside, -item.skips))[:_SHOWN_SKIPS]
        click.echo(f"\nSkipped items ({len(worst)} of {len(status.skipped):,}; --json lists all):")
        print_table(
            ["Segment", "Translation", "Skips", "Set aside", "Reasons"],
            (
                [
                    item.segment,
                    item.translation[:60],
                    item.skips,
                    "yes" if item.set_aside else "",
                    "; ".join(item.reasons),
                ]
                for item in worst
            ),
        )


@click.command("items")
@click.argument("campaign")
@click.argument("text", default="")
@click.option("--system", default="", metavar="NAME", help="Translations by this system.")
@click.option("--category", default="", metavar="ID", help="Somebody answered flawed, no, or low on this.")
@click.option(
    "--phenomenon", default="", metavar="PATH", help="This phenomenon of a suite, and all below it."
)
@click.option("--state", default="", help="One of disputed, tied, open, ruled, commented, skipped.")
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="0 shows all.")
@json_option
def items_command(campaign: str, limit: int, as_json: bool, **filters: str) -> None:
    """Find items, and show how they were judged.

    TEXT is part of a source or a translation, in any letter case, or a segment's id.
    """
    from mteval.admin.items import Search, find_items, item_records
    from mteval.campaigns.catalog import find_campaign

    with current_database().read() as connection:
        found = find_campaign(connection, campaign)
        ids = find_items(connection, found, Search(**filters))
        records = item_records(connection, found, ids[: limit or None])
    if as_json:
        print_json({"total": len(ids), "items": [*map(asdict, records)]})
        return
    for record in records:
        click.echo("\n".join(map(printable, _item_lines(record, found.protocol))) + "\n")
    more = " --limit 0 shows all." if len(records) < len(ids) else ""
    click.echo(f"Showing {len(records):,} of {plural(len(ids), 'item')}.{more}", err=True)


def _item_lines(record: "ItemRecord", protocol: "Protocol") -> list[str]:
    titles = protocol.titles
    tallies = "; ".join(filter(None, (record.tally(each, titles[each.id]) for each in protocol.questions)))
    mark = f" ({record.not_by_people})" if record.not_by_people else ""
    lines = [
        f"Segment {record.segment}: {record.whose}",
        f"  {record.source}",
        *(f"  {'' if record.other is None else f'{side.title}: '}{side.text}" for side in record.sides),
        *([] if record.question is None else [f"  {record.question}"]),
        f"  {plural(len(record.counted), 'judgment')}{mark}: {tallies or 'no flaw found'}"
        if record.counted
        else f"  {record.why_unjudged}",
    ]
    ruled = (each for each in protocol.questions if each.id in record.rulings)
    lines += [f"  {record.ruling(each, titles[each.id])}" for each in ruled]
    for each in record.judgments:
        if each.unclear:
            lines.append(f"  {each.annotator} found the question unclear")
        if each.comment:
            lines.append(f"  {each.annotator} commented: {each.comment}")
    return lines + [
        f"  {skip.annotator} skipped: {skip.reason or 'no reason given'}" for skip in record.skips
    ]


@click.group("sheet")
def sheet_command() -> None:
    """Let an annotator work offline, in a spreadsheet."""


@sheet_command.command("write")
@click.argument("campaign")
@click.argument("name")
@click.option("-o", "--output", type=Path, required=True, metavar="FILE.xlsx", help="The file to write.")
@click.option("--items", type=click.IntRange(1, 10_000), default=200, show_default=True, help="Most rows.")
@click.option(
    "--days", type=click.FloatRange(0, 365, min_open=True), default=14, show_default=True, help="The lease."
)
@click.option("--yes", is_flag=True, help="Do not ask before adding a new person.")
def write_sheet_command(campaign: str, name: str, output: Path, items: int, days: float, yes: bool) -> None:
    """Write a blind workbook for one annotator, and hold its places for them."""
    from mteval.campaigns.people.leases import doubt_about_name
    from mteval.dispatch.offline import hand_out_sheet

    if not days > 0:
        raise click.BadParameter("must be a number.", param_hint="--days")
    doubt = None if yes else doubt_about_name(current_database(), campaign, name)
    # A script cannot be asked, so it is told afterwards.
    if doubt and sys.stdin.isatty():
        click.confirm(f"{doubt} Add this person?", abort=True, err=True)
    rows = hand_out_sheet(current_database(), campaign, name, output, items, days)
    if doubt:
        undo = command_line("sheet", "release", campaign, name)
        warn([f'Added "{name}" as a new person. If the name is mistyped: {undo}'])
    click.echo(f"Wrote {plural(rows, 'item')} to {output}, held for {days:g} days.")
    click.echo(f"When it comes back: {command_line('sheet', 'read', campaign, str(output))}")


@sheet_command.command("read")
@click.argument("campaign")
@click.argument("file", metavar="FILE.xlsx")
@click.option("--release", is_flag=True, help="Return the rows that are not filled in to the pool.")
@click.option("--replace", is_flag=True, help="Store its answers even where it seems an older copy.")
@table_options
def read_sheet_command(
    campaign: str, file: str, release: bool, replace: bool, encoding: str, options: TableOptions
) -> None:
    """Store the rows of a workbook that are filled in."""
    from mteval.dispatch.offline import take_back_sheet
    from mteval.formats.text import InputFile

    if options.wide or options.questions:
        raise click.UsageError("A sheet is one person's and has every question: drop --wide and --questions.")
    returned = take_back_sheet(
        current_database(),
        campaign,
        InputFile.at(file, encoding),
        release=release,
        replace_newer=replace,
        options=options,
    )
    warn(returned.warnings)
    click.echo(returned.summary())


@sheet_command.command("release")
@click.argument("campaign")
@click.argument("name")
def release_sheet_command(campaign: str, name: str) -> None:
    """Give the items that a person holds to others, without their workbook."""
    from mteval.campaigns.people.leases import release_lease

    click.echo(release_lease(current_database(), campaign, name))


commands = [
    invite_command,
    revoke_command,
    researcher_link_command,
    serve_command,
    list_command,
    status_command,
    items_command,
    sheet_command,
    *_STATE_COMMANDS,
]
