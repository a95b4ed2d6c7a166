"""The JSON keys in which the human ranking and the metrics stand side by side."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mteval.report.metrics.figures import MetricFigures
from mteval.report.metrics.section import NO_REFERENCES
from mteval.report.ranking.figures import Pair, Ranking, SystemScore
from mteval.stats.correlation import Coefficient, Correlation

#: These keys are always there, as null where the campaign has no references.
_STANDARD = ("bleu", "chrf")


def systems_json(ranking: Ranking, metrics: Sequence[MetricFigures]) -> dict[str, Any]:
    absent = Coefficient(None, reason=NO_REFERENCES)
    correlations = dict.fromkeys(_STANDARD, Correlation(0, absent, absent, absent, None))
    correlations |= {metric.id: metric.correlation for metric in metrics}
    return {
        "systems": {system.name: _system(system, metrics) for system in ranking.systems},
        "pairs": [_pair(pair, metrics) for pair in ranking.pairs],
        "ties": ranking.ties,
        "correlation": {name: _correlation(correlation) for name, correlation in correlations.items()},
        "metrics": {each.id: {"signature": each.signature, "segments": each.segments} for each in metrics},
    }


def _system(system: SystemScore, metrics: Sequence[MetricFigures]) -> dict[str, Any]:
    test_set = {metric.id: metric.test_set[system.name] for metric in metrics}
    sample = {metric.id: metric.sample[system.name] for metric in metrics}
    return {
        "score": system.score.to_json(),
        "segments": system.segments,
        "rank": system.rank,
        "rank_range": list(system.rank_range) if system.rank_range else None,
        "cluster": system.cluster,
        "categories": {name: score.value for name, score in system.categories.items()},
        "category_estimates": {name: score.to_json() for name, score in system.categories.items()},
        **{name: test_set[name].value if name in test_set else None for name in _STANDARD},
        **{f"{name}_sample": sample[name].value if name in sample else None for name in _STANDARD},
        "metrics": {
            name: {"test_set": test_set[name].to_json(), "sample": sample[name].to_json()}
            for name in test_set
        },
    }


def _pair(pair: Pair, metrics: Sequence[MetricFigures]) -> dict[str, Any]:
    p_values = dict.fromkeys(_STANDARD) | {metric.id: metric.p_values[pair.a, pair.b] for metric in metrics}
    return {
        "a": pair.a,
        "b": pair.b,
        "segments": pair.segments,
        "difference": pair.difference.to_json(),
        "p_value": pair.p_value,
        "raw_p_value": pair.raw_p_value,
        **{f"{name}_p_value": p_value for name, p_value in p_values.items()},
    }


def _correlation(correlation: Correlation) -> dict[str, Any]:
    return asdict(
        correlation,
        dict_factory=lambda fields: {key: value for key, value in fields if value or key != "reason"},
    )
