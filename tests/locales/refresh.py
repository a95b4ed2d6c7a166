"""`python -m tests.locales.refresh [LANGUAGE...]` puts each marked text in the catalogues, new ones too."""

import sys
import tomllib
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

import mteval
from mteval.locales import languages
from mteval.protocols.model import Protocol

PACKAGE = Path(mteval.__file__).parent
METHODS = [("**.py", "python"), ("**.html", "jinja2"), ("**.js", "javascript")]


def protocol_texts():
    for path in sorted((PACKAGE / "protocols/builtin").rglob("*.toml")):
        protocol = Protocol.model_validate(tomllib.loads(path.read_text("utf-8")))
        yield from (text for text in protocol.texts() if not text.isdigit())


def marked_texts():
    options = {"**.js": {"parse_template_string": True}, "**.html": {"silent": "false"}}
    found = extract_from_dir(PACKAGE, METHODS, options, {**DEFAULT_KEYWORDS, "_nodes": None})
    return list(dict.fromkeys([*(each[2] for each in found), *protocol_texts()]))


def read_catalogue(language):
    path = PACKAGE / f"locales/{language}.po"
    if not path.exists():
        return Catalog()
    with path.open("rb") as stream:
        return read_po(stream)


def write_catalogue(catalogue):
    """Under a header with only what gettext needs, so that a refresh changes nothing else."""
    fields = dict(catalogue.mime_headers)
    lines = (f'"{name}: {fields[name]}\\n"\n' for name in ("Language", "Plural-Forms", "Content-Type"))
    with (PACKAGE / f"locales/{catalogue.locale}.po").open("wb") as stream:
        stream.write(f'{catalogue.header_comment}\nmsgid ""\nmsgstr ""\n{"".join(lines)}\n'.encode())
        write_po(stream, catalogue, width=0, no_location=True, omit_header=True)


def refresh(language, texts):
    old = read_catalogue(language)
    new = Catalog(language, header_comment=old.header_comment if len(old) else f"# {language}")
    for text in texts:
        new.add(text, old[text].string if text in old else None)
    write_catalogue(new)


if __name__ == "__main__":
    marked = marked_texts()
    for each in sys.argv[1:] or languages()[1:]:
        refresh(each, marked)
