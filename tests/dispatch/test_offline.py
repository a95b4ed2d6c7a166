import csv
import json
import shutil
import subprocess
import time
import zipfile
from itertools import zip_longest

import openpyxl
import pytest

from mteval.admin.archive import load_archive, write_archive
from mteval.admin.invariants import find_faults
from mteval.campaigns.changes.naming import merge_people
from mteval.campaigns.changes.undoing import undo
from mteval.campaigns.changes.wrong_link import replace_and_set_aside
from mteval.campaigns.creation.create import create_campaign
from mteval.campaigns.creation.draft import read_campaign_file
from mteval.campaigns.judgments.exports import export_judgments
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.people.leases import release_lease
from mteval.data.corpus import Corpus
from mteval.dispatch.offline import hand_out_sheet, take_back_sheet
from mteval.dispatch.work import consent
from mteval.errors import ConflictError, InputError
from mteval.formats.text import InputFile
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import GAE, flawed, make_campaign, numbered_corpus
from tests.support.changes import change as update
from tests.support.changes import judges
from tests.support.crowd import crowd_campaign, truth, write_gold
from tests.support.judging import protocol_of
from tests.support.spans import ESA
from tests.support.suites import write_suite_campaign

DAY = 24 * 3600
TRANSLATION, ANSWERS, TENSE = 2, slice(3, 12), 10
AWKWARD = Corpus(
    numbered_corpus(3).segments, {"secret": ["=1+1", " 한국어\x07", "007"], "hidden": ["- a", "'b", ""]}
)


@pytest.fixture
def sheet(tmp_path):
    return InputFile(tmp_path / "ann.xlsx", "ann.xlsx")


def edit(sheet, change):
    """Apply ``change`` to the rows below the header, as lists of values."""
    book = openpyxl.load_workbook(sheet.path)
    cells = list(book["Judgments"].iter_rows(min_row=2))
    rows = [[cell.value for cell in row] for row in cells]
    change(rows)
    for row, values in zip(cells, rows, strict=True):
        for cell, value in zip(row, values, strict=True):
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    book.save(sheet.path)


def fill(rows):
    for row in rows:
        row[ANSWERS] = [1] * 9
        row[TENSE] = int("alpha" not in (row[TRANSLATION] or ""))


def exported(database, folder):
    export_judgments(database, "news", folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_sheet_is_blind_and_has_guidelines_and_drop_downs(sqlite, sheet, cli):
    make_campaign(sqlite, corpus=AWKWARD)
    assert "Wrote 6 items" in cli("sheet", "write", "news", "ann", "-o", sheet.path).stdout
    book = openpyxl.load_workbook(sheet.path)
    header, *rows = book["Judgments"].iter_rows()
    assert [cell.value for cell in header[ANSWERS]] == [question.text for question in GAE.questions]
    assert not any(cell.data_type == "f" for row in rows for cell in row)
    assert len(book["Judgments"].data_validations.dataValidation) == 9
    assert GAE.questions[7].criterion in str(list(book["Guidelines"].values))
    with zipfile.ZipFile(sheet.path) as parts:
        assert not any(
            word in parts.read(name) for name in parts.namelist() for word in (b"secret", b"reference 1")
        )


def test_sheet_holds_its_places_until_its_lease_ends(database, sheet):
    make_campaign(database, judgments_per_item=1)
    hand_out_sheet(database, "news", "ann", sheet.path, 100, 14)
    [bo] = annotators(database, "bo")
    assert bo.next(time.time() + 13 * DAY).status == "wait"
    assert len(bo.judge_all(now=time.time() + 15 * DAY)) == 8
    edit(sheet, fill)
    assert "surplus" in take_back_sheet(database, "news", sheet).warnings[0]


def test_sorted_sheet_gives_each_item_its_own_answers_and_only_once(database, sheet, tmp_path):
    make_campaign(database)
    hand_out_sheet(database, "news", "ann", sheet.path, 100, 14)
    edit(sheet, lambda rows: (fill(rows), rows.sort(key=lambda row: row[TRANSLATION], reverse=True)))
    assert [take_back_sheet(database, "news", sheet).stored for _ in range(2)] == [8, 0]
    assert {(row["system"], row["tense"]) for row in exported(database, tmp_path)} == {
        ("alpha", "0"),
        ("beta", "1"),
    }


def test_partly_filled_sheet_stores_its_complete_rows_and_can_come_again(sqlite, sheet, cli):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    edit(sheet, lambda rows: (fill(rows[:3]), rows[3].__setitem__(TENSE, 0)))
    first = cli("sheet", "read", "news", sheet.path)
    assert ("Stored 3 " in first.stdout, "not stored yet: 5." in first.stderr) == (True, True)
    assert status_of(sqlite).annotators["ann"].holding == 5
    edit(sheet, lambda rows: (fill(rows[:4]), rows[0].__setitem__(3, 0)))
    second = cli("sheet", "read", "news", sheet.path, "--release")
    assert ("Stored 2 " in second.stdout, "replaced 1 earlier judgment by" in second.stderr) == (True, True)
    ann = status_of(sqlite).annotators["ann"]
    assert (ann.judgments, ann.holding) == (4, 0)


def shift_codes(rows):
    rows[0][-1], rows[1][-1] = rows[1][-1], rows[0][-1]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shift_codes, "line 2: .*only some columns were sorted"),
        (lambda rows: rows[1].__setitem__(-1, None), "line 3: the row code is missing"),
        (lambda rows: rows[1].__setitem__(TENSE, 2), 'line 3: "tense" is "2"'),
    ],
)
def test_spoilt_sheet_is_refused_whole(sqlite, sheet, spoil, message):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    edit(sheet, lambda rows: (fill(rows), spoil(rows)))
    with pytest.raises(InputError, match=message):
        take_back_sheet(sqlite, "news", sheet)
    assert status_of(sqlite).judgments == 0


