"""Each metric's scores, its tests between systems, and its correlation with people."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mteval.campaigns.votes import Floats, Mask
from mteval.formats.records import Corpus
from mteval.report.ranking.figures import Ranking
from mteval.report.study import Study
from mteval.stats.correlation import Correlation, correlate
from mteval.stats.estimate import Estimate
from mteval.stats.metrics import TextMetric, bleu, chrf
from mteval.stats.paired import CorpusScore, corpus_estimates, corpus_p_values, holm


@dataclass(frozen=True)
class MetricFigures:
    id: str
    title: str
    signature: str
    #: Segments of the test set that have a reference.
    segments: int
    #: By system: over the whole test set, and over that system's judged segments.
    test_set: Mapping[str, Estimate]
    sample: Mapping[str, Estimate]
    #: By pair, as in `Ranking.pairs`: over the whole test set, with Holm's correction.
    p_values: Mapping[tuple[str, str], float]
    #: Of ``sample`` with the human score.
    correlation: Correlation


def measure_metrics(study: Study, ranking: Ranking) -> tuple[MetricFigures, ...]:
    """BLEU and chrF, or nothing where there are no references."""
    segments = study.corpus.segments
    if not any(text.strip() for segment in segments for text in segment.references):
        return ()
    return tuple(
        _measure(study, ranking, metric) for metric in (bleu(study.settings.target_language), chrf())
    )


def segment_statistics(metric: TextMetric, corpus: Corpus) -> Floats:
    """The statistics (segments with a reference, systems, k)."""
    rows = [
        np.array(metric.statistics(translations, segment.references), dtype=float)
        for segment, *translations in zip(corpus.segments, *corpus.outputs.values(), strict=True)
        if segment.references
    ]
    return np.stack(rows)


def _measure(study: Study, ranking: Ranking, metric: TextMetric) -> MetricFigures:
    systems, seed = study.votes.systems, study.settings.seed
    statistics = segment_statistics(metric, study.corpus)
    judged = np.zeros((len(study.corpus.segments), len(systems)), dtype=bool)
    judged[study.positions] = ~np.isnan(study.scores)
    judged = judged[[bool(segment.references) for segment in study.corpus.segments]]
    test_set = corpus_estimates(statistics, metric.score, seed)
    on_sample = test_set if judged.all() else _sample_estimates(statistics, judged, metric.score, seed)
    sample = dict(zip(systems, on_sample, strict=True))
    names = [(pair.a, pair.b) for pair in ranking.pairs]
    columns = [(systems.index(a), systems.index(b)) for a, b in names]
    p_values = holm(corpus_p_values(statistics, metric.score, columns, seed))
    compared = [each for each in ranking.systems if each.comparable and sample[each.name].value is not None]
    return MetricFigures(
        id=metric.id,
        title=metric.title,
        signature=metric.signature([each.references for each in study.corpus.segments if each.references]),
        segments=len(statistics),
        test_set=dict(zip(systems, test_set, strict=True)),
        sample=sample,
        p_values=dict(zip(names, p_values.tolist(), strict=True)),
        correlation=correlate(
            np.array([system.score.value for system in compared], dtype=float),
            np.array([sample[system.name].value for system in compared], dtype=float),
            seed,
        ),
    )


def _sample_estimates(statistics: Floats, judged: Mask, score: CorpusScore, seed: int) -> list[Estimate]:
    return [
        corpus_estimates(statistics[own, at : at + 1], score, seed)[0]
        if own.any()
        else Estimate.undefined("No segment with a reference is judged yet.")
        for at, own in enumerate(judged.T)
    ]
