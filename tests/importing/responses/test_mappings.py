"""Choosing a mapping by evidence, and the one question that is asked where none decides. "|" ends a row."""

import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.notices import NoticeKind, Remedy
from cdm_desktop.importing.mapping.roles import Field, Role, RowRole
from cdm_desktop.importing.qmatrix.pairing import pair
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.choices import Choices, TableChoices
from cdm_desktop.importing.responses.reader import read_responses

NAN = np.nan
IDS = ("701", "702", "703", "704", "705")
SHARES = [[1, 0, 1], [0, 1, 1], [1, 1, 1], [0, 0, 0], [1, 0, 0]]
MARKS = "701,1,0,1|702,0,1,1|703,1,1,1|704,0,0,0|705,1,0,0"
LETTERS = "701,A,C,C|702,B,B,C|703,A,B,C|704,D,A,B|705,A,D,A"


@pytest.fixture
def read(csv_file):
    def paired(text, questions=("Q1", "Q2", "Q3"), key=None, **choices):
        qmatrix = read_blueprint(
            csv_file("Question,Adding\n" + "".join(f"{q},1\n" for q in questions), "q.csv")
        ).qmatrix
        key = key and csv_file(key.replace("|", "\n") + "\n", "key.csv")
        path = csv_file(text.replace("|", "\n") + "\n") if isinstance(text, str) else text
        return pair(
            read_responses([path], choices=Choices(key=key, qmatrices=(qmatrix,), **choices)), qmatrix
        ).responses

    return paired


def beside(table, *columns):
    return "|".join(map(",".join, zip(table.split("|"), *(each.split() for each in columns), strict=True)))


def assert_reads(responses, shares=SHARES, ids=IDS):
    assert responses.students.ids == ids
    np.testing.assert_allclose(responses.scores, shares, atol=1e-6)


def refusal(call, *arguments, **options):
    with pytest.raises(InputError) as caught:
        call(*arguments, **options)
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        f"Tunnus,Q1,Q2,Q3|{MARKS}|Keskiarvo,0.6,0.4,0.6",
        f"Tunnus,Q1,Q2,Q3|{MARKS}|,60%,40%,60%|Hajonta,0.55,0.55,0.55",
        f"Tunnus,P1,P2,P3|Yhteensä,3,2,3|{MARKS}",
        f"Q1,Q2,Q3|{MARKS}",
        MARKS,
        f"ID,Q1,Q2,Q3|{MARKS.replace(',', '.0,', 1).replace('702', '702.0')}",
        f"ID,Q1,Q2,Q3|,A,B,C|{LETTERS}",
        f",a,b,c|ID,Q1,Q2,Q3|{LETTERS}",
        f"Mã,Câu 1,Câu 2,Câu 3|Đáp án,A,B,C|{LETTERS}|Đúng,3,2,3",
        "ID,Answers|KEY,ABC|701,ACC|702,BBC|703,ABC|704,DAB|705,ADA",
        "ID;Tulos|701;1,0,1|702;0,1,1|703;1,1,1|704;0,0,0|705;1,0,0",
        "Kysymys,Oikea,701,702,703,704,705|Q1,A,A,B,A,D,A|Q2,B,C,B,B,A,D|Q3,C,C,C,C,B,A",
        "ID,Q1,Q2,Q3|701,3/3,0/2,1/1|702,0/3,2/2,1/1|703,3/3,2/2,1/1|704,0/3,0/2,0/1|705,3/3,0/2,0/1",
        beside(
            f"ID,Q1,Q2,Q3|{MARKS}",
            "Poika 1 0 0 1 1",
            "RT1 12 40 9 31 18",
            "Tiedosto a.jpg b.jpg c.jpg d.jpg e.jpg",
        ),
        beside(f"ID,Q1,Q2,Q3|{MARKS}", "Total 67 67 100 0 33"),
        beside(f"ID,Q1,Q2,Q3|{MARKS}", "Score 6.7 6.7 10 0 3.3"),
        beside(f"ID,Q1,Q2,Q3|{LETTERS}", "Q1_score 1 0 1 0 1", "Q2_score 0 1 1 0 0", "Q3_score 1 1 1 0 0"),
    ],
)
def test_a_table_is_read_by_what_it_holds(read, text):
    assert_reads(read(text))


