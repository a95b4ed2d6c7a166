"""How far a campaign has come, what each annotator has done, and when it will finish."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from mteval.admin.outlook import ClosePair, Spent, closest_pairs, pair_sentences, spent
from mteval.admin.pay import PayRates
from mteval.campaigns.adjudication.tiebreaks import stranded_disputes
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.crowd.joining import find_open_link
from mteval.campaigns.judgments.annotations import load_annotations
from mteval.campaigns.judgments.counting import (
    COUNTED,
    FILLED,
    HOLDS_AN_ASSIGNMENT,
    LATEST,
    REAL_WORK,
    SKIPPED,
)
from mteval.campaigns.people.models import count_answers
from mteval.campaigns.people.roster import A_PERSON, ONLY_WITHDRAWN
from mteval.campaigns.records import SequentialTest
from mteval.campaigns.winner.analyses import load_sequential_test
from mteval.campaigns.winner.stopping import DROPPED
from mteval.data.annotations import Annotations
from mteval.dispatch.crowd.flags import gather_evidence
from mteval.errors import plural
from mteval.store import tables as t
from mteval.store.tables.crowd import member


@dataclass(frozen=True)
class AnnotatorStatus:
    judgments: int
    flagged: bool
    holding: int
    skipped: int
    surplus: int
    has_link: bool
    simulated: bool
    #: The reasons for the flag, in words. See `mteval.dispatch.crowd.flags.Evidence` for the figures.
    flags: list[str]
    checks_passed: int
    checks_seen: int
    agreement: float | None
    self_agreement: float | None
    repeats: int
    pace: float | None
    excluded: bool
    excluded_reason: str | None
    #: Those that the exclusion takes out of ``judgments``.
    excluded_judgments: int
    platform_id: str | None
    #: practice, qualification, work, completed, screened out or no work. None for an ordinary annotator.
    stage: str | None
    consented_at: float | None


def annotator_statuses(
    connection: Connection, campaign: Campaign, linked: set[int], annotations: Annotations
) -> dict[str, AnnotatorStatus]:
    ours = t.annotator.c.campaign_id == campaign.id
    by = t.judgment.c.annotator_id, t.judgment.c.standing, t.judgment.c.origin
    judged = select(*by, func.count()).join(t.item).where(t.item.c.campaign_id == campaign.id, REAL_WORK)
    counts: Counter[tuple[int, str]] = Counter()
    for annotator, standing, origin, number in connection.execute(
        judged.where(t.judgment.c.showing == 0).group_by(*by)
    ):
        counts.update({(annotator, standing): number, (annotator, origin): number})
    for name, condition in (
        ("holding", HOLDS_AN_ASSIGNMENT),
        ("skipped", SKIPPED & (t.assignment.c.showing == 0)),
    ):
        assignments = (
            select(t.assignment.c.annotator_id, func.count()).join(t.annotator).where(ours, condition)
        )
        for annotator, number in connection.execute(assignments.group_by(t.assignment.c.annotator_id)):
            counts[annotator, name] = number
    evidence, only_ruling = (
        gather_evidence(connection, campaign, annotations),
        _only_adjudicators(connection, campaign),
    )
    people = (
        select(*t.annotator.c["id", "name", "kind", "excluded_at", "excluded_reason"])
        .add_columns(*member.c["platform_id", "stage", "ending", "consented_at"])
        .outerjoin_from(t.annotator, member)
        .where(ours, A_PERSON, ~ONLY_WITHDRAWN)
        .order_by(t.annotator.c.id)
    )
    return {
        person.name: AnnotatorStatus(
            judgments=counts[person.id, "counted"],
            flagged=bool(evidence[person.id].flags),
            holding=counts[person.id, "holding"],
            skipped=counts[person.id, "skipped"],
            surplus=counts[person.id, "surplus"],
            has_link=person.id in linked,
            simulated=person.kind == "simulated" or counts[person.id, "simulated"] > 0,
            excluded=person.excluded_at is not None,
            excluded_reason=person.excluded_reason,
            excluded_judgments=counts[person.id, "excluded"],
            platform_id=person.platform_id,
            stage=person.ending.replace("_", " ") if person.ending else person.stage,
            consented_at=person.consented_at,
            **vars(evidence[person.id]),
        )
        for person in connection.execute(people)
        if person.id not in only_ruling
    }


def _only_adjudicators(connection: Connection, campaign: Campaign) -> set[int]:
    """People who were invited to rule, and have never had an annotator's link or a judgment."""
    judged = select(t.judgment.c.id).where(t.judgment.c.annotator_id == t.annotator.c.id, LATEST).exists()
    query = select(t.annotator.c.id).join(t.token).where(t.annotator.c.campaign_id == campaign.id)
    adjudicators = connection.scalars(query.where(t.token.c.role == "adjudicator", ~judged))
    return set(adjudicators) - set(connection.scalars(query.where(t.token.c.role == "annotator")))


