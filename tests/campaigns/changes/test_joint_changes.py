"""Changes that reach several campaigns of a study, and their undoing."""

import json
import random
import zlib
from contextlib import suppress

import pytest
from sqlalchemy import select, update

from mteval.admin.archive import load_archive, write_archive
from mteval.admin.invariants import find_faults
from mteval.campaigns.changes.naming import merge_people, rename_person
from mteval.campaigns.changes.undoing import undo
from mteval.campaigns.changes.wrong_link import replace_and_set_aside
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.lifecycle import set_state
from mteval.campaigns.people.erasure import erase
from mteval.campaigns.people.exclusion import exclude
from mteval.campaigns.people.roster import SET_ASIDE, invite, revoke
from mteval.campaigns.people.studies import join_people
from mteval.campaigns.people.tokens import callers_of, hash_token
from mteval.dispatch import work
from mteval.dispatch.messages import Submission
from mteval.errors import ConflictError, InputError
from mteval.formats.text import InputFile
from mteval.store import tables as t
from tests.support.adjudicators import ONE_FLAW
from tests.support.annotators import status_of
from tests.support.campaigns import CLEAN, make_campaign
from tests.support.changes import change, log_of, outcome
from tests.support.console import Console
from tests.support.databases import contents
from tests.support.studies import PAIRS, Person, make_study, opened


def states(database):
    return [status_of(database, name).state for name in PAIRS]


def pseudonyms(database):
    """By annotator id, without those who stand for a stranger."""
    people = select(*t.annotator.c["id", "pseudonym"]).where(
        t.annotator.c.excluded_reason.is_distinct_from(SET_ASIDE)
    )
    with database.read() as connection:
        return dict(connection.execute(people).all())


def everything_in(database):
    stored = contents(database)
    return repr([stored, [zlib.decompress(row["journal"]) for row in stored["change"] if row["journal"]]])


def namesakes(database, *names, **settings):
    """Campaigns that had their own people before they were one study. Returns everyone's links."""
    tokens = []
    for name in list(PAIRS)[:2]:
        make_campaign(database, name, 2, **settings)
        tokens += [link.token for link in invite(database, name, names)]
        change(database, name, study="lab")
    make_campaign(database, "en-ja", 2, study="lab", **settings)
    return tokens


def test_a_studys_pause_is_undone_whole_or_not_at_all(database):
    make_study(database)
    set_state(database, "lab", "paused")
    set_state(database, "en-de", "closed")
    with pytest.raises(ConflictError, match='change 2 of "en-de" depends on change 1'):
        undo(database, "en-ko")
    assert states(database) == ["closed", "paused", "paused"]
    assert 'Undid change 2 of "en-de"' in undo(database, "lab")
    assert "undone in en-de, en-ja too" in undo(database, "en-ko")
    assert states(database) == ["open"] * 3
    undo(database, "en-ja", 2)
    assert states(database) == ["paused"] * 3


def test_two_people_who_were_joined_are_parted_with_their_own_links_and_consent(database):
    first, second = namesakes(database, "ann", crowd={"consent": "May we?"})
    Person(database, first).post("en-de", "consent")
    before = pseudonyms(database)
    join_people(database, "lab", ["ann"])
    invite(database, "en-ja", ["ann"])
    assert Person(database, second).post("en-ko", "next")["status"] == "item"
    with pytest.raises(ConflictError, match="change 2 depends on change 1: Joined"):
        undo(database, "en-ko", 1)
    undo(database, "en-ko")
    assert (opened(database, first), opened(database, second)) == (["en-de", "en-ja"], ["en-ko"])
    assert (pseudonyms(database).items() > before.items(), find_faults(database)) == (True, [])
    assert Person(database, second).post("en-ko", "next")["status"] == "consent"


