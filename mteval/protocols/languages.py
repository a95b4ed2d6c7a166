"""What mteval needs to know of a language tag."""

import re
from functools import lru_cache

_ALIASES = {
    "ara": "ar",
    "arabic": "ar",
    "arb": "ar",
    "ben": "bn",
    "ces": "cs",
    "chi": "zh",
    "chinese": "zh",
    "cmn": "zh",
    "deu": "de",
    "ell": "el",
    "eng": "en",
    "english": "en",
    "est": "et",
    "fas": "fa",
    "fin": "fi",
    "fra": "fr",
    "ger": "de",
    "german": "de",
    "hau": "ha",
    "heb": "he",
    "hebrew": "he",
    "hin": "hi",
    "hrv": "hr",
    "ind": "id",
    "isl": "is",
    "ita": "it",
    "iw": "he",
    "japanese": "ja",
    "jp": "ja",
    "jpn": "ja",
    "kor": "ko",
    "korean": "ko",
    "lit": "lt",
    "mar": "mr",
    "nld": "nl",
    "pes": "fa",
    "pol": "pl",
    "por": "pt",
    "ron": "ro",
    "rus": "ru",
    "spa": "es",
    "srp": "sr",
    "swe": "sv",
    "tha": "th",
    "tur": "tr",
    "ukr": "uk",
    "urd": "ur",
    "vie": "vi",
    "zho": "zh",
}
_RIGHT_TO_LEFT = {"ar", "arz", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"arab", "hebr", "nkoo", "syrc", "thaa"}


def _subtags(tag: str) -> list[str]:
    return re.split(r"[-_]", tag.strip().lower())


def primary_language(tag: str) -> str:
    """The language alone: ``ko`` for ``KO``, ``ko-KR`` and ``kor_Hang``."""
    first = _subtags(tag)[0]
    return _ALIASES.get(first, first)


@lru_cache
def html_language(tag: str) -> str:
    """The tag as a page's ``lang`` attribute takes it. Region and script choose the glyphs, so they stay."""
    return "-".join([primary_language(tag), *re.split(r"[-_]", tag.strip())[1:]])


@lru_cache
def direction(tag: str) -> str:
    """``rtl`` or ``ltr``. A script subtag, as in ``az-Arab``, overrules the language."""
    scripts = {part for part in _subtags(tag)[1:] if len(part) == 4}
    right_to_left = scripts & _RIGHT_TO_LEFT_SCRIPTS if scripts else primary_language(tag) in _RIGHT_TO_LEFT
    return "rtl" if right_to_left else "ltr"
