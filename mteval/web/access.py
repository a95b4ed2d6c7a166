"""Who may use which route. A route without a rule is closed to everyone."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import current_app, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from mteval.campaigns.tokens import Caller, Researcher, Role, identify
from mteval.web.context import database

View = TypeVar("View", bound=Callable[..., Any])
Audience = Role | Literal["anyone"]

#: Says which of a browser's links a request of the API is for.
ANNOTATOR_HEADER = "X-Mteval-Annotator"
_RULE = "mteval_audience"


def allow(audience: Audience) -> Callable[[View], View]:
    """Give a view its rule. It goes below the route's own decorator."""

    def mark(view: View) -> View:
        setattr(view, _RULE, audience)
        return view

    return mark


def audience_of(endpoint: str) -> Audience | None:
    return "anyone" if endpoint == "static" else getattr(current_app.view_functions[endpoint], _RULE, None)


def caller() -> Caller:
    """The annotator or adjudicator behind this request."""
    holder: Caller = g.holder
    return holder


def cookie_name(role: Role, annotator_id: int | str | None) -> str:
    """A cookie for each link, so that opening a second one never changes whose work a tab sends."""
    return f"mteval_{role}_{annotator_id or ''}"


def holder_of(token: str | None) -> Caller | Researcher:
    holder = None
    if token:
        with database().read() as connection:
            holder = identify(connection, token)
    if holder is None:
        raise Unauthorized(
            "This needs a valid link. Open the one that you were sent, or ask the researcher for a new one.",
            www_authenticate=WWWAuthenticate("Bearer"),
        )
    return holder


def check_access() -> None:
    """Runs before every request, and before its body is read."""
    if request.endpoint is None or (audience := audience_of(request.endpoint)) == "anyone":
        return
    if audience is None:
        raise Forbidden("This page is open to nobody.")
    named = (request.view_args or {}).get("annotator_id")
    if request.authorization and request.authorization.type == "bearer":
        holder = holder_of(request.authorization.token)
    else:
        holder = holder_of(_cookie_token(audience, named or request.headers.get(ANNOTATOR_HEADER)))
    if holder.role != audience:
        raise Forbidden(f"This is for {audience}s, and your link is not one of theirs.")
    if named is not None and isinstance(holder, Caller) and named != holder.annotator_id:
        raise Forbidden("This page belongs to another link.")
    g.holder = holder


def _cookie_token(role: Role, annotator_id: int | str | None) -> str | None:
    if annotator_id:
        return request.cookies.get(cookie_name(role, annotator_id))
    tokens = [value for name, value in request.cookies.items() if name.startswith(cookie_name(role, None))]
    if len(tokens) > 1:
        raise Unauthorized(f"This browser holds several links. Name one in the header {ANNOTATOR_HEADER}.")
    return tokens[0] if tokens else None
