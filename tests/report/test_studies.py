"""The scripts in analysis/ that are about the report."""

import runpy
import sys

import numpy as np

from tests.support.programs import ROOT


def run_script(monkeypatch, capsys, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / name), run_name="__main__")
    return capsys.readouterr().out


def test_park_2021_tables_are_recomputed(monkeypatch, capsys):
    printed = run_script(monkeypatch, capsys, "analysis/gae_paper.py")
    for figure in ("85.56", "83.56", "80.89", "80.67", "78.22", "Pearson 0.277 (exact p 0.75), Kendall 0.00"):
        assert figure in printed


def test_equal_systems_are_seldom_called_different():
    study = runpy.run_path(str(ROOT / "analysis/false_positives.py"))
    rng, judged = np.random.default_rng(1), np.ones((40, 2), dtype=bool)
    least = [study["study"](study["judgments"](rng, 40, 2, 0.2), judged, seed)[0] for seed in range(200)]
    assert 1 <= sum(p < 0.05 for p in least) <= 16
    answers = study["judgments"](rng, 40, 2, 0.2)
    assert study["study_by_api"](answers, judged, 1)[0] == study["study"](answers, judged, 1)[0]
