import pickle
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.skills.skill import Skill, SkillWording
from cdm_desktop.domain.students.roster import Roster
from cdm_desktop.reports.family import family_reports, language_notices
from cdm_desktop.reports.family_workbook import write_family_workbook
from cdm_desktop.reports.notices import sentence
from cdm_desktop.reports.wording import languages
from tests.families import diagnosed, speaking, students

NONE = np.nan
START = "A good place to start is “Adding”."


@pytest.mark.parametrize(
    ("mastery", "scores", "can_do", "comes_next"),
    [
        ([0.9, 0.9], [1, 1, 1, 1, 1, 0], "has shown every skill on this test.", "new challenges."),
        ([0.9, 0.1], [1, 1, 1, 0, 0, 0], "has shown the skill “Adding”.", "The next step is “Halving”."),
        ([0.9, 0.9], [1, 1, 1, NONE, NONE, NONE], "has shown the skill “Adding”.", "new challenges."),
        ([0.6, 0.6], [1, 1, 1, 1, 1, 1], "got every answer right.", "new challenges."),
        ([0.1, 0.5], [1, 0, 0, 1, 1, 0], "got 3 questions right, and did best on “Halving”.", START),
        ([0.1, 0.1], [0.5, 0.5, 0.5, 1, 0, 0], "got 1 question right, on “Halving”.", START),
        ([0.1, 0.1], [0, 0, 0, 0.5, 0, 0], "got some answers partly right", START),
        ([0.1, 0.1], [0, 0, 0, 0, 0, 0], "has not yet been able to show these skills", START),
        ([0.9, 0.6], [1, 1, 1, 1, 1, 0], "has shown the skill", "on “Halving” will show what comes next."),
    ],
)
def test_every_child_gets_a_true_opening(mastery, scores, can_do, comes_next):
    (report,) = family_reports(diagnosed([mastery], [scores]))
    assert report.opening.startswith(f"Ana {can_do}")
    assert report.opening.endswith(comes_next)


def lines(report):
    return [(line.verdict, line.evidence) for line in report.skills]


def test_the_page_counts_every_question_and_blames_no_other_skill():
    needs = [[1, 0]] * 2 + [[1, 1]] * 4
    (report,) = family_reports(diagnosed([[0.9, 0.1]], [[1, 1, 0, 0, 0, 0]], needs=needs))
    assert lines(report) == [
        ("Not sure yet (mixed answers)", "2 of 6 marks"),
        ("Needs practice", "0 of 4 marks"),
    ]
    assert "“Not sure yet” means" in report.closing[0]


@pytest.mark.parametrize(
    ("language", "blank", "verdict", "unreached"),
    [
        (
            "en",
            "1.5 of 3 marks; 1 question left blank",
            "Not sure yet (not reached)",
            "0 of 2 marks; 2 questions not reached",
        ),
        (
            "es",
            "1,5 de 3 puntos; 1 pregunta en blanco",
            "Por confirmar (no llegó a responder)",
            "0 de 2 puntos; no llegó a 2 preguntas",
        ),
        ("zh", "满分3分，得1.5分；1道题未作答", "尚待确认（有题目未做到）", "满分2分，得0分；2道题未做到"),
    ],
)
def test_the_page_says_what_was_left_blank_or_not_reached(language, blank, verdict, unreached):
    gaps = np.array([[0, Gap.SKIPPED, 0, Gap.NOT_REACHED, Gap.NOT_REACHED, Gap.NOT_GIVEN]])
    test = diagnosed([[0.9, 0.5]], [[1, 0, 0.5, NONE, NONE, NONE]], gaps=gaps)
    (report,) = family_reports(test, language=language)
    assert (report.skills[0].evidence, *lines(report)[1]) == (blank, verdict, unreached)


def test_an_unfinished_paper_says_so_and_its_next_step_is_to_finish():
    gaps = np.array([[0, 0, 0, Gap.NOT_REACHED, Gap.NOT_REACHED, Gap.NOT_GIVEN]])
    (report,) = family_reports(diagnosed([[0.7, 0.5]], [[1, 1, 1, NONE, NONE, NONE]], gaps=gaps))
    assert "answered 3 of 5 questions" in report.notes[0]
    assert report.opening.startswith("Ana got 3 questions right")
    assert report.opening.endswith("a chance to try the remaining questions.")


def test_a_skill_that_would_be_secure_but_for_questions_not_reached_is_not_named_as_the_next_step():
    gaps = np.array([[0, 0, 0, 0, Gap.NOT_REACHED, Gap.NOT_REACHED]])
    needs = [[1, 0]] * 2 + [[0, 1]] * 4
    (report,) = family_reports(
        diagnosed([[0.99, 0.99]], [[1, 1, 1, 0.75, NONE, NONE]], gaps=gaps, needs=needs)
    )
    assert report.opening.endswith("a chance to try the remaining questions.")


def test_a_child_with_no_name_is_headed_by_a_labelled_id():
    (report,) = family_reports(diagnosed([[0.9, 0.9]], [[1] * 6], names=[""]))
    assert (report.child, report.details) == ("Student ID 00", "Class 5A")


def test_a_class_named_class_is_not_called_so_twice():
    roster = Roster(replace(students(["Ana"]), classes=("Class 5A",)), ("",))
    (report,) = family_reports(diagnosed([[0.9, 0.9]], [[1] * 6], roster=roster))
    assert report.details.startswith("Class 5A ")


