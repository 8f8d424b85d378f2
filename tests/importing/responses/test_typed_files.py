"""Other languages, marks, labels and keys. A "|" ends a row."""

import numpy as np
import pytest

from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.qmatrix.pairing import pair
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.roster.reader import read_roster
from cdm_desktop.importing.vocabulary.headings import question_number
from cdm_desktop.reports.notices import sentences

ANA_AND_BO = [[1, 1], [0, 1]]
ZIPGRADE_CUSTOM = "Student First Name,Student ID,Earned Points," + ",".join(
    f"#{n} {part}"
    for n in (1, 2)
    for part in ("Student Response", "Primary Answer", "Grade Mark", "Points Earned", "Points Possible")
)


@pytest.fixture
def typed(csv_file):
    return lambda text, name="table.csv": csv_file(text.replace("|", "\n") + "\n", name)


@pytest.mark.parametrize(
    "text",
    [
        "Nº;Alumno;P1;P2;Nota|1;Ana;1;1;10|2;Bo;0;1;5|;Media;0,5;1;7,5",
        "Nom;Classe;Q1;Q2|Ana;5A;VRAI;VRAI|Bo;5A;FAUX;VRAI|Moyenne;;0,5;1",
        "Nr.;Name;Aufgabe 1;Aufgabe 2;Summe|;Höchstpunktzahl;2;3;5|1;Ana;2;3;5|2;Bo;0;3;3",
        "序号,姓名,第1题,第2题,总分|,满分,2,2,4|1,Ana,2,2,4|2,Bo,0,2,2|,平均分,1,2,3",
        "Pregunta;Ana;Bo|P1;1;0|P2;1;1",
        "alumno;pregunta;puntos|Ana;P1;1|Ana;P2;1|Bo;P1;0|Bo;P2;1",
        "Name,Q1,Q2|Clave,A,B|Ana,A,B|Bo,C,B",
        "Name,Q1,Q2|Ana,Y,Y|Bo,N,Y",
        "Name,Q1,Q2|Ana,✓,✔️|Bo,x,✅",
        "Name,Q1,Q2|KEY,N,Y|Ana,N,Y|Bo,Y,Y",
        "Name,Question,Correct?|Ana,1,yes|Ana,2,yes|Bo,1,no|Bo,2,yes",
        "Name,item,response|Ana,1,1|Ana,2,1|Bo,1,0|Bo,2,1",
        "School:,North,Date:,3 May||Name,Q1,Q2|Ana,1,1|Bo,0,1||Marked by Ms Lee,,",
        "Name,Q1,Q2|Class 5A,,|Ana,1,1|5A average,1,1|Name,Q1,Q2|Bo,0,1|% correct,50%,100%",
        "#,Name,Q1,Q2,Total|1,Ana,1,1,2|2,Bo,0,1,1|3,,,,0",
        "Name,Q1,Q2,Total correct,Score /2,Level,Passed|Ana,1,1,2,2,4,1|Bo,0,1,1,1,3,0",
        "Name,Q1 (2),Q2 (3)|Ana,2,3|Bo,0,3",
        "Name,Q1,Q2|,/2,/3|Ana,2,3|Bo,0,3",
        "Name,Q1,Q2|Total marks,2,3|Ana,2,3|Bo,0,3|Total marks,2,6",
        "Max marks,2,3|Name,Q1,Q2|Ana,2,3|Bo,0,3",
        "Name,Q1,Q2|,Adding,Time|Ana,1,1|Bo,0,1",
        "Question,1,2|Ana,1,1|Bo,0,1",
        "Question,Ana,Bo,Remarks|Q1,1,0,hard|Q2,1,1,",
        "ID,Name,Q1,Q2|9999,ANSWER KEY,A,B|1,Ana,A,B|2,Bo,C,B",
        "ID,Name,Question,Score,Time|1,Ana,1,0,2026-01-02|1,Ana,1,1,2026-01-01|1,Ana,2,1,2026-01-01"
        "|2,Bo,1,0,2026-01-01|2,Bo,2,1,2026-01-01",
        f"{ZIPGRADE_CUSTOM}|Ana,0,3,A,A,C,2,2,B,B,C,1,1|Bo,0,1,C,A,X,0,2,B,B,C,1,1",
        "Name,ZipGrade ID,External Id,Num Questions,Num Correct,Q1,Q2|Ana,11,,2,2,1,1|Bo,12,,2,1,0,1",
        "Horodateur,Score total,Nom,Nom [Score],Qui,Qui [Score],Où,Où [Score]"
        "|2026/01/22,2.00 / 2,Ana,-- / 0,a,1.00 / 1,b,1.00 / 1"
        "|2026/01/22,1.00 / 2,Bo,-- / 0,c,0.00 / 1,b,1.00 / 1",
        "Vorname;E-Mail-Adresse;Status;Begonnen am;Bewertung/2,00;F 1 /1,00;F 2 /1,00"
        "|Ana;a@example.org;Beendet;12. März 2026 09:05;0,00;0,00;0,00"
        "|Ana;a@example.org;Beendet;8. März 2026 09:05;2,00;1,00;1,00"
        "|Bo;b@example.org;In Bearbeitung;7. März 2026 09:05;-;1,00;-"
        "|Bo;b@example.org;Beendet;8. März 2026 09:05;1,00;-;1,00|Gesamtdurchschnitt;;;;1,00;0,33;0,67",
        "Question Number,Correct Answers,Player,Answer,Correct / Incorrect|1,4,Ana,4,Correct"
        "|1,4,Bo,5,Incorrect|2,,Ana,fun,Incorrect|2,,Bo,dull,Incorrect|3,6,Ana,6,Correct|3,6,Bo,6,Correct",
    ],
)
def test_a_typed_or_exported_file_gives_its_students_and_scores(typed, text):
    read = read_responses([typed(text)])
    assert (read.students.names, read.scores.tolist()) == (("Ana", "Bo"), ANA_AND_BO)