def test_two_spellings_are_merged_throughout_the_study(sqlite):
    make_study(sqlite, judgments_per_item=2)
    [ana] = invite(sqlite, "lab", ["ana"], only=["en-de", "en-ja"])
    [anna] = invite(sqlite, "lab", ["Anna"], only=["en-de", "en-ko"])
    for link in (ana, anna):
        Person(sqlite, link.token).judge("en-de")
    assert "Both had judged 4 items" in merge_people(sqlite, "en-de", "Anna", "ana")
    assert [list(status_of(sqlite, name).annotators) for name in PAIRS] == [["ana"]] * 3
    assert opened(sqlite, ana.token) == opened(sqlite, anna.token) == list(PAIRS)
    replace_and_set_aside(sqlite, "lab", "ana"), undo(sqlite, "lab")
    assert "4 judgments more" in undo(sqlite, "en-ja")
    assert (opened(sqlite, ana.token), opened(sqlite, anna.token)) == (["en-de", "en-ja"], ["en-de", "en-ko"])
    erase(sqlite, "lab", "ana")
    assert ('"ana"' in everything_in(sqlite), list(status_of(sqlite, "en-ko").annotators)) == (
        False,
        ["Anna"],
    )


def test_work_through_a_link_goes_back_to_its_holder_when_people_are_parted(database):
    def judgments():
        return {name: each.judgments for name, each in status_of(database, "en-ko").annotators.items()}

    make_study(database)
    [ana], _ = invite(database, "en-de", ["ana"]), invite(database, "lab", ["Anna"])
    merge_people(database, "lab", "Anna", "ana")
    Person(database, ana.token).judge("en-ko")
    assert 'In en-ko, what came through the link of "ana"' in undo(database, "lab")
    assert judgments() == {"Anna": 0, "ana": 4}
    undo(database, "en-ko", 2)
    assert judgments() == {"ana": 4}
    undo(database, "lab")
    assert "set aside 4 judgments in en-ko" in replace_and_set_aside(database, "en-de", "ana")[1]
    assert (status_of(database, "en-ko").judgments, find_faults(database)) == (0, [])


def test_people_are_not_joined_again_in_only_some_of_their_campaigns(sqlite):
    _, second = namesakes(sqlite, "ann")
    join_people(sqlite, "lab", ["ann"])
    invite(sqlite, "en-ja", ["ann"])
    Person(sqlite, second).judge("en-ja")
    undo(sqlite, "lab")
    with pytest.raises(ConflictError, match='has come into "en-ja" meanwhile'):
        undo(sqlite, "en-de", 3)


def test_erasing_spares_whoever_has_the_same_key_in_another_campaign(sqlite):
    """As people do who come from two archives of an earlier release."""
    make_study(sqlite)
    invite(sqlite, "en-de", ["Zelda"]), invite(sqlite, "en-ko", ["Bob"])
    with sqlite.write() as connection:
        connection.execute(update(t.annotator).values(key="k1"))
    rename_person(sqlite, "en-ko", "Bob", "Robert")
    erase(sqlite, "lab", "Zelda")
    assert '"Bob" to "Robert"' in undo(sqlite, "en-ko")


def test_an_undo_reaches_a_campaign_that_someone_was_invited_to_meanwhile(sqlite):
    make_study(sqlite)
    [old], [new] = (invite(sqlite, "lab", ["ann"], only=["en-de", "en-ko"]) for _ in range(2))
    rename_person(sqlite, "lab", "ann", "bo")
    invite(sqlite, "en-ja", ["bo"])
    undo(sqlite, "lab"), undo(sqlite, "lab")
    assert (opened(sqlite, old.token), opened(sqlite, new.token)) == (list(PAIRS), [])
    assert list(status_of(sqlite, "en-ja").annotators) == ["ann"]


