"""A small district with awkward names, and ways to read all that a report's file holds."""

import csv
import html
from zipfile import ZipFile

import numpy as np
from pypdf import PdfReader

from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.classes import class_report
from cdm_desktop.reports.cohort import Cohort

AWKWARD = ['=HYPERLINK("x")', "<b>Bo</b> & Co", "../up/CON", "王小明"]
ALIKE = ["José Ruiz", "JOSE RUIZ", "Ann Lee", "Ann Lee"]
NAMES = [*AWKWARD, *ALIKE, *(f"Pupil {a}{b}x" for a in "DCBA" for b in "edcba"), "Abe Away"]
IDS = [f"ID{n:03}Z" for n in range(len(NAMES))]
SEATS = [
    ("North", "Oak") if n < 8 else [("North", "Elm"), ("South", "Oak")][n % 2] for n in range(len(NAMES))
]
SUPPORT = ["Hearing aid" if n in (9, 10, 11) else "No support" for n in range(len(NAMES))]


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def district(folder, wrong_key=False):
    """The last student is absent, and the second has Spanish on the roster."""
    random, questions = np.random.default_rng(1), [f"Q{n}" for n in range(1, 13)]
    able = np.arange(len(NAMES) - 1)[:, None] % 4 > np.arange(12) // 4
    scores = (random.random(able.shape) < np.where(able, 0.95, 0.08)).astype(int)
    if wrong_key:
        scores[:, 5] = ~able[:, 5]
    answers = [["Student ID", *questions], *([own, *row] for own, row in zip(IDS, scores, strict=False))]
    skills = [
        ["Question", "Skills"],
        *([q, ("Add", "Halve", "Share")[n // 4]] for n, q in enumerate(questions)),
    ]
    roster = [["Student ID", "Name", "School", "Class", "Language", "Support"]]
    roster += [[IDS[n], NAMES[n], *SEATS[n], "es" * (n == 1), SUPPORT[n]] for n in range(len(NAMES))]
    test = load.load_responses(new_project(), [write_rows(folder / "answers.csv", answers)])
    test = load.load_qmatrix(test, write_rows(folder / "skills.csv", skills))
    test = load.load_roster(test, write_rows(folder / "roster.csv", roster))
    return diagnose(test, Workers(1))


def class_reports(test):
    cohort = Cohort(test)
    return [class_report(cohort, each) for each in cohort.all_classes]


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def everything_in(path):
    """A PDF's text and properties, or every part of a workbook."""
    if path.suffix == ".pdf":
        reader = PdfReader(path)
        packet = reader.xmp_metadata.stream.get_data().decode() if reader.xmp_metadata else ""
        return " ".join([*pages(path), *map(str, reader.metadata.values()), packet])
    with ZipFile(path) as book:
        return html.unescape(" ".join(book.read(name).decode(errors="ignore") for name in book.namelist()))


def index(folder):
    with (folder / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
