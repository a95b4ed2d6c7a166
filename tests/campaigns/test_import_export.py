import pytest

from mteval.campaigns.exporting import export_judgments
from mteval.campaigns.importing import import_judgments
from mteval.errors import InputError
from mteval.formats.records import Corpus
from mteval.formats.text import InputFile
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import GAE, flawed, make_campaign, numbered_corpus

HEADER = ",".join(["segment", "system", "annotator", *GAE.ids])
FINE, BAD = ",1" * 9, ",0" * 9
TWINS = Corpus(numbered_corpus(2).segments, {"alpha": ["same", "one"], "beta": ["same", "other"]})


@pytest.fixture
def load(tmp_path):
    def load(database, *rows, header=HEADER, campaign="news"):
        (tmp_path / "in.csv").write_text("\n".join([header, *rows]), "utf-8")
        return import_judgments(database, campaign, InputFile(tmp_path / "in.csv", "in.csv"))

    return load


def test_import_fills_places_and_a_second_import_changes_nothing(database, load):
    make_campaign(database, segments=1, judgments_per_item=1)
    assert [load(database, f"1,alpha,ann{FINE}").stored for _ in range(2)] == [1, 0]
    assert [item.translation for item in annotators(database, "bo")[0].judge_all()] == ["beta 1"]


def test_imported_judgments_count_past_the_target_and_end_leases(database, load):
    make_campaign(database, segments=1, systems=["alpha"], judgments_per_item=1)
    [cy] = annotators(database, "cy")
    item = cy.next().item
    load(database, f"1,alpha,ann{FINE}", f"1,alpha,bo{BAD}")
    cy.submit(item)
    status = status_of(database)
    assert (status.judgments, status.annotators["cy"].surplus) == (2, 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"9,alpha,ann{FINE}", 'line 3: there is no segment "9"'),
        (f"1,alfa,ann{FINE}", 'line 3: unknown system "alfa". Did you mean "alpha"'),
        (f"2,alpha,{FINE}", "line 3: the annotator is empty"),
        ("2,alpha,ann" + ",1" * 8 + ",2", 'line 3: "structure" is "2"'),
        (f"1,beta,ann{BAD}", "line 3: .* line 2. .*merge_identical = false"),
    ],
)
def test_bad_row_is_named_and_nothing_is_stored(sqlite, load, row, message):
    make_campaign(sqlite, corpus=TWINS)
    with pytest.raises(InputError, match=message):
        load(sqlite, f"1,alpha,ann{FINE}", row)
    assert status_of(sqlite).annotators == {}


def test_segment_outside_the_sample_is_refused(sqlite, load):
    make_campaign(sqlite, segments=2, sample=1)
    with pytest.raises(InputError, match="outside the sample"):
        load(sqlite, f"1,alpha,ann{FINE}", f"2,alpha,ann{FINE}")


def test_answers_that_differ_from_stored_ones_are_refused(database, load):
    make_campaign(database)
    load(database, f"1,alpha,ann{FINE}")
    with pytest.raises(InputError, match=r"line 3: .* other answers"):
        load(database, f"1,alpha,bo{FINE}", f"1,alpha,ann{BAD}")
    assert list(status_of(database).annotators) == ["ann"]


def test_export_has_a_row_for_each_system_and_imports_unchanged(database, load, tmp_path):
    for name in ("news", "copy"):
        make_campaign(database, name, corpus=TWINS)
    annotators(database, "=1+1")[0].judge_all(lambda item: flawed("tense"))
    load(database, "2,beta,민수,1,,,,,,,,0")
    export_judgments(database, "news", tmp_path / "first.csv")
    rows = (tmp_path / "first.csv").read_text("utf-8-sig").splitlines()
    assert rows[1:3] == [f"1,{system},'=1+1,1,1,1,1,1,1,1,0,1,1,person,real" for system in ("alpha", "beta")]
    assert rows[-1] == "2,beta,민수,1,,,,,,,,0,3,import,real"

    assert import_judgments(database, "copy", InputFile.at(tmp_path / "first.csv")).stored == 4
    export_judgments(database, "copy", tmp_path / "second.csv")
    assert (tmp_path / "second.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()
    assert "=1+1" in status_of(database, "copy").annotators
