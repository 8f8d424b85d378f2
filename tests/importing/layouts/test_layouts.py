"""Every platform's export, as shared and with another size, order or spelling."""

import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.intake.reading import review_responses
from tests.wording import said

WIDE = [
    "plain.csv",
    "semicolons.csv",
    "letters-with-key-row.csv",
    "letters.csv",
    "zipgrade-web.csv",
    "zipgrade-reordered.csv",
    "zipgrade-phone.csv",
    "moodle-grades.csv",
    "moodle-responses.csv",
    "canvas.csv",
    "google-forms.csv.zip",
    "microsoft-forms.xlsx",
    "gradescope.csv",
    "teacher-workbook.xlsx",
]
EXPORTS = [*WIDE, "students-in-columns.xlsx", "kahoot.xlsx", "long-log.csv"]
NAN = np.nan


def export(shared, name):
    folder = shared / "exports" / "responses"
    choices = {
        "plain.csv": Choices(blanks="missing"),
        "letters.csv": Choices(key=folder / "key.csv"),
        "zipgrade-web.csv": Choices(forms="same"),
        "zipgrade-reordered.csv": Choices(forms=folder / "forms.csv"),
    }
    expected = shared / "exports" / "expected" / f"{name.split('.')[0]}.csv"
    frame = pd.read_csv(expected, dtype={"student": str}).set_index("student")
    return read_grids(folder / name), choices.get(name, Choices()), frame


def assert_reads_as(grids, choices, expected):
    read = review_responses(grids, choices).accepted()
    assert read.students.ids == tuple(expected.index)
    np.testing.assert_allclose(read.scores, expected, atol=1e-4)
    assert not [notice for notice in said(read) if "totals differ" in notice]


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_reads_as_expected(shared, name):
    assert_reads_as(*export(shared, name))


@pytest.mark.parametrize("name", EXPORTS)
def test_a_title_and_headings_in_capitals_change_nothing(shared, name):
    grids, choices, expected = export(shared, name)
    changed = []
    for grid in grids:
        cells = np.vstack([np.full((2, grid.cells.shape[1]), "", object), grid.cells])
        cells[0, 0] = "Autumn test"
        if name != "students-in-columns.xlsx":
            cells[grid.header_row + 2] = [heading.upper() for heading in grid.header]
        changed.append(Grid(grid.file, grid.sheet, cells))
    assert_reads_as(changed, choices, expected)


@pytest.mark.parametrize("name", [*WIDE[:-1], "long-log.csv", "kahoot.xlsx"])
def test_the_columns_about_the_student_may_come_last_and_in_any_order(shared, name):
    grids, choices, expected = export(shared, name)
    table = next(table for table in review_responses(grids, choices).tables if table.used)
    asked = [at for at, column in enumerate(table.columns) if column.question]
    others = [at for at in reversed(range(len(table.columns))) if at not in asked]
    moved = Grid(table.grid.file, table.grid.sheet, table.grid.cells[:, asked + others])
    assert_reads_as([moved], choices, expected)


@pytest.mark.parametrize("name", [name for name in WIDE[:-1] if name != "zipgrade-reordered.csv"])
def test_an_export_of_two_questions_reads_too(shared, name):
    grids, choices, expected = export(shared, name)
    reading = review_responses(grids, choices)
    later = reading.responses.question_names[2:]
    columns = enumerate(reading.tables[0].columns)
    kept = [at for at, column in columns if column.question not in later and column.role is not Role.TOTAL]
    grid = grids[0]
    read = review_responses([Grid(grid.file, grid.sheet, grid.cells[:, kept])], choices).accepted()
    np.testing.assert_allclose(read.scores, expected.iloc[:, :2], atol=1e-4)


