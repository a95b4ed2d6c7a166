import pytest
import sacrebleu

from mteval.formats.records import Corpus, SegmentRecord
from tests.support.campaigns import CLEAN, make_campaign
from tests.support.reports import import_rows, report_of

REFERENCES = ["the ferry leaves at six today", "my aunt keeps three brown hens", "rain fell all night long"]
OUTPUT = ["the ferry leaves at six tonight", "my aunt has three hens", "it rained the whole night"]


def corpus_with(references):
    segments = [SegmentRecord(str(n), f"source {n}", texts) for n, texts in enumerate(references, 1)]
    return Corpus(segments, {"alpha": OUTPUT})


def test_whole_test_set_and_judged_sample_stand_side_by_side(sqlite, tmp_path):
    make_campaign(sqlite, corpus=corpus_with([(text,) for text in REFERENCES]), sample=2)
    judged = int(report_of(sqlite).study.votes.segments[-1])
    import_rows(sqlite, tmp_path, [(judged, "alpha", "ann", CLEAN)])
    system = report_of(sqlite).to_json()["systems"]["alpha"]
    for name, peer in (("bleu", sacrebleu.corpus_bleu), ("chrf", sacrebleu.corpus_chrf)):
        assert system[name] == pytest.approx(peer(OUTPUT, [REFERENCES]).score)
        sample = peer([OUTPUT[judged - 1]], [[REFERENCES[judged - 1]]])
        assert system[f"{name}_sample"] == pytest.approx(sample.score)


def test_segments_without_a_reference_are_left_out(sqlite):
    make_campaign(sqlite, corpus=corpus_with([(REFERENCES[0],), (), (REFERENCES[2],)]))
    found = report_of(sqlite).to_json()
    peer = sacrebleu.corpus_bleu(OUTPUT[::2], [REFERENCES[::2]])
    assert found["systems"]["alpha"]["bleu"] == pytest.approx(peer.score)
    assert any("for want of a reference: 1 segment" in warning for warning in found["warnings"])


def test_without_references_the_metrics_are_null_with_the_reason(sqlite):
    make_campaign(sqlite, corpus=corpus_with([()] * 3))
    found = report_of(sqlite).to_json()
    assert found["systems"]["alpha"]["bleu"] is None
    assert found["correlation"]["bleu"]["pearson"]["reason"] == "The campaign has no references."
