import shutil
import sys

import click

from mteval.cli.options import current_database, database_option, json_option
from mteval.cli.output import print_json, warn


@click.command("report")
@click.argument("campaigns", metavar="CAMPAIGN...", nargs=-1, required=True)
@json_option
@click.option("--details", is_flag=True, help="Print the long tables too.")
@database_option
def command(campaigns: tuple[str, ...], as_json: bool, details: bool) -> None:
    """Say how far annotators agree, which system wins, and whether BLEU concurs."""
    database = current_database()

    from mteval.report.assemble import report_campaigns, reports_json, reports_sections
    from mteval.report.terminal import render_terminal

    reports = report_campaigns(database, campaigns)
    if as_json:
        warn(warning for report in reports for warning in report.warnings)
        print_json(reports_json(reports))
        return
    on_screen = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if on_screen else None
    click.echo(render_terminal(reports_sections(reports), details=details, width=width, colour=on_screen))