def test_an_undo_reaches_a_campaign_that_has_left_the_study_and_no_copy(sqlite, tmp_path):
    make_study(sqlite)
    set_state(sqlite, "lab", "paused")
    write_archive(sqlite, "lab", tmp_path / "lab.zip")
    load_archive(sqlite, InputFile.at(tmp_path / "lab.zip"), "copy")
    change(sqlite, "en-ja", study=None)
    undo(sqlite, "en-de")
    assert (states(sqlite), status_of(sqlite, "copy-en-de").state) == (["open"] * 3, "paused")


def test_a_link_that_was_replaced_does_not_come_back_with_its_revocation(sqlite):
    make_study(sqlite)
    invite(sqlite, "lab", ["ann"])
    revoke(sqlite, "en-de", ["ann"])
    invite(sqlite, "en-ko", ["ann"])
    with pytest.raises(ConflictError, match="change 2 depends on change 1"):
        undo(sqlite, "en-de", 1)


def test_a_former_name_means_the_same_person_in_the_studys_other_campaigns(sqlite, tmp_path):
    make_study(sqlite, protocol=ONE_FLAW)
    invite(sqlite, "en-de", ["Zoltan"]), invite(sqlite, "lab", ["Xaver"])
    merge_people(sqlite, "lab", "Zoltan", "Xaver")
    (tmp_path / "in.csv").write_text("segment,system,annotator,fine\n1,alpha,Zoltan,1")
    assert import_judgments(sqlite, "en-ko", InputFile.at(tmp_path / "in.csv")).by_annotator == {"Xaver": 1}


def test_a_strangers_work_is_set_aside_wherever_the_link_led(sqlite):
    make_study(sqlite)
    [wrong] = invite(sqlite, "lab", ["ann"])
    for name in ("en-ko", "en-ja"):
        Person(sqlite, wrong.token).judge(name)
    assert "Link 1: 8 judgments" in Console(sqlite).get("people/1").text
    link, done = replace_and_set_aside(sqlite, "en-de", "ann")
    assert "set aside 8 judgments in en-ko, en-ja" in done
    assert [status_of(sqlite, name).judgments for name in PAIRS] == [0, 0, 0]
    assert len({row["pseudonym"] for row in contents(sqlite)["annotator"]}) == 2
    assert "8 judgments more" in undo(sqlite, "en-ko")
    assert (opened(sqlite, wrong.token), opened(sqlite, link.token)) == (list(PAIRS), [])


def test_undoing_a_replaced_link_shuts_out_nobody_who_was_invited_beside_it(sqlite):
    make_study(sqlite)
    [old], (new, bo) = invite(sqlite, "lab", ["ann"]), invite(sqlite, "lab", ["ann", "bo"])
    undo(sqlite, "lab")
    assert [len(opened(sqlite, link.token)) for link in (old, new, bo)] == [3, 0, 3]


def test_changes_to_a_person_follow_their_link_out_of_the_study(sqlite):
    make_campaign(sqlite, "stays", study="lab")
    make_campaign(sqlite, "leaves")
    change(sqlite, "leaves", study="lab")
    [old] = invite(sqlite, "lab", ["Zoltan"])
    undo(sqlite, "leaves")
    [new] = invite(sqlite, "stays", ["Zoltan"])
    assert (opened(sqlite, old.token), opened(sqlite, new.token)) == ([], ["stays", "leaves"])
    erased = erase(sqlite, "stays", "Zoltan")
    assert "Zoltan" not in everything_in(sqlite)
    assert [row["name"] for row in contents(sqlite)["annotator"]] == [erased] * 2


def test_a_renaming_is_undone_and_redone_in_all_of_a_persons_campaigns(sqlite, cli):
    def names():
        return {name for each in PAIRS for name in status_of(sqlite, each).annotators}

    make_study(sqlite)
    invite(sqlite, "lab", ["anne"])
    cli("rename", "anne", "ann", "--person-of", "en-ko")
    cli("undo", "en-de")
    assert names() == {"anne"}
    cli("undo", "en-ja", cli("log", "en-ja").stdout.splitlines()[-1].split()[0])
    assert names() == {"ann"}


