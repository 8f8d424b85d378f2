import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.pages.family import family_document
from cdm_desktop.pages.output import page_images, write_pdf
from cdm_desktop.reports.family import family_reports
from tests.families import many_skills, speaking
from tests.views import commented

pytestmark = pytest.mark.usefixtures("qapp")
LONG_NAME = "María de los Ángeles Fernández-Villanueva y Rodríguez de la Santísima Trinidad"


@pytest.fixture
def printed(tmp_path):
    def texts(*reports, **options):
        write_pdf(map(family_document, reports), tmp_path / "pages.pdf", **options)
        return [page.extract_text() for page in PdfReader(tmp_path / "pages.pdf").pages]

    return texts


@pytest.mark.parametrize("name", ["王小明", "Sofia Griffin", "<b>Bo</b> & Co", '=HYPERLINK("x")', "{name}"])
def test_a_name_can_be_found_as_it_was_typed(printed, name):
    (report,) = family_reports(many_skills(3, [name]))
    (page,) = printed(report)
    assert name in page
    assert "This is one test on one day" in page


def runs_from_the_left(page):
    """Each run of text with its letters as they lie on the paper, which is not the order in the file."""
    runs = []
    for arguments, operator in page.get_contents().operations:
        if operator == b"Tf":
            table = page["/Resources"]["/Font"][arguments[0]]["/ToUnicode"].get_data().decode()
            codes = re.findall(r"<([\w ]*)>", table[table.index("[") : table.index("]")])
            letters, x = ["", *(bytes.fromhex(code).decode("utf-16-be") for code in codes)], 0
            runs.append([])
        elif operator == b"Td":
            x += arguments[0]
        elif operator == b"Tj":
            runs[-1].append((x, letters[int.from_bytes(arguments[0].original_bytes)]))
    return ["".join(letter for _, letter in sorted(run)) for run in runs]


@pytest.mark.parametrize("name", ["محمد", "שרה"])
def test_a_right_to_left_name_reads_the_right_way_round(printed, tmp_path, name):
    printed(*family_reports(many_skills(3, [name])))
    from_the_left = " ".join(runs_from_the_left(PdfReader(tmp_path / "pages.pdf").pages[0]))
    assert name[::-1] in from_the_left and name not in from_the_left


@pytest.mark.parametrize("language", ["en", "es", "zh"])
@pytest.mark.parametrize(("paper", "width"), [("A4", 595), ("Letter", 612)])
def test_fifteen_skills_fit_one_small_page(tmp_path, language, paper, width):
    letterhead = Letterhead("Riverside School", contact="Call 555-0100.", paper=paper, language=language)
    test = many_skills(15, [LONG_NAME] * 4, letterhead=letterhead)
    for report in family_reports(commented(test, {0: "Asks good questions. " * 10})):
        assert write_pdf([family_document(report)], tmp_path / "page.pdf") == 1
        assert round(PdfReader(tmp_path / "page.pdf").pages[0].mediabox.width) == width
        assert (tmp_path / "page.pdf").stat().st_size < 100_000


def test_long_reports_flow_on_with_nothing_lost_or_in_the_margins(printed):
    (report,) = family_reports(many_skills(40, [LONG_NAME * 3]))
    report = replace(report, comment="Splendid " * 1500 + "x" * 400)
    pages = printed(report)
    assert "".join(pages).count("Splendid") == 1500
    assert " ".join(" ".join(pages).split()).count("unlike denominators") == 40
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    for image in page_images(family_document(report), 72):
        ink = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) != 0xFFFFFFFF
        assert ink.sum() == ink[30:-20, 38:-38].sum() > 0


def test_two_children_never_share_a_sheet(printed):
    ana, bo, cy = family_reports(many_skills(3, ["Ana Diaz", "Bo Li", "Cy Park"]))
    bo = replace(bo, comment="Splendid\n" * 140)
    assert len(printed(bo)) == 3
    pages = printed(ana, bo, cy, own_sheets=True)
    sheets = ["".join(pages[at : at + 2]) for at in range(0, len(pages), 2)]
    owners = [[each.child for each in (ana, bo, cy) if each.child in sheet] for sheet in sheets]
    assert owners == [["Ana Diaz"], ["Bo Li"], ["Bo Li"], ["Cy Park"]]
    assert len(printed(ana, cy)) == 2


def test_a_file_holds_no_other_child(printed, tmp_path):
    first, second = family_reports(speaking("", ""))
    printed(first)
    assert "Child A" not in printed(second)[0] + str(PdfReader(tmp_path / "pages.pdf").metadata)


def test_pages_are_written_with_no_display(tmp_path):
    script = (
        "import sys, pathlib; from tests.families import speaking;"
        "from cdm_desktop.reports.family import family_reports;"
        "from cdm_desktop.pages.family import family_document;"
        "from cdm_desktop.pages.output import write_pdf;"
        "write_pdf(map(family_document, family_reports(speaking('es'))), pathlib.Path(sys.argv[1]))"
    )
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-c", script, tmp_path / "a.pdf"]
    subprocess.run(command, env=bare, cwd=Path(__file__).parents[2], check=True)
    assert "Informe de habilidades" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
