"""Files that are not Unicode, in which one letter could belong to either of two code pages."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cdm_desktop.gui.students.class_list_dialog import ClassListDialog
from cdm_desktop.jobs.borrow import export_model
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.load import sample_project
from cdm_desktop.jobs.workers import Workers


def written(path, text):
    path.write_text(text, "cp1250")
    return path


def choose(user, chooser, title):
    box = chooser.choice
    assert box.isVisible()
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(title, Qt.MatchFlag.MatchStartsWith), 0))
    user.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
    user.wait()


def test_responses_are_read_again_in_the_chosen_code_page(user, tmp_path):
    user.drop(written(tmp_path / "marks.csv", "ID,Name,Q1,Q2\n1,Muńoz,1,0\n2,Lee,0,1\n"))
    chooser = user.window.responses.panel.code_page
    assert '(Windows-1252), which gives "Muñoz"' in chooser.examples.text()
    choose(user, chooser, "Central European")
    assert user.test.assessment.responses.students.names[0] == "Muńoz"
    assert chooser.choice.currentText() == "Central European (Windows-1250)"


def test_a_class_list_is_read_again_and_keeps_its_names_if_the_code_page_does_not_fit(user, tmp_path):
    (tmp_path / "marks.csv").write_text("ID,Q1,Q2\n1,1,0\n2,0,1\n")
    user.drop(tmp_path / "marks.csv")
    user.press("Class list…")
    user.press("Open class list…", choosing=written(tmp_path / "list.csv", "ID,Name\n1,Muńoz José\n2,Lee\n"))
    faults = user.window.findChild(ClassListDialog).faults
    assert '"Muñoz José"' in faults.code_page.examples.text()
    choose(user, faults.code_page, "Japanese")
    assert faults.isVisible()
    assert faults.code_page.choice.currentText() == "Western European (Windows-1252)"
    choose(user, faults.code_page, "Central European")
    assert list(user.test.assessment.enrolment.students.names) == ["Muńoz José", "Lee"]
    assert '"Muńoz José"' in faults.code_page.examples.text()
    user.press("Remove list")
    assert not faults.code_page.isVisible()


def test_a_qmatrix_is_read_again_without_its_misspelt_skills(user, tmp_path):
    user.drop(written(tmp_path / "marks.csv", "ID,Q1,Q2\n1,1,0\n2,0,1\n"))
    user.visit("Skills")
    user.drop(written(tmp_path / "skills.csv", "Question,Ańos,Sums\nQ1,1,0\nQ2,0,1\n"))
    assert user.test.skill_names == ("Años", "Sums")
    choose(user, user.window.skills.faults.code_page, "Central European")
    assert user.test.skill_names == ("Ańos", "Sums")


def test_answers_for_a_model_are_scored_again_in_the_chosen_code_page(user, tmp_path, monkeypatch):
    export_model(fitted := diagnose(sample_project(), Workers(1)), tmp_path / "a.cdmmodel")
    names = fitted.question_names
    rows = f"ID,Name,{','.join(names)}\n1,Muńoz{',1' * len(names)}\n2,Lee{',0' * len(names)}\n"
    answers = written(tmp_path / "marks.csv", rows)
    user.press("New project")
    user.choose(tmp_path / "a.cdmmodel")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(answers)], ""))
    user.qtbot.mouseClick(user.buttons()["Score with a model…"], Qt.MouseButton.LeftButton)
    user.settle()
    choose(user, user.window.services.code_page, "Central European")
    assert user.test.diagnosed
    assert list(user.test.assessment.enrolment.students.names) == ["Muńoz", "Lee"]
