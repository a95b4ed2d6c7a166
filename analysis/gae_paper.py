"""The tables of the GAE paper recomputed, with what their data can and cannot support.

    python analysis/gae_paper.py

The figures are those of Park, Jang and Kim, "Grammar Accuracy Evaluation (GAE): Quantifiable Intrinsic
Evaluation of Machine Translation Models".
"""

import itertools

import numpy as np
import pandas as pd
from scipy import stats

import mteval

QUESTIONS = ["article", "vocabulary", "number", "spelling", "missing", "added", "order", "tense", "structure"]
#: A digit for each question, 1 where the sentence is not flawed.
TABLE_1 = (
    "111111111 111111111 101011110 101101111 111011111 101111111 101101111 111110111 101111111 101101111"
)
#: BLEU every 10,000 steps.
TABLE_2 = pd.DataFrame(
    {
        "KO-EN": [23.35, 28.19, 29.80, 30.09, 30.71, 30.40, 30.39, 30.50, 30.80, 30.93],
        "EN-KO": [8.83, 11.96, 12.63, 12.81, 13.06, 13.21, 13.16, 13.28, 13.35, 13.29],
        "DE-EN": [27.25, 29.74, 30.42, 30.59, 30.64, 30.61, 30.73, 30.66, 30.47, 30.26],
        "EN-DE": [20.98, 23.83, 24.13, 24.41, 24.58, 24.63, 24.24, 24.33, 24.18, 24.02],
    },
    index=range(10_000, 100_001, 10_000),
)
#: Category scores, each over `SENTENCES` sentences.
TABLE_3 = {
    "KO-EN": [84, 50, 82, 90, 66, 82, 94, 98, 80],
    "EN-KO": [96, 34, 100, 78, 72, 82, 92, 98, 76],
    "DE-EN": [98, 52, 96, 86, 72, 84, 94, 98, 72],
    "EN-DE": [86, 30, 96, 86, 70, 74, 94, 92, 76],
}
SENTENCES = 50


def analyze(answers_by_model: dict[str, np.ndarray]) -> mteval.Results:
    frames = [
        pd.DataFrame(answers, columns=QUESTIONS).assign(
            segment=range(1, len(answers) + 1), system=model, annotator="paper"
        )
        for model, answers in answers_by_model.items()
    ]
    return mteval.analyze(pd.concat(frames))


def table_1() -> None:
    results = analyze({"model": np.array([[*map(int, row)] for row in TABLE_1.split()])})
    score, low, high = results.systems.loc["model", ["score", "score_low", "score_high"]]
    print(f"Table 1\nModel score {score:.2f} [{low:.2f}, {high:.2f}]\n{results.categories}")
    print("Agreement cannot be measured: the table has one judgment for each sentence.")


def table_2() -> None:
    best = TABLE_2.max()
    near = (best - TABLE_2 <= 0.5).sum() - 1
    table = pd.DataFrame({"best": best, "at step": TABLE_2.idxmax(), "others within 0.5": near})
    print(f"\nTable 2\n{table}")
    print(
        "Whether those tie needs the translations, which the paper does not give: see `mteval checkpoints`."
    )
    print(f"KO-EN is {best['KO-EN'] / best['EN-KO'] - 1:.0%} above EN-KO; the paper's prose says 149%.")


def sentences_with(scores: list[int], *, together: bool) -> np.ndarray:
    """Sentences that have these category scores, with the flaws piled on the same ones or spread evenly."""
    answers, start = np.ones((SENTENCES, len(scores)), dtype=int), 0
    for column, score in enumerate(scores):
        flaws = SENTENCES * (100 - score) // 100
        answers[(start + np.arange(flaws)) % SENTENCES, column] = 0
        start += 0 if together else flaws
    return answers


def table_3() -> pd.Series:
    """The paper gives only the margins, so the interval of a model's score can only be bracketed."""
    spread, piled = (
        analyze({model: sentences_with(scores, together=together) for model, scores in TABLE_3.items()})
        for together in (False, True)
    )
    table = piled.systems[["score"]].copy()
    for name, results in (("flaws spread", spread), ("flaws piled", piled)):
        table[f"half-width, {name}"] = (results.systems["score_high"] - results.systems["score_low"]) / 2
    print(
        "\nTable 3, with the narrowest and the widest 95% interval that its categories "
        f"allow\n{table.round(2)}"
    )
    print(
        f"DE-EN is {table['score']['DE-EN'] - table['score']['KO-EN']:.2f} above KO-EN; the prose says 2.67."
    )
    p_values = {}
    for (at, question), (a, b) in itertools.product(enumerate(QUESTIONS), itertools.combinations(TABLE_3, 2)):
        clean = [TABLE_3[model][at] * SENTENCES // 100 for model in (a, b)]
        p_values[f"{question}, {a} and {b}"] = stats.fisher_exact([[n, SENTENCES - n] for n in clean]).pvalue
    least = min(p_values, key=p_values.get)
    print(
        f"Of {len(p_values)} differences between categories, {sum(p < 0.05 for p in p_values.values())} have "
        f"Fisher's p < 0.05. The strongest ({least}) has p = {min(1, p_values[least] * len(p_values)):.2f} "
        "after Holm's correction."
    )
    return table["score"]


def bleu_against_gae(scores: pd.Series) -> None:
    bleu, gae = TABLE_2.max().to_numpy(), scores[TABLE_2.columns].to_numpy()
    permuted = np.abs([stats.pearsonr(bleu, order).statistic for order in itertools.permutations(gae)])
    print(
        f"\nBLEU against GAE\nPearson {stats.pearsonr(bleu, gae).statistic:.3f} "
        f"(exact p {np.mean(permuted >= permuted[0] - 1e-9):.2f}), Kendall "
        f"{stats.kendalltau(bleu, gae).statistic:.2f}."
    )
    print(
        "Four models cannot show that the two concur or differ, and BLEU is not comparable between test sets."
    )


if __name__ == "__main__":
    pd.set_option("display.width", 120, "display.max_columns", None)
    table_1()
    table_2()
    bleu_against_gae(table_3())
