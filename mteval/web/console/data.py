"""Files into and out of a campaign."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial

from flask import Blueprint, Response, request

from mteval.admin.archive import write_archive
from mteval.admin.listing import summarize
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.changes.updating import add_system
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.exports import ExportOptions
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.judgments.imports.storing import list_imports, restore_import, withdraw_import
from mteval.campaigns.metrics.importing import import_metric
from mteval.campaigns.people.leases import doubt_about_name, long_leases, release_lease
from mteval.errors import InputError, listed
from mteval.formats.tables.options import TableOptions
from mteval.web.console.child_process import call_in_child
from mteval.web.console.forms import (
    MAX_UPLOAD_BYTES,
    download,
    uploaded,
    uploaded_file,
    with_encoding,
)
from mteval.web.console.pages import ID, answered_by, current_campaign, notify, propose, render, whole_number
from mteval.web.console.snapshots import SMALL
from mteval.web.context import database
from mteval.web.security.body_limits import accepts

blueprint = Blueprint("data", __name__)

_FORMATS = (".csv", ".xlsx", ".tsv", ".jsonl")


@blueprint.get("/data")
def page(**_: object) -> Response:
    campaign = current_campaign()
    with database().read() as connection:
        imports = list_imports(connection, campaign)
        systems, leases = system_ids(connection, campaign), long_leases(connection, campaign)
    return render(
        "data",
        "data.page",
        campaign=campaign,
        is_suite=campaign.kind == "suite",
        systems=systems,
        leases=leases,
        imports=imports,
    )


@blueprint.get("/data/export")
@answered_by(page)
def export() -> Response:
    from mteval.admin.exports import export

    campaign, what = current_campaign(), request.args.get("what", "judgments")
    suffix = request.args.get("format", ".csv")
    if suffix not in _FORMATS:
        raise InputError(f"Choose a format from: {listed(_FORMATS)}.")
    details = ExportOptions(**{field.name: field.name in request.args for field in fields(ExportOptions)})
    return _download(campaign, f"{campaign.name}-{what}", suffix, export, what, details)


@blueprint.get("/data/archive")
@answered_by(page)
def archive() -> Response:
    campaign = current_campaign()
    return _download(campaign, campaign.name, ".zip", write_archive, "pseudonyms" in request.args)


@blueprint.post("/data/judgments")
@accepts(MAX_UPLOAD_BYTES)
@answered_by(page)
def import_() -> None:
    campaign = current_campaign()
    options = _table_options()
    with uploaded_file() as file:
        imported = import_judgments(
            database(),
            campaign.name,
            file,
            options,
            dry_run="dry_run" in request.form,
            replace="replace" in request.form,
        )
    notify(imported.summary(), imported.warnings, stored="dry_run" not in request.form)


@blueprint.post(f"/data/imports/<{ID}:number>/<any(withdraw, restore):action>")
@answered_by(page)
def change_import(number: int, action: str) -> None:
    change = withdraw_import if action == "withdraw" else restore_import
    notify(change(database(), current_campaign().name, number))


@blueprint.post("/data/systems")
@accepts(MAX_UPLOAD_BYTES)
@answered_by(page)
def system() -> None:
    campaign, name = current_campaign(), request.form.get("name", "")
    with uploaded_file() as file:
        added = add_system(database(), campaign.name, name, file, judge_again="judge_again" in request.form)
    notify(added.summary(), added.warnings)


@blueprint.post("/data/metrics")
@accepts(MAX_UPLOAD_BYTES)
@answered_by(page)
def metric() -> None:
    with uploaded("file") as files:
        if not files:
            raise InputError("Choose one file to upload, or several.")
        imported = import_metric(
            database(),
            current_campaign().name,
            *map(with_encoding, files),
            lower_is_better="lower_is_better" in request.form or None,
            name=request.form.get("name", "").strip() or None,
            systems=_listed_in("systems"),
        )
    notify(imported.summary(), imported.warnings)


@blueprint.post("/data/sheets")
@answered_by(page)
def hand_out() -> Response | None:
    from mteval.dispatch.offline import hand_out_sheet

    campaign, name = current_campaign(), request.form.get("annotator", "")
    items, days = whole_number("items", 10_000) or 200, whole_number("days", 365) or 14
    if request.form.get("new_person") != name and (
        doubt := doubt_about_name(database(), campaign.name, name)
    ):
        propose("new_person", doubt=doubt, name=name, most=items, days=days)
        return None
    return download(
        f"{campaign.name}-{name[:50]}",
        ".xlsx",
        lambda path: hand_out_sheet(database(), campaign.name, name, path, items, days),
    )


@blueprint.post("/data/sheets/release")
@answered_by(page)
def release() -> None:
    notify(release_lease(database(), current_campaign().name, request.form.get("holder", "")))


@blueprint.post("/data/sheets/returned")
@accepts(MAX_UPLOAD_BYTES)
@answered_by(page)
def take_back() -> None:
    from mteval.dispatch.offline import take_back_sheet

    campaign = current_campaign()
    with uploaded_file() as file:
        returned = take_back_sheet(
            database(),
            campaign.name,
            file,
            release="release" in request.form,
            replace_newer="replace" in request.form,
        )
    notify(returned.summary(), returned.warnings)


def _download(
    campaign: Campaign, name: str, suffix: str, write: Callable[..., object], *more: object
) -> Response:
    """``write(database, campaign's name, path, *more)``, for a large campaign in another process."""
    with database().read() as connection:
        small = summarize(connection, campaign).judgments_needed <= SMALL
    call = write if small else partial(call_in_child, write)
    return download(name, suffix, lambda path: call(database(), campaign.name, path, *more))


def _listed_in(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, request.form.get(field, "").split(","))))


def _table_options() -> TableOptions:
    def pairs_in(field: str, split: Callable[[str, str], tuple[str, str, str]]) -> dict[str, str]:
        if unpaired := [text for text in _listed_in(field) if "=" not in text]:
            raise InputError(f'"{unpaired[0][:40]}" lacks its "=". Write pairs as the field\'s example does.')
        parts = (split(text, "=") for text in _listed_in(field))
        return {left.strip(): right.strip() for left, _, right in parts}

    return TableOptions(
        columns=pairs_in("columns", str.partition),
        values=pairs_in("values", str.rpartition),
        questions=_listed_in("questions"),
        ignore=_listed_in("ignore"),
        wide="wide" in request.form,
        sheet=request.form.get("sheet", "").strip() or None,
    )
