"""A campaign's report: every figure computed once, for all the renderers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mteval.campaigns.adjudication_settings import Method
from mteval.report.agreement import Agreement, agreement_json, agreement_section, measure_agreement
from mteval.report.document import Part, Section
from mteval.report.metrics.figures import MetricFigures, measure_metrics
from mteval.report.metrics.section import metrics_section
from mteval.report.overview import Counts, count, overview_part
from mteval.report.ranking.figures import Ranking, rank_systems
from mteval.report.ranking.section import ranking_section
from mteval.report.study import Study, load_study
from mteval.report.systems_json import systems_json
from mteval.store.database import Database

_NOT_COMPARABLE = "BLEU and chrF are not comparable between test sets, and so not between language pairs."


@dataclass(frozen=True)
class Report:
    study: Study
    counts: Counts
    agreement: Agreement
    ranking: Ranking
    metrics: tuple[MetricFigures, ...]

    @cached_property
    def parts(self) -> list[Part]:
        """The report's topics, in reading order."""
        study = self.study
        return [
            overview_part(study, self.counts),
            Part(agreement_section(self.agreement), agreement_json(self.agreement)),
            Part(ranking_section(study, self.ranking), systems_json(self.ranking, self.metrics)),
            Part(metrics_section(study, self.ranking, self.metrics)),
        ]

    @cached_property
    def sections(self) -> list[Section]:
        sections = [part.section for part in self.parts if part.section]
        return [*map(label_simulated, sections)] if self.counts.simulated_judgments else sections

    @property
    def warnings(self) -> list[str]:
        return [text for section in self.sections for each in section.walk() for text in each.warnings]

    def to_json(self) -> dict[str, Any]:
        return {key: value for part in self.parts for key, value in part.json.items()} | {
            "warnings": self.warnings
        }


def build_report(study: Study) -> Report:
    ranking = rank_systems(study)
    return Report(
        study=study,
        counts=count(study),
        agreement=measure_agreement(study.votes, seed=study.settings.seed),
        ranking=ranking,
        metrics=measure_metrics(study, ranking),
    )


def report_campaigns(database: Database, names: Sequence[str], method: Method | None = None) -> list[Report]:
    with database.read() as connection:
        studies = [load_study(connection, name, method) for name in names]
    return [build_report(study) for study in studies]


def reports_json(reports: Sequence[Report]) -> dict[str, Any]:
    return reports[0].to_json() if len(reports) == 1 else {"campaigns": [each.to_json() for each in reports]}


def reports_sections(reports: Sequence[Report]) -> list[Section]:
    sections = [section for report in reports for section in report.sections]
    if sum(bool(report.metrics) for report in reports) > 1:
        sections.append(Section("campaigns", "Across campaigns", warnings=[_NOT_COMPARABLE]))
    return sections


def label_simulated(section: Section) -> Section:
    """Mark every title and caption, since a table or chart may be copied out alone."""

    def label(title: str) -> str:
        return title if "simulated annotators" in title else f"{title} (simulated annotators)"

    return replace(
        section,
        title=label(section.title),
        charts=[replace(chart, caption=label(chart.caption)) for chart in section.charts],
        tables=[replace(table, caption=label(table.caption)) for table in section.tables],
        subsections=[label_simulated(each) for each in section.subsections],
    )
