import pytest
from PySide6.QtGui import QImage
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QPushButton

from cdm_desktop.analysis.findings.dismissal import dismiss
from tests.districts import IDS, district, index, pages

WRITE, PRINT = "Write the files…", "Print family pages…"


def on_reports(user, test):
    user.window.document.replace(test)
    user.visit("Reports")
    user.qtbot.waitUntil(lambda: bool(user.window.reports.preview.pages.images), timeout=20_000)
    return user.window.reports


@pytest.fixture(scope="module")
def test(tmp_path_factory):
    return district(tmp_path_factory.mktemp("district"))


def test_a_typed_comment_shows_in_the_preview_and_goes_home_with_one_click(user, test, tmp_path):
    step = on_reports(user, test)
    assert "Abe Away" in step.options.notices.text()
    user.press("Next")
    child, before = step.preview.child, step.preview.pages.images
    user.qtbot.keyClicks(step.preview.comment, "Well done")
    user.qtbot.waitUntil(lambda: WRITE in user.buttons() and step.preview.pages.images != before)
    assert user.test.comments == {child: "Well done"}
    user.press(WRITE, choosing=tmp_path / "r")
    assert "Well done" in pages(tmp_path / "r" / index(tmp_path / "r")[IDS[child]]["pdf"])[0]
    assert user.test.assessment.frozen
    assert user.steps_done()[4]


def test_the_schools_details_are_remembered_for_the_next_project(launch, test, tmp_path):
    user, picture = launch(), QImage(2000, 1000, QImage.Format.Format_RGB32)
    picture.fill("navy")
    picture.save(str(tmp_path / "logo.jpg"))
    on_reports(user, test)
    user.press("School details…")
    dialog = QApplication.activeModalWidget()
    user.qtbot.keyClicks(dialog.school, "Hillside")
    user.press("Choose a picture…", choosing=tmp_path / "logo.jpg")
    user.press("Copy out to edit…", choosing=tmp_path / "words")
    user.press("OK")
    assert QImage.fromData(user.test.project.letterhead.logo).width() == 300
    wording = tmp_path / "words" / "en.toml"
    wording.write_text(wording.read_text("utf-8").replace("Skills report", "Our letter"), "utf-8")

    later = launch()
    step = on_reports(later, test)
    step.options.filter.room.setCurrentIndex(3)
    later.press(WRITE, choosing=tmp_path / "r")
    rows = index(tmp_path / "r").values()
    assert {(row["school"], row["class"]) for row in rows} == {("South", "Oak")}
    assert all(pages(tmp_path / "r" / row["pdf"])[0].startswith("Hillside Our letter") for row in rows)


def test_family_pages_wait_for_a_wrong_key_and_lead_to_it(user, tmp_path, monkeypatch):
    step = on_reports(user, district(tmp_path, wrong_key=True))
    user.qtbot.waitUntil(step.keys.isVisible, timeout=20_000)
    assert "Q6" in step.keys.text.text()
    assert not {WRITE, PRINT} & set(user.buttons())
    user.press("Fix or dismiss")
    user.qtbot.waitUntil(user.window.results.quality.findings.isVisible, timeout=20_000)
    for finding in user.window.services.checker.wrong_keys:
        user.window.document.edit("Dismiss", dismiss(user.test, finding))
    user.visit("Reports")
    user.qtbot.waitUntil(lambda: PRINT in user.buttons())
    monkeypatch.setattr(
        QPrintDialog, "exec", lambda box: box.printer().setOutputFileName(str(tmp_path / "p.pdf")) or 1
    )
    user.press(PRINT)
    assert sum(map(bool, pages(tmp_path / "p.pdf"))) == len(IDS) - 1
    assert user.test.assessment.frozen


def test_a_cancel_says_so_and_leaves_nothing(user, test, tmp_path):
    step = on_reports(user, test)
    user.press(WRITE, choosing=tmp_path / "r", wait=False)
    user.window.progress.findChild(QPushButton).click()
    user.wait()
    assert "Cancelled" in step.summary.text()
    assert not (tmp_path / "r").exists()
    assert not user.test.assessment.frozen
