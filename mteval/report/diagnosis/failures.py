"""The sentences that a system failed, under their phenomena."""

from collections import defaultdict
from collections.abc import Iterable

from mteval.campaigns.items import find_system
from mteval.campaigns.settings import Settings
from mteval.formats.suites.modules import OTHER, Handling
from mteval.formats.suites.phenomena import find_branch, in_branches
from mteval.report.diagnosis.figures import Diagnosis, Failure, Phenomenon
from mteval.report.diagnosis.serial import whole
from mteval.report.document import Cell, Column, Section, Table, Text


def select_failures(diagnosis: Diagnosis, phenomenon: str | None, system: str | None) -> list[Failure]:
    branches = [find_branch(phenomenon, (each.path for each in diagnosis.phenomena))] if phenomenon else []
    systems = [find_system(system, diagnosis.systems)] if system else diagnosis.systems
    return [
        failure
        for failure in diagnosis.failures
        if failure.outcome.system in systems and in_branches(failure.outcome.record.phenomenon, branches)
    ]


def failure_sections(
    diagnosis: Diagnosis, failures: Iterable[Failure], settings: Settings
) -> dict[str, Section]:
    """By path, weakest first: a section for each phenomenon that holds any of ``failures``."""
    by_path = defaultdict(list)
    for failure in failures:
        by_path[failure.outcome.record.phenomenon].append(failure)
    return {
        each.path: _section(f"failures-{number}", each, by_path[each.path], settings)
        for number, each in enumerate(diagnosis.weakest, 1)
        if each.path in by_path
    }


def describe_handling(row: Handling) -> str:
    if row.answer == OTHER:
        return f"Other: {row.other}"
    return f"{row.answer} ({row.other})" if row.other else row.answer


def _section(name: str, phenomenon: Phenomenon, failures: list[Failure], settings: Settings) -> Section:
    findings = []
    for system in dict.fromkeys(failure.outcome.system for failure in failures):
        count = phenomenon.counts[system]
        modules = dict.fromkeys(
            module for each in failures if each.outcome.system == system for module in each.outcome.modules
        )
        finding = f"{system} fails {whole(count.failures)} of {count.total}."
        if modules:
            finding += f" Modules: {', '.join(modules)}."
        if row := phenomenon.handling.get(system):
            finding += f" Asked “{row.question}”, its developer says: {describe_handling(row)}"
        findings.append(finding)
    titles = ("Id", "System", "Sentence", "Translation", "Question", "Explanation", "Related")
    rows = [_row(failure, settings) for failure in failures]
    filled = [at for at in range(len(titles)) if any(row[at] for row in rows)]
    table = Table(
        name,
        f"Failed sentences: {phenomenon.path}",
        [Column(titles[at]) for at in filled],
        [[row[at] for at in filled] for row in rows],
    )
    return Section(name, phenomenon.path, findings, tables=[table])


def _row(failure: Failure, settings: Settings) -> list[Cell]:
    outcome = failure.outcome
    note = " (tie)" if outcome.label else " (automatic)" if outcome.automatic else ""
    return [
        outcome.record.id,
        outcome.system + note,
        Text(outcome.record.source, settings.source_language),
        Text(outcome.translation, settings.target_language),
        outcome.record.question,
        outcome.details.explanation,
        "; ".join(f"{each.record.id} ({each.verdict}): {each.record.source}" for each in failure.related),
    ]
