"""Do the annotators agree? The figures, their JSON and their section of the report."""

from mteval.report.agreement.figures import Agreement, measure_agreement
from mteval.report.agreement.serial import agreement_json
from mteval.report.agreement.wording import agreement_section

__all__ = ["Agreement", "agreement_json", "agreement_section", "measure_agreement"]
