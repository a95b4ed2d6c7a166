"""Agreement as the report's JSON holds it."""

from typing import Any

from mteval.report.agreement.figures import Agreement
from mteval.stats.agreement.coefficients import Coefficients


def agreement_json(agreement: Agreement) -> dict[str, Any]:
    """Top-level keys of the report."""
    score = agreement.sentence_score
    return {
        "agreement": {question.id: _question(question.coefficients) for question in agreement.questions},
        "score_agreement": _alpha(score.coefficients) if score else None,
    }


def _alpha(figures: Coefficients) -> dict[str, Any]:
    return {"level": figures.level, "items": figures.items, "alpha": figures.alpha.to_json()}


def _question(figures: Coefficients) -> dict[str, Any]:
    optional = {"flaw_rate": figures.marked_rate, "flaw_agreement": figures.marked_agreement}
    return {
        "observed": figures.observed.value,
        "observed_estimate": figures.observed.to_json(),
        **_alpha(figures),
        "fleiss_kappa": figures.fleiss_kappa.to_json(),
        "ac1": figures.ac1.to_json(),
        **{key: estimate.to_json() for key, estimate in optional.items() if estimate},
    }