def test_the_columns_that_the_qmatrix_lacks_are_named(read):
    responses = read(beside(f"ID,Q1,Q2,Q3|{MARKS}", "Poika 1 0 0 1 1"))
    assert [each.names for each in responses.notices if each.kind is NoticeKind.COLUMNS_LEFT_OUT] == [
        ("Poika",)
    ]


@pytest.mark.parametrize(
    ("text", "forgotten"),
    [
        (beside(f"ID,Q1,Q2,Q3|{MARKS}", "Q4 1 0 0 1 1"), "Q4"),
        (beside(f"ID,Q1,Q2,Q3|{MARKS}", "Q3b 0 0 0 0 0"), "Q3b"),
        (beside(f"ID,Q1,Q2,Q3|Max_marks,1,1,1|{MARKS}", "Essay 5 4 0 5 2 1"), "Essay"),
        (beside(f"ID,Q1,Q2,Q3|KEY,A,B,C|{LETTERS}", "Extra D D A D B D"), "Extra"),
        (beside(f"ID,Q1,Q2,Q3|{MARKS}", "Bonus 1 0 1 1 0", "Total 3 2 4 1 1"), "Bonus"),
        (beside(f"ID,Q1,Q2,Q3|{MARKS}", "Poika 0 0 1 0 1", "Lisä 1 0 1 1 0", "Summa 3 2 4 1 1"), "Lisä"),
    ],
)
def test_a_forgotten_question_does_not_vanish(read, text, forgotten):
    assert f'no row for "{forgotten}".' in str(refusal(read, text))


def test_a_stray_mark_in_an_unused_bubble_is_no_question(read):
    assert_reads(read(beside(f"ID,Q1,Q2,Q3|{LETTERS}", "Q4 _ _ E _ _").replace("_", ""), key="A,B,C"))


WRITTEN = "ID,Q1,Q2,Q3|Key,A,B,4|701,A,C,3|702,B,B,4|703,A,B,1|704,D,A,0|705,A,D,2"
WRITTEN_SHARES = [[1, 0, 0.75], [0, 1, 1], [1, 1, 0.25], [0, 0, 0], [1, 0, 0.5]]
ANSWERED_SHARES = [[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("heading", ["Total", "Summa"])
def test_the_totals_say_whether_a_keys_figure_is_a_maximum_or_an_answer(read, heading):
    assert_reads(read(beside(WRITTEN, f"{heading} - 4 5 3 0 3")), WRITTEN_SHARES)
    assert_reads(read(beside(WRITTEN, f"{heading} - 1 2 2 0 1")), ANSWERED_SHARES)


def test_with_no_totals_that_is_asked(read):
    assert refusal(read, WRITTEN).remedies == (Remedy.LAYOUT,)
    assert_reads(read(WRITTEN, layout="marks"), WRITTEN_SHARES)
    assert_reads(read(WRITTEN, layout="answers"), ANSWERED_SHARES)


def test_a_child_may_be_named_key(read):
    text = "Name,Q1,Q2,Q3|Key,1,0,1|Bo,0,1,1"
    assert refusal(read, text).remedies == (Remedy.LAYOUT,)
    for choices in ({"layout": "student"}, {"tables": {0: TableChoices(rows={1: RowRole.STUDENT})}}):
        assert_reads(read(text, **choices), SHARES[:2], ("Key", "Bo"))


def test_a_reading_that_most_totals_contradict_is_held_up(read):
    text = beside(f"ID,Q1,Q2,Q3|{MARKS}", "Total 9 4 17 3 1")
    error = refusal(read, text)
    assert "differ for 4 of 5 students" in str(error) and error.remedies == (Remedy.IGNORE_TOTALS,)
    assert_reads(read(text, totals="ignore"))


def test_points_with_no_maxima_are_one_question(read, xlsx_file):
    rows = [[701, 2, 0, 3], [702, 0, 1, 3], [703, 2, 1, 3]], [[704, 0, 0, 0], [705, 1, 0, 2]]
    book = xlsx_file(**{name: [["ID", "Q1", "Q2", "Q3"], *own] for name, own in zip("AB", rows, strict=True)})
    assert refusal(read, book).remedies == (Remedy.MAXIMA,)
    assert_reads(read(book, maxima="highest"), [*SHARES[:4], [0.5, 0, 2 / 3]])
    assert read(book, maxima=(4, 1, 6)).scores[0].tolist() == [0.5, 0, 0.5]
    assert "3 questions, and 2 maxima" in str(refusal(read, book, maxima=(4, 1)))


def test_an_export_whose_highest_score_is_called_wrong_gives_no_maximum(read):
    rows = "|".join(f"70{n},Q1,{points},0" for n, points in enumerate((2, 2, 2, 1, 0)))
    assert refusal(read, f"student,question,score,is_correct|{rows}", ["Q1"]).remedies == (Remedy.MAXIMA,)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"ID,Q1,Q2,Q3|{MARKS}|706,A,A,A", "A"),
        (f"ID,Q1,Q2,Q3|{MARKS}|706,poissa,,", "poissa"),
        (f"ID,Q1,Q2,Q3|KEY,A,B,C|{LETTERS}|706,poissa,poissa,poissa", "poissa"),
    ],
)
def test_a_code_for_absence_is_asked_about_and_never_scored(read, text, code):
    assert refusal(read, text).remedies == (Remedy.ABSENCE_CODE,)
    assert_reads(read(text, absent=(code,)), [*SHARES, [NAN] * 3], (*IDS, "706"))


