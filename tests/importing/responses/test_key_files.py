"""A key marks the same answers in whatever shape it is written, or is refused."""

import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.key_file import read_key_file
from cdm_desktop.importing.responses.reader import read_responses

NAMES = ["Q1", "Q2", "Q3", "Q4"]
ANSWERS = "ID,Q1,Q2,Q3,Q4\n101,B,A,D,A\n102,B,C,C,B\n"


@pytest.fixture
def key_of(csv_file):
    return lambda text: read_key_file(csv_file(text, "key.csv"))


@pytest.fixture
def mark(csv_file):
    def read(key, answers=ANSWERS):
        return read_responses([csv_file(answers)], choices=Choices(key=csv_file(key, "key.csv")))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "B,A,D,B",
        "BADB",
        "b a d b",
        "Key: BADB",
        "Klucz\nBADB",
        "Klucz,B,A,D,B",
        "B\nA\nD\nB\n",
        "Unit 1\nVastaus\nB\nA\nD\nB\n",
        "1. B\n2. A\n3. D\n4. B\n",
        "1,B\n2,A\n3,D\n4,B\n",
        '"","x"\n"1","B"\n"2","A"\n"3","D"\n"4","B"\n',
        "Q1,Q2,Q3,Q4\n1,B,A,D,B\n",
        "item,key\n1,Q1,B\n2,Q2,A\n3,Q3,D\n4,Q4,B\n",
        "P4,P3,P2,P1\nB,D,A,B\n",
        "Answer,Points\nB,1\nA,1\nD,2\nB,1\n",
        "Konu,Cevap,Soru\nKesir,B,S4\nKesir,D,S3\nZaman,A,S2\nZaman,B,S1\n",
        "Test Form Code,Source File,Q1,Q2,Q3,Q4,Q5\nA,key.jpg,B,A,D,B,\n",
        "Tiedosto,Q1,Q2,Q3,Q4,Source File\nkey.jpg,B,A,D,B,key.jpg\n",
        "Question,Form A\n1,B\n2,A\n3,D\n4,B\n",
    ],
)
def test_a_key_of_any_shape_marks_the_answers(mark, text):
    assert mark(text).scores.tolist() == [[1, 1, 1, 0], [1, 0, 0, 1]]


@pytest.mark.parametrize(
    "text", ["2142", "2,1,4,2", "Vastaus\n2\n1\n4\n2", "Soru,Cevap,Puan\n1,2,5\n2,1,5\n3,4,5\n4,2,5"]
)
def test_a_key_may_be_digits(key_of, text):
    key = key_of(text)
    assert [key.first(name) for name in key.paired(NAMES)] == list("2142")


def test_wordings_may_run_across_or_down(key_of):
    names = ["Which is prime?", "Which is even?", "Which is odd?"]
    for text in (",".join(names) + "\nB,A,B", "\n".join(map(",".join, zip(names, "BAB", strict=True)))):
        key = key_of(text)
        assert [key.first(name) for name in key.paired(names[1:])] == ["A", "B"]


def test_a_key_with_no_names_says_that_it_was_paired_by_place(mark):
    kinds = [{notice.kind for notice in mark(text).notices} for text in ("BADB", "1,2,3,4\nB,A,D,B")]
    assert [NoticeKind.KEY_PAIRED_BY_PLACE in each for each in kinds] == [True, False]


@pytest.mark.parametrize(
    ("key", "answers"),
    [("B,A,D", ANSWERS), ("BADBC", ANSWERS), ("BADB", ANSWERS.replace("Q2,Q3", "Q3,Q2"))],
)
def test_a_key_with_no_names_is_refused_unless_its_places_are_certain(mark, key, answers):
    with pytest.raises(InputError, match="no names for their questions"):
        mark(key, answers)


@pytest.mark.parametrize("text", ["Question,Answer\n", "Unit test\n", "B,A,D,B\nC,C,A,D\n"])
def test_a_file_that_is_no_key_is_refused(key_of, text):
    with pytest.raises(InputError, match="is no key"):
        key_of(text)


@pytest.mark.parametrize("headings", ["Question,Answer,Points possible", "Soru,Cevap,Puan"])
def test_a_written_question_has_points_and_no_answer(key_of, headings):
    key = key_of(f"{headings}\n1,B,4\n2,A,4\n3(1),,3\n3(2),,5\n4,,\nTotal,,16\n")
    names = key.paired(["Q3(2)", "Q3(1)", "Q1", "Q4", "Total"])
    assert [(key.first(name), key.points[name]) for name in names[:3]] == [("", 5), ("", 3), ("B", 4)]
    assert names[3:] == [None, None]


def test_a_scanners_keys_have_a_row_for_each_form(key_of):
    key = key_of("Test Form Code,Source File,Q1,Q2,Q3\nA,a.jpg,B,A,\nB,b.jpg,C,D,\n")
    assert {form: answers["Q2"] for form, answers in key.answers.items()} == {"A": ("A",), "B": ("D",)}
    assert key.paired(["Source File", "Q1", "Q2", "Q3"]) == [None, "Q1", "Q2", None]


def test_the_key_of_another_paper_marks_nothing(key_of):
    assert key_of("Pre1,Pre2\nB,A").paired(["Post1", "Post2"]) == [None, None]


def test_one_forms_key_does_not_mark_another_form(mark):
    with pytest.raises(InputError, match='no key on form "B"'):
        mark("Question,Form A\n1,B\n2,A\n", "ID,Form,Q1,Q2\n101,A,B,A\n102,B,B,C\n")
