"""The first screen and the gate, with default settings, on designs that mislead a plain mean."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mteval
from mteval.formats.judgments.annotations import read_annotations
from mteval.formats.tables.frames import FrameInput
from mteval.protocols.builtin import builtin_protocol
from mteval.stats.consensus.deciding import decide
from mteval.stats.ranking.standings import compare_systems
from mteval.stats.ranking.systems import rank_systems, unbeaten
from tests.support.annotators import annotators
from tests.support.campaigns import CLEAN, flawed, make_campaign
from tests.support.reports import report_of


@pytest.fixture
def case(cli, shared_data):
    def load(name):
        folder = shared_data / "cases" / "verdicts" / name
        cli("create", folder / "c.toml")
        if (folder / "judgments.csv").exists():
            cli("import", "c", folder / "judgments.csv")
        return folder

    return load


def reported(cli, *words):
    return json.loads(cli("report", *words, "--json").stdout)


def gated(cli, *words, fails=True):
    result = cli("diff", *words, "--fail-on-regression", "--json", fails=fails)
    return result.exit_code, json.loads(result.stdout)


def ends(estimate):
    return [round(estimate[key], 2) for key in ("value", "low", "high")]


def test_a_few_documents_are_resampled_as_documents(cli, case):
    case("few-documents")
    found = reported(cli, "c")
    assert (ends(found["pairs"][0]["difference"]), found["pairs"][0]["p_value"]) == (
        [2.13, -5.5, 9.76],
        34 / 64,
    )
    assert found["best"] == ["A", "B"]


def test_the_gate_the_report_and_the_export_agree_on_uneven_annotators(cli, case, tmp_path):
    case("uneven-diff")
    status, diff = gated(cli, "c", "v1", "v2")
    assert (status, ends(diff["difference"])) == (3, [-4.63, -6.78, -2.49])
    found, plain = reported(cli, "c"), reported(cli, "c", "--no-adjust-annotators")
    assert (found["pairs"][0]["p_value"], found["best"]) == (diff["p_value"], ["v1"])
    assert found["systems"]["v2"]["plain_score"] == plain["systems"]["v2"]["score"]["value"]
    cli("export", "c", "--what", "system-scores", "-o", tmp_path / "s.csv")
    scores = [each["score"]["value"] for each in found["systems"].values()]
    assert list(pd.read_csv(tmp_path / "s.csv")["score"]) == pytest.approx(scores)


@pytest.mark.parametrize(
    ("name", "best", "verdict"),
    [
        ("half-judged-leader", ["best"], "best"),
        ("unranked-beats-winner", ["new"], "new, so far"),
        ("skips-on-bad", ["crashy", "steady"], "No clear winner"),
    ],
)
def test_the_headline_follows_from_the_tests(cli, case, name, best, verdict):
    case(name)
    assert reported(cli, "c")["best"] == best
    assert f"Which system wins? {verdict}\n" in cli("report", "c").stdout


def test_the_chart_leads_with_a_winner_that_has_no_rank(cli, case):
    case("unranked-beats-winner")
    rows = [line.split("  ") for line in cli("report", "c").stdout.splitlines() if "●" in line]
    places = [("new", "best so far"), ("old", "1 of the rest"), ("poor", "2 of the rest")]
    assert [(row[1], row[-1]) for row in rows] == places


def test_a_better_version_passes_the_gate_unless_any_loss_counts(cli, case):
    case("gate-fails-better-system")
    assert gated(cli, "c", "v1", "v2", fails=False)[0] == 0
    assert gated(cli, "c", "v1", "v2", "--any-loss")[0] == 3


def test_changes_outside_the_sample_are_not_called_the_same(cli, case):
    cli("add-system", "c", "v3", case("diff-same-outside-sample") / "v3.txt")
    status, diff = gated(cli, "c", "v1", "v3")
    assert (status, diff["changed_outside_sample"]) == (4, 5)
    assert "it is the same" not in cli("diff", "c", "v1", "v3").stdout


def test_ranks_over_campaigns_count_only_the_systems_that_all_have(cli, shared_data):
    folder, names = shared_data / "cases/verdicts/mean-rank-extra-rivals", ("en", "fr", "es")
    for name in names:
        cli("create", folder / f"{name}.toml")
        cli("import", name, folder / f"{name}.csv")
    found = reported(cli, *names)
    assert {name: each["mean_rank"] for name, each in found["mean_ranks"].items()} == {"A": 4 / 3, "B": 5 / 3}
    assert found["best"] == ["A"]


def test_a_penalty_has_no_interval_above_zero(cli, case):
    case("mqm-above-zero")
    assert [-0.23, -0.81, 0] in [ends(each["score"]) for each in reported(cli, "c")["systems"].values()]


def test_rounds_that_nothing_links_are_not_tested(cli, case):
    folder = case("drift")
    cli("import", "m", folder / "v1.csv")
    cli("add-system", "m", "v2", folder / "v2.txt")
    cli("import", "m", folder / "v2.csv")
    status, diff = gated(cli, "m", "v1", "v2")
    assert (status, diff["p_value"], diff["drift"]["value"]) == (4, None, None)


def analyzed(scores, **columns):
    """``scores`` is (segments, systems), NaN for none."""
    segment, system = np.nonzero(~np.isnan(scores))
    frame = pd.DataFrame({"segment": segment, "system": np.array([*"abc"])[system], "annotator": "ann"})
    frame = frame.assign(score=scores[segment, system], errors="[]", **columns)
    return frame, mteval.analyze(frame, "esa")


@pytest.mark.parametrize("gaps", [[60] + [1] * 29, [9, 10, 11, 10] + [0] * 8, [9, 10, 11]])
def test_an_interval_leaves_out_zero_just_when_its_test_is_significant(gaps):
    pair = analyzed(np.column_stack([np.full(len(gaps), 90.0), 90.0 - np.array(gaps)]))[1].pairs.iloc[0]
    assert (pair["raw_p_value"] < 0.05) == (pair["difference_low"] > 0) == (len(gaps) == 30)


def test_scores_on_different_segments_are_those_of_least_squares():
    rng = np.random.default_rng(1)
    scores = (np.linspace(80, 30, 40)[:, None] + [6, 3, 0] + rng.normal(0, 3, (40, 3))).round()
    scores[24:, 2] = scores[:3, 1] = np.nan
    frame, results = analyzed(scores)
    every = pd.MultiIndex.from_product([range(40), [*"abc"]], names=["segment", "system"]).to_frame(
        index=False
    )
    peer = smf.ols("score ~ system + C(segment)", frame).fit().predict(every).groupby(every["system"]).mean()
    assert results.systems["score"].to_dict() == pytest.approx(peer.to_dict())
    assert (results.systems["plain_score"].idxmax(), results.best) == ("c", ["a"])


def test_too_few_documents_give_the_test_within_them():
    results = analyzed(np.tile([[80.0, 70], [80, 72]], (10, 1)), document=np.arange(40) // 10)[1]
    assert results.best == ["a", "b"]
    assert any("Within these documents, the test by segment favours a over b" in w for w in results.warnings)


def test_a_lead_that_rests_on_skips_is_no_win(sqlite):
    make_campaign(sqlite, segments=20, judgments_per_item=1)
    [ann] = annotators(sqlite, "ann")
    while (step := ann.next()).status == "item":
        system, number = step.item.translation.split()
        if system == "alpha" and int(number) > 14:
            ann.skip(step.item)
        else:
            ann.submit(step.item, CLEAN if system == "alpha" else flawed("tense"))
    found = report_of(sqlite).to_json()
    assert (found["pairs"][0]["p_value"] < 0.05, found["best"]) == (True, ["alpha", "beta"])
    assert [each["skipped"] for each in found["systems"].values()] == [6, 0]
    assert "this is no win: alpha over beta" in found["caveats"][0]


def test_a_preference_is_no_win_if_the_skipped_translations_would_undo_it():
    rows = pd.DataFrame({"segment": range(30), "annotator": "ann", "system_a": ["a"] * 10 + ["c"] * 20})
    rows = rows.assign(system_b="b", winner=["a"] * 10 + ["b"] * 20)
    annotations = read_annotations(FrameInput.of(rows), builtin_protocol("preference"), ("und", "und"), [])[0]
    standings = compare_systems(decide(annotations), np.arange(30), 1)
    tasks = replace(annotations.tasks, skipped=annotations.tasks.item_of[10:, 0].tolist())
    skipping = replace(standings, consensus=decide(replace(annotations, tasks=tasks)))
    assert (rank_systems(standings).best, rank_systems(skipping).best) == (("a",), ("a", "b"))


def test_wins_in_a_circle_leave_its_members_unbeaten():
    assert unbeaten("abcd", {("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")}) == ("a", "b", "c")
