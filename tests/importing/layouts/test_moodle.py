"""Moodle's reports, with the headings and phrases of its language packs."""

import numpy as np
import pytest

from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.responses.reader import read_responses
from tests.wording import said

NAN = np.nan
ENGLISH = "Last name,First name,ID number,Status,Started,Completed,Grade/2.00,"
TIMES = "2026-10-08 09:05,2026-10-08 09:31"


def test_an_escaped_minus_is_a_penalty(csv_file):
    text = (
        f"{ENGLISH}Q. 1 /1.00,Q. 2 /1.00\nLi,Ann,S1,Finished,{TIMES},0.67,1.00,'-0.33\n"
        f"Roy,Bo,S2,Finished,{TIMES},1.00,-,1.00\nOverall average,,,,,,0.84,0.50,0.34\n"
    )
    read = read_responses([csv_file(text)])
    np.testing.assert_array_equal(read.scores, [[1, 0], [0, 1]])
    assert any("below zero" in notice for notice in said(read))


@pytest.mark.parametrize(
    ("headings", "finished", "waiting", "averages"),
    [
        (
            "Apellido(s),Nombre,Número de ID,Estado,Comenzado,Finalizado,"
            "Calificación/2.00,P. 1 /1.00,P. 2 /1.00",
            "Finalizado",
            "Sin calificar aún,1.00,Requiere calificación",
            ("Promedio del grupo", "Promedio general"),
        ),
        (
            "Прізвище,Ім'я,Номер,Стан,Розпочато,Завершено,Оцінка/2.00,Пит.1 /1.00,Пит.2 /1.00",
            "Завершено",
            "Ще не оцінено,1.00,Потрібно оцінити",
            ("Середнє по групі", "Загальне середнє"),
        ),
    ],
)
def test_unmarked_answers_open_attempts_and_averages_are_known_in_any_language(
    csv_file, headings, finished, waiting, averages
):
    text = (
        f"{headings}\nLi,Ann,S101,{finished},{TIMES},{waiting}\nRoy,Bo,S102,{finished},{TIMES},1.00,-,1.00\n"
        f"Diaz,Cy,S103,Abierto,2026-10-08 09:05,-,-,1.00,-\n"
    )
    read = read_responses([csv_file(text + "".join(f"{label},,,,,,1.00,0.50,1.00\n" for label in averages))])
    assert read.students.ids == ("S101", "S102", "S103")
    np.testing.assert_array_equal(read.scores, [[1, NAN], [0, 1], [NAN, NAN]])


@pytest.mark.parametrize(
    "row", ["2.00,0.50,0.5,color,colour", "0.00,C; B; A,A; B; C,ba,ab"], ids=["equivalent", "order"]
)
def test_answers_that_moodle_marks_otherwise_than_their_text_are_refused(csv_file, row):
    text = f"{ENGLISH}Response 1,Right answer 1,Response 2,Right answer 2\nLi,Ann,S1,Finished,{TIMES},{row}\n"
    with pytest.raises(InputError, match="Grades report"):
        read_responses([csv_file(text)])


@pytest.mark.parametrize(
    "block",
    [
        "Ответ {0},Правильный ответ: {0}",
        "Risposta data {0},Risposta giusta",
        "回答{0},标准答案{0}",
        "Vraag {0},Antwoord {0},Juist antwoord {0}",
    ],
)
def test_the_responses_report_is_read_in_any_language(csv_file, block):
    asked = "Which is it?," * (block.count(",") - 1)
    text = "Cognome,Nome,Codice,Stato,Iniziato,Completato,Valutazione/2.00,"
    text += f"{block.format(1)},{block.format(2)}\n"
    for who, grade, first, second in [
        ("Li,Ann,S101", 2, "Paris", "4"),
        ("Roy,Bo,S102", 1, "Lyon", "4"),
        ("Diaz,Cy,S103", 0, "Nice", "-"),
    ]:
        text += f"{who},Completato,{TIMES},{grade}.00,{asked}{first},Paris,{asked}{second},4\n"
    read = read_responses([csv_file(text)])
    assert (read.students.ids, read.question_names) == (("S101", "S102", "S103"), ("Q1", "Q2"))
    np.testing.assert_array_equal(read.scores, [[1, 1], [0, 1], [0, 0]])
