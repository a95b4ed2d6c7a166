"""Do professional raters agree on a checklist, and does BLEU rank systems as they do?

    python analysis/wmt23.py [FOLDER]

FOLDER, by default $MTEVAL_TEST_DATA/wmt23-ende, holds campaign.toml and judgments.csv: the WMT23
English-German MQM ratings of google/wmt-mqm-human-evaluation (Apache-2.0), as six flaw questions.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pandas as pd

import mteval


def load(folder: Path) -> mteval.Results:
    campaign = folder / "campaign.toml"
    if not campaign.is_file():
        sys.exit(f"{campaign} does not exist.\n\n{__doc__}")
    name = tomllib.loads(campaign.read_text("utf-8"))["name"]
    with tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch) / "mteval.db"
        for words in (["create", campaign], ["import", name, folder / "judgments.csv"]):
            subprocess.run(
                [sys.executable, "-m", "mteval", "--db", db, *words], check=True, stdout=subprocess.DEVNULL
            )
        return mteval.load_results(name, db)


def main(folder: Path) -> None:
    results = load(folder)
    pairs, figures = results.pairs, results.to_dict()
    print(
        results.agreement[["flaw_rate", "observed", "alpha", "alpha_low", "alpha_high", "ac1", "verdict"]],
        "\n",
    )
    print(
        results.systems[["score", "score_low", "score_high", "best_rank", "worst_rank", "bleu", "chrf"]], "\n"
    )
    print(results.correlation, "\n")
    for name, column in (("People", "p_value"), ("BLEU", "bleu_p_value"), ("chrF", "chrf_p_value")):
        print(f"{name}: {(pairs[column] < 0.05).sum()} of {len(pairs)} pairs differ significantly.")
    for metric, found in figures["correlation"].items():
        print(f"{metric} over translations: Pearson {found['segment_level']['pearson']['value']:.2f}.")
    print(f"First place survives dropping any one rater: {figures['stability']['first_place_survives']}.")


if __name__ == "__main__":
    pd.set_option("display.width", 140, "display.max_columns", None, "display.precision", 3)
    main(
        Path(sys.argv[1])
        if len(sys.argv) > 1
        else Path(os.environ.get("MTEVAL_TEST_DATA", "."), "wmt23-ende")
    )
