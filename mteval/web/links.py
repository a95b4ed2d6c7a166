"""Opening a link."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from mteval.campaigns.tokens import Caller
from mteval.web.access import allow, cookie_name, holder_of

blueprint = Blueprint("links", __name__)

_COOKIE_SECONDS = 180 * 24 * 3600
_LANDING = {
    "annotator": "judging.page",
    "adjudicator": "adjudication.page",
    "researcher": "console.campaigns.index",
}


@blueprint.get("/j/<token>")
@allow("anyone")
def open_link(token: str) -> Response:
    """The link stays valid, so a mail scanner that opens it first takes nothing away."""
    return enter(token)


def enter(token: str) -> Response:
    """Swap the token for a cookie, and go to its holder's page, which clears it from the address bar."""
    holder = holder_of(token)
    annotator_id = holder.annotator_id if isinstance(holder, Caller) else None
    response = redirect(url_for(_LANDING[holder.role], annotator_id=annotator_id), 303)
    response.set_cookie(
        cookie_name(holder.role, annotator_id),
        token,
        max_age=_COOKIE_SECONDS,
        path=f"{request.script_root}/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
