"""A year from the command line: `add-test`, `export` and `report --test`."""

import pandas as pd
import pytest

from cdm_desktop.jobs.files import open_project
from tests.folders import ok, run

TABLES = ("scores.csv", "mastery.csv", "states.csv", "items.csv")
CHILDREN = {f"0{100 + n}": f"Child {chr(65 + n)}" for n in range(12)}


def table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig").set_index("student")


def write(path, *lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def sheet(folder, skills, classes=None):
    """The arguments for a test of three questions on each of two skills."""
    rows = (
        f"{own},{name},{(classes or {}).get(own, '5A')},"
        + ",".join(str(n >> bit % 3 & 1) for bit in range(6))
        for n, (own, name) in enumerate(CHILDREN.items())
    )
    answers = write(folder / "answers.csv", "ID,Name,Class,Q1,Q2,Q3,Q4,Q5,Q6", *rows)
    ticks = write(folder / "q.csv", "Question,Skill", *(f"Q{n + 1},{skills[n // 3]}" for n in range(6)))
    return answers, "--qmatrix", ticks, "--no-checks"


def roster(folder, classes=None, **joined):
    rows = (f"{own},{name},{(classes or {}).get(own, '5A')}" for own, name in (CHILDREN | joined).items())
    return "--roster", write(folder / "list.csv", "ID,Name,Class", *rows)


@pytest.fixture
def project(tmp_path):
    arrows = write(tmp_path / "arrows.csv", "from,to", "Adding,Halving")
    details = "--title", "Unit 1", "--date", "2026-09-18", "--subject", "Maths", "--prerequisites", arrows
    first = sheet(tmp_path, ("Adding", "Halving"))[:-1]
    ok("diagnose", *first, *roster(tmp_path), *details, "--out", tmp_path / "first")
    return tmp_path / "first" / "project.cdm"


def add(project, title, date, *words):
    return run("add-test", project, *words, "--title", title, "--date", date)


def test_a_later_test_and_its_list_leave_the_first_as_it_was(project, tmp_path):
    moved = {"0103": "5C"}
    arrows = "--prerequisites", write(tmp_path / "more.csv", "from,to", "Adding,Cells", "Halving,Cells")
    second = sheet(tmp_path, ("Cells", "halving"), moved)
    added = add(
        project,
        "Unit 2",
        "2026-11-06",
        *second,
        *roster(tmp_path, moved, N1="Nadia"),
        *arrows,
        "--subject",
        "Science",
    )
    assert added.exit_code == 0 and "Diagnosed 13 students on 2 skills" in added.output
    for title in ("unit 1", "Unit 2"):
        ok("export", project, "--test", title, "--out", tmp_path / title)
    assert [(tmp_path / "unit 1" / name).read_bytes() for name in TABLES] == [
        (project.parent / name).read_bytes() for name in TABLES
    ]
    mastery = table(tmp_path / "Unit 2" / "mastery.csv")
    assert list(mastery.columns[3:]) == ["Cells", "Halving"]
    assert (mastery.loc["0103", "class"], mastery.loc["N1", "Cells"]) == ("5C", "")

    test = open_project(project)
    assert (test.assessment.subject, test.prerequisites.arrows) == ("Science", (("Halving", "Cells"),))
    assert [skill.subject for skill in test.project.skills.values()] == ["Maths", "Maths", "Science"]
    assert len(test.project.arrows) == 3


def test_an_added_test_is_diagnosed_as_it_would_be_alone(project, tmp_path):
    second = sheet(tmp_path, ("Halving", "Sharing"))
    assert add(project, "Quiz", "2026-10-01", *second, "--method", "irp-em").exit_code == 0
    ok("diagnose", *second, "--method", "irp-em", "--out", tmp_path / "alone")
    ok("export", project, "--test", "Quiz", "--out", tmp_path / "quiz")
    assert table(tmp_path / "quiz" / "mastery.csv").equals(table(tmp_path / "alone" / "mastery.csv"))


@pytest.mark.parametrize(
    ("option", "group"), [((), "5A"), (("--classes", "list"), "5A"), (("--classes", "sheet"), "5C")]
)
def test_the_lists_class_is_taken_and_said_unless_the_sheets_is_asked_for(project, tmp_path, option, group):
    added = add(project, "Quiz", "2026-10-01", *sheet(tmp_path, "AB", {"0103": "5C"}), *option)
    (line,) = (each for each in added.output.splitlines() if "another class" in each)
    assert "Child D" in line and ("--classes sheet" in line) == (group == "5A")
    ok("export", project, "--test", "Quiz", "--out", tmp_path / "quiz")
    assert table(tmp_path / "quiz" / "scores.csv").loc["0103", "class"] == group


def test_reports_are_of_the_named_test_or_else_of_the_last_one_added(project, tmp_path, qapp):
    assert add(project, "Quiz", "2026-10-01", *sheet(tmp_path, "AB")).exit_code == 0
    ok("report", project, "--test", "Unit 1", "--accept-keys", "--workers", 1, "--out", tmp_path / "unit")
    assert [len(each.sent) for each in open_project(project).project.by_date] == [12, 0]
    ok("report", project, "--accept-keys", "--workers", 1, "--out", tmp_path / "quiz")
    assert [len(each.sent) for each in open_project(project).project.by_date] == [12, 12]


def test_a_refusal_names_its_cause_and_changes_nothing(project, tmp_path):
    ok("export", project, "--out", tmp_path / "only")
    second = sheet(tmp_path, ("Adding", "Halving"))
    assert add(project, "Quiz", "2026-10-01", *second).exit_code == 0
    saved, backwards = project.read_bytes(), write(tmp_path / "back.csv", "from,to", "Halving,Adding")
    for result, cause in (
        (add(project, " quiz", "2026-10-02", *second), "Quiz (2026-10-01) already"),
        (add(project, " ", "2026-10-02", *second), "needs a title"),
        (add(project, "Third", "2 October", *second), "--date"),
        (add(project, "Third", "2026-10-02", *second, "--prerequisites", backwards), "cycle"),
        (add(project, "Third", "2026-10-02", tmp_path / "gone.csv", *second[1:]), "gone.csv"),
        (run("export", project, "--out", tmp_path / "no"), '--test with one of "Unit 1" and "Quiz"'),
        (run("export", project, "--test", "Unit 9", "--out", tmp_path / "no"), 'no test "Unit 9"'),
        (run("score", project, second[0], "--test", "Unit 9", "--out", tmp_path / "no"), 'no test "Unit 9"'),
        (run("report", project, "--test", "Unit 9", "--out", tmp_path / "no"), 'no test "Unit 9"'),
    ):
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert project.read_bytes() == saved and not (tmp_path / "no").exists()


def test_a_schools_term_loads_test_by_test(shared, tmp_path):
    term, project = shared / "term", tmp_path / "first" / "project.cdm"

    def files(title, date, listed=""):
        skills = term / f"{title.removesuffix(' test')} skills.xlsx"
        words = term / f"{title}.xlsx", "--qmatrix", skills, "--title", title, "--date", date, "--no-checks"
        return *words, *(["--roster", term / f"{listed}.xlsx"] if listed else [])

    ok("diagnose", *files("Unit 1 test", "2026-09-18", "Class list"), "--out", project.parent)
    for each in (
        ("Exit quiz 1", "2026-09-25"),
        ("Exit quiz 2", "2026-10-02"),
        ("Unit 2 test", "2026-11-06", "Class list November"),
        ("Exit quiz 3", "2026-10-09"),
        ("Science test", "2026-11-20"),
        ("End of term", "2026-12-11"),
    ):
        ok("add-test", project, *files(*each))
    ok("export", project, "--test", "Unit 1 test", "--out", tmp_path / "september")
    ok("export", project, "--test", "End of term", "--out", tmp_path / "december")
    september, december = (table(tmp_path / month / "mastery.csv") for month in ("september", "december"))
    assert september.equals(table(project.parent / "mastery.csv"))
    assert (september.loc["041005", "class"], december.loc["041005", "class"]) == ("6A", "6C")
    assert "041200" in december.index and "041200" not in september.index
    tests = open_project(project).project.by_date
    assert len({key for each in tests for key in each.enrolment.keys.tolist()}) == 109


@pytest.mark.parametrize(
    ("answers", "listed", "without_page"),
    [
        ("misbubbled", "misbubbled-list", {"100", "107"}),
        ("other-id", "list", {"100"}),
        ("swapped-names", "swapped-names-list", set()),
    ],
)
def test_no_page_reaches_a_family_whose_child_is_in_conflict(
    shared, tmp_path, qapp, answers, listed, without_page
):
    cases = shared / "cases"
    answers, listed = (cases / "identity" / f"{name}.csv" for name in (answers, listed))
    ok("diagnose", answers, "--qmatrix", cases / "qmatrix.csv", "--roster", listed, "--out", tmp_path)
    ok("report", tmp_path / "project.cdm", "--accept-keys", "--workers", 1, "--out", tmp_path / "reports")
    expected = pd.read_csv(listed, dtype=str).set_index("Student ID").drop(list(without_page))
    assert table(tmp_path / "reports" / "index.csv")["email"].to_dict() == expected["Email"].to_dict()


def test_a_class_list_in_conflict_says_where_to_settle_it(project, tmp_path):
    added = add(
        project, "Quiz", "2026-10-01", *sheet(tmp_path, "AB"), *roster(tmp_path, **{"0103": "Di Fox"})
    )
    (line,) = (each for each in added.output.splitlines() if each.startswith("In conflict"))
    assert "0103 Child D (5A) may be 0103 Di Fox (5A)" in line and "Match students" in line


def test_diagnosing_into_a_years_folder_keeps_the_year(project, tmp_path):
    again = "diagnose", *sheet(tmp_path, "AB"), "--out", project.parent
    assert add(project, "Quiz", "2026-10-01", *sheet(tmp_path, "AB")).exit_code == 0
    year, said = project.read_bytes(), ok(*again)
    ok(*again)
    (kept,) = set(project.parent.glob("*.cdm")) - {project}
    assert kept.read_bytes() == year and kept.name in said
