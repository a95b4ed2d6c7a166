"""The sequential test for the best system: running the interim analyses that are due, and revising them.

All of it follows from what is stored and the campaign's seed, under the campaign's lock, so every server
decides alike.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.changes.log import log_change
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.annotations import load_annotations
from mteval.campaigns.judgments.counting import IN_THE_FIGURES, ITS_OUTPUTS
from mteval.campaigns.records import SequentialTest, Stop
from mteval.campaigns.settings import Settings
from mteval.campaigns.winner.stopping import LACKS_JUDGMENTS, follow_stops, has_run_out
from mteval.data.annotations import Annotations
from mteval.data.arrays import Ints, Mask
from mteval.data.options import ENOUGH_DOCUMENTS
from mteval.data.tasks import Tasks
from mteval.errors import listed
from mteval.stats.consensus.deciding import decide
from mteval.stats.ranking.standings import Standings, compare_systems
from mteval.stats.ranking.stopping import SHARES, Defeat, defeats, interim_level, interim_size
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.tables.winner import countdown, interim_analysis, stop


@dataclass(frozen=True)
class Evidence:
    settings: Settings
    annotations: Annotations
    #: (sampled segments,) each one's queue position.
    queue_positions: Ints

    def among(self, segments: Collection[str]) -> Mask:
        return pd.Index(self.annotations.tasks.segments).isin(segments)

    def standings(self, within: Mask) -> Standings:
        """As the report would compare the systems if only these segments were judged."""
        consensus = decide(self.annotations.within(within[:, None]), self.settings.consensus)
        units, settings = final_units(self.annotations.tasks), self.settings
        return compare_systems(consensus, units, settings.seed, adjust=settings.adjust_annotators)

    def digest(self, standings: Standings, systems: Sequence[str]) -> str:
        """Equal as long as a test of these systems would give the same."""
        return standings.digest([at for at, name in enumerate(standings.tasks.systems) if name in systems])


def final_units(tasks: Tasks) -> Ints:
    """What the report on the whole sample will resample, which holds from the first analysis on."""
    return tasks.units("document" if tasks.document.max(initial=-1) + 1 >= ENOUGH_DOCUMENTS else "segment")


def load_evidence(connection: Connection, campaign: Campaign) -> Evidence:
    queue_positions = connection.scalars(
        select(t.segment.c.turn)
        .where(t.segment.c.campaign_id == campaign.id, t.segment.c.turn.is_not(None))
        .order_by(t.segment.c.position)
    ).all()
    return Evidence(
        campaign.settings, load_annotations(connection, campaign), np.array(queue_positions, dtype=np.int64)
    )


def load_sequential_test(connection: Connection, campaign: Campaign) -> SequentialTest | None:
    """None unless the campaign seeks the winner."""
    if campaign.settings.goal != "winner":
        return None
    systems = system_ids(connection, campaign)
    made = (
        select(stop, t.system.c.name, interim_analysis.c.number, interim_analysis.c.sample)
        .select_from(stop.join(t.system).join(interim_analysis, interim_analysis.c.id == stop.c.look_id))
        .where(stop.c.campaign_id == campaign.id)
        .order_by(stop.c.id)
    )
    latest = {
        row.name: Stop(
            system=row.name,
            look=row.number,
            percent=SHARES[row.number],
            segments=interim_size(row.number, row.sample),
            rival=row.rival,
            gap=row.gap,
            level=interim_level(row.number, len(systems)),
            time=row.created_at,
            undone_by=row.undone_by,
        )
        for row in connection.execute(made)
    }
    in_order = sorted((latest[name] for name in systems if name in latest), key=lambda each: each.look)
    stopped = {each.system: each for each in in_order if not each.undone_by}
    contenders = [name for name in systems if name not in stopped]
    looks, sample, saved = connection.execute(
        select(
            select(func.count())
            .where(interim_analysis.c.campaign_id == campaign.id, interim_analysis.c.in_force)
            .scalar_subquery(),
            select(func.count(t.segment.c.turn))
            .where(t.segment.c.campaign_id == campaign.id)
            .scalar_subquery(),
            select(func.sum(t.item.c.planned - t.item.c.target))
            .where(t.item.c.campaign_id == campaign.id)
            .scalar_subquery(),
        )
    ).one()
    if len(contenders) == 1:
        # With nobody left to test, the analyses that found the winner are not taken again.
        looks = max([looks, *(each.look for each in stopped.values())])
    over = len(contenders) == 1 or looks == len(SHARES)
    return SequentialTest(
        contenders=contenders,
        stopped=list(stopped.values()),
        undone=[each for each in in_order if each.undone_by],
        looks=looks,
        next_look_segments=None if over else interim_size(looks + 1, sample),
        judgments_saved=saved or 0,
    )


def analyze_if_due(
    connection: Connection, campaign: Campaign, cause: str = "a new or corrected answer"
) -> None:
    if has_run_out(connection, campaign):
        review(connection, campaign, cause)


def review(connection: Connection, campaign: Campaign, cause: str) -> list[str]:
    """Run the analyses that are due, and check earlier stops against the judgments as they are now.

    Whatever changes judgments, systems or settings in bulk calls this. ``cause`` names it: "an import".

    Returns a sentence for each system that is stopped or comes back, and puts those in the change log.
    """
    if (before := load_sequential_test(connection, campaign)) is None:
        return []
    _Review(connection, campaign).run(cause)
    return tell_news(connection, campaign, before)


def tell_news(connection: Connection, campaign: Campaign, before: SequentialTest | None) -> list[str]:
    """Log and return how the sequential test has changed since ``before``."""
    after = load_sequential_test(connection, campaign)
    news = _news(before, after) if before and after else []
    for sentence in news:
        log_change(connection, campaign, sentence)
    return news


def _news(before: SequentialTest, after: SequentialTest) -> list[str]:
    """A sentence for each system that was stopped or came back. One that did both gets none."""
    was_stopped = {each.system for each in before.stopped}
    back = zip(after.undone, after.warnings(), strict=True)
    news = [sentence for each, sentence in back if each.system in was_stopped]
    unstopped = was_stopped.intersection(after.contenders).difference(each.system for each in after.undone)
    news += [f'"{name}" is a contender again.' for name in sorted(unstopped)]
    news += [each.sentence() for each in after.stopped if each.system not in was_stopped]
    ended = after.next_look_segments is None and (news or before.next_look_segments is not None)
    return [*news, after.verdict()] if ended else news


class _Review:
    """Systems are positions in `Tasks.systems`."""

    def __init__(self, connection: Connection, campaign: Campaign) -> None:
        self.connection, self.campaign = connection, campaign
        self.evidence = load_evidence(connection, campaign)
        self.names, self.sample = self.evidence.annotations.tasks.systems, len(self.evidence.queue_positions)
        self.ids = list(system_ids(connection, campaign).values())
        ours = (
            select(interim_analysis)
            .where(interim_analysis.c.campaign_id == campaign.id)
            .order_by(interim_analysis.c.number, interim_analysis.c.id)
        )
        self.analyses = connection.execute(ours).all()
        standing = select(stop).where(stop.c.campaign_id == campaign.id, stop.c.undone_by.is_(None))
        #: The id of the analysis that stopped each system.
        self.stopped = {self.ids.index(row.system_id): row.look_id for row in connection.execute(standing)}

    @property
    def contenders(self) -> list[int]:
        return [at for at in range(len(self.names)) if at not in self.stopped]

    def run(self, cause: str) -> None:
        changed = {each.id for each in self.analyses if self._has_changed(each)}
        for each in self.analyses:
            # The stops of one that is no longer in force were last checked on other judgments than its own.
            if each.id in changed or not each.in_force:
                self._check_stops(each, cause)
        if not self.contenders:
            self._undo(list(self.stopped), cause)
        lacking, to_go = self._lacking(), None
        kept = self._analyses_in_force(changed, self._unfinished(lacking))
        seen = self.evidence.among(kept[-1].segments if kept else [])
        for number in list(SHARES)[len(kept) :]:
            if len(self.contenders) < 2:
                break
            complete = seen | ~self._unfinished(lacking)
            if (short := interim_size(number, self.sample) - int(complete.sum())) > 0:
                to_go = short
                break
            self._run_analysis(number, seen := self._choose(number, seen, complete))
        self._set_countdown(to_go)
        follow_stops(self.connection, self.campaign)

    def _has_changed(self, earlier: t.AnyRow) -> bool:
        standings = self.evidence.standings(self.evidence.among(earlier.segments))
        return bool(self.evidence.digest(standings, earlier.systems) != earlier.digest)

    def _check_stops(self, earlier: t.AnyRow, cause: str) -> None:
        """A stop stands while its analysis's segments bear it out.

        A new size of sample moves every analysis.
        """
        if not (losers := [at for at, look_id in self.stopped.items() if look_id == earlier.id]):
            return
        before = {each.id for each in self.analyses if each.number < earlier.number}
        rivals = [at for at in range(len(self.names)) if self.stopped.get(at) not in before]
        found = {}
        if earlier.sample == self.sample:
            standings = self.evidence.standings(self.evidence.among(earlier.segments))
            found = defeats(standings, earlier.number, losers, rivals)
        for at, defeat in found.items():
            its = update(stop).where(stop.c.system_id == self.ids[at], stop.c.undone_by.is_(None))
            self.connection.execute(its.values(self._columns(defeat)))
        self._undo([at for at in losers if at not in found], cause)

    def _undo(self, systems: list[int], cause: str) -> None:
        for at in systems:
            its = update(stop).where(stop.c.system_id == self.ids[at], stop.c.undone_by.is_(None))
            self.connection.execute(its.values(undone_by=cause))
            del self.stopped[at]

    def _analyses_in_force(self, changed: set[int], unfinished: Mask) -> list[t.AnyRow]:
        """The analyses that stand: those before the first that has changed, or lacks a contender or a
        judgment.

        The rest are due again.
        """
        kept, names = [], {self.names[at] for at in self.contenders}
        for each in (each for each in self.analyses if each.in_force):
            waits = unfinished[self.evidence.among(each.segments)].any()
            if each.id in changed or waits or not names <= set(each.systems):
                break
            kept.append(each)
        rest = (
            interim_analysis.c.campaign_id == self.campaign.id,
            interim_analysis.c.id.not_in([each.id for each in kept]),
        )
        self.connection.execute(update(interim_analysis).where(*rest).values(in_force=False))
        self.connection.execute(
            delete(interim_analysis).where(*rest, interim_analysis.c.id.not_in(select(stop.c.look_id)))
        )
        return kept

    def _lacking(self) -> Mask:
        """(tasks,) it still waits for a judgment."""
        query = select(t.item.c.id).where(t.item.c.campaign_id == self.campaign.id, LACKS_JUDGMENTS)
        tasks = self.evidence.annotations.tasks
        return np.isin(tasks.ids, self.connection.scalars(query).all())

    def _unfinished(self, lacking: Mask) -> Mask:
        """(segments,) a contender's translation is ``lacking``, or a pair of contenders' translations is."""
        tasks, running = self.evidence.annotations.tasks, self.contenders
        wanted = np.isin(np.arange(tasks.items), tasks.item_of[:, running])
        if len(tasks.pairs):
            wanted = np.append(wanted, np.isin(tasks.pairs, tasks.text_of[:, running]).all(axis=1))
        return np.isin(np.arange(self.sample), tasks.segment[lacking & wanted])

    def _choose(self, number: int, seen: Mask, complete: Mask) -> Mask:
        """The first complete segments of the queue.

        An interim analysis that is taken again prefers those that it had.
        """
        had = self.evidence.among(
            [key for each in self.analyses if each.number <= number for key in each.segments]
        )
        order = np.lexsort((self.evidence.queue_positions, ~had, ~seen, ~complete))
        return np.isin(np.arange(self.sample), order[: interim_size(number, self.sample)])

    def _run_analysis(self, number: int, within: Mask) -> None:
        standings, running = self.evidence.standings(within), self.contenders
        names = [self.names[at] for at in running]
        row = {
            "campaign_id": self.campaign.id,
            "number": number,
            "sample": self.sample,
            "segments": [
                self.evidence.annotations.tasks.segments[at] for at in np.flatnonzero(within).tolist()
            ],
            "systems": names,
            "digest": self.evidence.digest(standings, names),
        }
        [look_id] = insert_with_ids(self.connection, interim_analysis, [row])
        found = defeats(standings, number, running, running)
        # Pairs that share different segments can beat one another in a circle.
        if len(found) == len(running):
            return
        made = {"campaign_id": self.campaign.id, "look_id": look_id, "created_at": time.time()}
        for at, defeat in found.items():
            self.connection.execute(
                insert(stop), {**made, "system_id": self.ids[at], **self._columns(defeat)}
            )
            self.stopped[at] = look_id

    def _columns(self, defeat: Defeat) -> dict[str, object]:
        return {"rival": self.names[defeat.rival], "gap": defeat.gap, "p_value": defeat.p_value}

    def _set_countdown(self, segments: int | None) -> None:
        ours = self.campaign.id
        keys = self.connection.scalars(
            select(interim_analysis.c.segments).where(interim_analysis.c.campaign_id == ours)
        )
        last_turn = self.evidence.queue_positions[
            self.evidence.among([key for each in keys for key in each])
        ].max(initial=-1)
        self.connection.execute(delete(countdown).where(countdown.c.campaign_id == ours))
        self.connection.execute(
            insert(countdown), {"campaign_id": ours, "segments": segments, "last_turn": int(last_turn)}
        )


#: Besides the sample's size, these decide what an interim analysis tests.
_TESTED_BY = ("consensus", "adjust_annotators", "judgments_per_item", "overlap")
_CALLED_OFF = "a change of goal"


def follow_update(
    connection: Connection, old: Campaign, new: Campaign, cause: str, *, resized: bool
) -> list[str]:
    """Once a change is stored. ``resized`` says that the sample has another size. Returns warnings."""
    if new.settings.goal != "winner":
        return _call_off(connection, old) if old.settings.goal == "winner" else []
    redesigned = resized or any(
        getattr(old.settings, key) != getattr(new.settings, key) for key in _TESTED_BY
    )
    warnings = []
    if redesigned and connection.scalar(select(exists().where(interim_analysis.c.campaign_id == old.id))):
        warnings.append(
            "The sequential test restarts under the new design. If the results so far prompted this change, "
            "the risk of stopping the best system is no longer held to 5%."
        )
    return [*warnings, *review(connection, new, cause)]


def _call_off(connection: Connection, campaign: Campaign) -> list[str]:
    """Every system gets its assignments back. The stops stay on record, for `still_cut_short`."""
    sequential_test = load_sequential_test(connection, campaign)
    standing = update(stop).where(stop.c.campaign_id == campaign.id, stop.c.undone_by.is_(None))
    connection.execute(standing.values(undone_by=_CALLED_OFF))
    connection.execute(
        update(interim_analysis).where(interim_analysis.c.campaign_id == campaign.id).values(in_force=False)
    )
    connection.execute(delete(countdown).where(countdown.c.campaign_id == campaign.id))
    follow_stops(connection, campaign)
    if not (sequential_test and sequential_test.judgments_saved):
        return []
    names = listed((each.system for each in sequential_test.stopped), 30)
    news = (
        f"No longer stopped: {names}. Their scores decided how "
        "much of them was judged, so they have no rank or p-value until the rest is judged."
    )
    log_change(connection, campaign, news)
    return [news]


def still_cut_short(connection: Connection, campaign: Campaign) -> list[str]:
    """After a change of goal: the systems that were stopped, and still lack part of the sample of then."""
    stopped = (
        select(t.system.c.id, t.system.c.name, func.max(interim_analysis.c.sample))
        .select_from(stop.join(t.system).join(interim_analysis, interim_analysis.c.id == stop.c.look_id))
        .where(stop.c.campaign_id == campaign.id, stop.c.undone_by == _CALLED_OFF)
        .group_by(t.system.c.id, t.system.c.name)
        .order_by(t.system.c.id)
    )
    counts = select(func.count(), func.count().filter(LACKS_JUDGMENTS)).join_from(
        t.output, t.item, ITS_OUTPUTS
    )
    names = []
    for key, name, sample in connection.execute(stopped).all():
        items, lacking = connection.execute(counts.where(t.output.c.system_id == key, IN_THE_FIGURES)).one()
        if lacking and items - lacking < sample:
            names.append(name)
    return names
