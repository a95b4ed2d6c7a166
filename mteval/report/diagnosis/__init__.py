"""What a yes/no test suite tells a system's developer, and the suite's author."""

from mteval.campaigns.suites.records import SuiteRecords
from mteval.report.diagnosis.figures import diagnose
from mteval.report.diagnosis.questions import review_questions
from mteval.report.diagnosis.section import diagnosis_section
from mteval.report.diagnosis.serial import diagnosis_json
from mteval.report.document import Part
from mteval.report.study import Study


def diagnosis_part(study: Study, records: SuiteRecords) -> Part:
    diagnosis, review = diagnose(study, records.check_list), review_questions(study, records.unclear)
    return Part(diagnosis_section(study, diagnosis, review), diagnosis_json(diagnosis, review))