def test_changes_to_a_person_reach_all_their_campaigns(sqlite, cli):
    make_study(sqlite, crowd={"consent": "May we?"})
    [wrong] = invite(sqlite, "lab", ["anne"])
    Person(sqlite, wrong.token).post("en-de", "consent")
    Person(sqlite, wrong.token).judge("en-de")
    cli("rename", "anne", "ann", "--person-of", "en-ko")
    [link] = json.loads(cli("invite", "en-de", "ann", "--set-aside", "--json").stdout)
    assert (opened(sqlite, wrong.token), opened(sqlite, link["token"])) == ([], list(PAIRS))
    assert Person(sqlite, link["token"]).post("en-ja", "next")["status"] == "consent"
    cli("erase", "en-ja", "ann", "--yes")
    assert '"ann"' not in cli("status", "lab", "--json").stdout


def test_any_joint_change_and_its_undo_leave_every_campaign_as_it_was(database, tmp_path):
    run(database, tmp_path, seed=1 + database.is_sqlite)


def run(database, folder, seed, steps=14):
    chance, names = random.Random(seed), ["Quirin", "Xaver", "Zoltan"]
    tokens = namesakes(database, *names[:2], batch_size=2, judgments_per_item=2)

    def callers():
        with database.read() as connection:
            return [callers_of(connection, token) for token in tokens]

    def seen(count):
        holders = [[(each.campaign.name, each.name) for each in own] for own in callers()[:count]]
        return holders, pseudonyms(database), [outcome(database, folder, name) for name in PAIRS]

    def judge():
        token, own = chance.choice([*zip(tokens, callers(), strict=True)])
        for caller in own:
            if (step := work.next_step(database, caller)).status == "item":
                signed = Submission(item=step.item.id, answers=CLEAN, comment=hash_token(token))
                work.submit(database, caller, signed)

    def undo_any():
        name = chance.choice(list(PAIRS))
        undo(database, name, chance.randint(1, len(log_of(database, name)) + 1))

    changes = [
        lambda where, who: join_people(database, "lab", [who]),
        lambda where, who: merge_people(database, where, who, chance.choice(names)),
        lambda where, who: rename_person(database, where, who, chance.choice(names)),
        lambda where, who: tokens.append(replace_and_set_aside(database, where, who)[0].token),
        lambda where, who: revoke(database, where, [who]),
        lambda where, who: exclude(database, where, who, "Hasty"),
        lambda where, who: set_state(database, where, chance.choice(["open", "paused", "closed"])),
    ]
    for _ in range(steps):
        where, who = chance.choice(["lab", *PAIRS]), chance.choice(names)
        with suppress(InputError):
            chance.choice([judge, judge, undo_any])()
        if chance.random() < 0.3:
            with suppress(InputError):
                tokens += [link.token for link in invite(database, where, [who]) if link.token]
        count, logs = len(tokens), {name: log_of(database, name) for name in PAIRS}
        before = seen(count) if chance.random() < 0.5 else None
        with suppress(InputError):
            chance.choice(changes)(where, who)
        if before and (reached := [name for name in PAIRS if log_of(database, name) != logs[name]]):
            undo(database, chance.choice(reached))
            assert seen(count) == before
        assert find_faults(database) == []
        person = pseudonyms(database)
        with database.read() as connection:
            links = select(t.token.c.hash, t.token.c.annotator_id).order_by(t.token.c.id.desc())
            holder = {digest: person[made_for] for digest, made_for in connection.execute(links)}
            given = connection.execute(select(t.judgment.c.comment, t.judgment.c.annotator_id)).all()
        opening = [
            (hash_token(token), each.annotator_id)
            for token, own in zip(tokens, callers(), strict=True)
            for each in own
        ]
        assert all(person[whose] == holder[link] for link, whose in given + opening if whose in person)
