"""How a wanted draft differs from the stored campaign, and which differences its judgments forbid.

Nothing here reads or writes the database.
"""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, repeat, zip_longest
from operator import attrgetter
from typing import Any, Literal

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.changes.wordings import changes_of_meaning, reworded
from mteval.campaigns.corpus import comparable, segment_identity
from mteval.campaigns.creation.draft import Draft
from mteval.campaigns.creation.sampling import Sample, draw_sample, grown, shrunk, units_of
from mteval.data.corpus import Corpus, SegmentRecord
from mteval.errors import ConflictError, listed, plural, with_command
from mteval.formats.suites.phenomena import in_branches

#: These decide what is handed out next, or how answers are summed up. Any other setting, a new one too,
#: may bear on what a stored judgment means, and is fixed from the first judgment on.
_FREE = {
    *("sample", "phenomena", "judgments_per_item", "overlap", "batch_size", "lease_minutes"),
    *("max_items_per_annotator", "background"),
    *("layout", "translations_per_screen", "consensus", "adjust_annotators", "recheck", "tokenize"),
    *("prefill", "prefill_blank"),
    *("adjudication", "quality", "training", "crowd", "study", "goal"),
    "page_language",
}
#: The settings on which the draw of a sample depends.
_DRAW = {"sample", "phenomena", "seed", "unit", "segments_per_screen"}
_LONGEST_SHOWN = 60

#: What a command may take out of a campaign although it has been judged.
MayRetire = Literal["nothing", "segments", "systems"]
#: By system and segment id. Two translations of a segment can share an item if their versions are equal.
Versions = dict[str, dict[str, Hashable]]


def is_free(key: str) -> bool:
    """Whether a setting may change after the first judgment. ``key`` is as in ``quality.check_rate``."""
    return key.partition(".")[0] in _FREE


