"""The built-in protocols: the TOML files beside this one, in the format of a user's own."""

import tomllib
from importlib.resources import files

from mteval.protocols.model import Protocol


def builtin_names() -> list[str]:
    names = (entry.name for entry in files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def builtin_protocol(name: str) -> Protocol:
    return Protocol.model_validate(tomllib.loads((files(__name__) / f"{name}.toml").read_text("utf-8")))
