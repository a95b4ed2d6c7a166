"""How many simulated careless annotators are flagged, and how many careful ones.

    python analysis/flags.py [--seeds 20] [--protocol gae|yesno] [--professionals FOLDER]

Each run is `mteval simulate` on a campaign in which ten people judge 50 real items each.
FOLDER holds a campaign.toml and real people's judgments.csv, which are imported and assessed too.
"""

import argparse
import csv
import io
import json
import math
import random
import statistics
import tempfile
import tomllib
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from mteval.cli import main

QUESTIONS = ("article", "vocabulary", "number", "spelling", "missing", "added", "order", "tense", "structure")
CROWD = {"careful": 5, "strict": 1, "lazy": 2, "random": 2, "quitting": 0}
KNOWN = 'known_answers = "known.csv"\ncheck_rate = '
#: The campaign's [quality], and the batch size that leaves room for 25 real items.
CHECKS = {
    "10% known": (f"{KNOWN}0.1", 28),
    "20% known": (f"{KNOWN}0.2", 32),
    "10% planted": ("planted_rate = 0.1", 28),
    "none": ("", 25),
}
#: Protocol, checks, and people to an item. With one to an item there are no peers, so only checks can flag.
CONDITIONS = [
    *(("gae", checks, 3) for checks in CHECKS),
    *(("gae", checks, 1) for checks in CHECKS if checks != "none"),
    *(("yesno", checks, 3) for checks in CHECKS if checks != "10% planted"),
    *(("yesno", checks, 1) for checks in CHECKS if "known" in checks),
]
ITEMS_EACH, SYSTEMS = 50, 5


def mteval(*words):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        main([str(word) for word in words], standalone_mode=False)
    return output.getvalue()


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_campaign(folder, protocol, checks, per_item, seed):
    segments = math.ceil(sum(CROWD.values()) * ITEMS_EACH / per_item / SYSTEMS)
    texts = {
        name: [f"This is what {name} has to say in sentence {line}." for line in range(segments)]
        for name in ["source", *(f"system{number}" for number in range(SYSTEMS))]
    }
    for name, lines in texts.items():
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    suite = ([line, source, "Is it right?", "All"] for line, source in enumerate(texts["source"]))
    write_table(folder / "suite.csv", [["id", "source", "question", "phenomenon"], *suite])

    chance, questions = random.Random(seed), QUESTIONS if protocol == "gae" else ["answer"]
    known = [["source", "translation", *questions]]
    for number, source in enumerate(texts["source"][:30]):
        flaw = chance.choice(questions) if number % 2 else None
        known.append([source, f"bekannt {number}", *(int(name != flaw) for name in questions)])
    write_table(folder / "known.csv", known)

    quality, batch_size = CHECKS[checks]
    sentences = 'source = "source.txt"' if protocol == "gae" else 'suite = "suite.csv"'
    systems = "".join(f'system{number} = "system{number}.txt"\n' for number in range(SYSTEMS))
    (folder / "campaign.toml").write_text(
        f'name = "study"\nprotocol = "{protocol}"\nsource_language = "en"\ntarget_language = "de"\n'
        f"{sentences}\nbatch_size = {batch_size}\njudgments_per_item = {per_item}\n"
        f"[systems]\n{systems}[quality]\n{quality}\n"
    )
    return folder / "campaign.toml"


def simulated(folder, seeds, only):
    manners = ("lazy", "random", "careful", "strict")
    print("| Protocol | Checks | People an item | Lazy | Random | Careful | Strict | Kappa of the careful |")
    print("|---" * 8 + "|")
    crowd = [f"--{manner}={number}" for manner, number in CROWD.items()]
    for protocol, checks, per_item in (each for each in CONDITIONS if only in (None, each[0])):
        flagged, kappas = Counter(), []
        for seed in range(seeds):
            file = write_campaign(folder, protocol, checks, per_item, seed)
            status = json.loads(mteval("simulate", file, *crowd, "--batches=2", f"--seed={seed}", "--json"))
            for name, person in status["annotators"].items():
                flagged[name.partition("-")[0]] += person["flagged"]
                if name.startswith("careful") and person["agreement"] is not None:
                    kappas.append(person["agreement"])
        shares = " | ".join(f"{flagged[each] / (CROWD[each] * seeds):.0%}" for each in manners)
        kappa = f"{statistics.median(kappas):.2f}" if kappas else ""
        print(f"| {protocol} | {checks} | {per_item} | {shares} | {kappa} |", flush=True)


def professionals(folder, data):
    database = ["--db", folder / "professionals.db"]
    mteval("create", data / "campaign.toml", *database)
    name = tomllib.loads((data / "campaign.toml").read_text("utf-8"))["name"]
    mteval("import", name, data / "judgments.csv", *database)
    people = json.loads(mteval("status", name, "--json", *database))["annotators"]
    kappas = [person["agreement"] for person in people.values()]
    flagged = sum(person["flagged"] for person in people.values())
    print(
        f"\n{name}: {flagged} of {len(people)} people flagged; kappa {min(kappas):.2f} to {max(kappas):.2f}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--protocol", choices=["gae", "yesno"])
    parser.add_argument("--professionals", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        simulated(Path(scratch), arguments.seeds, arguments.protocol)
        if arguments.professionals:
            professionals(Path(scratch), arguments.professionals)
