"""Every built-in protocol, and one that mixes preferences with another question, through every feature.

The simulated annotators find `SOUND` flawless, `FAULTY` poor, and any other text worse still.
"""

import csv
import json
import tomllib
from pathlib import Path

import openpyxl
import pytest

from mteval.data.corpus import Corpus, SegmentRecord
from mteval.protocols.builtin import builtin_names, builtin_protocol
from mteval.protocols.model import Protocol
from mteval.web.app import create_app
from tests.support.campaigns import write_campaign
from tests.support.console import Console, words
from tests.support.model_server import completion, model_server

MIXED = """
name = "mixed"
[[questions]]
id = "fluent"
type = "yesno"
text = "Is it fluent?"
[[questions]]
id = "better"
type = "preference"
text = "Which is better?"
[[questions]]
id = "closer"
type = "preference"
text = "Which is closer to the source?"
"""
NUMBERS = range(1, 9)
SOUND = [f"Sound words make up sentence {number}" for number in NUMBERS]
FAULTY = [f"Faulty phrases spoil this line {number}" for number in NUMBERS]
CORPUS = Corpus(
    [
        SegmentRecord(str(number), f"Quelle {number}", (f"Words make up sentence {number}",))
        for number in NUMBERS
    ],
    {"poor": FAULTY, "good": SOUND},
)


