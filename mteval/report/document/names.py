"""The names under which people know questions and phenomena."""

from mteval.formats.suites.phenomena import shown_path
from mteval.protocols.model import Protocol
from mteval.report.document import Named


def question_titles(protocol: Protocol) -> dict[str, Named]:
    return {key: Named(title, key) for key, title in protocol.titles.items()}


def phenomenon_title(path: str) -> Named:
    return Named(shown_path(path), path)
