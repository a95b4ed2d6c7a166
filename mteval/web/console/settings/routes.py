"""The settings page, and each change that it offers."""

from flask import Blueprint, Response, request

from mteval.admin.contents import contents_of
from mteval.campaigns.catalog import Campaign, reading
from mteval.campaigns.changes import deletion, naming, undoing, updating
from mteval.campaigns.changes.editing import edited_draft
from mteval.campaigns.changes.items import has_own_judgments
from mteval.campaigns.changes.log import load_changes
from mteval.campaigns.changes.updating import update_campaign
from mteval.campaigns.changes.wordings import load_wordings
from mteval.campaigns.metrics import stored
from mteval.errors import InputError
from mteval.formats.text import nfc
from mteval.protocols.builtin import builtin_names
from mteval.web.console import campaigns
from mteval.web.console.forms import MAX_UPLOAD_BYTES, filled_in
from mteval.web.console.new_campaign import PLANNED
from mteval.web.console.pages import answered_by, current_campaign, notify, propose, render
from mteval.web.console.settings import form
from mteval.web.console.settings.fields import Field, setting_fields, wording_fields
from mteval.web.context import database
from mteval.web.security.body_limits import accepts

blueprint = Blueprint("settings", __name__)


@blueprint.get("/settings")
def page() -> Response:
    with reading(database(), current_campaign().name) as (connection, campaign):
        judged = has_own_judgments(connection, campaign)
        return render(
            "settings/page",
            "settings.page",
            campaign=campaign,
            judged=judged,
            groups=setting_fields(campaign, judged=judged),
            wording=wording_fields(campaign.protocol),
            wordings=load_wordings(connection, campaign),
            protocols=builtin_names(),
            contents=contents_of(connection, campaign),
            metrics=stored.stored_metrics(connection, campaign),
            changes=load_changes(connection, campaign),
            shown_prefix=form.SHOWN,
            planned=filled_in(request.args, PLANNED),
            system_field=form.system_field,
        )


@blueprint.post("/settings")
@accepts(MAX_UPLOAD_BYTES)
@answered_by(page)
def update() -> None:
    """A preview, unless the form agrees to the one that still holds."""
    with reading(database(), current_campaign().name) as (connection, campaign):
        contents = contents_of(connection, campaign)
    edited = form.edited_fields(_fields(campaign))
    with form.edits_from_form(edited, contents.first_translations, len(contents.first_references)) as edits:
        draft = edited_draft(database(), campaign.name, edits)
    # A plan names a changed text without quoting it, so the agreement also covers what is replaced.
    replaced = "".join(field.digest() for field in edited)
    agreed, _, agreed_to_replace = request.form.get("previewed", "").partition(":")
    if agreed and agreed_to_replace == replaced:
        plan = update_campaign(database(), draft, previewed=agreed)
        notify(plan.summary(), plan.warnings)
    elif (plan := update_campaign(database(), draft, dry_run=True)).changes:
        propose("update", plan=plan, overtaken=form.overtaken(edited), agreement=f"{plan.digest}:{replaced}")
    else:
        notify("This form would change nothing.", stored=False)


@blueprint.post("/settings/name")
@answered_by(page)
def rename() -> None:
    notify(naming.rename_campaign(database(), current_campaign().name, request.form.get("name", "")))


@blueprint.post("/settings/systems/name")
@answered_by(page)
def rename_system() -> None:
    old, new = request.form.get("system", ""), request.form.get("name", "")
    notify(naming.rename_system(database(), current_campaign().name, old, new))


@blueprint.post("/settings/systems/removal")
@answered_by(page)
def remove_system() -> None:
    notify(updating.remove_system(database(), current_campaign().name, request.form.get("system", "")))


@blueprint.post("/settings/metrics/direction")
@answered_by(page)
def turn_metric() -> None:
    name, lower = request.form.get("metric", ""), request.form.get("better") == "lower"
    notify(stored.set_direction(database(), current_campaign().name, name, lower_is_better=lower))


@blueprint.post("/settings/metrics/removal")
@answered_by(page)
def remove_metric() -> None:
    name = request.form.get("metric", "")
    stored.remove_metric(database(), current_campaign().name, name)
    notify(f"Removed {name}.")


@blueprint.post("/settings/undo")
@answered_by(page)
def undo() -> None:
    notify(undoing.undo(database(), current_campaign().name, request.form.get("change", 0, type=int)))


@blueprint.get("/settings/deletion")
def deletion_page() -> Response:
    with reading(database(), current_campaign().name) as (connection, campaign):
        loss = deletion.what_is_lost(connection, campaign)
    return render("settings/deletion", "settings.deletion_page", campaign=campaign, loss=loss)


@blueprint.post("/settings/deletion")
@answered_by(deletion_page)
def delete() -> Response:
    name = current_campaign().name
    if nfc(request.form.get("name", "")).strip() != name:
        raise InputError(f'That is not this campaign’s name. To delete it, type "{name}".')
    notify(deletion.delete_campaign(database(), name, request.form.get("judgments", 0, type=int)))
    return campaigns.index()


def _fields(campaign: Campaign) -> list[Field]:
    groups = setting_fields(campaign, judged=False).values()
    return [field for group in (*groups, wording_fields(campaign.protocol)) for field in group]
