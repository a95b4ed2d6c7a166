"""BLEU against people, in sentences and tables."""

from collections.abc import Sequence

from mteval.errors import listed, plural
from mteval.protocols.languages import primary_language
from mteval.report.cells import digits_to_tell_apart, format_p
from mteval.report.document import Column, Section, Table
from mteval.report.metrics.figures import MetricFigures
from mteval.report.ranking.figures import Ranking
from mteval.report.study import Study
from mteval.stats.correlation import EXACT_UP_TO
from mteval.stats.paired import BOOTSTRAP_ROUNDS
from mteval.stats.ranks import PLACES

_TITLE = "BLEU against people"
_WITHOUT_SPACES = {"bo", "dz", "km", "lo", "my", "th"}
NO_REFERENCES = "The campaign has no references."


def metrics_section(study: Study, ranking: Ranking, metrics: Sequence[MetricFigures]) -> Section:
    if not metrics:
        advice = "For BLEU and chrF, name them under `references` in the campaign file."
        return Section("metrics", _TITLE, [f"{NO_REFERENCES} {advice}"])
    tables = [_scores_table(ranking, metrics, sample=False)]
    if any(each.sample != each.test_set for each in metrics) and any(
        each.segments for each in ranking.systems
    ):
        tables.append(_scores_table(ranking, metrics, sample=True))
    if any(metric.correlation.pairwise_accuracy is not None for metric in metrics):
        tables.append(_correlation_table(metrics))
    if ranking.pairs:
        tables.append(_pairs_table(ranking, metrics))
    return Section(
        "metrics",
        _TITLE,
        findings=[_leader(metrics[0]), *_concord(metrics)],
        warnings=_warnings(study, metrics[0]),
        tables=tables,
        method=_method(metrics),
    )


def _leader(metric: MetricFigures) -> str:
    scores = {name: round(score.value or 0, PLACES) for name, score in metric.test_set.items()}
    best = max(scores.values())
    leaders = listed(name for name, score in scores.items() if score == best)
    highest = "The highest " if len(scores) > 1 else ""
    return f"{highest}{metric.title} on the whole test set is {best:.2f} ({leaders})."


def _concord(metrics: Sequence[MetricFigures]) -> list[str]:
    findings = []
    for metric in metrics:
        correlation = metric.correlation
        if correlation.pairwise_accuracy is None:
            continue
        pairs = correlation.systems * (correlation.systems - 1) // 2
        same = round(correlation.pairwise_accuracy * pairs)
        finding = f"{metric.title} orders {same:,} of {plural(pairs, 'pair')} of systems as people do"
        kendall = correlation.kendall
        if kendall.value is None or kendall.p_value is None:
            findings.append(f"{finding}. {kendall.reason}")
        else:
            findings.append(f"{finding} (Kendall's tau {kendall.value:.2f}, {format_p(kendall.p_value)}).")
    return findings or ["Comparing a metric with people needs at least two judged systems."]


def _warnings(study: Study, metric: MetricFigures) -> list[str]:
    warnings, segments = [], study.corpus.segments
    if 3 <= metric.correlation.systems <= EXACT_UP_TO:
        warnings.append(
            f"A correlation over {metric.correlation.systems} systems is weak evidence: "
            "one system can change it greatly."
            + (" With so few, no rank correlation is significant." * (metric.correlation.systems < 5))
        )
    if absent := len(segments) - metric.segments:
        warnings.append(f"Left out of the metrics, for want of a reference: {plural(absent, 'segment')}.")
    if blank := sum(
        bool(s.references and s.source.strip()) and not "".join(s.references).strip() for s in segments
    ):
        warnings.append(
            f"The reference is empty for {plural(blank, 'segment')}. As in sacrebleu, nothing can match "
            "there, which lowers BLEU."
        )
    if primary_language(study.settings.target_language) in _WITHOUT_SPACES:
        warnings.append(
            "BLEU splits words at spaces, which the target language does not write. Rely on chrF."
        )
    if study.is_suite and metric.correlation.pairwise_accuracy is not None:
        warnings.append("A suite's total is descriptive, and so is any comparison of a metric with it.")
    return warnings


def _scores_table(ranking: Ranking, metrics: Sequence[MetricFigures], *, sample: bool) -> Table:
    scores = [metric.sample if sample else metric.test_set for metric in metrics]
    columns = [
        Column(metric.title, digits_to_tell_apart(score.value for score in by_system.values()))
        for metric, by_system in zip(metrics, scores, strict=True)
    ]
    return Table(
        "metrics-sample" if sample else "metrics",
        f"Metrics on the {'judged sample' if sample else 'whole test set'}, with 95% intervals",
        [Column("System"), *columns],
        [(system.name, *(by_system[system.name] for by_system in scores)) for system in ranking.systems],
    )


def _correlation_table(metrics: Sequence[MetricFigures]) -> Table:
    columns = [Column("Metric")]
    for name in ("Pearson", "Spearman", "Kendall"):
        columns += [Column(name, 3), Column(f"p ({name[0]})", 3, p_value=True)]
    rows = []
    for metric in metrics:
        c = metric.correlation
        figures = [
            figure for each in (c.pearson, c.spearman, c.kendall) for figure in (each.value, each.p_value)
        ]
        rows.append((metric.title, *figures, c.pairwise_accuracy))
    caption = "Correlation with the human score over systems, on the judged sample"
    return Table("correlation", caption, [*columns, Column("Pairwise accuracy", 3)], rows)


def _pairs_table(ranking: Ranking, metrics: Sequence[MetricFigures]) -> Table:
    titles = ["People", *(metric.title for metric in metrics)]
    return Table(
        "metric-pairs",
        "p-values for each pair of systems, with Holm's correction; metrics on the whole test set",
        [Column("A"), Column("B"), *(Column(title, 4, p_value=True) for title in titles)],
        [(p.a, p.b, p.p_value, *(metric.p_values[p.a, p.b] for metric in metrics)) for p in ranking.pairs],
        detail=True,
    )


def _method(metrics: Sequence[MetricFigures]) -> str:
    signatures = "; ".join(f"{metric.title}: {metric.signature}" for metric in metrics)
    return (
        f"Metrics were computed with sacrebleu ({signatures}), with percentile intervals from "
        f"{BOOTSTRAP_ROUNDS:,} resamples of segments, and paired permutation tests with Holm's correction. "
        "Correlations use each system's judged segments; Kendall's is tau-b, and their p-values come from "
        f"permuting the systems (exact up to {EXACT_UP_TO})."
    )
