"""How many simulated careless annotators are flagged, and how many careful ones.

    python analysis/flags.py [--seeds 20] [--professionals FOLDER]

Each run is `mteval simulate` on a GAE campaign in which ten people judge 50 real items each, three to an
item. FOLDER holds a campaign.toml and real people's judgments.csv, which are imported and assessed too.
"""

import argparse
import csv
import io
import json
import random
import tempfile
import tomllib
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from mteval.cli import main

QUESTIONS = ("article", "vocabulary", "number", "spelling", "missing", "added", "order", "tense", "structure")
CROWD = {"careful": 5, "strict": 1, "lazy": 2, "random": 2, "quitting": 0}
#: The campaign's [quality], and the batch size that leaves room for 25 real items.
CONDITIONS = {
    "10% known answers": ('known_answers = "known.csv"\ncheck_rate = 0.1', 28),
    "20% known answers": ('known_answers = "known.csv"\ncheck_rate = 0.2', 32),
    "10% planted flaws": ("planted_rate = 0.1", 28),
    "no checks": ("", 25),
}
SEGMENTS, SYSTEMS = 34, 5


def mteval(*words):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        main([str(word) for word in words], standalone_mode=False)
    return output.getvalue()


def write_campaign(folder, quality, batch_size, seed):
    for name in ["source", *(f"system{number}" for number in range(SYSTEMS))]:
        lines = (f"This is what {name} has to say in sentence {line}.\n" for line in range(SEGMENTS))
        (folder / f"{name}.txt").write_text("".join(lines))
    chance = random.Random(seed)
    with (folder / "known.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["source", "translation", *QUESTIONS])
        for number in range(40):
            flaw = chance.choice(QUESTIONS) if number % 2 else None
            rows.writerow(
                [f"known {number}", f"bekannt {number}", *(int(name != flaw) for name in QUESTIONS)]
            )
    systems = "".join(f'system{number} = "system{number}.txt"\n' for number in range(SYSTEMS))
    (folder / "campaign.toml").write_text(
        'name = "study"\nprotocol = "gae"\nsource_language = "en"\ntarget_language = "de"\n'
        f'source = "source.txt"\nbatch_size = {batch_size}\n[systems]\n{systems}[quality]\n{quality}\n'
    )
    return folder / "campaign.toml"


def simulated(folder, seeds):
    print(
        "| Checks | Real items a person | Lazy flagged | Random flagged | Careful flagged | Strict flagged |"
    )
    print("|---|---|---|---|---|---|")
    crowd = [f"--{manner}={number}" for manner, number in CROWD.items()]
    for title, (quality, batch_size) in CONDITIONS.items():
        flagged, items = Counter(), []
        for seed in range(seeds):
            file = write_campaign(folder, quality, batch_size, seed)
            status = json.loads(mteval("simulate", file, *crowd, "--batches=2", f"--seed={seed}", "--json"))
            for name, person in status["annotators"].items():
                flagged[name.partition("-")[0]] += person["flagged"]
                items.append(person["judgments"])
        shares = [
            f"{flagged[each]} of {CROWD[each] * seeds}" for each in ("lazy", "random", "careful", "strict")
        ]
        print(f"| {title} | {sum(items) / len(items):.1f} | {' | '.join(shares)} |", flush=True)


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
    parser.add_argument("--professionals", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        simulated(Path(scratch), arguments.seeds)
        if arguments.professionals:
            professionals(Path(scratch), arguments.professionals)