_WINDOW_SECONDS = 3600
#: A rate from fewer judgments would be mostly chance.
_FEWEST = 5


@dataclass(frozen=True)
class Forecast:
    """Both are None where too little was judged lately to tell."""

    per_hour: float | None
    seconds_left: float | None
    #: Missing judgments that nobody who can still work may give.
    stranded: int = 0

    def sentence(self) -> str:
        lacking = f"left to give {plural(self.stranded, 'judgment')}. Invite another annotator."
        if self.stranded and not self.seconds_left:
            return f"It cannot finish yet: nobody is {lacking}"
        if self.seconds_left == 0:
            return "Every place is filled."
        if self.per_hour is None or self.seconds_left is None:
            return f"No finish estimate: people gave fewer than {_FEWEST} judgments in the last hour."
        return (
            f"About {rough_duration(self.seconds_left)} to go, "
            f"at the recent rate of {plural(round(self.per_hour), 'judgment')} an hour."
            + (f" Nobody is {lacking}" if self.stranded else "")
        )


def forecast(connection: Connection, campaign_id: int, missing: int, now: float | None = None) -> Forecast:
    """The rate runs from the last hour's first judgment until now. Only people's first answers count."""
    now = now or time.time()
    recent, first = connection.execute(
        select(func.count(), func.min(t.judgment.c.created_at))
        .join_from(t.annotator, t.judgment)
        .where(t.annotator.c.campaign_id == campaign_id, t.judgment.c.created_at > now - _WINDOW_SECONDS)
        .where(t.judgment.c.origin == "person", t.judgment.c.revision == 1)
        .where(COUNTED | ((t.judgment.c.standing == "replaced") & (t.judgment.c.showing == 0)))
    ).one()
    if recent < _FEWEST or first >= now:
        return Forecast(None, None if missing else 0)
    # The first judgment only starts the clock.
    per_second = (recent - 1) / (now - first)
    return Forecast(per_second * 3600, missing / per_second)


def stranded_judgments(connection: Connection, campaign_id: int, available: Collection[int]) -> int:
    """How many judgments would still be missing once everyone ``available`` had done all that they may."""
    judgment, assignment = t.judgment.c, t.assignment.c
    judged = select(func.count()).where(
        judgment.item_id == t.item.c.id, judgment.annotator_id.in_(available), LATEST, judgment.showing == 0
    )
    skipped = select(func.count()).where(
        assignment.item_id == t.item.c.id,
        assignment.annotator_id.in_(available),
        SKIPPED,
        assignment.showing == 0,
    )
    # Someone with a workbook holds assignments without having a link.
    held = select(func.count()).where(
        assignment.item_id == t.item.c.id, assignment.annotator_id.not_in(available), HOLDS_AN_ASSIGNMENT
    )
    able = len(available) - judged.scalar_subquery() - skipped.scalar_subquery() + held.scalar_subquery()
    missing = t.item.c.target + t.item.c.extra - FILLED
    ours = (t.item.c.campaign_id == campaign_id, REAL_WORK, missing > 0, missing > able)
    # PostgreSQL sums these as decimals.
    return int(connection.scalar(select(func.sum(missing - able)).where(*ours)) or 0)


def rough_duration(seconds: float) -> str:
    """In the largest unit of which there are about two or more."""
    for unit, length in (("day", 86_400), ("hour", 3600)):
        if seconds >= 1.75 * length:
            return plural(round(seconds / length), unit)
    return plural(max(round(seconds / 60), 1), "minute")