def test_a_question_may_be_named_for_its_topic(typed):
    assert read_responses([typed("Name,Money,Time|Ana,1,1|Bo,1,0")]).question_names == ("Money", "Time")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Attendance,Q1,Q2|Ana,Absent,1,0|Bo,Absent,0,0|Cy,Present,0,0",
        "Name,Q1,Q2,Absent|Ana,1,0,Y|Bo,0,0,Y|Cy,0,0,",
        "姓名,题1,题2|Ana,√,×|Bo,缺考,缺考|Cy,×,×",
    ],
)
def test_an_absence_is_not_a_row_of_zeros(typed, text):
    assert read_responses([typed(text)]).absent.tolist() == [False, True, False]


def test_children_named_like_labels_stay(typed):
    names = [*(f"Pupil {n}" for n in range(12)), "Mean", "Key", "Marks", *(f"Child {n}" for n in range(12))]
    assert len(read_responses([typed("Name,Q1|" + "|".join(f"{name},1" for name in names))]).students) == 27
    log = "Name,Question,Correct|Average Joe,1,1|Key,1,0|Ana,1,1"
    assert read_responses([typed(log)]).students.names == ("Average Joe", "Key", "Ana")


def test_parts_of_a_question_are_not_maxima(typed):
    read = read_responses([typed("Name,1(1),1(2)|Ana,1,1|Bo,0,1")])
    assert (read.question_names, read.scores.tolist()) == (("1(1)", "1(2)"), ANA_AND_BO)


def test_among_ticks_alone_a_blank_is_wrong(typed):
    assert read_responses([typed("Name,Q1,Q2|Ana,✓,✓|Bo,,✓")]).scores.tolist() == ANA_AND_BO


@pytest.mark.parametrize("slip", ["x", "N"])
def test_a_letter_among_figures_is_no_score(typed, slip):
    with pytest.raises(InputError, match="cell B3"):
        read_responses([typed(f"Name,Q1,Q2|Ana,1,1|Bo,{slip},1|Cy,0,0")])


@pytest.mark.parametrize(
    ("answers", "key"),
    [
        ("A,B|Bo,C,B", "题号,答案,分值|1,A,2|2,B,2"),
        ("A,B|Bo,C,B", "No.,Question,Correct answer|1,What is 2+2?,A|2,What is 3+3?,B"),
        ("A,B|Bo,C,B", "Key,Question Number,Response,Point Value|A,1,A,1|A,2,B,1"),
        ("Ａ,B.|Bo,C,b", "Question,Answer|1,A|2,B"),
        ("A) 12,B) 5|Bo,C) 3,B) 5", "Question,Answer|1,A|2,B"),
        ("False,True|Bo,True,True", "Question,Answer|1,F|2,T"),
        (".50,2|Bo,5,2.0", "Question,Answer|1,0.5|2,2"),
        ("J. Cook,B|Bo,J. Watt,B", "Question,Answer|1,J. Cook|2,B"),
        ("1,1|Bo,0,1", "Question,Answer|1,False|2,True"),
    ],
)
def test_a_key_marks_answers_however_either_is_spelt(typed, answers, key):
    read = read_responses([typed(f"Name,Q1,Q2|Ana,{answers}")], choices=Choices(key=typed(key, "key.csv")))
    assert read.scores.tolist() == ANA_AND_BO


def test_a_key_of_numbers_for_letters_is_refused(typed):
    key = typed("Question,Answer|1,1|2,2", "key.csv")
    with pytest.raises(InputError, match="Write the key as the answers are written"):
        read_responses([typed("Name,Q1,Q2|Ana,A,B|Bo,C,B")], choices=Choices(key=key))


