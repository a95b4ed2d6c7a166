"""Reading a campaign file, with every file that it names, before anything is stored."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from pydantic import Field

from mteval.campaigns.settings import Settings, clean_name
from mteval.errors import InputError, suggest
from mteval.formats.aligned import read_corpus
from mteval.formats.records import Corpus
from mteval.formats.text import InputFile
from mteval.formats.toml import read_toml
from mteval.protocols.builtin import builtin_names, builtin_protocol
from mteval.protocols.model import Protocol


class CampaignFile(Settings):
    """The settings, and the keys that only say where the texts are."""

    name: str
    protocol: str
    source: str
    references: list[str] = Field(default_factory=list)
    systems: dict[str, str] = Field(min_length=1)
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Draft:
    """A checked campaign that is not stored yet."""

    name: str
    protocol: Protocol
    settings: Settings
    corpus: Corpus
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Folder:
    """Finds the files that a campaign file names. ``confined`` keeps an upload inside its own folder."""

    path: Path
    encoding: str = "utf-8"
    confined: bool = False

    def file(self, name: str) -> InputFile:
        if "\0" in name:
            raise InputError(f"{name!r} is not a file name.")
        written = PureWindowsPath(name)
        if self.confined and (written.anchor or ".." in written.parts):
            raise InputError(f"{name} lies outside the upload. Name only files that you upload.")
        return InputFile(self.path / name, name, self.encoding)


def read_campaign_file(file: InputFile, *, confined: bool = False) -> Draft:
    written = read_toml(file, CampaignFile)
    folder = Folder(file.path.parent, written.encoding, confined)
    protocol = find_protocol(written.protocol, folder).for_target(written.target_language)
    systems = {clean_name(name, "a system"): folder.file(path) for name, path in written.systems.items()}
    if len(systems) < len(written.systems):
        raise InputError(f"{file.name}: two systems differ only by spaces around their names. Rename one.")
    corpus = read_corpus(folder.file(written.source), [*map(folder.file, written.references)], systems)
    settings = Settings.model_validate({name: getattr(written, name) for name in Settings.model_fields})
    return Draft(clean_name(written.name, "a campaign"), protocol, settings, corpus)


def find_protocol(name: str, folder: Folder) -> Protocol:
    """A built-in protocol by its name, or a user's own by its path."""
    if name.lower() in builtin_names():
        return builtin_protocol(name.lower())
    file = folder.file(name)
    if not file.path.suffix and not file.path.exists():
        raise InputError(
            f'The protocol "{name}" is neither built in nor a file. {suggest(name, builtin_names())}'
        )
    return read_toml(file, Protocol)
