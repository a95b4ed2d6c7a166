import numpy as np

from mteval.protocols.model import Protocol, Question
from tests.support.campaigns import make_campaign
from tests.support.reports import import_rows, report_of

MIXED = Protocol(
    name="mixed",
    questions=[
        Question(id="fine", type="flaw", text="Fine"),
        Question(id="fluency", type="scale", text="Fluency"),
        Question(id="tone", type="choice", text="Tone", options=["formal", "plain"]),
    ],
)


def test_majority_with_half_for_a_tie_and_the_mean_for_a_scale(sqlite, tmp_path):
    make_campaign(sqlite, segments=3, systems=["alpha"], protocol=MIXED)
    rows = [
        (1, "alpha", "ann", {"fine": 1, "fluency": 5, "tone": "plain"}),
        (1, "alpha", "bo", {"fine": 0, "fluency": 5, "tone": "plain"}),
        (1, "alpha", "cy", {"fine": 0, "fluency": 2, "tone": "formal"}),
        (2, "alpha", "ann", {"fine": 1, "tone": "plain"}),
        (2, "alpha", "bo", {"fine": 0, "tone": "formal"}),
    ]
    import_rows(sqlite, tmp_path, rows)
    report = report_of(sqlite)
    np.testing.assert_equal(report.study.labels, [[0, 4, 1], [0.5, np.nan, np.nan], [np.nan] * 3])
    np.testing.assert_equal(report.study.scores[:, 0], [37.5, 50, np.nan])
    assert report.to_json()["systems"]["alpha"]["categories"] == {"fine": 25, "fluency": 75}
    assert report.ranking.ties == 1
