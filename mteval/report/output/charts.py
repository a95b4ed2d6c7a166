"""Charts as SVG and PDF, in one style."""

import re
from collections.abc import Sequence
from typing import Any

from mteval.report.document import Chart
from mteval.report.document.cells import plain
from mteval.report.output.vega import Draw

_ACCENT, _INK, _LINE = "#2953c8", "#171b24", "#e4e7ed"
_GUIDE = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal", "labelLimit": 360}
_GUIDE |= {"labelColor": _INK, "titleColor": _INK}
_THEME = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": "white",
    "padding": 12,
    "view": {"stroke": None},
    "mark": {"color": _ACCENT},
    "rule": {"color": _ACCENT},
    "text": {"color": _INK, "fontSize": 12},
    "axis": {
        **_GUIDE,
        "gridColor": _LINE,
        "domainColor": "#838b9c",
        "tickColor": "#838b9c",
        "titlePadding": 8,
    },
    "axisX": {"labelFlush": False},
    "legend": _GUIDE,
    "title": {"fontSize": 12, "fontWeight": "normal", "anchor": "start"},
}


def chart_svgs(charts: Sequence[Chart], draw: Draw) -> dict[str, str]:
    drawn = draw([*map(_spec, charts)]) if charts else []
    return {chart.id: _for_a_page(chart, svg) for chart, svg in zip(charts, drawn, strict=True)}


def _for_a_page(chart: Chart, svg: str) -> str:
    # Vega numbers its ids through the whole process. These are the same in every run, and unique in a page.
    for number, name in enumerate(re.findall(r'<(?:clipPath|\w+Gradient|pattern) id="([^"]+)"', svg)):
        unique = f"{chart.id}-{number}"
        svg = svg.replace(f' id="{name}"', f' id="{unique}"').replace(f'"url(#{name})"', f'"url(#{unique})"')
    # A strict content security policy refuses style attributes.
    return re.sub(r' style="[^"<>]*"(?=[^<>]*>)', "", svg)


def chart_pdf(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(svg)


def _spec(chart: Chart) -> dict[str, Any]:
    spec = {**_printable(dict(chart.spec)), "config": {**_THEME, **chart.spec.get("config", {})}}
    if "simulated annotators" in chart.caption:
        spec.setdefault("title", "Simulated annotators")
    return spec


def _printable(value: Any) -> Any:
    """XML cannot hold the control characters that a user's names might."""
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_printable, value)]
    return plain(value) if isinstance(value, str) else value
