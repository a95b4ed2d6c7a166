"""What a plan assumes: stated rates, or what a pilot campaign showed."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from mteval.errors import InputError, listed, plural
from mteval.report.agreement.panel import LabelledQuestion, panel_of_votes
from mteval.report.document.names import question_titles
from mteval.report.options import Unit
from mteval.stats.agreement.coefficients import why_undefined
from mteval.stats.agreement.labels import Labels, Level
from mteval.stats.agreement.precision import Simulate
from mteval.stats.agreement.simulation import copying_raters, labels_of, redrawn
from mteval.stats.agreement.sums import alpha_statistic, sample_figures
from mteval.stats.arrays import Floats, Ints
from mteval.stats.noise import Spread, rounding, spread_of_rates, spread_of_votes
from mteval.stats.power import Differences, IndependentFlaws, ObservedDifferences

if TYPE_CHECKING:
    from mteval.report.study import Study

#: A smaller pilot gives a rough plan.
FEW_SEGMENTS = 30
#: A pilot's noise is taken from at most so many votes an item.
_MOST_VOTES = 10


@dataclass(frozen=True)
class Rates:
    #: About that of the GAE paper, whose four models score 80.8 on average.
    flaw_rate: float = 0.2
    questions: int = 9
    alpha: float = 0.5
    judgments_per_item: int = 3


@dataclass(frozen=True)
class SimulatedQuestion:
    id: str
    level: Level
    simulate: Simulate
    #: The same, but of items with two judgments or more alone.
    simulate_repeated: Simulate
    alpha: float


@dataclass(frozen=True)
class Basis:
    #: The pilot's name. None for stated rates.
    pilot: str | None
    systems: int
    items_per_segment: float
    judgments_per_item: int
    #: The mean time of a judgment, where the pilot was timed.
    seconds: float | None
    #: None where nothing shows how scores differ.
    differences: Differences | None
    #: Those that have an alpha.
    questions: Sequence[SimulatedQuestion]
    description: str
    warnings: Sequence[str]
    #: How much of the differences is the annotators' noise. None where nothing shows it.
    spread: Spread | None
    #: The share of the segments that get ``judgments_per_item``.
    overlap: float = 1
    #: What `differences` and `questions` draw, and the mean number of segments in one.
    resampled: Unit = "segment"
    unit_length: float = 1
    #: Whether whole documents are sampled and judged.
    by_document: bool = False
    out_of_100: bool = True
    is_suite: bool = False
    #: The segments of the pilot's test set.
    test_set: int | None = None
    #: By id, the names under which people know the questions.
    titles: Mapping[str, str] = field(default_factory=dict)

    def title(self, question: str) -> str:
        return self.titles.get(question, question)

    @property
    def pairs(self) -> int:
        return max(1, math.comb(self.systems, 2))

    def units(self, segments: int) -> int:
        return max(1, round(segments / self.unit_length))

    def segments(self, units: int) -> int:
        return round(units * self.unit_length)

    def no_differences(self) -> InputError:
        return InputError(
            f'The pilot "{self.pilot}" does not yet show how scores vary between {self.resampled}s. '
            "Judge more of it, or leave out --pilot and state the rates."
        )


def basis_of_rates(rates: Rates, systems: int = 2) -> Basis:
    def simulate(generator: np.random.Generator, segments: int) -> Labels:
        shares = [rates.flaw_rate, 1 - rates.flaw_rate]
        table = copying_raters(generator, segments * systems, shares, rates.alpha, rates.judgments_per_item)
        return labels_of(table, systems)

    return Basis(
        pilot=None,
        systems=systems,
        items_per_segment=systems,
        judgments_per_item=rates.judgments_per_item,
        seconds=None,
        differences=IndependentFlaws(rates.flaw_rate, rates.questions),
        questions=[SimulatedQuestion("each question", "nominal", simulate, simulate, rates.alpha)]
        if rates.judgments_per_item > 1
        else [],
        description=(
            f"The plan assumes {plural(rates.questions, 'question')} with a flaw rate of "
            f"{100 * rates.flaw_rate:g}% and an alpha of {rates.alpha:g}."
        ),
        warnings=["Stated rates take flaws to be independent of one another. A --pilot gives a surer plan."],
        spread=spread_of_rates(rates.flaw_rate, rates.alpha, rates.questions),
    )


def basis_of_pilot(study: "Study", systems: int | None = None) -> Basis:
    """``systems`` is the number in the planned campaign, if that is not the pilot's."""
    votes = study.votes
    if votes.protocol.compares:
        raise InputError(
            f'A plan needs a pilot that scores each translation, but "{study.name}" compares them.'
        )
    own = len(votes.systems)
    systems = systems or own
    panel = panel_of_votes(votes, study.units if study.resampled == "document" else None)
    measurable = [question for question in panel.questions if not why_undefined(question.labels.tally)]
    judged = np.unique(votes.item_segment[votes.item])
    segments, units = len(judged), len(np.unique(study.units[judged]))
    drawn = plural(segments, "judged segment")
    timed = votes.seconds[~np.isnan(votes.seconds) & ~votes.automatic]
    warnings = []
    if votes.simulated.any():
        warnings.append("The pilot has simulated annotators, so this plan does not hold for people.")
    if segments < FEW_SEGMENTS:
        warnings.append(f"The pilot has only {plural(segments, 'judged segment')}, so this plan is rough.")
    if own == 1:
        warnings.append("The pilot has one system, so two systems' scores are taken to be unrelated.")
    titles = question_titles(votes.protocol)
    flat = [titles.get(each.id, each.id) for each in panel.questions if why_undefined(each.labels.tally)]
    if measurable and flat:
        warnings.append(f"The pilot gives no alpha for {listed(flat)}, so widths leave that out.")
    if study.resampled == "document":
        drawn = f"{plural(units, 'judged document')} ({plural(segments, 'segment')})"
        if _documents_are_cut(study, judged):
            warnings.append(
                "The pilot judged only parts of its documents. A larger sample of the same test set takes "
                "more from each document, and so shows less than this plan says."
            )
    elif 0 < study.judged_documents < segments:
        warnings.append(
            f"The pilot's segments come from {plural(study.judged_documents, 'document')}, but are redrawn "
            "singly. Where a document's segments are alike, a campaign shows less than this plan says."
        )
    return Basis(
        pilot=study.name,
        systems=systems,
        # Identical translations are paid for once, as often as in the pilot.
        items_per_segment=max(1, len(votes.item_ids) / len(votes.segments) * systems / own),
        judgments_per_item=study.settings.judgments_per_item,
        seconds=float(timed.mean()) if len(timed) else None,
        differences=_differences(study),
        questions=[_redrawing(question, min(1, systems / own)) for question in measurable],
        description=f"The plan redraws the {drawn} of {study.name}.",
        warnings=warnings,
        spread=_spread(study, panel.questions),
        overlap=study.settings.overlap,
        resampled=study.resampled,
        unit_length=segments / units if units else 1,
        by_document=study.settings.unit == "document",
        out_of_100=votes.protocol.out_of_100,
        is_suite=study.is_suite,
        test_set=len(study.corpus.segments),
        titles=titles,
    )


