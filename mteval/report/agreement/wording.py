"""Agreement as a section of the report."""

from mteval.errors import listed, plural
from mteval.report.agreement.figures import Agreement, QuestionAgreement
from mteval.report.document import Cell, Column, Section, Table
from mteval.stats.agreement.bootstrap import ROUNDS
from mteval.stats.agreement.coefficients import NO_LABELS

TITLE = "Do the annotators agree?"
#: The intervals' coverage is measured from this many items up.
FEW_ITEMS = 30


def agreement_section(agreement: Agreement) -> Section:
    if not any(question.coefficients.items for question in agreement.questions):
        return Section("agreement", TITLE, findings=[_what_is_missing(agreement)])
    return Section(
        "agreement",
        TITLE,
        findings=_findings(agreement),
        warnings=_warnings(agreement),
        tables=[_table(agreement)],
        method=_method(agreement),
    )


def _what_is_missing(agreement: Agreement) -> str:
    if not agreement.judgments:
        return (
            "There are no independent judgments yet, so agreement cannot be measured. "
            "Invite annotators, or import their judgments."
        )
    if agreement.annotators == 1:
        return "Only one annotator has judged. Agreement needs a second one to judge the same items."
    return "No item has answers from two annotators. Agreement needs several people to judge the same items."


def _findings(agreement: Agreement) -> list[str]:
    measured = [question for question in agreement.questions if question.coefficients.alpha.value is not None]
    measured.sort(key=lambda question: question.coefficients.alpha.value or 0)
    findings = []
    if len(measured) > 1:
        low, high = measured[0], measured[-1]
        findings.append(f"Alpha runs from {_alpha(low)} for {low.label} to {_alpha(high)} for {high.label}.")
    elif measured:
        findings.append(f"Alpha for {measured[0].label} is {_alpha(measured[0])}.")
    score = agreement.sentence_score
    if score and score.coefficients.alpha.value is not None and len(agreement.questions) > 1:
        findings.append(f"On the sentence score, interval alpha is {_alpha(score)}.")
    undefined: dict[str, list[str]] = {}
    for question in agreement.questions:
        alpha = question.coefficients.alpha
        if alpha.value is None:
            reason = "Nobody has answered." if alpha.reason == NO_LABELS else str(alpha.reason)
            undefined.setdefault(reason, []).append(question.label)
    return findings + [
        f"Alpha is undefined for {listed(names, 12)}. {why}" for why, names in undefined.items()
    ]


def _alpha(question: QuestionAgreement) -> str:
    alpha = question.coefficients.alpha
    return f"{alpha.value:z.3f}" + ("" if alpha.low is None else f" [{alpha.low:z.3f}, {alpha.high:z.3f}]")


def _warnings(agreement: Agreement) -> list[str]:
    warnings = []
    if agreement.simulated:
        warnings.append(
            f"Simulated annotators gave {agreement.simulated:,} of the "
            f"{plural(agreement.judgments, 'judgment')}, so these figures do not show how far people agree."
        )
    items = max(question.coefficients.items for question in agreement.questions)
    if items < FEW_ITEMS:
        warnings.append(
            f"Agreement rests on only {plural(items, 'item')} with two judgments or more. "
            f"Below {FEW_ITEMS}, take the intervals as rough."
        )
    return warnings


def _table(agreement: Agreement) -> Table:
    titles = ("Observed", "Alpha", "Fleiss' kappa", "AC1")
    rows: list[list[Cell]] = []
    for question in agreement.questions:
        c = question.coefficients
        rows.append([question.label, c.observed.value, c.alpha, c.fleiss_kappa, c.ac1])
    caption = "Agreement on each question, with 95% intervals"
    if agreement.simulated:
        caption += " (simulated annotators)"
    return Table("agreement", caption, [Column("Question"), *(Column(title, 3) for title in titles)], rows)


def _method(agreement: Agreement) -> str:
    ordinal = any(question.coefficients.level == "ordinal" for question in agreement.questions)
    left_out = plural(agreement.left_out, "tie-break or automatic answer")
    return (
        f"Agreement was measured for each question on {plural(agreement.judgments, 'independent judgment')} "
        f"by {plural(agreement.annotators, 'annotator')}"
        f"{f', leaving out {left_out}' if agreement.left_out else ''}. "
        f"Krippendorff's alpha is {'ordinal for scales and otherwise ' if ordinal else ''}nominal; "
        "Fleiss' kappa and Gwet's AC1 count exact matches. "
        f"The 95% intervals come from {ROUNDS:,} rounds of a Bayesian bootstrap over segments "
        f"with a prior of two pseudo-items (seed {agreement.seed})."
    )