def test_sheet_of_another_campaign_is_refused(sqlite, sheet):
    for name in ("news", "other"):
        make_campaign(sqlite, name)
    hand_out_sheet(sqlite, "other", "ann", sheet.path, 100, 14)
    with pytest.raises(InputError, match="no row that was written for"):
        take_back_sheet(sqlite, "news", sheet)


def test_new_sheet_never_replaces_one_that_came_back(sqlite, sheet):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 2, 14)
    with pytest.raises(ConflictError, match="may hold someone's answers"):
        hand_out_sheet(sqlite, "news", "ann", sheet.path, 2, 14)


def test_refused_sheet_leaves_no_name_and_no_file(database, sheet, tmp_path):
    make_campaign(database, judgments_per_item=1)
    hand_out_sheet(database, "news", "ann", sheet.path, 100, 14)
    with pytest.raises(ConflictError, match="Nothing is left for bo"):
        hand_out_sheet(database, "news", "bo", tmp_path / "bo.xlsx", 100, 14)
    assert list(status_of(database).annotators) == ["ann"]
    assert not list(tmp_path.glob("*bo.xlsx"))


def test_import_of_a_sheet_points_to_its_command(sqlite, sheet):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    with pytest.raises(InputError, match="mteval sheet read"):
        import_judgments(sqlite, "news", sheet)


def test_sheet_comes_back_to_a_campaign_that_has_moved(sqlite, sheet, tmp_path):
    make_campaign(sqlite)
    annotators(sqlite, "bo")
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    write_archive(sqlite, "news", tmp_path / "news.zip")
    load_archive(sqlite, InputFile.at(tmp_path / "news.zip"), "moved")
    edit(sheet, fill)
    take_back_sheet(sqlite, "moved", sheet)
    assert status_of(sqlite, "moved").annotators["ann"].judgments == 8


def test_sheet_is_no_way_round_consent_and_the_qualification(sqlite, sheet, tmp_path):
    write_gold(tmp_path, "test", rows=4)
    tail = '[crowd]\nconsent = "Agree?"\n[training]\nqualification = "test.csv"\nattempts = 1'
    crowd_campaign(sqlite, tmp_path, tail)
    ann, bo = annotators(sqlite, "ann", "bo")
    with pytest.raises(ConflictError, match="accept the consent text and finish the training"):
        hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    for person in (ann, bo):
        consent(sqlite, person.caller)
    bo.judge_all()
    with pytest.raises(ConflictError, match="failed the qualification"):
        hand_out_sheet(sqlite, "news", "bo", sheet.path, 100, 14)
    ann.judge_batch(truth)
    ann.next()
    assert hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14) == 8