@dataclass(frozen=True)
class SkippedItem:
    segment: str
    translation: str
    skips: int
    reasons: list[str]
    #: Judgments that it still lacks.
    missing: int
    #: Nobody with a link is left to judge it, so it does not keep the campaign open.
    set_aside: bool


@dataclass(frozen=True)
class Status:
    campaign: str
    state: str
    finished: bool
    #: Without those that were dropped unjudged when their systems were stopped.
    items: int
    items_complete: int
    #: Counted judgments, the number planned, and the assignments still to fill.
    judgments: int
    judgments_needed: int
    judgments_missing: int
    annotators: dict[str, AnnotatorStatus]
    #: How many items each language model has answered.
    models: dict[str, int]
    skipped: list[SkippedItem]
    warnings: list[str]
    forecast: Forecast
    spent: Spent
    closest_pairs: list[ClosePair]
    #: Where the campaign seeks the winner.
    winner: SequentialTest | None

    def model_sentences(self) -> list[str]:
        return [
            f"{name} has {plural(number, 'model-labelled answer')}. They fill no place and enter no score."
            for name, number in self.models.items()
        ]

    def outlook(self) -> list[str]:
        """Sentences on the contenders, the cost so far, and the pairs that are still close."""
        sequential_test = (
            [
                *self.winner.findings(self.spent.price(self.winner.judgments_saved)),
                *(each.sentence() for each in self.winner.stopped),
            ]
            if self.winner
            else []
        )
        cost = [self.spent.sentence()] if self.spent.judgments else []
        return [
            *sequential_test,
            *cost,
            *pair_sentences(self.closest_pairs, self.winner, self.spent, finished=self.finished),
        ]


def campaign_status(connection: Connection, campaign: Campaign, rates: PayRates | None = None) -> Status:
    wanted = t.item.c.target + t.item.c.extra
    each = (
        select(wanted.label("wanted"), FILLED.label("filled"))
        .where(t.item.c.campaign_id == campaign.id, REAL_WORK, ~DROPPED)
        # A recheck that was called off is no item.
        .where(~t.item.c.recheck | (wanted > 0))
        .subquery()
    )
    kinds = connection.execute(select(each, func.count().label("number")).group_by(*each.c)).all()
    missing = sum(max(row.wanted - row.filled, 0) * row.number for row in kinds)
    linked = _linked_annotators(connection, campaign)
    annotations = load_annotations(connection, campaign, standings=("counted", "excluded"))
    annotators, sequential_test = (
        annotator_statuses(connection, campaign, linked, annotations),
        load_sequential_test(connection, campaign),
    )
    skipped = _skipped_items(connection, campaign, linked)
    set_aside = [item for item in skipped if item.set_aside]
    finished = missing == sum(item.missing for item in set_aside)

    warnings = sequential_test.warnings() if sequential_test else []
    people = sum(person.has_link or person.judgments > 0 for person in annotators.values())
    if link := find_open_link(connection, campaign):
        people += max(link.people - link.joined, 0)
    if not finished and people < (needed := campaign.settings.judgments_per_item):
        warnings.append(
            f"Too few annotators: each item needs {plural(needed, 'judgment')} from different people, but "
            f"the campaign has {plural(people, 'annotator')}. Invite at least {needed - people} more."
        )
    places = max(link.people - link.joined, 0) if link else 0
    short_by = 0 if finished else _beyond_the_limit(connection, campaign, linked, places, missing)
    if short_by and (limit := campaign.settings.max_items_per_annotator):
        warnings.append(
            f"Too few annotators: at {plural(limit, 'item')} each, those who are invited can give "
            f"{missing - short_by:,} of the {plural(missing, 'missing judgment')}. "
            f"Invite at least {math.ceil(short_by / limit):,} more, or raise max_items_per_annotator."
        )
    if set_aside:
        warnings.append(
            f"Set aside, as everyone who is left has skipped: {plural(len(set_aside), 'item')}. "
            "Anyone new whom you invite will be handed them."
        )
    if not finished and not link and (stranded := stranded_disputes(connection, campaign, linked)):
        warnings.append(
            f"Nobody is left to give the missing judgment on {plural(stranded, 'disputed item')}. "
            "Invite another annotator, or have an adjudicator rule on the votes so far."
        )
    expected = forecast(connection, campaign.id, 0 if finished else missing)
    more_can_join = link and link.joined < link.people
    if missing and not more_can_join and (lacking := stranded_judgments(connection, campaign.id, linked)):
        # A skipped item is set aside in the end, so it does not keep the rest from finishing.
        stuck = lacking > sum(item.missing for item in skipped)
        expected = replace(expected, seconds_left=None if stuck else expected.seconds_left, stranded=lacking)
    if short_by:
        expected = replace(expected, seconds_left=None, stranded=max(short_by, expected.stranded))
    return Status(
        campaign=campaign.name,
        state=campaign.state,
        finished=finished,
        items=sum(row.number for row in kinds),
        items_complete=sum(row.number for row in kinds if row.filled >= row.wanted),
        judgments=sum(person.judgments for person in annotators.values()),
        judgments_needed=sum(row.wanted * row.number for row in kinds),
        judgments_missing=missing,
        annotators=annotators,
        models=count_answers(connection, campaign),
        skipped=skipped,
        warnings=warnings,
        forecast=expected,
        spent=spent(connection, campaign, rates),
        closest_pairs=closest_pairs(campaign, annotations.counted(), sequential_test),
        winner=sequential_test,
    )


