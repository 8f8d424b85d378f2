"""A district office's term: twelve schools, two forms, a roster, a wrong key, late students and a retest."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QCheckBox

from tests.districts import index, pages
from tests.gui.assessments.test_retests import choose, diagnose
from tests.gui.reports.test_reports import WRITE
from tests.gui.responses.test_import_step import Importing
from tests.views import nth

STUDENTS, QUESTIONS = 5_000, [f"Q{number}" for number in range(1, 25)]
SKILLS, PLACES_ON_B = ["Add", "Halve", "Share"] * 8, np.roll(np.arange(24), 5)


def write_answers(path, ids, right, first_key_on_b="A"):
    """Odd rows sat form B. The right letter is A, of five."""
    wrong = np.random.default_rng(0).choice([*"BCDE"], right.shape)
    on_b, letters = np.arange(len(ids)) % 2 == 1, np.where(right, "A", wrong)
    letters[on_b] = letters[on_b][:, np.argsort(PLACES_ON_B)]
    table = pd.DataFrame([["A"] * 24, [first_key_on_b, *["A"] * 23], *letters], columns=QUESTIONS)
    table.insert(0, "Form", ["A", "B", *np.where(on_b, "B", "A")])
    table.insert(0, "Student ID", ["KEY", "KEY", *ids])
    table.to_csv(path, index=False)
    return path


def test_a_district_goes_from_two_forms_to_one_classs_pages_and_a_retest(user, tmp_path):
    at, random, rows = Importing(user, tmp_path), np.random.default_rng(1), np.arange(STUDENTS)
    able = np.tile(random.random((STUDENTS, 3)) < 0.6, 8)
    right, ids = random.random(able.shape) < np.where(able, 0.9, 0.15), [f"S{row:05}" for row in rows]
    forms = tmp_path / "forms.csv"
    pd.DataFrame({"Question": QUESTIONS, "A": range(1, 25), "B": PLACES_ON_B + 1}).to_csv(forms, index=False)
    pd.DataFrame({"Question": QUESTIONS, "Skills": SKILLS}).to_csv(tmp_path / "skills.csv", index=False)
    user.drop(write_answers(tmp_path / "autumn.csv", ids, right, "B"))
    at.answer("a file gives", choosing=forms)
    roster = {
        "Student ID": ids,
        "Name": [f"Pupil {own}" for own in ids],
        "Class": [f"5-{n // 12 % 16}" for n in rows],
    }
    roster |= {
        "School": [f"School {n % 12}" for n in rows],
        "Language": np.where(rows % 5, "English", "Spanish"),
    }
    pd.DataFrame(roster).to_csv(tmp_path / "roster.csv", index=False)
    user.press("Class list…")
    user.press("Open class list…", choosing=tmp_path / "roster.csv")
    user.press("Close")
    user.visit("Skills")
    user.drop(tmp_path / "skills.csv")
    diagnose(user)
    user.visit("Reports")
    step = user.window.reports
    user.qtbot.waitUntil(step.keys.isVisible, timeout=20_000)
    assert (
        "Q6 on form B (printed there as question 1)" in step.keys.text.text() and WRITE not in user.buttons()
    )
    user.press("Fix or dismiss")
    user.qtbot.waitUntil(user.window.results.quality.findings.isVisible, timeout=20_000)
    (finding,) = user.window.services.checker.wrong_keys
    user.press(finding.fix.title)
    diagnose(user)
    assert_allclose(user.test.responses.scores, right)
    first = user.test.current_diagnosis().mastery
    assert ((first > 0.5) == able[:, :3]).mean() > 0.95

    user.press("Add late students…", choosing=write_answers(tmp_path / "late.csv", ["L1", "L2"], right[:2]))
    on_b = pd.read_csv(write_answers(tmp_path / "later.csv", ["L3", "L4"], right[:2])).query("Form == 'B'")
    on_b.to_csv(tmp_path / "later.csv", index=False)
    user.press("Add late students…", choosing=tmp_path / "later.csv")
    assert_allclose(user.test.current_diagnosis().mastery, np.vstack([first, first[[0, 1, 1]]]), atol=1e-6)

    user.visit("Reports")
    user.qtbot.waitUntil(lambda: WRITE in user.buttons(), timeout=20_000)
    step.options.filter.room.setCurrentIndex(2)  # after the late students, who have no class
    user.press(WRITE, choosing=tmp_path / "reports")
    written = index(tmp_path / "reports")
    ((school, room),) = {(row["school"], row["class"]) for row in written.values()}
    seated = pd.DataFrame(roster).query(
        "School == @school and Class == @room", local_dict={"school": school, "room": room}
    )
    assert set(written) == set(seated["Student ID"])
    for own, language in zip(seated["Student ID"], seated["Language"], strict=True):
        assert ("Skills report" in pages(tmp_path / "reports" / written[own]["pdf"])[0]) == (
            language == "English"
        )

    dialog = choose(user, "Add a retest")
    dialog.findChild(QCheckBox).click()
    dialog.accept()
    user.drop(
        write_answers(tmp_path / "winter.csv", ids, random.random(able.shape) < np.where(able, 0.9, 0.15))
    )
    at.answer("a file gives", choosing=forms)
    diagnose(user)
    assert len(nth(user.test, 0).current_diagnosis().mastery) == STUDENTS + 3
    assert ((user.test.current_diagnosis().mastery > 0.5) == able[:, :3]).mean() > 0.95