def test_sheet_of_a_suite_shows_its_samples_and_takes_yes_and_no(sqlite, sheet, tmp_path):
    create_campaign(sqlite, read_campaign_file(InputFile.at(write_suite_campaign(tmp_path))))
    items = hand_out_sheet(sqlite, "probe", "ann", sheet.path, 100, 14)
    header, *rows = openpyxl.load_workbook(sheet.path)["Judgments"].values
    shown = next(dict(zip(header, row, strict=True)) for row in rows if "right a1" in row)
    titles = ("Question to answer", "These earn a yes", "These earn a no", "About the question")
    expected = ["Is a1 right?", "(right/good) a1", "[very] wrong a1", "Look at the object."]
    assert [shown[title] for title in titles] == expected
    edit(sheet, lambda rows: [row.__setitem__(-3, "yes") for row in rows])
    assert take_back_sheet(sqlite, "probe", sheet).stored == items


def test_sheet_saved_by_libreoffice_is_read(sqlite, sheet, tmp_path):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is absent. Install it (apt-get install libreoffice-calc).")
    make_campaign(sqlite, corpus=AWKWARD)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    edit(sheet, fill)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", sheet.path]
    subprocess.run([office, profile, *convert], check=True, capture_output=True)
    assert take_back_sheet(sqlite, "news", InputFile.at(tmp_path / "saved" / "ann.xlsx")).stored == 6


def test_closing_names_the_sheets_that_are_out_and_resuming_counts_them(sqlite, sheet, cli):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    assert "ended the leases of ann (8 items). An offline sheet" in cli("close", "news").stdout
    edit(sheet, fill)
    assert "They count if you resume it" in take_back_sheet(sqlite, "news", sheet).warnings[-1]
    cli("resume", "news")
    assert status_of(sqlite).judgments == 8
    assert "leases" not in cli("close", "news").stdout


def test_errors_are_quoted_in_a_sheet_and_placed_in_the_stored_text(sqlite, sheet):
    make_campaign(
        sqlite, protocol=ESA, corpus=Corpus(numbered_corpus(1).segments, {"alpha": ["  an odd word"]})
    )
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 2, 1)

    def answer(cell):
        edit(sheet, lambda rows: rows[0].__setitem__(slice(2, 5), ["an odd word", cell, 40]))
        return take_back_sheet(sqlite, "news", sheet)

    with pytest.raises(InputError, match=r'ann.xlsx.* 2: "even" is in neither'):
        answer("major: even")
    assert answer(None).stored == 0
    assert answer("major: odd | minor").stored == 1
    [row] = exported(sqlite, sheet.path.parent)
    assert [(span["start"], span["end"]) for span in json.loads(row["errors"])] == [(5, 8), (None, None)]


def test_sheet_takes_numbers(sqlite, sheet):
    make_campaign(sqlite, protocol=protocol_of({"id": "edits", "type": "number"}))
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 2, 1)

    def answer(rows):
        rows[0][3], rows[1][3] = 2.5, -1

    edit(sheet, answer)
    take_back_sheet(sqlite, "news", sheet)
    assert sorted(float(row["edits"]) for row in exported(sqlite, sheet.path.parent)) == [-1, 2.5]


def test_sheet_is_in_the_page_language_and_the_methods_say_so(sqlite, sheet, cli):
    make_campaign(sqlite, page_language="ko-KR", target_language="ko")
    cli("sheet", "write", "news", "ann", "-o", sheet.path)
    book = openpyxl.load_workbook(sheet.path)
    titles, _, *rows = book["평가"].iter_rows()
    assert [titles[column].value for column in (1, TENSE)] == ["원문", "시제"]
    assert "조사가 빠졌거나" in str(list(book["지침"].values))
    for row in rows:
        for column, cell in enumerate(row[ANSWERS], ANSWERS.start):
            cell.value = int(column != TENSE)
    book.save(sheet.path)
    assert take_back_sheet(sqlite, "news", sheet).stored == len(rows) == 8
    assert {(row["tense"], row["article"]) for row in exported(sqlite, sheet.path.parent)} == {("0", "1")}
    assert "in Korean (8 judgments)" in json.loads(cli("report", "news", "--json").stdout)["methods"]


def test_an_older_copy_replaces_no_newer_answer(sqlite, sheet, tmp_path):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    edit(sheet, fill)
    older = InputFile.at(shutil.copy2(sheet.path, tmp_path / "older.xlsx"))
    edit(sheet, lambda rows: rows[0].__setitem__(ANSWERS, [0] * 9))
    take_back_sheet(sqlite, "news", sheet)
    newest = exported(sqlite, tmp_path)
    assert (
        "seems older than the stored answers to 1 row" in take_back_sheet(sqlite, "news", older).warnings[0]
    )
    assert exported(sqlite, tmp_path) == newest


