"""What the console has built in another process.

The imports stand inside the functions, so that the server itself never loads the charts.
"""

from dataclasses import dataclass

from mteval.campaigns.adjudication_settings import Method
from mteval.store.database import Database

#: The part that the console shows. Its links are the other files' names after ``href_prefix``.
FRAGMENT = "fragment.html"


@dataclass(frozen=True)
class Order:
    campaign: str
    #: None for the campaign's own.
    method: Method | None = None
    #: Where these name two systems, the order is for what changed between them.
    old: str = ""
    new: str = ""


def build_files(database: Database, order: Order, href_prefix: str) -> dict[str, bytes]:
    from mteval.report.assemble import report_campaigns
    from mteval.report.output.downloads import report_files, report_fragment

    reports = report_campaigns(database, [order.campaign], order.method)
    return {**report_files(reports), FRAGMENT: report_fragment(reports, href_prefix).encode()}