def _beyond_the_limit(
    connection: Connection, campaign: Campaign, linked: set[int], to_join: int, missing: int
) -> int:
    """How many of the missing judgments `max_items_per_annotator` leaves nobody to give."""
    if (limit := campaign.settings.max_items_per_annotator) is None:
        return 0
    done = sum(connection.scalars(select(_JUDGED).where(t.annotator.c.id.in_(linked))))
    return max(missing + done - limit * (len(linked) + to_join), 0)


_JUDGED = (
    select(func.count())
    .where(t.judgment.c.annotator_id == t.annotator.c.id, t.judgment.c.showing == 0, LATEST)
    .correlate(t.annotator)
    .scalar_subquery()
)


def _linked_annotators(connection: Connection, campaign: Campaign) -> set[int]:
    """Those who can still be handed work."""
    query = (
        select(t.annotator.c.id)
        .join(t.token)
        .where(t.annotator.c.campaign_id == campaign.id, t.annotator.c.excluded_at.is_(None))
        .where(t.token.c.role == "annotator", t.token.c.revoked_at.is_(None))
        .outerjoin(member, member.c.annotator_id == t.annotator.c.id)
        .where(member.c.ending.is_(None))
        .where(member.c.max_batches.is_(None) | (member.c.batches < member.c.max_batches))
    )
    if limit := campaign.settings.max_items_per_annotator:
        query = query.where(limit > _JUDGED)
    return set(connection.scalars(query))


def _skipped_items(connection: Connection, campaign: Campaign, linked: set[int]) -> list[SkippedItem]:
    skips = (
        select(*t.assignment.c["item_id", "annotator_id", "skip_reason"])
        .join(t.item)
        .where(t.item.c.campaign_id == campaign.id, REAL_WORK, SKIPPED, t.assignment.c.showing == 0)
    )
    item_ids = skips.with_only_columns(t.assignment.c.item_id).correlate(None)
    reasons, through = defaultdict(list), defaultdict(set)
    for item_id, annotator, reason in connection.execute(skips.order_by(t.assignment.c.id)):
        reasons[item_id].append(reason)
        through[item_id].add(annotator)
    judged = select(*t.judgment.c["item_id", "annotator_id"]).where(
        t.judgment.c.item_id.in_(item_ids), LATEST
    )
    for item_id, annotator in connection.execute(judged):
        through[item_id].add(annotator)
    items = (
        select(
            *t.item.c["id", "translation"],
            t.segment.c.key,
            (t.item.c.target + t.item.c.extra - FILLED).label("missing"),
        )
        .join(t.segment)
        .where(t.item.c.id.in_(item_ids))
        .order_by(t.segment.c.position, t.item.c.id)
    )
    return [
        SkippedItem(
            segment=item.key,
            translation=item.translation,
            skips=len(reasons[item.id]),
            reasons=[reason for reason in reasons[item.id] if reason],
            missing=max(item.missing, 0),
            set_aside=item.missing > 0 and linked <= through[item.id],
        )
        for item in connection.execute(items)
    ]
