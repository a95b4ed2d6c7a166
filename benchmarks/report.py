"""A full HTML report, against sacrebleu's own command for BLEU and chrF with intervals on the same files.

python benchmarks/report.py [SEGMENTS]

Ten systems, three judgments an item. Texts are random words, and the annotators are simulated.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SYSTEMS, RATERS, QUESTIONS = [f"system{number}" for number in range(10)], 3, 9
HEADER = (
    "segment,system,annotator,origin,article,vocabulary,number,spelling,missing,added,order,tense,structure"
)
MTEVAL = ("-m", "mteval", "--db", "mteval.db")


def write_campaign(folder: Path, segments: int) -> None:
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(5_000)]
    references = [chance.choices(words, k=chance.randint(8, 36)) for _ in range(segments)]
    rates = {"source": 1, "reference": 0} | {name: 0.25 + at / 100 for at, name in enumerate(SYSTEMS)}
    for name, rate in rates.items():
        lines = (
            " ".join(chance.choice(words) if chance.random() < rate else w for w in line)
            for line in references
        )
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")
    settings = 'name = "big"\nprotocol = "gae"\nsource_language = "en"\ntarget_language = "de"\n'
    settings += 'source = "source.txt"\nreferences = ["reference.txt"]\nmerge_identical = false\n[systems]\n'
    (folder / "campaign.toml").write_text(settings + "".join(f'{name} = "{name}.txt"\n' for name in SYSTEMS))
    people = max(RATERS, segments // 100)
    with (folder / "judgments.csv").open("w") as file:
        print(HEADER, file=file)
        for segment in range(1, segments + 1):
            team = chance.sample(range(people), RATERS)
            for name in SYSTEMS:
                clean = [chance.random() > rates[name] / 2 for _ in range(QUESTIONS)]
                for person in team:
                    answers = ",".join(str(int(each != (chance.random() < 0.05))) for each in clean)
                    print(f"{segment},{name},p{person},simulated,{answers}", file=file)


def run(folder: Path, *arguments: str) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds, and peak MiB of a whole process."""
    start, log = time.perf_counter(), folder / "log"
    with log.open("w") as output:
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=output, stderr=output)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}\n{log.read_text()}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(segments: int, *, with_peer: bool) -> dict[str, tuple[float, float, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_campaign(folder, segments)
        run(folder, *MTEVAL, "create", "campaign.toml")
        run(folder, *MTEVAL, "import", "big", "judgments.csv")
        costs = {
            each: run(folder, *MTEVAL, "report", "big", "-o", "report.html") for each in ("first", "later")
        }
        if with_peer:
            # sacrebleu gives intervals for several systems in one command only with its paired bootstrap.
            outputs = [f"{system}.txt" for system in SYSTEMS]
            options = ("-m", "bleu", "chrf", "--paired-bs", "-f", "text")
            costs["sacrebleu"] = run(folder, "-m", "sacrebleu", "reference.txt", "-i", *outputs, *options)
    print(f"{segments:,} segments, {segments * len(SYSTEMS) * RATERS:,} judgments")
    for what, (clock, cpu, memory) in costs.items():
        print(f"  {what:10} {clock:6.1f} s, {cpu:6.1f} s CPU, {memory:5.0f} MiB")
    return costs


def ratios(a: tuple[float, ...], b: tuple[float, ...]) -> str:
    return "{:.2f} times the time, {:.2f} the CPU, {:.2f} the memory".format(
        *(x / y for x, y in zip(a, b, strict=True))
    )


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 2_000
    tenth, full = measure(size // 10, with_peer=False), measure(size, with_peer=True)
    for which in ("first", "later"):
        print(f"A {which} report against sacrebleu: {ratios(full[which], full['sacrebleu'])}.")
        print(f"  Against a tenth of the judgments: {ratios(full[which], tenth[which])}.")
