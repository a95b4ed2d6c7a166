"""Databases as earlier releases wrote them. tests/store/record_release.py makes them."""

import json

from click.testing import CliRunner

from mteval.cli import main
from tests.support.programs import ROOT, location_of

RELEASED = ROOT / "tests/store/released"


def figures(database, campaign):
    """The report's figures that follow from the stored data alone, and from no choice of method."""
    words = ["report", campaign, "--json", "--db", location_of(database)]
    report = json.loads(CliRunner().invoke(main, words, catch_exceptions=False).stdout)
    return {
        **{name: report["counts"][name] for name in ("segments", "items", "judgments", "annotators")},
        **{f"{name} observed": each["observed"] for name, each in report["agreement"].items()},
        **{f"{name} score": each["score"]["value"] for name, each in report["systems"].items()},
    }
