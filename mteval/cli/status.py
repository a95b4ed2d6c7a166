from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from mteval.cli.options import current_database, database_option, json_option
from mteval.cli.output import command_line, print_json, print_table, warn

if TYPE_CHECKING:
    from mteval.dispatch.status import Status

_SHOWN_SKIPS = 20


@click.command("status")
@click.argument("campaign")
@json_option
@database_option
def command(campaign: str, as_json: bool) -> None:
    """Show progress, overall and for each annotator."""
    from mteval.campaigns.catalog import find_campaign
    from mteval.dispatch.status import campaign_status

    with current_database().read() as connection:
        status = campaign_status(connection, find_campaign(connection, campaign))
    if as_json:
        print_json(asdict(status))
    else:
        _print(status)
    warn(status.warnings)


def _print(status: "Status") -> None:
    filled = status.judgments_needed - status.judgments_missing
    click.echo(
        f"{status.campaign} is {'finished' if status.finished else status.state}: "
        f"{filled:,} of {status.judgments_needed:,} judgments, "
        f"{status.items_complete:,} of {status.items:,} items complete.\n"
    )
    if not status.annotators:
        click.echo(f"Nobody is invited yet. Next: {command_line('invite', status.campaign, 'NAME')}")
        return
    print_table(
        ["Annotator", "Judgments", "Holding", "Skipped", "Surplus"],
        (
            [name + " (simulated)" * each.simulated, each.judgments, each.holding, each.skipped, each.surplus]
            for name, each in status.annotators.items()
        ),
    )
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
                    "yes" * item.set_aside,
                    "; ".join(item.reasons),
                ]
                for item in worst
            ),
        )