def test_late_answers_of_true_or_false_are_marked_by_the_known_key(typed):
    paper = Paper.of(read_responses([typed("Name,Q1,Q2|KEY,False,True|Cy,True,True")]))
    late = typed("Name,Q1,Q2|Ana,False,True|Bo,True,True", "late.csv")
    assert read_responses([late], choices=Choices(paper=paper)).scores.tolist() == ANA_AND_BO


@pytest.mark.parametrize("name", ["第3题", "Aufgabe 3", "Exercice 3", "Question No. 3", "Q3_score", "Q3 [2]"])
def test_a_question_has_its_number_in_any_wording(name):
    assert question_number(name) == "3"


def test_a_number_pairs_with_a_numbered_wording(typed):
    qmatrix = read_blueprint(typed("Item,A,B|2. What is 3+3?,0,1|1. What is 2+2?,1,0", "q.csv")).qmatrix
    paired = pair(read_responses([typed("Name,Q1,Q2|Ana,1,0")]), qmatrix)
    assert paired.qmatrix.needs.tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize(
    "text",
    [
        "题号,知识点,分值|1,Sum,1|2,Weight,1|3,Sum、Weight,1",
        "Nr;Frage;Sum;Weight;Punkte|1;Was ist 2+2?;x;;1|2;Was wiegt mehr?;;x;1|3;Was wiegt es?;x;x;1",
        "Question,Sum,Weight|1,✓,x|2,x,✓|3,✓,✓",
        "Question,Sum,Weight|1,✓,|2,,x|3,x,✓||Note: a tick means that the skill is needed,,",
        "Question,Skills|1,Sum|2,Weight|3,Sum + Weight",
        "Question,Skill 1,Skill 2|1,Sum,-|2,Weight,n/a|3,Sum,Weight",
        'Skill,Questions|Sum,"1, 3"|Weight,2-3',
        "1,2,3,Skill|1,0,1,Sum|0,1,1,Weight",
    ],
)
def test_a_typed_qmatrix_gives_each_question_its_skills(typed, text):
    read = read_blueprint(typed(text)).qmatrix
    needs = {
        q: [read.skills[at] for at in np.flatnonzero(row)]
        for q, row in zip(read.questions, read.needs, strict=True)
    }
    assert needs == {"1": ["Sum"], "2": ["Weight"], "3": ["Sum", "Weight"]}


@pytest.mark.parametrize(
    "text",
    [
        "Habilidad;Prerrequisito|B;A|C;B",
        "from,to|A,B|B,C||Checked by Ms Lee,",
        "A,B,C,Skill,Remarks|0,1,0,A,new|0,0,1,B,|0,0,0,C,|0,1,1,Total,",
    ],
)
def test_typed_prerequisites_give_their_arrows(typed, text):
    assert read_prerequisites(typed(text), ["A", "B", "C"]).arrows == (("A", "B"), ("B", "C"))


@pytest.mark.parametrize(
    "text",
    [
        "Schülernummer;Name;Vorname;Klasse;Sprache|007;Ruiz;Ana;5A;es",
        "Matricule;Nom;Prénom;Classe;Langue|007;Ruiz;Ana;5A;es",
        "State ID,Student ID,Last,First,Homeroom,Language|55,007,Ruiz,Ana,5A,es||Total: 1 student,,,,,",
    ],
)
def test_a_typed_roster_gives_its_students(typed, text):
    read = read_roster(typed(text))
    students = read.students
    assert (students.ids, students.names, students.classes) == (("007",), ("Ana Ruiz",), ("5A",))
    assert read.languages == ("es",)


def test_one_workbook_may_hold_the_class_list_the_answers_and_the_key(xlsx_file):
    book = xlsx_file(
        Pupils=[["Name", "Reading level"], ["Ana", 9], ["Bo", 7]],
        Answers=[["Name", "Q1", "Q2"], ["Ana", "A", "B"], ["Bo", "C", "B"]],
        Key=[["Question", "Answer"], [1, "A"], [2, "B"]],
    )
    assert read_responses([book], choices=Choices(key=book)).scores.tolist() == ANA_AND_BO


def test_subheadings_and_footnotes_in_a_class_list_are_not_students(typed):
    text = "ID,Name,Class|Class 5A,,|1,Ana,5A|Class 5B,,|2,Bo,5B|,Cy Lee,|Note: as of May,,"
    assert read_roster(typed(text)).students.ids == ("1", "2", "Cy Lee")


def test_a_row_left_out_of_a_qmatrix_with_a_row_per_skill_is_named(typed):
    read = read_blueprint(typed("Skill,Q1,Q2,Q3|Add,1,0,0|Take away,0,1,1|Count,1,1,1")).qmatrix
    assert read.skills == ("Add", "Take away")
    assert sentences(read.notices) == ['table.csv: the rows left out of the Q-matrix are "Count".']
