"""A small test to run the commands on, and ways to see what they did to a folder."""

from click.testing import CliRunner

from cdm_desktop.cli import cdm
from tests.districts import snapshot, write_rows


def run(*words):
    return CliRunner().invoke(cdm, list(map(str, words)))


def ok(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return result.output


def refused(folder, *words):
    """Return the message of a command that must be refused, and must leave the folder as it was."""
    before = sorted(folder.rglob("*")), snapshot(folder)
    result = run(*words)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1), result.output
    assert (sorted(folder.rglob("*")), snapshot(folder)) == before
    return result.stderr


def answers(path, students=range(3), shift=0):
    rows = (
        [f"S{n}0", f"Child {chr(65 + n)}", *((n + shift) >> bit % 3 & 1 for bit in range(4))]
        for n in students
    )
    return write_rows(path, [["ID", "Name", "Q1", "Q2", "Q3", "Q4"], *rows])


def ticks(path):
    return write_rows(path, [["Question", "Skill"], *([f"Q{n}", "Adding"] for n in range(1, 5))])


def small_test(folder, shift=0):
    """Return the arguments with which to diagnose three children. Another `shift` gives other answers."""
    sheet = answers(folder / f"answers {shift}.csv", shift=shift)
    return sheet, "--qmatrix", ticks(folder / "ticks.csv"), "--no-checks", "--workers", 1


def reporting(project, folder, *words):
    return "report", project, "--out", folder, "--accept-keys", "--workers", 1, *words