def test_many_faults_of_one_kind_are_one_message(read):
    rows = "|".join(f"{700 + n},1,0,{'1' if n % 3 else f'x{n}y'}" for n in range(900))
    assert "The same goes for 299 more cells: D5, D8," in str(refusal(read, f"ID,Q1,Q2,Q3|{rows}"))


def test_a_string_that_is_short_is_not_shifted_onto_other_questions(read):
    text = "ID,Answers|KEY,ABC|701,ACC|702, BC|703,A.C"
    assert "cell B4: this has 2 answers where most have 3" in str(refusal(read, text))
    assert read(text.replace(" ", ".")).scores.tolist() == [[1, 0, 1], [0, 1, 1], [1, 0, 1]]


def test_a_fixed_width_file_is_read_by_its_fields(read):
    text = "|".join(
        f"0123  Y {name:8}{line[:3]}  {line[4:].replace(',', '')}    9"
        for name, line in zip(("LEE", "ROY", "POE", "FOX", "KIM"), LETTERS.split("|"), strict=True)
    )
    assert refusal(read, text, key="ABC").remedies == (Remedy.FIELDS,)
    fields = Field(Role.NAME, 8, 16), Field(Role.ID, 16, 19), Field(Role.ANSWERS, 21, 27)
    assert_reads(responses := read(text, key="ABC", fields=fields))
    assert responses.students.names[0] == "LEE"


def test_a_score_by_hand_replaces_the_automatic_one(read):
    parts = ("Question", "Answer", "Possible Points", "Auto Score", "Manual Score")
    header = ",".join(f"{part} {n}" for n in (1, 2) for part in parts)
    rows = "a701,What is it?,x,2,2,,Why is it so?,y,4,0,3|a702,What is it?,z,2,0,,Why is it so?,w,4,,1"
    text = f"Username,{header}|{rows}"
    assert_reads(read(text, ["Q1", "Q2"]), [[1, 0.75], [0, 0.25]], ("a701", "a702"))


def test_questions_numbered_by_each_students_own_order_are_read_by_their_wording_or_refused(read):
    first, second = "How far is it?", "How long is it?"
    text = f"ID,Q #,Q Text,Score|701,1,{first},1|701,2,{second},0|702,1,{second},1|702,2,{first},0"
    assert "under different numbers" in str(refusal(read, text, ["Q1", "Q2"]))
    assert_reads(read(text, [first, second]), [[1, 0], [0, 1]], IDS[:2])


@pytest.mark.parametrize("score", ["earned", "if ticked", "worth"])
def test_a_row_per_option_gives_each_answer_one_score(read, score):
    rows = []
    for line in LETTERS.split("|"):
        student, *answers = line.split(",")
        for number, (answer, right) in enumerate(zip(answers, "ABC", strict=True), 1):
            for option in "ABCD":
                earned = {
                    "earned": answer == right,
                    "if ticked": answer == right == option,
                    "worth": option == right,
                }
                ticked = "Checked" if option == answer else "UnChecked"
                rows.append(f"{student},{number},{option},{ticked},{earned[score]:d}")
    assert_reads(read("ID,Q #,Answer,Answer Match,Score|" + "|".join(rows)))


