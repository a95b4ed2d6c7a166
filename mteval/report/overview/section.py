"""What was judged, by how many, and what is still missing."""

from dataclasses import asdict, dataclass

import numpy as np

from mteval.errors import plural
from mteval.report.document import Part, Section
from mteval.report.study import Study


@dataclass(frozen=True)
class Counts:
    #: In the sample.
    segments: int
    items: int
    judgments: int
    annotators: int
    systems: int
    test_set_segments: int
    judged_items: int
    simulated_judgments: int
    judged_segments: int
    judged_documents: int


def count(study: Study) -> Counts:
    votes = study.votes
    return Counts(
        segments=len(votes.segments),
        items=len(votes.item_ids),
        judgments=len(votes.item),
        annotators=len(np.unique(votes.annotator[~votes.automatic])),
        systems=len(votes.systems),
        test_set_segments=len(study.corpus.segments),
        judged_items=len(np.unique(votes.item)),
        simulated_judgments=int(votes.simulated.sum()),
        judged_segments=len(np.unique(votes.item_segment[votes.item])),
        judged_documents=study.judged_documents,
    )


def who_judged(study: Study, counts: Counts) -> str:
    """Automatic answers are not credited to annotators."""
    automatic = int(study.votes.automatic.sum())
    given = f"{plural(counts.judgments - automatic, 'judgment')} by {plural(counts.annotators, 'annotator')}"
    if not automatic:
        return given
    answers = plural(automatic, "automatic answer")
    return f"{given} and {answers}" if automatic < counts.judgments else answers


def overview_part(study: Study, counts: Counts) -> Part:
    settings, protocol = study.settings, study.votes.protocol
    segments, items = counts.judged_segments or counts.segments, counts.judged_items or counts.items
    summary = (
        f"{protocol.title or protocol.name}, {settings.source_language} to {settings.target_language}: "
        f"{plural(counts.systems, 'system')} on {segments:,} of "
        f"{plural(counts.test_set_segments, 'segment')}, {plural(items, 'item')}, "
        f"{who_judged(study, counts)}."
    )
    return Part(
        Section(
            "overview",
            study.name,
            findings=[summary],
            warnings=[*filter(None, [protocol.caveat]), *_warnings(study, counts), *_wordings(study)],
        ),
        {
            "name": study.name,
            "protocol": protocol.name,
            "source_language": settings.source_language,
            "target_language": settings.target_language,
            "seed": settings.seed,
            "resampled": study.resampled,
            "adjusted_for_annotators": settings.adjust_annotators,
            "simulated": counts.simulated_judgments > 0,
            "counts": asdict(counts),
            "wordings": max(sum(each.judgments > 0 for each in study.wordings), 1),
        },
    )


def _wordings(study: Study) -> list[str]:
    used = [each for each in study.wordings if each.judgments]
    if not used or (len(used) == 1 and used[0].in_force):
        return []
    shares = ", then ".join(f"{each.judgments:,}" for each in used)
    answered = (
        f"{len(used)} wordings ({shares}), which the figures pool" if len(used) > 1 else "an earlier wording"
    )
    return [
        f"The wording of the guidelines or questions was corrected, and the judgments answer {answered}. "
        "`mteval log --wordings` prints each."
    ]


def _race_tells_progress(study: Study) -> bool:
    """Once a system is stopped, not every item is meant to be judged."""
    return study.race is not None and bool(study.race.stopped or study.race.next_look_segments is None)


def simulated_warning(*campaigns: Counts) -> str:
    simulated = sum(each.simulated_judgments for each in campaigns)
    judgments = sum(each.judgments for each in campaigns)
    return (
        f"{simulated:,} of the {plural(judgments, 'judgment')} come from simulated annotators. "
        "Figures that rest on them say nothing about people."
    )


def _warnings(study: Study, counts: Counts) -> list[str]:
    warnings = [simulated_warning(counts)] if counts.simulated_judgments else []
    if not counts.judgments:
        warnings.append(
            "There are no judgments yet. Send out links with `mteval invite` and run `mteval serve`, "
            "or load a table with `mteval import`."
        )
    elif counts.judged_items < counts.items and not _race_tells_progress(study):
        warnings.append(
            f"The campaign is partly judged: {counts.judged_items:,} of {plural(counts.items, 'item')}."
        )
    if counts.annotators == 1:
        warnings.append("The scores are one annotator's opinion. Invite a second to measure agreement.")
    return warnings
