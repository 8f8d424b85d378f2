"""The shared exports, saved and typed in other ways."""

import csv
import random
import re
from contextlib import suppress
from datetime import datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cdm_desktop import InputError
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.reader import read_responses

RESPONSES = [
    "plain.csv",
    "semicolons.csv",
    "students-in-columns.xlsx",
    "letters-with-key-row.csv",
    "zipgrade-phone.csv",
    "moodle-grades.csv",
    "moodle-responses.csv",
    "canvas.csv",
    "google-forms.csv.zip",
    "microsoft-forms.xlsx",
    "gradescope.csv",
    "kahoot.xlsx",
    "long-log.csv",
]
QMATRICES = ["ones.csv", "listed.csv", "pairs.csv", "skills-in-rows.csv", "ticks.xlsx"]

few = settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
habits = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "case": st.sampled_from([str, str.upper, str.lower]),
        "title": st.sampled_from([[], [["Autumn test"]], [["Year 5, autumn"], []]]),
        "spaces": st.sampled_from([0, 0.2]),
        "empty_rows": st.sampled_from([0, 0.1]),
        "seed": st.integers(0, 99),
    }
)


def table_of(path):
    grid = max(read_grids(path), key=lambda grid: grid.cells.size)
    return grid.cells[grid.header_row :].tolist()


def saved(path, table, separator=",", encoding="utf-8", case=str, title=(), spaces=0, empty_rows=0, seed=0):
    draw, rows = random.Random(seed), list(title)
    for row in [[case(heading) for heading in table[0]], *table[1:]]:
        rows.append([f" {cell}  " if draw.random() < spaces else cell for cell in row])
        if draw.random() < empty_rows:
            rows.append([""] * draw.choice([0, len(row)]))
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def folded(names):
    return [name.casefold() for name in names]


def assert_same_cohort(read, clean):
    assert folded(read.students.ids) == folded(clean.students.ids)
    assert folded(read.students.names) == folded(clean.students.names)
    assert folded(read.question_names) == folded(clean.question_names)
    np.testing.assert_array_equal(read.scores, clean.scores)


@pytest.mark.parametrize("name", RESPONSES)
@few
@given(habits)
def test_a_cohort_reads_the_same_however_it_was_saved(shared, tmp_path, name, habit):
    source = shared / "exports/responses" / name
    variant = saved(tmp_path / "variant.csv", table_of(source), **habit)
    assert_same_cohort(read_responses([variant]), read_responses([source]))


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", "%b %d, %Y %H:%M"],
)
def test_the_first_attempt_counts_however_its_date_is_spelled(shared, tmp_path, spelling):
    def respelled(cell):
        with suppress(ValueError):
            return datetime.strptime(re.sub(" +", " ", cell), "%d %B %Y %I:%M %p").strftime(spelling)
        return cell

    source = shared / "exports/responses/moodle-grades.csv"
    table = [[respelled(cell) for cell in row] for row in table_of(source)]
    assert table != table_of(source)
    assert_same_cohort(read_responses([saved(tmp_path / "dates.csv", table)]), read_responses([source]))


def test_scores_shown_as_percentages_are_shares(csv_file):
    read = read_responses([csv_file("ID;Q1;Q2\n1;50%;100%\n2;12,5 %;0%\n")])
    assert read.scores.tolist() == [[0.5, 1], [0.125, 0]]


@pytest.mark.parametrize("name", QMATRICES)
@few
@given(habits)
def test_a_qmatrix_reads_the_same_however_it_was_saved(shared, tmp_path, name, habit):
    source = shared / "exports/qmatrix" / name
    # Windows-1252 has no tick.
    table = [[re.sub("[✓✔]", "x", cell) for cell in row] for row in table_of(source)]
    read, clean = (
        read_blueprint(saved(tmp_path / "variant.csv", table, **habit)).qmatrix,
        read_blueprint(source).qmatrix,
    )
    assert (folded(read.questions), folded(read.skills)) == (folded(clean.questions), folded(clean.skills))
    np.testing.assert_array_equal(read.needs, clean.needs)


@pytest.mark.parametrize("name", [f"responses/{n}" for n in RESPONSES] + [f"qmatrix/{n}" for n in QMATRICES])
def test_damaged_input_raises_nothing_but_input_errors(shared, tmp_path, name):
    table, draw = table_of(shared / "exports" / name)[:20], random.Random(name)
    junk = ["", "-1", "1e999", "²", "#REF!", '"', "1/0", "0/0", "Total", "Key", "ID", "31/02/2026", "x" * 300]
    for _ in range(10):
        rows = [list(row) for row in table[: draw.choice([1, 2, 20, 20])]]
        for row in draw.choices(rows[:3] + rows, k=3):
            row[draw.randrange(len(row))] = draw.choice(junk)
        path = saved(tmp_path / "damaged.csv", rows)
        data = path.read_bytes()
        at = draw.randrange(len(data))
        path.write_bytes(draw.choice([data, data, data[:at], data[:at] + draw.randbytes(2) + data[at + 9 :]]))
        with suppress(InputError):
            scores = read_responses([path]).scores
            assert not ((scores < 0) | (scores > 1)).any()
        with suppress(InputError):
            assert read_blueprint(path).qmatrix.needs.any(axis=1).all()
        with suppress(InputError):
            read_prerequisites(path, ["Q1", "Q2"])