def test_a_question_skipped_in_the_first_attempt_stays_wrong(read):
    retaken = "701,1,Q1,,0|701,1,Q2,B,1|701,2,Q1,A,1|701,2,Q2,B,1"
    text = f"ID,Attempt,Question,Answer,Score|{retaken}|702,1,Q1,A,1|702,1,Q2,C,0"
    assert_reads(read(text, ["Q1", "Q2"]), [[0, 1], [1, 0]], IDS[:2])


def test_of_a_sheet_for_each_test_the_qmatrixs_is_read_but_no_other_class_is_dropped(read, xlsx_file):
    def sheet(count, *ids):
        return [["ID", *(f"Q{n + 1}" for n in range(count))], *([each, *[1] * count] for each in ids)]

    assert read(xlsx_file(Autumn=sheet(5, 701, 702), Spring=sheet(3, 701, 702))).scores.shape == (2, 3)
    book = xlsx_file(A=sheet(3, 701, 702), B=sheet(2, 703, 704))
    assert 'sheet "B"' in str(refusal(read, book))
    assert read(book, sheets=("a",)).students.ids == IDS[:2]


def test_columns_that_nothing_explains_are_named_by_the_user(read):
    rows = "|".join(
        f"{who},Q{n + 1},{share},{(at + n) % 2}"
        for at, who in enumerate(IDS)
        for n, share in enumerate(SHARES[at])
    )
    text = f"Kuka,Mikä,Oikein,Vihje|{rows}"
    assert refusal(read, text).remedies == (Remedy.COLUMNS,)
    assert_reads(read(text, columns={"Oikein": Role.SCORE}))
    assert 'no column "Pisteet"' in str(
        refusal(read, text, columns={"Oikein": Role.SCORE, "Pisteet": Role.TOTAL})
    )


def test_a_row_of_means_is_no_student_among_names_alone(read):
    text = "Nimi,Q1,Q2,Q3|Aino,1,0,1|Eino,0,1,1|Ilmi,1,1,1|Onni,0,0,0|Keskiarvo,0.5,0.5,0.75"
    assert_reads(read(text), SHARES[:4], ("Aino", "Eino", "Ilmi", "Onni"))


NAMED = "ID,Name,Q1,Q2,Q3|" + "|".join(
    f"{line[:3]},{name},{line[4:]}"
    for name, line in zip(("Ann", "Bo", "Cy", "Di", "Ed"), MARKS.split("|"), strict=True)
)


@pytest.mark.parametrize(
    "text",
    [
        f"{NAMED}|,Average,0.6,0.4,0.6|,Max,1,1,1|,Alin,0,0,0",
        f"{NAMED}|,Pojat,0.58,0.33,0.83",
        f"{NAMED}||Tarkistanut,,,,|NIP 1970,,,,",
        NAMED.replace("|704", "||5B,,,,|ID,Name,Q1,Q2,Q3|704"),
        beside(NAMED.replace("ID", "Tunnus"), "Email a@x b@x c@x d@x e@x"),
        beside(NAMED, "Score 6.5 6.5 9 2 4"),
        NAMED.replace("|701", "|-,-,-,-,-|701"),
        beside(NAMED, "Q1_time 12 40 9 31 18"),
        "Nro,Q1,,Q2,,Q3,|,Vastaus,Pisteet,Vastaus,Pisteet,Vastaus,Pisteet|701,A,1,C,0,C,1|702,B,0,B,1,C,1"
        "|703,A,1,B,1,C,1|704,D,0,A,0,B,0|705,A,1,D,0,A,0",
    ],
)
def test_what_surrounds_a_class_invents_no_student_and_loses_no_id(read, text):
    assert_reads(read(text))


def test_another_section_that_the_qmatrix_lacks_does_not_vanish(read):
    text = beside(f"ID,A1,A2,A3|{MARKS}", "B1 1 0 0 1 1")
    assert 'no row for "B1"' in str(refusal(read, text, ["A1", "A2", "A3"]))