def test_an_absent_child_and_one_in_conflict_with_the_roster_get_no_page():
    roster = Roster(students(["Ana Diaz", "Bo Li", "Zed Young"]), ("",) * 3)
    scores, names = [[1] * 6, [NONE] * 6, [1] * 6], ["Ana Diaz", "Bo Li", "Cy Park"]
    test = diagnosed([[0.9, 0.9], [NONE, NONE], [0.9, 0.9]], scores, names=names, roster=roster)
    (report,) = family_reports(test)
    assert report.child == "Ana Diaz"
    assert not list(family_reports(test, [1, 2]))
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_roster_picks_the_language_and_the_office_hears_of_an_unknown_one():
    entries = ("Spanish", "ESPAÑOL", "es-MX", "中文", "zh_CN", "Chinese (Mandarin)", "", "Estonian")
    test = speaking(*entries)
    assert [report.language for report in family_reports(test)] == ["es"] * 3 + ["zh"] * 3 + ["en"] * 2
    assert '"Estonian", so 1 page will be in English' in sentence(language_notices(test)[0])
    assert {report.language for report in family_reports(test, language="zh")} == {"zh"}


def test_the_schools_own_words_are_used_in_their_language():
    halving = Skill(
        "Halving", "Finds half", None, "Share a pie", (SkillWording("Spanish", "Hallar mitades"),)
    )
    criteria = Criteria(words=("Got it", "Not sure yet", "Keep going", "Not assessed"))
    english, spanish = family_reports(speaking("", "es", skills=("Adding", halving), criteria=criteria))
    assert [line.verdict for line in english.skills] == ["Got it", "Keep going"]
    assert (english.skills[1].description, english.steps[0].advice) == (
        "Finds half",
        "Try at home: Share a pie",
    )
    assert spanish.opening.endswith("El siguiente paso es «Hallar mitades».")
    assert spanish.skills[1].verdict == "Necesita práctica"
    assert spanish.title.endswith("5 de octubre de 2026")


def test_lists_and_plurals_follow_each_language():
    en, es, zh = map(languages().get, ("en", "es", "zh"))
    assert en.skills(list("ABCDE")) == "“A”, “B”, “C” and 2 other skills"
    assert [es.skills(["A", last])[4] for last in ("Igualdades", "Hielo", "Sumas")] == ["e", "y", "y"]
    assert es.say("marks_of", 1, earned=es.number(0.5)) == "0,5 de 1 punto"
    assert es.say("marks_of", 1.5, earned=1) == "1 de 1,5 puntos"
    assert zh.skills(list("ABC")) == "“A”、“B”和“C”"


def copied(folder, name, old, new):
    text = resource("wording", "en.toml").read_text(encoding="utf-8")
    assert old in text
    (folder / name).write_text(text.replace(old, new), encoding="utf-8-sig")
    return text[: text.index(old)].count("\n") + 1


def test_one_file_adds_a_language_and_leaves_english_alone(tmp_path):
    copied(tmp_path, "cy.toml", 'names = ["English"', 'names = ["Cymraeg", "Welsh", "English"')
    test = speaking("Welsh", "English", letterhead=Letterhead(wording_folder=str(tmp_path)))
    assert [report.language for report in family_reports(test)] == ["cy", "en"]


def as_released(folder, name):
    """Write a wording file that has the first release's phrases for the count, and an edited title."""
    copied(folder, name, '"Skills report"', '"Our report"')
    text = re.sub(
        r"(?m)^marks_of = .*", 'right_of = "{right} of {count}"', (folder / name).read_text("utf-8")
    )
    (folder / name).write_text(re.sub(r"(?m)^reason_.*", "", text), "utf-8")
    return speaking("", letterhead=Letterhead(wording_folder=str(folder)))


def test_an_older_copy_of_a_shipped_language_keeps_its_edits_and_gains_the_new_phrases(tmp_path):
    (report,) = family_reports(as_released(tmp_path, "en.toml"))
    assert report.title.startswith("Our report")
    assert report.skills[0].evidence == "3 of 3 marks"


def test_an_older_translation_is_refused_with_every_phrase_that_it_lacks(tmp_path):
    with pytest.raises(InputError, match=r'cy\.toml.*"reason_not_reached".*"marks_of".*translate them'):
        family_reports(as_released(tmp_path, "cy.toml"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The next step is {skill}", "The next step is {habilidad}"),
        ("The next step is {skill}", "The next step is {skill"),
        ('"Skills report"', '"Skills report'),
        ('"Skills report"', "3"),
        ('"n != 1"', '"many"'),
        ('report = "Skills', 'reprot = ""\nreport = "Skills'),
    ],
)
def test_a_broken_wording_file_is_refused_with_its_place(tmp_path, old, new):
    line = copied(tmp_path, "en.toml", old, new)
    with pytest.raises(InputError, match=rf"en\.toml.*line {line}\b"):
        family_reports(speaking("", letterhead=Letterhead(wording_folder=str(tmp_path))))


def test_the_workbook_says_what_the_page_says_and_keeps_names_as_text(tmp_path):
    report, _ = family_reports(speaking("", "", letterhead=Letterhead(paper="Letter")))
    write_family_workbook(replace(report, child='=HYPERLINK("x")', comment="Good\x07"), tmp_path / "a.xlsx")
    (sheet,) = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = {cell.value: cell.data_type for row in sheet for cell in row if cell.value}
    assert set(cells.values()) == {"s"}
    assert {'=HYPERLINK("x")', report.opening, "● Secure", "1 of 3 marks", "Good "} <= set(cells)
    assert "Child B" not in "".join(cells)
    assert (sheet.page_setup.paperSize, sheet.page_setup.fitToHeight) == (1, 1)
    assert sheet.oddFooter.left.text == '=HYPERLINK("x")'
