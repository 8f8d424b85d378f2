import pickle
from collections import Counter

import numpy as np
import pytest
from openpyxl import load_workbook

from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.jobs.export import export_workbook
from cdm_desktop.pages.class_page import write_class_pdf
from cdm_desktop.reports.classes import write_class_workbook
from cdm_desktop.reports.schools import school_reports
from cdm_desktop.reports.workbook import write_book
from tests.districts import class_reports, everything_in
from tests.reports.seated_district import ODD_NAMES, district
from tests.views import configured

SEATS = [
    *[("Oakfield", "Robins", "Aide")] * 3,
    *[("Oakfield", "Robins", "Tutor")] * 12,
    *[("Oakfield", "Wrens", "Unaided")] * 25,
    *[("Elmhurst", "Robins", "Aide"), ("Elmhurst", "Otters", "Aide")] * 7,
    *[("Elmhurst", "Otters", "Tutor")] * 11,
    *[("Elmhurst", "Robins", "Unaided"), ("Elmhurst", "Otters", "Unaided")] * 8,
]


@pytest.fixture(scope="module")
def assessed():
    return configured(district(SEATS), letterhead=Letterhead(paper="Letter"))


@pytest.fixture(scope="module")
def folder(assessed, tmp_path_factory, qapp):
    """Each report goes through a pickle, as on its way to a worker."""
    folder = tmp_path_factory.mktemp("reports")
    export_workbook(assessed, folder / "office.xlsx")
    for school in pickle.loads(pickle.dumps(list(school_reports(assessed)))):
        write_book(school.book, folder / f"{school.school}.xlsx")
    for each in pickle.loads(pickle.dumps(class_reports(assessed))):
        write_class_workbook(each, folder / f"{each.school} {each.name}.xlsx")
        write_class_pdf(each, folder / f"{each.school} {each.name}.pdf")
    return folder


def rows(path, sheet):
    headings, *rest = load_workbook(path)[sheet].values
    return [dict(zip(headings, row, strict=True)) for row in rest]


@pytest.mark.parametrize(
    ("file", "own", "others"),
    [
        ("Oakfield.xlsx", 40, ["Elmhurst", "Otters"]),
        ("Oakfield Robins.xlsx", 15, ["Elmhurst", "Otters", "Wrens", "Tutor"]),
        ("Oakfield Robins.pdf", 15, ["Elmhurst", "Otters", "Wrens", "Tutor"]),
    ],
)
def test_a_file_holds_its_own_students_and_nothing_of_any_other(assessed, folder, file, own, others):
    text, students = everything_in(folder / file), assessed.responses.students
    assert [name for name in students.names[len(ODD_NAMES) : own] if name not in text] == []
    assert [word for word in (*others, *students.names[own:]) if word in text] == []
    assert [number for number in students.ids[own:] if f">{number}<" in text] == []


@pytest.mark.parametrize("file", ["office.xlsx", "Oakfield.xlsx", "Oakfield Robins.xlsx"])
def test_each_grid_has_the_screens_states_real_numbers_and_names_as_typed(assessed, folder, file):
    responses, states = assessed.responses, verdicts(assessed).states
    for row in rows(folder / file, "Students"):
        at = responses.students.ids.index(row["Student"])
        assert row["Name"] == responses.students.names[at]
        assert [row[name] for name in assessed.skill_names] == [
            State(state).caption(assessed.project.criteria) for state in states[at]
        ]
        earned = [responses.scores[at].sum(), 12, pytest.approx(responses.scores[at].mean())]
        assert [row["Points"], row["Out of"], row["Correct"]] == ([None] * 3 if at == 80 else earned)
    book, text = load_workbook(folder / file), everything_in(folder / file)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert "barChart" in text
    assert {sheet.page_setup.paperSize for sheet in book} == {1}
    assert all(sheet.freeze_panes and sheet.auto_filter.ref for sheet in book.worksheets[1:])


def test_names_can_be_searched_for_in_a_class_page(folder):
    text = everything_in(folder / "Oakfield Robins.pdf")
    assert [name for name in ODD_NAMES[:3] if name not in text] == []


def test_a_principal_sees_the_offices_figures_for_the_school_and_the_district(assessed, folder):
    elm, oak, whole = rows(folder / "office.xlsx", "Schools")
    assert [(each["Students"], each["Took part"]) for each in (elm, oak, whole)] == [
        (41, 40),
        (40, 40),
        (81, 80),
    ]
    assert whole["Correct"] == pytest.approx(np.nanmean(assessed.responses.scores))
    assert rows(folder / "Oakfield.xlsx", "School and district") == [oak, whole]


def test_a_small_group_is_left_out_and_a_schools_figures_are_its_own(tmp_path):
    seats = {("Oak", "Aide"): 9, ("Oak", "Unaided"): 200, ("Elm", "Aide"): 60, ("Elm", "Unaided"): 40}
    test = district([(school, "1", entry) for (school, entry), many in seats.items() for _ in range(many)])
    export_workbook(test, tmp_path / "office.xlsx")
    for school in school_reports(test):
        write_book(school.book, tmp_path / f"{school.school}.xlsx")

    def sizes(file):
        *groups, rest = rows(tmp_path / file, "Comparisons")
        assert (rest["Group"], rest["Took part"]) == ("Smaller groups", "Withheld")
        return {row["Group"]: row["Took part"] for row in groups}

    assert sizes("office.xlsx") == pytest.approx({"Aide": 69, "Unaided": 239}, abs=11)
    assert sizes("Oak.xlsx") == pytest.approx({"Unaided": 200}, abs=11)
    assert sizes("Elm.xlsx") == pytest.approx({"Aide": 60, "Unaided": 39}, abs=11)
    shown, secure = rows(tmp_path / "Oak.xlsx", "Comparisons")[0], verdicts(test).states[9:209, 0] == 0
    assert shown["Correct"] == pytest.approx(test.responses.scores[9:209].mean(), abs=0.03)
    assert shown["Skill 1: secure"] == pytest.approx(secure.mean(), abs=0.04)


def test_the_district_is_withheld_where_it_would_give_away_a_tiny_school(tmp_path):
    test = district([("Large", "1", "")] * 30 + [("Tiny", "1", "")] * 4)
    write_book(next(school_reports(test)).book, tmp_path / "large.xlsx")
    whole = rows(tmp_path / "large.xlsx", "School and district")[1]
    assert {whole["Correct"], whole["Skill 1: secure"]} == {"Withheld"}
    assert {row["Right in the district"] for row in rows(tmp_path / "large.xlsx", "Questions")} == {
        "Withheld"
    }


def test_wrong_answers_are_counted_for_each_form_within_the_class(assessed, folder):
    responses = assessed.responses
    missed = Counter(
        (responses.question_names[question], "XY"[student % 2], "BA"[student % 2], "AB"[student % 2])
        for student, question in np.argwhere(responses.scores[:15] == 0)
    )
    listed = [list(row.values()) for row in rows(folder / "Oakfield Robins.xlsx", "Wrong answers")]
    assert {tuple(row[:4]): row[4] for row in listed} == {each: n for each, n in missed.items() if n > 1}


def test_the_office_and_the_teacher_get_the_same_groups(folder):
    def groups(listed):
        return [(row["Step"], row["Skill"], row["Who"]) for row in listed if row["Who"]]

    everyone = rows(folder / "office.xlsx", "Reteach groups")
    own = groups(rows(folder / "Oakfield Wrens.xlsx", "Next steps"))
    assert own == groups(row for row in everyone if row["Class"] == "Wrens")
    assert "Small groups" in {step for step, _, _ in own}
