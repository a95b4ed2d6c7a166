"""The languages that annotators can read: the gettext catalogues beside this file, and the one in use.

Mark a text with `_`, in Python, Jinja and JavaScript alike. Values go in by ``{name}``.
JavaScript also has `ngettext`, for a text with a number.
"""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

ENGLISH = "en"
#: The language, and the translations that go before its catalogue.
_in_use: ContextVar[tuple[str, Mapping[str, str]]] = ContextVar("language")


@cache
def languages() -> tuple[str, ...]:
    names = sorted(entry.name for entry in files(__name__).iterdir())
    return ENGLISH, *(name.removesuffix(".po") for name in names if name.endswith(".po"))


def language_in_use() -> str:
    return _in_use.get((ENGLISH, {}))[0]


@contextmanager
def using_language(language: str, own: Mapping[str, str] | None = None) -> Iterator[None]:
    """``own`` are a protocol's translations of its texts."""
    token = _in_use.set((language, own or {}))
    try:
        yield
    finally:
        _in_use.reset(token)


@cache
def messages(language: str) -> dict[str, str | tuple[str, ...]]:
    """The translation of each English text. A text with a number has a tuple of plural forms."""
    if language not in languages()[1:]:
        return {}
    from babel.messages.pofile import read_po

    with (files(__name__) / f"{language}.po").open("rb") as stream:
        catalogue = read_po(stream)
    return {
        each.id if isinstance(each.id, str) else each.id[0]: each.string  # type: ignore[misc]
        for each in catalogue
        if each.id and each.string and all(each.string) and not each.fuzzy
    }


@cache
def plural_forms(language: str) -> list[int]:
    """Which form each number below 200 takes. A larger one goes like 100 plus its last two digits."""
    from babel.messages.plurals import get_plural

    return [*map(gettext.c2py(get_plural(language).plural_expr), range(200))]


def is_page_text(text: str) -> bool:
    """Whether it is one of mteval's own that a protocol may translate. Every catalogue has the same."""
    return isinstance(messages(languages()[1]).get(text), str)


def translated(text: str) -> str:
    """For a text that was marked elsewhere, or is a protocol's."""
    language, own = _in_use.get((ENGLISH, dict[str, str]()))
    found = own.get(text) or messages(language).get(text)
    return found if isinstance(found, str) else text


def _(text: str, /, **values: object) -> str:
    return translated(text).format(**values)


def N_(text: str) -> str:
    """Mark a text that is `translated` later."""
    return text
