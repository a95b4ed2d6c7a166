"""TOML files checked against a model, with errors that name the line."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from mteval.errors import InputError, Problems, suggest
from mteval.formats.limits import MAX_KEY_PARTS, MAX_SETTINGS_BYTES
from mteval.formats.text import LINE_END, InputFile, nfc, read_text
from mteval.protocols.strict import AS_WRITTEN

Model = TypeVar("Model", bound=BaseModel)
Location = Sequence[str | int]
#: tomllib takes memory in the square of a dotted key's parts.
_LONG_KEY = re.compile(
    r"""(?m)(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.)"""
    f"{{{MAX_KEY_PARTS + 1}}}"
)
_REWORDED = {"missing": "fill this in", "int_parsing": "this should be a whole number"}


def parse_toml(file: InputFile) -> tuple[dict[str, Any], list[str]]:
    """Its keys and its lines. By its specification TOML is UTF-8."""
    lines = LINE_END.split(nfc(read_text(replace(file, encoding="utf-8"), MAX_SETTINGS_BYTES)))
    try:
        if _LONG_KEY.search(text := "\n".join(lines)):
            raise InputError(f"{file.name} has a key with more dots than the limit of {MAX_KEY_PARTS}.")
        return tomllib.loads(text), lines
    except ValueError as error:
        raise InputError(
            f"{file.name} is not valid TOML: {error}. Text goes in straight quotes, paths use /, "
            "and each key stands once."
        ) from None
    except RecursionError:
        raise InputError(f"{file.name} nests its values too deeply.") from None


def read_toml(file: InputFile, model: type[Model]) -> Model:
    keys, lines = parse_toml(file)
    try:
        return model.model_validate(keys, context=AS_WRITTEN)
    except ValidationError as error:
        problems = Problems()
        for fault in error.errors():
            line = _line_of(lines, fault["loc"])
            problems.add(f"{file.where(line) if line else file.name}: {_explain(model, fault)}")
        problems.check()
        raise


def _explain(model: type[BaseModel], fault: ErrorDetails) -> str:
    keys = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
    if fault["type"] == "extra_forbidden":
        advice = suggest(keys[-1], _keys_of(_model_at(model, keys[:-1])))
        return f'unknown key "{keys[-1]}". {advice}'
    if fault["type"] == "missing":
        return f'the key "{".".join(keys)}" is missing.'
    return f"{'.'.join(keys)}: {what_is_wrong(fault)}" if keys else what_is_wrong(fault)


def what_is_wrong(fault: ErrorDetails) -> str:
    """The words that follow the name of a key or a form's field."""
    message = _REWORDED.get(fault["type"], fault["msg"])
    message = message.removeprefix("Value error, ").replace("Input should", "this should")
    return message if message.endswith((".", "?")) else f"{message}."


def _keys_of(model: type[BaseModel]) -> list[str]:
    """With those of its kinds, such as each type of question."""
    return [*dict.fromkeys(chain(model.model_fields, *map(_keys_of, model.__subclasses__())))]


def _model_at(model: type[BaseModel], keys: Sequence[str]) -> type[BaseModel]:
    for key in keys:
        if field := model.model_fields.get(key):
            model = _model_in(field.annotation) or model
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _line_of(lines: list[str], location: Location) -> int | None:
    """The line of the deepest part of ``location`` that is written out. tomllib keeps no positions."""
    found: int | None = None
    matches: list[int] = []
    for part in location:
        if isinstance(part, int):
            headers = [number for number in matches if re.match(r"\s*\[\[", lines[number - 1])]
            found = headers[part] if part < len(headers) else found
            continue
        key = re.compile(rf"""\s*(\[+[^=\]]*?)?["']?{re.escape(part)}["']?\s*[=\].]""")
        matches = [
            number for number, line in enumerate(lines, 1) if number >= (found or 0) and key.match(line)
        ]
        found = matches[0] if matches else found
    return found
