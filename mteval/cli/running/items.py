from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mteval.cli.options import current_database, json_option
from mteval.cli.output import print_json, printable
from mteval.errors import plural

if TYPE_CHECKING:
    from mteval.admin.item_records import ItemRecord
    from mteval.protocols.model import Protocol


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
def command(campaign: str, limit: int, as_json: bool, **filters: str) -> None:
    """Find items, and show how they were judged.

    TEXT is part of a source or a translation, in any letter case, or a segment's id.
    """
    from mteval.admin.item_records import item_records
    from mteval.admin.item_search import Search, find_items
    from mteval.campaigns.catalog import find_campaign

    with current_database().read() as connection:
        found = find_campaign(connection, campaign)
        ids = find_items(connection, found, Search(**filters))
        records = item_records(connection, found, ids[: limit or None])
    if as_json:
        print_json({"total": len(ids), "items": [*map(asdict, records)]})
        return
    for record in records:
        click.echo("\n".join(map(printable, _lines(record, found.protocol))) + "\n")
    more = " --limit 0 shows all." if len(records) < len(ids) else ""
    click.echo(f"Showing {len(records):,} of {plural(len(ids), 'item')}.{more}", err=True)


def _lines(record: "ItemRecord", protocol: "Protocol") -> list[str]:
    titles = protocol.titles
    tallies = "; ".join(filter(None, (record.tally(each, titles[each.id]) for each in protocol.questions)))
    mark = f" ({record.not_by_people})" if record.not_by_people else ""
    lines = [
        f"Segment {record.segment}: {', '.join(record.systems)}",
        *(f"  {text}" for text in (record.source, record.translation, record.question) if text is not None),
        f"  {plural(len(record.counted), 'judgment')}{mark}: {tallies or 'no flaw found'}"
        if record.counted
        else "  Not judged yet",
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
