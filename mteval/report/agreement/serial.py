"""Agreement as the report's JSON holds it."""

from typing import Any

from mteval.report.agreement.figures import Agreement
from mteval.stats.agreement.coefficients import Coefficients
from mteval.stats.estimate import Estimate


def agreement_json(agreement: Agreement) -> dict[str, Any]:
    """Top-level keys of the report."""
    score = agreement.sentence_score
    return {
        "agreement": {question.id: _question(question.coefficients) for question in agreement.questions},
        "score_agreement": _alpha(score.coefficients) if score else None,
    }


def _alpha(figures: Coefficients) -> dict[str, Any]:
    return {"level": figures.level, "items": figures.items, "alpha": _estimate(figures.alpha)}


def _question(figures: Coefficients) -> dict[str, Any]:
    optional = {"flaw_rate": figures.marked_rate, "flaw_agreement": figures.marked_agreement}
    return {
        "observed": figures.observed.value,
        "observed_estimate": _estimate(figures.observed),
        **_alpha(figures),
        "fleiss_kappa": _estimate(figures.fleiss_kappa),
        "ac1": _estimate(figures.ac1),
        **{key: _estimate(estimate) for key, estimate in optional.items() if estimate},
    }


def _estimate(estimate: Estimate) -> dict[str, Any]:
    reason = {"reason": estimate.reason} if estimate.reason else {}
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high, **reason}
