from types import SimpleNamespace

from mteval.cli import progress


def test_a_log_gets_a_line_only_once_the_work_is_long(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: now))
    with progress.showing_progress() as show:
        while now < 10:
            show("Computing BLEU", now, 10)
            now += 1
    assert capsys.readouterr() == ("", "Computing BLEU: 50% done\n")