@pytest.mark.parametrize(
    "text",
    [
        "ID,Name,Q1,Q2,Q3|,Flo,A,B,C|701,Ann,A,C,C|702,Bo,B,B,C",
        "Name,Q1,Q2,Q3|Flo,2,3,2|Ann,1,3,0|Bo,2,0,1|Cy,0,1,2",
    ],
)
def test_a_first_child_is_not_taken_for_the_key_or_the_maxima_unasked(read, text):
    assert refusal(read, text).remedies == (Remedy.LAYOUT,)
    assert "Flo" not in read(text, layout="label").students.names


def test_a_guardian_is_no_child_and_a_phone_number_no_id(read):
    text = "Name,Guardian,Phone,Q1,Q2,Q3|Ann,Flo Lee,5550101,1,0,1|Bo,Gus Roy,5550177,0,1,1"
    assert_reads(read(text), SHARES[:2], ("Ann", "Bo"))


def test_a_total_under_an_unknown_heading_stops_a_wrong_key(read):
    rng = np.random.default_rng(0)
    right = rng.random((30, 12)) < np.linspace(0.1, 0.95, 30)[:, None]
    rows = [f"{700 + at},{','.join(np.where(own, 'A', 'B'))},{own.sum()}" for at, own in enumerate(right)]
    names = [f"Q{n + 1}" for n in range(12)]
    text = "|".join([f"ID,{','.join(names)},Oikeita", *rows])
    assert refusal(read, text, names, key="A" * 11 + "B").remedies == (Remedy.IGNORE_TOTALS,)
    np.testing.assert_array_equal(read(text, names, key="A" * 12).scores, right)


def test_a_mistyped_mark_among_letters_and_marks_is_a_fault(read):
    rows = "|".join(f"{700 + n},A,B,{5 if n == 3 else n % 5}" for n in range(20))
    assert "cell D6: 5 is above" in str(refusal(read, f"ID,Q1,Q2,Q3|Key,A,B,4|{rows}", layout="marks"))


def test_nine_is_a_score_where_the_maximum_is_known_to_be_ten(read):
    responses = read("ID,Q1|701,9|702,1|703,0", ["Q1"], maxima=(10,))
    assert_reads(responses, [[0.9], [0.1], [0]], IDS[:3])


def test_a_late_students_options_are_marked_by_the_tests_key(read):
    paper = Paper.of(read("ID,Q1,Q2,Q3|KEY,1,2,3|701,1,2,4"))
    assert read("ID,Q1,Q2,Q3|702,1,1,1", paper=paper).scores.tolist() == [[1, 0, 0]]
    assert read("ID,Q1,Q2,Q3|702,1,0,1", paper=paper).scores.tolist() == [[1, 0, 1]]


def test_a_key_on_a_sheet_of_its_own_is_used(read, xlsx_file):
    answers = [line.split(",") for line in f"ID,Q1,Q2,Q3|{LETTERS}".split("|")]
    assert_reads(read(xlsx_file(Answers=answers, Key=[["Question", "Answer"], [1, "A"], [2, "B"], [3, "C"]])))


def test_a_class_on_its_side_beside_an_upright_one_is_not_dropped(read, xlsx_file):
    rows = [line.split(",") for line in MARKS.split("|")]
    turned = zip(["Question", "Q1", "Q2", "Q3"], *rows[2:], strict=True)
    assert_reads(read(xlsx_file(A=[["ID", "Q1", "Q2", "Q3"], *rows[:2]], B=turned)))


def test_no_notice_names_a_students_own_sheet(read, xlsx_file):
    names = ("Ann Lee", "Bo Roy", "Cy Poe")
    sheets = {
        name: [
            ["Question", "Score", "Note"],
            *([n + 1, share, "-"] for n, share in enumerate(shares)),
            ["Total", sum(shares)],
        ]
        for name, shares in zip(names, SHARES, strict=False)
    }
    assert_reads(responses := read(xlsx_file(**sheets)), SHARES[:3], names)
    assert responses.notices and not any(name in repr(responses.notices) for name in names)


def test_an_average_far_down_a_long_sheet_is_no_student(read):
    rows = [f"{7000 + n},{n % 2},{n // 2 % 2},1" for n in range(1300)]
    rows.insert(1100, "Class average,0.5,0.5,1")
    assert len(read("|".join(["ID,Q1,Q2,Q3", *rows])).students) == 1300


def test_a_layout_that_is_named_is_taken_or_refused(read):
    assert 'no layout "colums"' in str(refusal(read, NAMED, layout="colums"))