@dataclass(frozen=True)
class Difference:
    """Segments go by the ids that users see, and systems by their names in ``new``."""

    campaign: Campaign
    old: Draft
    new: Draft
    old_queue_positions: dict[str, int]
    #: Whether the campaign has any judgment, and the segments that have one, by each system's stored name.
    judged: bool
    judged_outputs: dict[str, set[str]]
    #: Whether all its judgments are set aside or withdrawn.
    disowned: bool = False
    #: Set after an undo, when nothing differs: the draft and queue positions that the items were planned for.
    planned_for: tuple[Draft, dict[str, int]] | None = None

    @cached_property
    def settings(self) -> dict[str, str]:
        """How each changed setting changes: ``from 3 to 5``."""
        was, now = (dict(_flat(each.settings.model_dump(mode="json"))) for each in (self.old, self.new))
        return {
            key: f"from {_shown(was.get(key))} to {_shown(now.get(key))}"
            for key in was | now
            if was.get(key) != now.get(key)
        }

    @cached_property
    def fixed_settings(self) -> list[str]:
        return [f"{key} {change}" for key, change in self.settings.items() if not is_free(key)]

    @cached_property
    def meanings(self) -> list[str]:
        return changes_of_meaning(self.old.protocol, self.new.protocol)

    @cached_property
    def words(self) -> list[str]:
        old, new = self.old.protocol, self.new.protocol
        return reworded(old, new) if old.name == new.name else []

    @cached_property
    def before(self) -> dict[str, SegmentRecord]:
        return {record.id: record for record in self.old.corpus.segments}

    @cached_property
    def after(self) -> dict[str, SegmentRecord]:
        return {record.id: record for record in self.new.corpus.segments}

    def _differing(self, part: Callable[[SegmentRecord], object]) -> list[str]:
        was = self.before
        return [key for key, now in self.after.items() if key in was and part(now) != part(was[key])]

    @cached_property
    def added(self) -> list[str]:
        return [key for key in self.after if key not in self.before]

    @cached_property
    def removed(self) -> list[str]:
        return [key for key in self.before if key not in self.after]

    @cached_property
    def rewritten(self) -> list[str]:
        """The segments with another source or question."""
        return self._differing(segment_identity)

    @cached_property
    def _regrouped(self) -> set[str]:
        """The stored segments that are judged with other segments than before, in another document."""
        was, now = (units_of(self.new.settings, each.corpus.segments) for each in (self.old, self.new))
        return {key for name, unit in was.items() if now.get(name) != unit for key in unit}

    def _other_lines(self, stored: str, name: str) -> list[str]:
        was = dict(zip(self.before, self.old.corpus.outputs[stored], strict=True))
        lines = zip(self.after, self.new.corpus.outputs[name], strict=True)
        return [key for key, line in lines if key in was and comparable(was[key]) != comparable(line)]

    @cached_property
    def stored_names(self) -> dict[str, str]:
        """The stored name of each system that stays. One whose lines stand under a new name is renamed."""
        old, new = self.old.corpus.outputs, self.new.corpus.outputs
        names = {name: name for name in old if name in new}
        for stored in (name for name in old if name not in new):
            same = [name for name in new if name not in names and not self._other_lines(stored, name)]
            if len(same) == 1:
                names[same[0]] = stored
        return names

    @cached_property
    def added_systems(self) -> list[str]:
        return [name for name in self.new.corpus.outputs if name not in self.stored_names]

    @cached_property
    def removed_systems(self) -> list[str]:
        return [name for name in self.old.corpus.outputs if name not in self.stored_names.values()]

    @cached_property
    def retranslated(self) -> dict[str, list[str]]:
        return {name: self._other_lines(stored, name) for name, stored in self.stored_names.items()}

    @cached_property
    def outdated_scores(self) -> dict[str, set[str]]:
        """Each system's stored segments that leave, or whose source, references or translation change."""
        scored = self._differing(lambda record: (comparable(record.source), _references(record)))
        return {name: {*self.removed, *scored, *keys} for name, keys in self.retranslated.items()}

    @cached_property
    def old_versions(self) -> Versions:
        versions = _versions(self.old)
        return {name: versions[stored] for name, stored in self.stored_names.items()}

    @cached_property
    def versions(self) -> Versions:
        return _versions(self.new)

    @cached_property
    def _judged_segments(self) -> set[str]:
        return set().union(*self.judged_outputs.values())

    @cached_property
    def sample(self) -> Sample:
        """That of a new campaign until something is judged. After that, the stored one grown or shrunk."""
        settings, corpus = self.new.settings, self.new.corpus
        if not self.judged:
            return draw_sample(settings, corpus)
        moved = self.added or self._regrouped or self.rewritten or self._differing(attrgetter("phenomenon"))
        if not moved and _DRAW.isdisjoint(self.settings):
            return Sample(self.old_queue_positions)
        # A judged sentence does not leave only because it is filed under another phenomenon.
        pinned = set() if "phenomena" in self.settings else self._judged_segments.difference(self.rewritten)
        queue_positions = {
            key: queue_position
            for key, queue_position in self.old_queue_positions.items()
            if key not in self._regrouped
            and (key in pinned or in_branches(self.after[key].phenomenon, settings.phenomena))
        }
        # A suite ranks nothing, so its sample need not be even, and a new sentence is there to be judged.
        queue_positions = grown(
            settings, corpus, queue_positions, first=set(self.added) if corpus.is_suite else ()
        )
        if "sample" in self.settings:
            return shrunk(settings, corpus, queue_positions, self._judged_segments)
        return Sample(queue_positions)

    @property
    def queue_positions(self) -> dict[str, int]:
        return self.sample.queue_positions

    @property
    def changes_items(self) -> bool:
        """False where items, outputs and targets are sure to stay as they are."""
        planned = not self.settings.keys().isdisjoint({"judgments_per_item", "overlap", "phenomena"})
        planned |= self.new.protocol.compares and "translations_per_screen" in self.settings
        texts = self.old.corpus != self.new.corpus or self.queue_positions != self.old_queue_positions
        return bool(self.planned_for or planned or texts or self.fixed_settings or self.meanings)

    def check(self, may_retire: MayRetire = "nothing") -> None:
        """Raise `ConflictError`, with every reason, if stored judgments would no longer mean the same."""
        self.check_meaning()
        self._refuse(list(self._refusals(may_retire)) if self.judged else [])

    def check_meaning(self) -> None:
        """As `check`, for the settings and the questions alone."""
        changes = [*([] if self.disowned else self.fixed_settings), *self.meanings] if self.judged else []
        self._refuse([f"It changes {each}." for each in changes])

    def _refuse(self, reasons: list[str]) -> None:
        if reasons:
            name = self.campaign.name
            head = f'Nothing was changed, since the judgments of "{name}" would no longer mean the same:'
            raise ConflictError("\n  ".join([head, *reasons]))

    @cached_property
    def changes_texts(self) -> bool:
        """Whether what was judged or scored before it may be something else after it."""
        segments = self.old.corpus.segments != self.new.corpus.segments
        return bool(segments or any(self.retranslated.values()) or self.fixed_settings or self.meanings)

    def subjects(self) -> tuple[list[str], list[str]]:
        """What the change is about and what it needs, as `mteval.campaigns.changes.log` has them."""
        systems = [*self.added_systems, *self.removed_systems]
        renamed = (name for both in self.stored_names.items() if len(set(both)) > 1 for name in both)
        parts = {
            "texts": self.changes_texts,
            "sample": self.queue_positions != self.old_queue_positions,
            "wording": self.words or self.meanings,
            "consent": "crowd.consent" in self.settings,
            "gold": self.old.known != self.new.known,
            "modules": self.old.handling != self.new.handling,
        }
        about = [
            *(name for name, changed in parts.items() if changed),
            *(f"setting {key.partition('.')[0]}" for key in self.settings),
            *(f"system {name}" for name in systems),
            *(f"label {name}" for name in (*systems, *renamed)),
        ]
        needs = ["texts"] if systems or parts["sample"] or parts["gold"] else []
        if self.changes_texts:
            needs += ["system", "metric", "sample", "gold"]
        if self.disowned and self.fixed_settings:
            needs += ["set-aside", "import"]
        return about or ["texts"], needs

    def _refusals(self, may_retire: MayRetire) -> Iterator[str]:
        faults = [] if may_retire == "segments" else list(self._segment_refusals())
        yield from faults
        for name in self.removed_systems if may_retire != "systems" else ():
            yield (
                f'The system "{name}" is missing. Name it under [systems], '
                "or take it out " + with_command("remove-system") + "."
            )
        replaced = {*self.removed, *self.rewritten}
        for name, stored in self.stored_names.items() if not faults else ():
            was, now, lines = self.old_versions[name], self.versions[name], set(self.retranslated[name])
            judged = self.judged_outputs[stored] - replaced
            if hit := [
                key for key in self.before if key in judged and (key in lines or was[key] != now[key])
            ]:
                yield (
                    f'The text of "{stored}" is not the one that was judged: {_segments(hit)}. '
                    "Put the text back, and give the new version a name of its own."
                )
        left_out = self._judged_segments - replaced - self._regrouped - self.queue_positions.keys()
        if self.sample.too_large:
            size = len(self.queue_positions)
            yield f"sample cannot fall to {self.new.settings.sample:,}, since {size:,} are judged."
        elif hit := [key for key in self.before if key in left_out]:
            yield f"phenomena would leave out what is judged: {_segments(hit)}."

    def _segment_refusals(self) -> Iterator[str]:
        if self.old.corpus.is_suite:
            advice = "Revise the suite " + with_command("suite update") + "."
        else:
            advice = "Put the text back. New segments go at the end of the files."
        shown = self._differing(_references) if self.new.settings.show_references else []
        faults = {
            "The source or question is not the one that was judged": self.rewritten,
            "Judged text is missing from the test set": self.removed,
            "A document that was judged has other segments now": [
                key for key in self.after if key in self._regrouped
            ],
            "The image, audio or video is not the one that annotators were shown": [
                key for key in self._differing(attrgetter("media")) if self.before[key].media
            ],
            "A reference that annotators were shown has changed": [
                key
                for key in shown
                if not _extends(_references(self.after[key]), _references(self.before[key]))
            ],
        }
        for fault, keys in faults.items():
            if hit := [key for key in keys if key in self._judged_segments]:
                yield f"{fault}: {_segments(hit)}.  " + advice

    def changes(self) -> Iterator[str]:
        """A sentence for each change, but for those of hidden checks and training items."""
        yield from (f"Changed {key} {change}." for key, change in self.settings.items())
        yield from (f"Changed {each}." for each in self.meanings)
        if self.words:
            yield f"Corrected the wording of {listed(self.words)}."
        of_segments = {
            "Added": self.added,
            "Removed": self.removed,
            "Changed the source or question of": self.rewritten,
            **self._reference_changes(),
            "Changed the note of": self._differing(attrgetter("note")),
            "Changed the glossary terms of": self._differing(attrgetter("terms")),
            "Changed the media of": self._differing(attrgetter("media")),
            "Changed the document or domain of": self._differing(attrgetter("document", "domain")),
            "Changed the phenomenon or details of": self._differing(attrgetter("phenomenon", "details")),
        }
        yield from (f"{what} {_segments(keys)}." for what, keys in of_segments.items() if keys)
        if [*filter(self.after.get, self.before)] != [*filter(self.before.get, self.after)]:
            yield "Changed the order of the segments."
        yield from (f'Removed the system "{name}".' for name in self.removed_systems)
        for name, stored in self.stored_names.items():
            if name != stored:
                yield f'Renamed the system "{stored}" to "{name}".'
            if self.retranslated[name]:
                yield f'Changed the text of "{name}" in {_segments(self.retranslated[name])}.'
        yield from (f'Added the system "{name}".' for name in self.added_systems)
        if self.queue_positions.keys() != self.old_queue_positions.keys():
            joined, left = (
                len(self.queue_positions.keys() - self.old_queue_positions),
                len(self.old_queue_positions.keys() - self.queue_positions),
            )
            size = plural(len(self.queue_positions), "segment")
            yield f"The sample has {size}: {joined:,} joined it and {left:,} left."
        if self.old.handling != self.new.handling:
            yield "Changed the suite's module check list."

    def _reference_changes(self) -> dict[str, list[str]]:
        """Which references are added, removed or replaced, and in which of the segments that stay."""
        keys = self._differing(_references) and [key for key in self.after if key in self.before]
        was, now = (
            list(zip_longest(*(_references(records[key]) for key in keys)))
            for records in (self.before, self.after)
        )
        changes = {}
        for _, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
            for old, new in zip_longest(range(start, end), range(new_start, new_end)):
                if old is None:
                    changes[f"Added reference {new + 1} to"] = keys
                elif new is None:
                    changes[f"Removed reference {old + 1} from"] = keys
                else:
                    lines = zip(keys, was[old], now[new], strict=True)
                    changes[f"Replaced reference {old + 1} in"] = [key for key, a, b in lines if a != b]
        return changes

    def warnings(self) -> Iterator[str]:
        context = self._differing(attrgetter("note", "terms", "media"))
        judged = self._judged_segments.difference(self.rewritten)
        if hit := [key for key in context if key in judged]:
            yield f"The judgments so far were made with other context, and still count: {_segments(hit)}."
        partial = self.new.settings.sample and len(self.queue_positions) < len(self.after)
        if self.judged and self.added and partial and not self.new.corpus.is_suite:
            drawn = sum(key in self.queue_positions for key in self.added)
            yield (
                f"The sample keeps its segments, so it has {drawn:,} of the {len(self.added):,} new "
                "ones and is no even draw from the larger test set. Remove sample to judge all."
            )