def only(tenses):
    """An edit that fills in the first rows, with these answers on tense, and empties the others."""

    def change(rows):
        for row, tense in zip_longest(rows, tenses):
            row[ANSWERS] = [None if tense is None else 1] * 9
            row[TENSE] = None if tense is None else int(tense)

    return change


@pytest.mark.parametrize(
    ("copies", "stands"),
    [
        pytest.param(["11", "01", "11"], "01", id="an old copy saved again"),
        pytest.param(["011", "1"], "011", id="an old copy that was never read"),
        pytest.param(["1", "01", "110"], "110", id="a change back, in a copy that has gone on"),
        pytest.param(["11", "01", "110"], "010", id="an old copy that has gone on"),
        pytest.param(["111", "001", "100", "111"], "100", id="an old copy that shares a change back"),
        pytest.param(["11", "01", "00"], "00", id="corrections"),
    ],
)
def test_a_copys_content_tells_its_age_too(sqlite, sheet, copies, stands):
    def tenses():
        stored = {
            (row["system"], row["segment"]): row["tense"] for row in exported(sqlite, sheet.path.parent)
        }
        rows = openpyxl.load_workbook(sheet.path)["Judgments"].iter_rows(min_row=2, values_only=True)
        return "".join(stored.get(tuple(row[TRANSLATION].split()), "") for row in rows)

    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    for copy in copies:
        edit(sheet, only(copy))
        warnings = take_back_sheet(sqlite, "news", sheet).warnings
    assert (tenses(), take_back_sheet(sqlite, "news", sheet).stored) == (stands, 0)
    assert any("seems older" in each for each in warnings) == (not stands.startswith(copy))
    take_back_sheet(sqlite, "news", sheet, replace_newer=True)
    assert tenses().startswith(copy)


def test_a_correction_on_the_page_outlasts_a_workbook_that_goes_on(sqlite, sheet, tmp_path, cli):
    make_campaign(sqlite)
    [ann] = annotators(sqlite, "ann")
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    item = ann.next().item
    edit(sheet, only("1"))
    take_back_sheet(sqlite, "news", sheet)
    ann.submit(item, flawed("tense"))
    edit(sheet, only("11"))
    assert "those stand: 2. If it is newer" in cli("sheet", "read", "news", sheet.path).stderr
    assert sorted(row["tense"] for row in exported(sqlite, tmp_path)) == ["0", "1"]
    assert "replaced 1 earlier judgment" in cli("sheet", "read", "news", sheet.path, "--replace").stderr


def test_a_workbook_counts_though_a_stranger_answered_its_rows_through_the_link(sqlite, sheet):
    make_campaign(sqlite)
    [stranger] = annotators(sqlite, "ann")
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    stranger.skip(stranger.submit(stranger.next().item).item)
    replace_and_set_aside(sqlite, "news", "ann")
    edit(sheet, fill)
    take_back_sheet(sqlite, "news", sheet)
    assert (judges(sqlite), find_faults(sqlite)) == (["ann"] * 8, [])
    undo(sqlite, "news")
    assert (judges(sqlite), find_faults(sqlite)) == (["ann"] * 8, [])


def test_a_workbook_counts_under_its_own_questions_after_a_release_and_a_merge(sqlite, sheet, tmp_path):
    texts = make_campaign(sqlite).protocol.titles
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    edit(sheet, fill)
    update(
        sqlite,
        wording={"tense.text": texts["order"], "order.text": texts["tense"], "article.text": "Articel"},
    )
    release_lease(sqlite, "news", "ann")
    annotators(sqlite, "Berta")
    merge_people(sqlite, "news", "ann", "Berta")
    take_back_sheet(sqlite, "news", sheet)
    assert judges(sqlite) == ["Berta"] * 8
    rows = [row for row in exported(sqlite, tmp_path) if row["system"] == "alpha"]
    assert {(row["tense"], row["order"]) for row in rows} == {("0", "1")}


def test_an_export_never_replaces_a_workbook(sqlite, sheet, cli):
    make_campaign(sqlite)
    hand_out_sheet(sqlite, "news", "ann", sheet.path, 100, 14)
    assert "annotator's workbook" in cli("export", "news", "-o", sheet.path, fails=True).stderr
