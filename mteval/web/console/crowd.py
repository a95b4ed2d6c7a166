"""What a paid crowd needs: its open link, exclusion, erasure and pay."""

import re
from decimal import Decimal

from flask import Blueprint, Response, g, request

from mteval.admin.pay import PayRates, pay_table
from mteval.campaigns.crowd import joining
from mteval.campaigns.crowd.gold import promote_rulings
from mteval.campaigns.people import erasure, exclusion
from mteval.errors import InputError, plural
from mteval.formats.tables.writing import csv_bytes
from mteval.web.console import people
from mteval.web.console.forms import attachment
from mteval.web.console.pages import answered_by, current_campaign, notify, whole_number
from mteval.web.context import database, public_url

blueprint = Blueprint("crowd", __name__)


@blueprint.post("/open-link")
@answered_by(people.page)
def open_link() -> None:
    most, batches = [whole_number(field, joining.MAX_CAP) for field in ("people", "batches")]
    link = joining.open_link(
        database(), current_campaign().name, most, batches, replace="replace" in request.form
    )
    if link.path:
        g.new_links = {"Anyone": public_url() + link.path}
    which = "new" if link.path else "same"
    notify(f"Up to {plural(link.people, 'person', 'people')} can join by the {which} link.")


@blueprint.post("/open-link/off")
@answered_by(people.page)
def close_link() -> None:
    joining.close_link(database(), current_campaign().name)
    notify("The open link is off. Those who have joined can go on.")


@blueprint.post("/checks")
@answered_by(people.page)
def promote() -> None:
    promoted = promote_rulings(database(), current_campaign().name)
    notify(f"Made {plural(promoted, 'hidden check')} from rulings.")


@blueprint.get("/pay")
@answered_by(people.page)
def pay() -> Response:
    campaign = current_campaign()
    rates = rates_in_form()
    with database().read() as connection:
        table = csv_bytes(*pay_table(connection, campaign, rates, "pseudonyms" in request.args))
    return attachment(f"{campaign.name}-pay.csv", table)


@blueprint.post(f"{people.PERSON}/exclude")
@answered_by(people.person)
def exclude(person_id: int) -> None:
    campaign = current_campaign()
    name = people.name_of(campaign, person_id)
    news: list[str] = []
    left_out = exclusion.exclude(database(), campaign.name, name, request.form.get("reason", ""), news.extend)
    notify(
        " ".join([f"{name} is excluded, with {plural(left_out, 'judgment')}. Nothing was deleted.", *news])
    )


@blueprint.post(f"{people.PERSON}/reinstate")
@answered_by(people.person)
def reinstate(person_id: int) -> None:
    campaign = current_campaign()
    name = people.name_of(campaign, person_id)
    news: list[str] = []
    counted = exclusion.reinstate(database(), campaign.name, name, news.extend)
    notify(" ".join([f"{name} is back, with {plural(counted, 'counted judgment')}.", *news]))


@blueprint.post(f"{people.PERSON}/erase")
@answered_by(people.person)
def erase(person_id: int) -> None:
    campaign = current_campaign()
    erased = erasure.erase(database(), campaign.name, people.name_of(campaign, person_id))
    notify(f"The name is erased. The work now stands under {erased}. {erasure.out_of_reach(database())}")


def rates_in_form() -> PayRates:
    return PayRates(**{name: _amount(name) for name in ("per_judgment", "per_batch", "per_hour")})


def _amount(field: str) -> Decimal:
    text = request.args.get(field, "").strip() or "0"
    if not re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}", text):
        raise InputError(f'"{text[:40]}" is not an amount. Write a number such as 0.15.')
    return Decimal(text)