def _documents_are_cut(study: "Study", judged: Ints) -> bool:
    records = study.corpus.segments
    named = [name for at in study.positions[judged] if (name := records[at].document)]
    documents = set(named)
    return sum(record.document in documents for record in records) > len(named)


def _redrawing(question: LabelledQuestion, share: float) -> SimulatedQuestion:
    """With fewer systems than the pilot, a segment keeps that ``share`` of its items. More earn no credit."""

    def drawing(source: Labels) -> Simulate:
        def simulate(generator: np.random.Generator, segments: int) -> Labels:
            labels = redrawn(generator, source, segments)
            return labels.where((generator.random(labels.item.max() + 1) < share)[labels.item])

        return simulate

    labels = question.labels
    repeated = labels.where(labels.tally.paired[labels.tally.item])
    return SimulatedQuestion(
        question.id, question.level, drawing(labels), drawing(repeated), _alpha(question)
    )


def _alpha(question: LabelledQuestion) -> float:
    """No less than 0, and the usual guess where there is none."""
    tally = question.labels.tally
    if why_undefined(tally):
        return Rates.alpha
    return max(0.0, float(sample_figures(tally, alpha_statistic(tally, question.level))[0]))


def _spread(study: "Study", questions: Sequence[LabelledQuestion]) -> Spread | None:
    protocol = study.votes.protocol
    scores = study.by_system(_scores_by_vote(study))
    if scores.shape[1] == 1:
        scores = np.hstack([scores, np.random.default_rng(study.settings.seed).permutation(scores)])
    spread = spread_of_votes(scores, study.units, Rates.alpha)
    flaws = [
        (float(1 - each.labels.value.mean()), _alpha(each))
        for each in (questions[at] for at in protocol.scoring)
        if each.binary and len(each.labels)
    ]
    return spread and replace(spread, rounding=rounding(flaws, len(protocol.scoring)))


def _scores_by_vote(study: "Study") -> Floats:
    """(items, votes): each item's independent sentence scores in the order of their annotators, then NaN."""
    votes = study.votes.independent()
    scores = votes.scores
    item, scores = votes.item[~np.isnan(scores)], scores[~np.isnan(scores)]
    place = np.arange(len(item)) - np.searchsorted(item, item)
    kept = place < _MOST_VOTES
    table = np.full((len(votes.item_ids), place[kept].max(initial=0) + 1), np.nan)
    table[item[kept], place[kept]] = scores[kept]
    return table


def _differences(study: "Study") -> Differences | None:
    columns = list(study.scores.T)
    if len(columns) == 1:
        columns.append(np.random.default_rng(study.settings.seed).permutation(columns[0]))
    residuals, lengths = [], []
    for first, second in itertools.combinations(columns, 2):
        known = ~np.isnan(first - second)
        shared, unit = (first - second)[known], np.unique(study.units[known], return_inverse=True)[1]
        sizes = np.bincount(unit)
        # Two systems with the same scores throughout say nothing of how different systems vary.
        if len(sizes) > 1 and np.ptp(shared) > 1e-9:
            sums = np.bincount(unit, shared - shared.mean()) / sizes.mean()
            residuals.append(sums * np.sqrt(len(sizes) / (len(sizes) - 1)))
            lengths.append(sizes / sizes.mean())
    return ObservedDifferences(np.concatenate(residuals), np.concatenate(lengths)) if residuals else None