@pytest.mark.parametrize(
    ("text", "ids", "scores"),
    [
        (  # Canvas: a question worth nothing, one not drawn from its group, and a second attempt
            "name,id,sis_id,submitted,attempt,11: Name?,0.0,12: Add,2.0,13: Add,1.0,score\n"
            "Ann,5,A1,2026-01-02 10:00:00 UTC,2,Ann,0,4,2,x,1,3\n"
            "Ann,5,A1,2026-01-01 10:00:00 UTC,1,Ann,0,3,1,,,1\n"
            "Bo,6,,2026-01-01 10:00:00 UTC,1,Bo,0,,0,x,1,1\n",
            ("A1", "6"),
            [[0.5, NAN], [0, 1]],
        ),
        (  # Moodle: a penalty, an essay that is not marked yet, and decimal commas
            "Last name;First name;ID number;Status;Started;Grade/10,00;Q. 1 /5,00;Q. 2 /5,00\n"
            "Li;Ann;07;Finished;1 May 2026 9:00;Not yet graded;-1,00;Requires grading\n"
            "Roy;Bo;08;Never submitted;1 May 2026 9:00;-;5,00;-\n",
            ("07", "08"),
            [[0, NAN], [NAN, NAN]],
        ),
        (  # Microsoft Forms without signing in
            "ID,Email,Name,Total points,Student ID,Points - Student ID,Add,Points - Add\n"
            "1,anonymous,,2,007,,4,2\n2,anonymous,,1,008,,5,1\n",
            ("007", "008"),
            [[1], [0.5]],
        ),
        (
            "First Name,Last Name,SID,Status,1.1: a (2.0 pts),1.2: b (1.0 pts)\n"
            "Ann,Li,1,Graded,1,1\nBo,Roy,2,Ungraded,2,\n",
            ("1", "2"),
            [[0.5, 1], [1, NAN]],
        ),
        (
            "Question Number,Player,Answer,Correct / Incorrect\n"
            "1 Quiz,Ann,x,Correct\n2 Poll,Ann,y,Incorrect\n",
            ("Ann",),
            [[1]],
        ),
        (  # Gradescope, with questions that have no titles
            "Name,SID,Status,Submission ID,1.1 (2.0 pts),2 (1.0 pts)\n"
            "Ann,1,Graded,901,1.0,1.0\nBo,2,Ungraded,902,2.0,\n",
            ("1", "2"),
            [[0.5, 1], [1, NAN]],
        ),
        (  # Google Forms in Russian, with a question worth nothing and an answer that is not marked yet
            "Отметка времени,Имя пользователя,Всего баллов,Город,Город [Количество баллов],Город [Отзыв],"
            "2 + 2,2 + 2 [Количество баллов],2 + 2 [Отзыв],Почему,Почему [Количество баллов],Почему [Отзыв]\n"
            "2026/10/08 9:31:07 AM GMT+3,a@example.org,2.00 / 3,Омск,-- / 0,,4,1.00 / 1,,Так,1.00 / 2,\n"
            "2026/10/08 9:35:07 AM GMT+3,b@example.org,0.00 / 3,Тула,-- / 0,,5,0.00 / 1,,Иначе,-- / 2,\n",
            ("a@example.org", "b@example.org"),
            [[1, 0.5], [0, NAN]],
        ),
        (  # Microsoft Forms in Italian
            "ID,Posta elettronica,Totale punti,Somma,Punti - Somma,Commenti - Somma\n"
            "1,a@example.org,2,4,2,\n2,b@example.org,1,5,1,Riprova\n",
            ("a@example.org", "b@example.org"),
            [[1], [0.5]],
        ),
        (  # Google Forms in Chinese: the morning's attempt is the first, though it is listed last
            "时间戳记,电子邮件地址,总分,2 + 2 = ?,2 + 2 = ? [得分],2 + 2 = ? [反馈]\n"
            "2026/10/08 1:15:00 下午 GMT+8,a@example.org,1.00 / 1,4,1.00 / 1,\n"
            "2026/10/08 11:31:07 上午 GMT+8,a@example.org,0.00 / 1,5,0.00 / 1,\n",
            ("a@example.org",),
            [[0]],
        ),
        ("Name,Q1 (2 marks),Q2 /4\nAnn,1,3\n", ("Ann",), [[0.5, 0.75]]),
        ("id,Q1,Q2\nKey,2,4\na,2,1\nb,1,4\n", ("a", "b"), [[1, 0], [0, 1]]),
        ("id,Q1,Q2\nKey,A/C,BD\na,c,B\nb,B,DB\n", ("a", "b"), [[1, 0], [0, 1]]),
        ("id,Sex,House,Q1,Q2,Q3\na,F,B,1,0,1\n", ("a",), [[1, 0, 1]]),
        ("id,Q1\nKey,A\na,A\nb,9\n", ("a", "b"), [[1], [NAN]]),
        ("ID number,Response 1,Right answer 1\n1,Na,Na\n2,K,Na\n", ("1", "2"), [[1], [0]]),
        ("Q1\n1\n0\n", ("1", "2"), [[1], [0]]),
        ("Q1,Q2\n0,0\n0,0\n", ("1", "2"), [[0, 0], [0, 0]]),
    ],
)
def test_what_real_exports_hold_is_read(csv_file, text, ids, scores):
    read = read_responses([csv_file(text)])
    assert read.students.ids == ids
    np.testing.assert_array_equal(read.scores, scores)


def test_the_python_call_takes_several_files_and_a_key(shared):
    folder = shared / "exports"
    result = cdm_desktop.diagnose(
        [folder / "responses" / "letters.csv"],
        folder / "qmatrix" / "ones.csv",
        key=folder / "responses" / "key.csv",
    )
    assert result.mastery.shape == (60, 4)
    assert any("Yuki O'Neill" in notice for notice in result.notices)
