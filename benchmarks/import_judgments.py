"""Time and memory of `mteval import`, against pandas loading the same file into SQLite unchecked.

python benchmarks/import_judgments.py [JUDGMENTS]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SYSTEMS, RATERS, PEOPLE, QUESTIONS = 10, 3, 200, 9
HEADER = "segment,system,annotator,article,vocabulary,number,spelling,missing,added,order,tense,structure"
PEER = (
    "import pandas, sqlite3; pandas.read_csv('judgments.csv').to_sql('judgment', sqlite3.connect('peer.db'))"
)


def write_campaign(folder: Path, judgments: int) -> None:
    segments, chance = judgments // (SYSTEMS * RATERS) + 1, random.Random(1)
    names = [f"system{number}" for number in range(SYSTEMS)]
    for name in ["source", *names]:
        (folder / f"{name}.txt").write_text("".join(f"{name} sentence {n}\n" for n in range(segments)))
    settings = 'name = "big"\nprotocol = "gae"\nsource_language = "en"\ntarget_language = "de"\n'
    systems = "".join(f'{name} = "{name}.txt"\n' for name in names)
    (folder / "campaign.toml").write_text(f'{settings}source = "source.txt"\n[systems]\n{systems}')
    with (folder / "judgments.csv").open("w") as file:
        print(HEADER, file=file)
        for number in range(judgments):
            item, rater = divmod(number, RATERS)
            segment, system = divmod(item, SYSTEMS)
            answers = ",".join(chance.choices("01", weights=(1, 6), k=QUESTIONS))
            print(
                f"{segment + 1},{names[system]},p{(segment * RATERS + rater) % PEOPLE},{answers}", file=file
            )


def run(folder: Path, *arguments: str) -> tuple[float, float, float]:
    """CPU seconds, peak MiB, and the seconds from the first stored row to the summary after the commit."""
    command = [sys.executable, "-u", *arguments]
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    moments = [time.perf_counter() for line in child.stdout if line.startswith(("Storing", "Imported"))]
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, moments[-1] - moments[0] if moments else 0


def measure(judgments: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_campaign(folder, judgments)
        run(folder, "-m", "mteval", "--db", "mteval.db", "create", "campaign.toml")
        seconds, memory, locked = run(
            folder, "-m", "mteval", "--db", "mteval.db", "import", "big", "judgments.csv"
        )
        peer, peer_memory, _ = run(folder, "-c", PEER)
    print(
        f"{judgments:,} judgments: {seconds:.1f} s CPU, {memory:.0f} MiB, write lock held {locked:.1f} s; "
        f"pandas {peer:.1f} s, {peer_memory:.0f} MiB; time ratio {seconds / peer:.1f}"
    )
    return seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    tenth = measure(size // 10)
    print(f"Ten times the rows took {measure(size) / tenth:.1f} times as long.")
