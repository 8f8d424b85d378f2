import warnings
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.gui.results.criteria_dialog import CriteriaDialog
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.pages.mastery_chart import mastery_chart

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def results(user):
    user.press("Try the sample")
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()
    return user.window.results


def open_tab(user, view):
    tabs = user.window.results.tabs
    user.qtbot.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(view)).center())
    return view


def test_the_grid_filters_sorts_and_opens_the_student_who_was_clicked(user, results, qtbot):
    grid, skill = open_tab(user, results.students), user.test.skill_names[0]
    everyone = user.read(grid.table)
    for choice, presses in ((grid.classes.room, 1), (grid.state, 3), (grid.skill, 1)):
        for _ in range(presses):
            qtbot.keyClick(choice, Qt.Key.Key_Down)
    rows = zip(everyone["Student"], everyone["Class"], everyone[skill], strict=True)
    wanted = {who for who, room, state in rows if room == min(everyone["Class"]) and "practice" in state}
    header = grid.table.horizontalHeader()
    points = QPoint(header.sectionViewportPosition(list(everyone).index("Points")) + 20, 10)
    qtbot.mouseClick(header.viewport(), LEFT, pos=points)
    shown = user.read(grid.table)
    assert set(shown["Student"]) == wanted and len(wanted) > 1
    assert shown["Points"] == sorted(shown["Points"], key=float)

    qtbot.keyClicks(grid.search, shown["Student"][-1])
    assert user.read(grid.table)["Student"] == shown["Student"][-1:]
    qtbot.mouseClick(grid.probabilities, LEFT, pos=QPoint(6, grid.probabilities.height() // 2))
    assert user.read(grid.table)[skill][0].endswith("%")
    cell = grid.table.visualRect(grid.table.model().index(0, 0)).center()
    qtbot.mouseClick(grid.table.viewport(), LEFT, pos=cell)
    qtbot.mouseDClick(grid.table.viewport(), LEFT, pos=cell)
    student = results.student
    assert student.isVisible() and shown["Student"][-1] in student.choice.currentText()
    assert user.read(student.table)["State"][0] == "○ Needs practice"
    assert "Needs practice" in student.scene.skills[skill].mark.caption
    assert student.summary.text().startswith(f"{shown['Points'][-1]} of ")


def test_a_class_sees_only_its_own_students_in_its_groups(user, results, qtbot):
    groups, students = open_tab(user, results.groups), user.test.responses.students
    qtbot.keyClick(groups.classes.room, Qt.Key.Key_Down)
    shown = user.read(groups.table)
    own = {
        n for n, room in zip(students.names, students.classes, strict=True) if room == min(students.classes)
    }
    assert "Small group 1" in shown["What to do"]
    assert {name for names in shown["Who"] for name in names.split("; ")} <= own


def test_the_offices_words_and_thresholds_reach_screen_and_workbook(user, results, qtbot, tmp_path):
    def secure(word):
        return user.read(results.students.table)[user.test.skill_names[4]].count(f"● {word}")

    before, diagnosis = secure("Secure"), user.test.assessment.fit.diagnosis
    user.press("Cut-offs and labels…")
    dialog = results.findChild(CriteriaDialog)
    for word in ("not assessed", "Got it"):
        assert dialog.isVisible()
        dialog.words[0].selectAll()
        qtbot.keyClicks(dialog.words[0], word)
        dialog.secure.setValue(99)
        qtbot.mouseClick(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
    user.wait_for_results()
    assert user.test.assessment.fit.diagnosis is diagnosis and not user.test.stale
    after = secure("Got it")
    assert 0 < after < before
    open_tab(user, results.students)
    user.press("Export the states…", choosing=tmp_path / "states.csv")
    qtbot.waitUntil((tmp_path / "states.csv").exists)
    assert pd.read_csv(tmp_path / "states.csv")[user.test.skill_names[4]].eq("secure").sum() == after
    save_project(user.test, tmp_path / "kept.cdm")
    assert open_project(tmp_path / "kept.cdm").project.criteria == user.test.project.criteria
    user.visit("Reports")
    user.press("Export the workbook…", choosing=tmp_path / "report")
    titles, *rows = openpyxl.load_workbook(tmp_path / "report.xlsx")["Students"].values
    assert [row[titles.index(user.test.skill_names[4])] for row in rows].count("● Got it") == after
    user.shortcut(Qt.Key.Key_Z)  # the record of the export
    assert user.test.project.criteria.words[0] == "Got it"
    user.shortcut(Qt.Key.Key_Z)
    user.wait_for_results()
    assert secure("Secure") == before


def test_charts_save_as_pictures_on_white(user, results, tmp_path):
    for name, view in (("chart.png", results.overview), ("graph.png", results.student)):
        open_tab(user, view)
        user.press("Save picture…", choosing=tmp_path / name)
        assert QImage(tmp_path / name).pixel(0, 0) == 0xFFFFFFFF


def test_a_copied_table_holds_no_formula_and_keeps_its_cells_apart(qtbot):
    texts = ["=1+1", " @SUM(A1)", '"=2"', "a\t=3\nb", "-2.5", "007", "<b>Zoë"]
    table = TableView("Test")
    qtbot.addWidget(table)
    table.fill(len(texts), [ViewColumn("+Name", texts.__getitem__), ViewColumn("Row", str)])
    qtbot.keyClick(table, Qt.Key.Key_A, CONTROL)
    qtbot.keyClick(table, Qt.Key.Key_C, CONTROL)
    qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
    lines, html = QApplication.clipboard().text().splitlines(), QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()
    safe = ["'=1+1", "'@SUM(A1)", '\'"=2"', "a =3 b", "-2.5", "007", "<b>Zoë"]
    assert lines == ["'+Name\tRow", *(f"{text}\t{row}" for row, text in enumerate(safe))]
    assert all(cell in html for cell in ("<td class=t>007<", "<td>-2.5<", "&lt;b&gt;Zoë"))


def test_a_chart_finds_a_font_for_each_script(qapp):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("No Chinese font is installed")
    skills = [SkillResult(name, 3, 0.5, dict.fromkeys(State, 1)) for name in ("分数", "Дроби", "الكسور")]
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of each character that it cannot draw
        picture = mastery_chart(skills, replace(Criteria(), words=("掌握", "$a^$", "b", "c")), "black")
    assert not QImage.fromData(picture).isNull()
