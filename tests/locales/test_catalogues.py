import re

import pytest

from mteval.locales import languages, messages, plural_forms
from tests.locales.refresh import marked_texts


@pytest.fixture(scope="module")
def marked():
    return [text if isinstance(text, str) else text[0] for text in marked_texts()]


def fields(text):
    return set(re.findall(r"\{\w*\}?", text))


@pytest.mark.parametrize("language", languages()[1:])
def test_catalogue_has_every_marked_text_with_its_fields(language, marked):
    found = messages(language)
    assert set(marked) == set(found), "Run python -m tests.locales.refresh, and translate what is new."
    for text, translation in found.items():
        for form in [translation] if isinstance(translation, str) else translation:
            assert fields(form) == fields(text), form


@pytest.mark.parametrize(
    ("language", "number", "text"), [("de", 1, "{n} Stimme"), ("de", 101, "{n} Stimmen"), ("ko", 2, "{n}표")]
)
def test_a_number_takes_its_languages_form(language, number, text):
    assert messages(language)["{n} vote"][plural_forms(language)[number]] == text
