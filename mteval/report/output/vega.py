"""The chart engine, here or in a process of its own. As a program, it draws a JSON list of charts."""

import ctypes
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

Specifications = Sequence[Mapping[str, Any]]
Draw = Callable[[Specifications], list[str]]


def why_no_charts() -> str | None:
    """vl-convert's JavaScript engine ends the whole process if it cannot reserve its memory."""
    if sys.platform == "win32":
        return None
    import resource

    # It reserves 64 GiB of addresses and 0.6 GiB of data. The rest is room for the report itself.
    for kind, option, gibibytes in ((resource.RLIMIT_AS, "-v", 96), (resource.RLIMIT_DATA, "-d", 2)):
        limit, _ = resource.getrlimit(kind)
        if limit != resource.RLIM_INFINITY and limit < gibibytes * 2**30:
            return (
                f"The charts are left out, since `ulimit {option}` allows {limit / 2**30:.1f} GiB and "
                f"drawing them needs {gibibytes}, though little of that is used. "
                "Every figure is in the tables. For the charts, run the report without that limit."
            )
    return None


def draw_here(specifications: Specifications) -> list[str]:
    import vl_convert

    return [vl_convert.vegalite_to_svg(dict(each), allowed_base_urls=[]) for each in specifications]


@contextmanager
def starting_apart() -> Iterator[Draw]:
    """For one call. The engine takes half a second to start, and in a thread it would hold up all others."""
    pipe = subprocess.PIPE
    # Without -P, this folder's html.py and csv.py would hide Python's own.
    with subprocess.Popen([sys.executable, "-P", __file__], stdin=pipe, stdout=pipe, stderr=pipe) as engine:

        def draw(specifications: Specifications) -> list[str]:
            drawn, errors = engine.communicate(json.dumps(specifications).encode())
            if engine.returncode < 0:
                raise ChildProcessError(
                    f"The process that draws the charts was ended by signal {-engine.returncode}, perhaps "
                    "for lack of memory. Try again, or leave out -o for a report in the terminal"
                )
            if engine.returncode:
                raise RuntimeError(f"Exit code {engine.returncode}:\n{errors.decode(errors='replace')}")
            return list(json.loads(drawn))

        try:
            yield draw
        finally:
            engine.kill()


def draw_last(specifications: Specifications) -> list[str]:
    """The engine takes 100 MB. After a large campaign, it gets the memory that the figures have left."""
    # glibc keeps what was freed for this process, unless it is asked.
    if sys.platform == "linux" and (give_back := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        give_back(0)
    with starting_apart() as draw:
        return draw(specifications)


if __name__ == "__main__":
    # The first chart of each kind takes longest.
    axes = {"x": {"field": "x", "type": "quantitative"}, "y": {"field": "x"}, "text": {"field": "x"}}
    marks = [{"mark": mark} for mark in ("point", "rule", "text")]
    draw_here([{"data": {"values": [{"x": 1}]}, "encoding": axes, "layer": marks}])
    json.dump(draw_here(json.load(sys.stdin)), sys.stdout)