def verdict(question, translations, *, contrary=False):
    first, *second = (
        (-1 if contrary else 1) * ((text in SOUND) - (text not in SOUND + FAULTY)) for text in translations
    )
    if second:
        return ("tie", "first", "second")[(first > second[0]) - (first < second[0])]
    if first > 0 or (contrary and not first):
        return question.on(translations[0]).flawless
    if question.post_edits:
        words = translations[0].split()
        return " ".join(["Mended"] * (2 - first) + words[2 - first :])
    if question.has_spans:
        return question.flaw_at((0, len(translations[0].split()[0]))) * (1 - first)
    return question.values[(1 + first) * len(question.values) // 4]


def written(question, answer, translation):
    """As a person puts it in a cell."""
    if not question.has_spans:
        return answer
    errors = (f"{span['severity']} {span.get('category', '')}: {translation.split()[0]}" for span in answer)
    return " | ".join(errors) or "none"


def shown(item):
    return [text for text in (item["translation"], item.get("other")) if text is not None]


class Project:
    """A researcher's folder and server, with the campaign "news"."""

    def __init__(self, name, cli, database):
        self.cli, self.database, self.client = cli, database, create_app(database).test_client()
        Path("mixed.toml").write_text(MIXED)
        self.named = "mixed.toml" if name == "mixed" else name
        self.protocol = Protocol(**tomllib.loads(MIXED)) if name == "mixed" else builtin_protocol(name)
        #: How many translations its tasks hold, and so how many tasks a segment has.
        self.sizes = sorted({question.translations for question in self.protocol.questions})
        self.tasks = sum(3 - size for size in self.sizes)

    def file(self, **keys):
        return write_campaign(Path.cwd(), corpus=CORPUS, protocol=self.named, **keys)

    def json(self, *words):
        return json.loads(self.cli(*words, "--json").stdout)

    def table(self, *options, name="news"):
        self.cli("export", name, "-o", "out.csv", *options)
        with Path("out.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def asked(self, translations):
        return [
            question for question in self.protocol.questions if question.translations == len(translations)
        ]

    def answers(self, translations, **manner):
        return {each.id: verdict(each, translations, **manner) for each in self.asked(translations)}

    def invite(self, name, role="annotator"):
        token = self.cli("invite", "news", name, "--role", role).stdout.split()[1].rpartition("/")[2]

        def post(route, **body):
            reply = self.client.post(
                f"/api/v1/{route}", json=body, headers={"Authorization": f"Bearer {token}"}
            )
            assert reply.status_code == 200, reply.text
            return reply.json

        return post

    def judge(self, name, contrary=lambda item: False):
        """All that the person is handed. Returns each step with its receipt, and the last step."""
        post, seen = self.invite(name), []
        while (step := post("next"))["status"] == "item":
            answers = self.answers(shown(step["item"]), contrary=contrary(step["item"]))
            seen.append(step | post("judgments", item=step["item"]["id"], answers=answers))
        return seen, step

    def figures(self, name="news"):
        report = self.json("report", name)
        return {key: report[key] for key in ("counts", "systems", "pairs", "agreement")}


@pytest.fixture(params=[*builtin_names(), "mixed"])
def project(request, cli, sqlite):
    return Project(request.param, cli, sqlite)


def on_first_segment(item):
    return item["source"] == "Quelle 1"


def test_judgments_give_the_same_figures_from_the_page_a_table_and_an_archive(project, cli):
    cli("create", project.file(judgments_per_item=2, sample=4))
    assert len(project.judge("ann")[0]) == 4 * project.tasks
    cli("update", project.file(judgments_per_item=2))
    assert len(project.judge("ann")[0]) == 4 * project.tasks
    assert len(project.judge("bo")[0]) == 8 * project.tasks

    figures = project.figures()
    [pair] = figures["pairs"]
    assert (pair["a"], pair["ties"], pair["losses"], figures["systems"]["good"]["rank"]) == ("good", 0, 0, 1)
    assert pair["p_value"] < 0.05
    assert figures["counts"]["judgments"] == 16 * project.tasks
    assert [
        (each["items"], each["observed"] or each["alpha"]["value"]) for each in figures["agreement"].values()
    ] == [(8 * (3 - each.translations), 1) for each in project.protocol.questions]

    project.table()
    cli("create", project.file(name="imported", judgments_per_item=2))
    cli("import", "imported", "out.csv")
    assert project.figures("imported") == figures
    cli("archive", "write", "news", "-o", "news.zip")
    cli("archive", "load", "news.zip", "--name", "loaded", "--db", "moved.db")
    assert project.table("--db", "moved.db", name="loaded") == project.table()

    Path("next.txt").write_text("\n".join(["Broken grammar ruins the opening", *SOUND[1:]]))
    cli("add-system", "news", "next", "next.txt")
    for name in ("ann", "bo"):
        assert {step["item"]["source"] for step in project.judge(name)[0]} == {"Quelle 1"}
    diff = cli(
        "diff", "news", "good", "next", "--details", "--fail-on-regression", "--any-loss", fails=True
    ).stdout
    assert "Broken grammar ruins the opening" in diff
    assert "Quelle 2" not in diff
    cli("check")


def test_disputes_are_ruled_on_and_rulings_become_checks(project, cli):
    cli("create", project.file(judgments_per_item=2))
    project.judge("ann")
    project.judge("bo", on_first_segment)
    disputed = project.json("items", "news", "--state", "open")["items"]
    assert [item["segment"] for item in disputed] == ["1"] * project.tasks

    post = project.invite("ada", "adjudicator")
    while (step := post("disputes/next"))["status"] == "dispute":
        dispute = step["dispute"]
        answers = project.answers(shown(dispute))
        assert [each["id"] for each in dispute["questions"]] == list(answers)
        post(
            "disputes/rulings",
            item=dispute["id"],
            version=dispute["version"],
            answers=answers,
            reason="Plain",
        )
    assert step["counts"]["ruled"] == project.tasks
    report = project.json("report", "news")
    assert (report["consensus"]["open_disputes"], report["pairs"][0]["losses"]) == (0, 0)
    ruled = [row for row in project.table("--what", "consensus") if row["origin"] == "ruling"]
    assert {(row["segment"], row["adjudicator"], row["reason"]) for row in ruled} == {("1", "ada", "Plain")}
    assert {row["question"] for row in ruled} == set(project.protocol.ids)
    cli("archive", "write", "news", "-o", "news.zip")
    cli("archive", "load", "news.zip", "--name", "loaded", "--db", "moved.db")
    assert project.table("--what", "consensus", "--db", "moved.db", name="loaded") == project.table(
        "--what", "consensus"
    )

    console = Console(project.database)
    assert f"{project.tasks} item" in words(console.get("items", state="ruled"))
    for item in disputed:
        page = words(console.get(f"items/{item['id']}"))
        assert all(text in page for text in [*shown(item), *item["systems"], "disputed", "Plain"])
    assert f"{project.tasks} hidden check" in cli("promote", "news").stdout
    cli("check")


def test_model_and_workbook_answer_as_the_page_does(project, cli):
    cli("create", project.file(judgments_per_item=2))
    project.judge("ann")
    cli("sheet", "write", "news", "bo", "-o", "bo.xlsx")
    book = openpyxl.load_workbook("bo.xlsx")
    header, *rows = book["Judgments"].iter_rows()
    for cells in rows:
        row = {title.value: cell for title, cell in zip(header, cells, strict=True)}
        texts = [row[title].value for title in ("Translation", "Second translation") if title in row]
        texts = [*filter(None, texts)]
        for each, cell in zip(
            project.protocol.questions, cells[-2 - len(project.protocol.ids) :], strict=False
        ):
            if each in project.asked(texts):
                cell.value = written(each, verdict(each, texts), texts[0])
    book.save("bo.xlsx")
    assert f"Stored {8 * project.tasks} new" in cli("sheet", "read", "news", "bo.xlsx").stdout

    def reply(texts):
        translations = [text for key, text in texts.items() if key.endswith("translation")]
        answers = project.answers(translations)
        for each in (each for each in project.asked(translations) if each.has_spans):
            quote = {"quote": translations[0].split()[0], "occurrence": 1, "side": "translation"}
            answers[each.id] = [span | quote for span in answers[each.id]]
        return completion(answers)

    with model_server() as server:
        server.answer = reply
        cli("judge", "news", "--model", "mock", "--base-url", server.url)
    assert len(server.requests) == 16 * len(project.sizes)
    report = project.json("report", "news")
    assert report["model_details"]["mock"]["judgments"] == 8 * project.tasks
    for name in project.protocol.ids:
        model = report["models"]["mock"][name]
        assert 1 in (report["agreement"][name]["observed"], report["agreement"][name]["alpha"]["value"])
        assert (model["unanimous_items"], model["contradicted_items"]) == (model["items"], 0)
        assert model["items"] >= 8
    cli("check")


def write_gold(project, name, faulty):
    """Each segment has a faulty translation that no system gave, alone or beside the sound one."""
    with Path(name).open("w", newline="") as file:
        table = csv.DictWriter(
            file,
            ["source", "translation", *["other_translation"][: project.sizes[-1] - 1], *project.protocol.ids],
        )
        table.writeheader()
        for segment, sound in zip(CORPUS.segments, SOUND, strict=True):
            texts = [f"{faulty} text stands here {segment.id}", sound][
                : project.sizes[int(segment.id) % len(project.sizes)]
            ]
            cells = {each.id: written(each, verdict(each, texts), texts[0]) for each in project.asked(texts)}
            table.writerow(
                {
                    "source": segment.source,
                    **dict(zip(["translation", "other_translation"], texts, strict=False)),
                    **cells,
                }
            )


def test_training_and_hidden_checks_tell_the_careful_from_the_careless(project, cli):
    for name in ("Practice", "Exam", "Gold"):
        write_gold(project, f"{name}.csv", name)
    tail = """
        [training]
        practice = "Practice.csv"
        qualification = "Exam.csv"
        attempts = 1
        [quality]
        known_answers = "Gold.csv"
        check_rate = 0.4
        repeat_rate = 0.2
        planted_rate = 0.2
    """
    cli("create", project.file(batch_size=10, tail=tail))

    def contrary_but_for(*starts):
        return lambda item: not any(text.startswith(starts) for text in shown(item))

    seen, _ = project.judge("ann")
    assert [step["feedback"]["wrong"] for step in seen if "feedback" in step] == [[]] * 8
    gold = sum(any(text.startswith("Gold") for text in shown(step["item"])) for step in seen)
    assert gold
    seen, last = project.judge("bo", contrary_but_for())
    assert all(step["feedback"]["wrong"] for step in seen[:8])
    assert (len(seen), last["ending"]) == (16, "screened_out")
    project.judge("cy", contrary_but_for("Exam"))

    people = project.json("status", "news")["annotators"]
    ann, cy = people["ann"], people["cy"]
    assert (ann["flags"], ann["self_agreement"], ann["judgments"]) == ([], 1, 8 * project.tasks)
    assert ann["checks_passed"] == ann["checks_seen"] > gold
    assert (cy["flagged"], cy["checks_passed"]) == (True, 0)
    assert {row["annotator"] for row in project.table()} == {"ann", "cy"}
    cli("check")