def _versions(draft: Draft) -> Versions:
    """A version is the line without the spaces around it, or the whole document where those are judged."""
    sources = {record.id: comparable(record.source) for record in draft.corpus.segments}
    documents = [unit for unit in units_of(draft.settings, draft.corpus.segments).values() if len(unit) > 1]
    versions: Versions = {}
    for name, texts in draft.corpus.outputs.items():
        versions[name] = own = {
            key: version_of(draft, key, text) for key, text in zip(sources, texts, strict=True)
        }
        for keys in documents:
            whole = json.dumps([(sources[key], own[key]) for key in keys])
            own.update(dict.fromkeys(keys, hashlib.sha256(whole.encode()).digest()))
    return versions


def version_of(draft: Draft, segment: str, translation: str) -> Hashable:
    """The version of a translation that is judged without its document.

    Spans count a system's own characters, so where people mark any, only the very same ones are shared.
    """
    marked = any(question.has_spans for question in draft.protocol.questions)
    return segment, translation.rstrip() if marked else comparable(translation).strip()


def spelt_as_stored(new: Draft, old: Draft) -> Draft:
    """A text that is the same but for its Unicode form stays as it is stored, since spans count that."""

    if not old.corpus.segments or old.corpus == new.corpus:
        return new

    def kept(text: str, stored: str | None) -> str:
        return stored if stored and stored != text and comparable(stored) == comparable(text) else text

    def segment(now: SegmentRecord) -> SegmentRecord:
        then = was.get(now.id, now)
        references = tuple(map(kept, now.references, chain(then.references, repeat(None))))
        return replace(now, source=kept(now.source, then.source), references=references)

    was, ids = {each.id: each for each in old.corpus.segments}, [each.id for each in new.corpus.segments]
    outputs = dict(new.corpus.outputs)
    for name, lines in old.corpus.outputs.items():
        stored = [*map(dict(zip(was, lines, strict=True)).get, ids)]
        # A system that is gone may be back under any of the new names.
        for heir in [name] if name in outputs else outputs.keys() - old.corpus.outputs.keys():
            texts = [*map(kept, outputs[heir], stored)]
            if heir == name or all(line in (None, text) for line, text in zip(stored, texts, strict=True)):
                outputs[heir] = texts
    corpus = Corpus([*map(segment, new.corpus.segments)], outputs)
    return new if corpus == new.corpus else replace(new, corpus=corpus)


def _references(record: SegmentRecord) -> list[str]:
    return [*map(comparable, record.references)]


def _extends(longer: Sequence[str], start: Sequence[str]) -> bool:
    return longer[: len(start)] == start


def _segments(keys: list[str]) -> str:
    return f"{plural(len(keys), 'segment')} ({listed(keys, 5)})"


def _flat(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _shown(value: object) -> str:
    if value in (None, "", []):
        return "none"
    if isinstance(value, str) and len(value) > _LONGEST_SHOWN:
        value = value[:_LONGEST_SHOWN] + "..."
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")
