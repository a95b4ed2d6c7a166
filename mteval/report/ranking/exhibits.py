"""The ranking's tables, its charts, and its answer on the first screen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mteval.campaigns.evaluation import Evaluation
from mteval.data.serializing import as_json
from mteval.errors import listed
from mteval.report.document import (
    MOST_POINTS,
    WINS,
    Answer,
    Cell,
    Chart,
    Column,
    Point,
    ReportTable,
    SmallChart,
)
from mteval.report.document.cells import question_titles
from mteval.report.sentences import anchor
from mteval.stats.ranking.systems import Ranking, SystemScore
from mteval.stats.ranks import PLACES

_SYSTEM = {"field": "system", "type": "nominal", "sort": None, "title": None}


def ranking_answer(
    evaluation: Evaluation, ranking: Ranking, findings: Sequence[str], warnings: Sequence[str], digits: int
) -> Answer:
    outranking = _outranking(ranking)
    points = [
        Point(
            each.name,
            each.score,
            _place(evaluation, ranking, outranking, each),
            anchor(evaluation, each.name),
        )
        for each in _charted(ranking)
    ]
    caption = "Score, 95% interval" + (", and the ranks that the tests allow" if ranking.ranked[1:] else "")
    verdict = _verdict(ranking, evaluation.standings.adjusted.annotators)
    return Answer(WINS, verdict, findings, warnings, SmallChart(caption, points, digits))


def rank_range(system: SystemScore) -> str | None:
    if system.rank_range is None:
        return None
    best, worst = system.rank_range
    return str(best) if best == worst else f"{best}–{worst}"


def _charted(ranking: Ranking) -> list[SystemScore]:
    """The judged systems by score. One without a rank comes last, unless it is `_outranking`."""
    ahead = {*(each.name for each in ranking.ranked), *_outranking(ranking)}
    judged = [each for each in ranking.systems if each.segments]
    return sorted(judged, key=lambda each: (each.name not in ahead, -round(each.score.value or 0, PLACES)))


def _outranking(ranking: Ranking) -> set[str]:
    """The systems without a rank that may be the best, and beat one that has a rank."""
    ranked = {each.name for each in ranking.ranked}
    return {winner for winner, loser in ranking.wins if loser in ranked} & {*ranking.best} - ranked


def _place(evaluation: Evaluation, ranking: Ranking, outranking: set[str], system: SystemScore) -> str:
    if system.name in outranking:
        return "may be best" if ranking.best[1:] else "best so far"
    if places := rank_range(system):
        return f"{places} of the rest" if outranking else places
    return "stopped" if evaluation.sequential_test and system.name in evaluation.stopped else "no rank"


def _verdict(ranking: Ranking, adjusted: bool) -> str:
    """From `Ranking.best` alone."""
    judged = {system.name: system for system in ranking.systems if system.segments}
    if len(judged) < 2:
        return "Nothing to compare yet"
    best = [name for name in ranking.best if name in judged]
    if any(pair.p_value is None and {pair.a, pair.b} <= {*best} for pair in ranking.pairs):
        return "Not enough evidence to say"
    if not 0 < len(best) < min(3, len(judged)):
        return "No clear winner"
    unfinished = len(best) < len(ranking.best) or not all(judged[name].comparable for name in best)
    names = " or ".join(best) + (", so far" if unfinished else "")
    uneven = any(pair.uneven_annotators and pair.winner in best for pair in ranking.pairs)
    return f"{names}, unless annotator bias explains it" if uneven and not adjusted else names


def scores_table(evaluation: Evaluation, ranking: Ranking, digits: int) -> ReportTable:
    systems, adjustments = ranking.systems, evaluation.standings.adjusted.names
    cells: dict[Column, Sequence[Cell]] = {
        Column("System"): [each.name for each in systems],
        Column("Score", digits): [each.score for each in systems],
    }
    if adjustments:
        cells[Column("Plain mean", digits)] = [each.plain_score for each in systems]
    cells[Column("Segments")] = [each.segments for each in systems]
    if any(each.skipped for each in systems):
        cells[Column("Skipped")] = [each.skipped for each in systems]
    if ranking.ranked:
        cells |= {
            Column("Rank"): [each.rank for each in systems],
            Column("Range"): [*map(rank_range, systems)],
            Column("Group", csv_only=True): [" ".join(each.groups) or None for each in systems],
            Column("Cluster", csv_only=True): [each.cluster for each in systems],
        }
    columns, rows = list(cells), list(zip(*cells.values(), strict=True))
    scale = "from 0 to 100" if evaluation.protocol.out_of_100 else "(higher is better)"
    adjusted = f", adjusted for {listed(adjustments)}" if adjustments else ""
    caption = f"System scores {scale}{adjusted}, with 95% intervals"
    if len(ranking.ranked) > 1:
        caption += ". The range holds the ranks that the tests allow"
    if evaluation.stopped:
        caption += f". Stopped early as clearly beaten, and so not ranked: {listed(evaluation.stopped, 30)}"
    links = {(at, 1): anchor(evaluation, system.name) for at, system in enumerate(ranking.systems)}
    # The first screen has the scores of a few ranked systems already.
    detail = bool(ranking.ranked) and len(rows) <= MOST_POINTS and Column("Skipped") not in cells
    return ReportTable("systems", caption, columns, rows, detail, links)


def groups_table(ranking: Ranking) -> ReportTable:
    return ReportTable(
        "groups",
        "Other ways to show ties: a group cannot be told apart, and a cluster beats all later ones",
        [*map(Column, ("System", "Group", "Cluster"))],
        [(system.name, " ".join(system.groups), system.cluster) for system in ranking.ranked],
        detail=True,
    )


def category_tables(evaluation: Evaluation, ranking: Ranking) -> list[ReportTable]:
    columns = [Column("Category"), *(Column(system.name) for system in ranking.systems)]
    titles = question_titles(evaluation.protocol)
    scored = [question for question in evaluation.protocol.questions if question.scored]
    estimates = {
        titles[each.id]: [system.category_estimates[each.id] for system in ranking.systems] for each in scored
    }
    values: list[tuple[Cell, ...]] = [
        (name, *(each.value for each in row)) for name, row in estimates.items()
    ]
    intervals: list[tuple[Cell, ...]] = [(name, *row) for name, row in estimates.items()]
    links = {
        (row, column): anchor(evaluation, system.name, question.id)
        for row, question in enumerate(scored)
        for column, system in enumerate(ranking.systems, 1)
    }
    one_unit = all(question.out_of_100 for question in scored)
    name = "Category scores" if one_unit else "Scores by question"
    units = "".join(
        f'. "{titles[each.id]}" is minus the weight of the errors marked in a segment'
        for each in scored
        if each.severity_weights
    )
    table = ReportTable("categories", name + units, columns, values, links=links, across="System")
    caption = f"{name} with 95% intervals{units}"
    return [
        replace(table, tinted=one_unit),
        replace(table, id="category-intervals", caption=caption, rows=intervals, detail=True),
    ]


def pairs_table(ranking: Ranking, digits: int) -> ReportTable:
    return ReportTable(
        "pairs",
        "Each pair of systems, on the segments that the two share",
        [
            *(Column("A"), Column("B"), Column("A − B", digits), Column("Segments")),
            *(Column("p", 4, p_value=True), Column("p (Holm)", 4, p_value=True)),
        ],
        [(p.a, p.b, p.difference, p.segments, p.raw_p_value, p.p_value) for p in ranking.pairs],
        detail=True,
    )


def ranking_chart(ranking: Ranking) -> Chart:
    rows = [
        {"system": system.name + (" (no rank)" if system.rank is None else ""), **as_json(system.score)}
        for system in _charted(ranking)
    ]
    x = {"type": "quantitative", "title": "Human score", "scale": {"zero": False}, "axis": {"tickCount": 8}}
    spec = {
        "width": 480,
        "height": {"step": 26},
        "data": {"values": rows},
        "encoding": {"y": _SYSTEM},
        "layer": [
            {
                "mark": {"type": "circle", "size": 70, "opacity": 1},
                "encoding": {"x": {"field": "value", **x}},
            },
            {
                "mark": {"type": "rule", "strokeWidth": 2},
                "encoding": {"x": {"field": "low", **x}, "x2": {"field": "high"}},
            },
        ],
    }
    return Chart("ranking", "System scores with their 95% intervals", spec, detail=True)


def categories_chart(ranking: Ranking, questions: Mapping[str, str]) -> Chart:
    """``questions`` has their titles, by id."""
    rows = [
        {"system": system.name, "category": str(questions[name]), "score": score.value}
        for system in ranking.systems
        for name, score in system.category_estimates.items()
        if score.value is not None and name in questions
    ]
    # The tints stay light enough for dark figures, so the chart also reads in greyscale.
    tint = {"domain": [0, 100], "range": ["#5f86ea", "#f7f9ff"], "interpolate": "rgb"}
    top = {"orient": "top", "labelAngle": -35}
    spec = {
        "width": {"step": 52},
        "height": {"step": 26},
        "data": {"values": rows},
        "encoding": {"y": _SYSTEM, "x": {**_SYSTEM, "field": "category", "axis": top}},
        "layer": [
            {
                "mark": {"type": "rect", "stroke": "white"},
                "encoding": {
                    "color": {"field": "score", "type": "quantitative", "scale": tint, "legend": None}
                },
            },
            {
                "mark": "text",
                "encoding": {"text": {"field": "score", "type": "quantitative", "format": ".1f"}},
            },
        ],
    }
    return Chart(
        "systems-by-categories", "Systems by categories: the darker, the lower the score", spec, detail=True
    )
