import subprocess

import pytest

from mteval.report.output.vega import draw_here, starting_apart

CHART = {
    "data": {"values": [{"name": "민수 & <b>"}]},
    "mark": "text",
    "encoding": {"text": {"field": "name"}},
}


def test_a_process_apart_draws_the_same_whatever_lies_in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "json.py").write_text("raise SystemExit('a file of the researcher')")
    with starting_apart() as draw:
        drawn = draw([CHART, CHART])
    assert drawn == draw_here([CHART, CHART])
    assert "민수 &amp; &lt;b&gt;" in drawn[0]


def test_a_chart_that_fails_is_an_error_and_no_empty_picture():
    with starting_apart() as draw, pytest.raises(RuntimeError, match="Invalid specification"):
        draw([{}])


@pytest.fixture
def started(monkeypatch):
    engines, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: engines.append(start(*a, **k)) or engines[0])
    return engines


def test_an_engine_that_is_killed_is_named_as_the_cause(started):
    with starting_apart() as draw:
        started[0].kill()
        with pytest.raises(ChildProcessError, match="ended by signal 9"):
            draw([CHART])


def test_an_engine_that_is_not_needed_ends(started):
    with starting_apart():
        assert started[0].poll() is None
    assert started[0].poll() is not None
