"""A campaign's annotators and adjudicators."""

import re
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, g, request

from mteval.admin.listing import summarize
from mteval.campaigns.catalog import Campaign, sharing_people
from mteval.campaigns.changes.naming import merge_people, rename_person
from mteval.campaigns.changes.wrong_link import past_links, replace_and_set_aside
from mteval.campaigns.crowd.joining import find_open_link
from mteval.campaigns.people import roster
from mteval.campaigns.people.tokens import Role
from mteval.errors import ConflictError, InputError, plural
from mteval.web.console.pages import ID, answered_by, current_campaign, notify, render
from mteval.web.console.snapshots import snapshot
from mteval.web.context import database, public_url

blueprint = Blueprint("people", __name__)

_ROLES: tuple[Role, ...] = ("annotator", "adjudicator")
_OF_A_NAME = r"[^\r\n\t,;，、；،]"
#: In quotation marks, or else up to a line's end, a tab, a comma or a semicolon.
_NAME = re.compile(rf' *["“]([^"“”\r\n]+)["”] *(?!{_OF_A_NAME})|({_OF_A_NAME}+)')
PERSON = f"/people/<{ID}:person_id>"


@blueprint.get("/people")
def page() -> Response:
    campaign = current_campaign()
    with database().read() as connection:
        ids = roster.annotator_ids(connection, campaign.id)
        open_link = find_open_link(connection, campaign)
    return render("people", "people.page", ids=ids, open_link=open_link, **_context(campaign))


@blueprint.get(PERSON)
def person(person_id: int) -> Response:
    campaign = current_campaign()
    with database().read() as connection:
        found = roster.person_by_id(connection, campaign.id, person_id)
        everyone = roster.annotator_ids(connection, campaign.id, roster.A_PERSON)
        theirs = roster.find_everywhere(
            connection, sharing_people(connection, campaign), campaign.name, found.name
        )
        used = {role: [each for each in past_links(connection, theirs, role) if each.work] for role in _ROLES}
    return render(
        "person",
        "people.person",
        at={"person_id": person_id},
        person_id=person_id,
        name=found.name,
        others=sorted(everyone.keys() - {found.name}, key=str.casefold),
        used_links=used,
        exclusion=found.excluded_reason,
        **_context(campaign),
    )


@blueprint.post("/people")
@answered_by(page)
def invite() -> None:
    found = _NAME.findall(request.form.get("names", ""))
    names = [name for quoted, plain in found if (name := (quoted or plain).strip())]
    _give_links(current_campaign(), names, replace=False)
    notify(f"Invited {plural(len(names), _role())}.")


@blueprint.post(f"{PERSON}/link")
@answered_by(person)
def new_link(person_id: int) -> None:
    campaign = current_campaign()
    name = name_of(campaign, person_id)
    if "set_aside" in request.form:
        number = request.form.get("link", type=int)
        link, done = replace_and_set_aside(database(), campaign.name, name, _role(), number)
        g.new_links = {link.name: link.url(public_url())}
        notify(done)
        return
    [link] = _give_links(campaign, [name], replace=True)
    earlier = " The earlier one no longer works." if link.replaces else ""
    if link.token:
        notify(f"{link.name} has a new link.{earlier}")


@blueprint.post(f"{PERSON}/revoke")
@answered_by(person)
def revoke(person_id: int) -> None:
    campaign = current_campaign()
    name = name_of(campaign, person_id)
    roster.revoke(database(), campaign.name, [name], _role())
    notify(f"The {_role()} link of {name} no longer works. Their work still counts.")


@blueprint.post(f"{PERSON}/name")
@answered_by(person)
def rename(person_id: int) -> None:
    campaign = current_campaign()
    notify(
        rename_person(database(), campaign.name, name_of(campaign, person_id), request.form.get("name", ""))
    )


@blueprint.post(f"{PERSON}/merge")
@answered_by(person)
def merge(person_id: int) -> Response:
    campaign = current_campaign()
    notify(
        merge_people(database(), campaign.name, name_of(campaign, person_id), request.form.get("into", ""))
    )
    return page()


def _context(campaign: Campaign) -> dict[str, Any]:
    with database().read() as connection:
        summary = summarize(connection, campaign)
        holders = {role: roster.link_holders(connection, campaign.id, role) for role in _ROLES}
    return {
        "campaign": campaign,
        "holders": holders,
        "snapshot": snapshot(campaign, summary),
        "new_links": g.get("new_links", {}),
    }


def _give_links(campaign: Campaign, names: Sequence[str], *, replace: bool) -> list[roster.Link]:
    links = roster.invite(database(), campaign.name, names, _role(), replace=replace)
    g.new_links = {link.name: link.url(public_url()) for link in links if link.token}
    for note in (link.note for link in links if link.note):
        notify(note)
    return links


def _role() -> Role:
    for role in _ROLES:
        if role == request.form.get("role", "annotator"):
            return role
    raise InputError("The role must be annotator or adjudicator.")


def name_of(campaign: Campaign, person_id: int) -> str:
    """A form says whom its page showed, since a merged person's id may go to someone new."""
    with database().read() as connection:
        name = roster.person_by_id(connection, campaign.id, person_id).name
    if request.form.get("person", name) != name:
        raise ConflictError(f'This page is now that of "{name}", so nothing was changed. Look again.')
    return name
