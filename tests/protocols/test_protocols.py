import numpy as np
import pytest

from mteval.errors import InputError
from mteval.formats.text import InputFile
from mteval.formats.toml import read_toml
from mteval.protocols.languages import direction, primary_language
from mteval.protocols.model import Protocol
from tests.support.campaigns import GAE, question


def test_gae_has_nine_categories_each_with_a_criterion_and_examples():
    assert " ".join(GAE.ids) == "article vocabulary number spelling missing added order tense structure"
    assert all(each.criterion and each.example.flawed != each.example.clean for each in GAE.questions)


@pytest.mark.parametrize(("target", "text"), [("de", "Article"), ("KO", "Particle"), ("ja-JP", "Particle")])
def test_article_reads_particle_for_korean_and_japanese(target, text):
    assert GAE.for_target(target).questions[0].text == text


@pytest.mark.parametrize(
    ("tag", "language", "way"),
    [("zh_CN", "zh", "ltr"), ("kor_Hang", "ko", "ltr"), ("ar-EG", "ar", "rtl"), ("az-Arab", "az", "rtl")],
)
def test_language_tags_are_reduced(tag, language, way):
    assert (primary_language(tag), direction(tag)) == (language, way)


def test_sentence_score_is_the_mean_of_the_answered_questions_that_have_a_score():
    questions = [
        question(id="a", type="flaw", text="A"),
        question(id="b", type="scale", text="B", min=1, max=5),
        question(id="c", type="choice", text="C", options=["x", "y"]),
    ]
    answers = np.array([[1, 2, 0], [np.nan, 4, 1], [np.nan, np.nan, 1]])
    np.testing.assert_equal(
        Protocol(name="own", questions=questions).sentence_scores(answers), [62.5, 75, np.nan]
    )


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (
            'id = "b"\ntype = "flaw"\ntext = "B"\ncriterium = "x"',
            'line 10: unknown key "criterium". Did you mean "criterion"',
        ),
        ('id = "b"\ntype = "flow"\ntext = "B"', "line 8: questions.type: this should be 'flaw'"),
        ('id = "A"\ntype = "flaw"\ntext = "B"', "two questions have the id a"),
        ('id = "system"\ntype = "flaw"\ntext = "B"', "line 6: .*names a column"),
        ('id = "b"\ntype = "choice"\ntext = "B"', "a choice needs 2"),
        ('id = "b"\ntype = "choice"\ntext = "B"\noptons = ["x"]', 'line 10: .*Did you mean "options"'),
    ],
)
def test_fault_in_a_protocol_file_is_named_with_its_line(tmp_path, second, message):
    first = 'name = "own"\n[[questions]]\nid = "a"\ntype = "flaw"\ntext = "A"\n[[questions]]\n'
    (tmp_path / "own.toml").write_text(first + second)
    with pytest.raises(InputError, match=message):
        read_toml(InputFile.at(tmp_path / "own.toml"), Protocol)


def test_a_translation_must_be_of_some_text_in_the_file_but_not_once_it_is_stored(tmp_path):
    def read(*keys):
        questions = """name = "own"
        title = "Tone"
        questions = [
            {id = "a", type = "choice", text = "Polite?", options = ["rude", "1"]},
            {id = "b", type = "spans", text = "B", categories = ["A/Stiff"], for_target.ko.text = "Formal?"},
        ]
        [in_language.fr]
        """
        (tmp_path / "own.toml").write_text(questions + "".join(f'"{key}" = "x"\n' for key in keys))
        return read_toml(InputFile.at(tmp_path / "own.toml"), Protocol)

    stored = read("Tone", "Polite?", "Formal?", "rude", "1", "Stiff", "minor", "Comment").for_target("de")
    assert Protocol.model_validate_json(stored.model_dump_json()) == stored
    with pytest.raises(
        InputError, match=r'in_language.fr translates "Polite", .* Did you mean "Polite\?"\?$'
    ):
        read("Polite")
    with pytest.raises(InputError, match="Copy it as it stands"):
        read("zzz")
