"""The language of a request, and what templates and scripts need to speak it."""

from contextlib import ExitStack

from babel import Locale
from flask import Flask, g, request
from markupsafe import Markup, escape

from mteval.campaigns.catalog import Campaign
from mteval.locales import (
    ENGLISH,
    language_in_use,
    languages,
    messages,
    plural_forms,
    translated,
    using_language,
)
from mteval.protocols.languages import direction, primary_language
from mteval.protocols.model import Protocol

#: Set by the page's own switch, in static/language.js.
COOKIE = "mteval_language"


def choose_language(campaign: Campaign | None = None) -> None:
    """The person's choice, then the campaign's, then the browser's. Scripts and the console get English.

    It runs before the token is read, since a refusal needs a language too, and again with the campaign.
    """
    wanted = [
        request.cookies.get(COOKIE),
        campaign.settings.page_language if campaign else None,
        *(tag for tag, quality in request.accept_languages if quality),
    ]
    if "Authorization" in request.headers or (request.endpoint or "").startswith("console."):
        wanted = []
    own = campaign.protocol.in_language if campaign else {}
    g.languages = dict.fromkeys([*languages(), *own])
    fitting = (tag for tag in map(primary_language, filter(None, wanted)) if tag in g.languages)
    language = next(fitting, ENGLISH)
    g.setdefault("language_scope", ExitStack()).enter_context(using_language(language, own.get(language)))


def _markup(text: str, /, **values: object) -> Markup:
    """`locales._` for templates: text is escaped, and a value that is markup stays markup."""
    return escape(translated(text)).format(**values)


def _script_texts(protocol: Protocol) -> dict[str, object]:
    language = language_in_use()
    own = protocol.in_language.get(language, {})
    return {
        "texts": {**messages(language), **own},
        "plurals": plural_forms(language) if messages(language) else [],
    }


def _choices() -> dict[str, str]:
    """Each language under its own name."""
    return {tag: (Locale.parse(tag).language_name or tag).capitalize() for tag in g.get("languages", ())}


def register_languages(app: Flask) -> None:
    app.before_request(choose_language)
    app.teardown_request(lambda _: g.pop("language_scope", ExitStack()).close())
    app.jinja_env.globals.update(
        _=_markup,
        page_language=language_in_use,
        page_direction=lambda: direction(language_in_use()),
        language_choices=_choices,
        script_texts=_script_texts,
    )
