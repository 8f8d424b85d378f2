import random
import re
import shutil
import subprocess
from contextlib import suppress
from datetime import datetime
from struct import pack
from zipfile import ZipFile

import openpyxl
import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.files.grid import UNSAVED_FORMULA
from cdm_desktop.importing.files.reader import read_grids

KINDS = ["xlsx", "xls", "ods"]


def classes_book():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        [],
        [None, "Autumn test"],
        [None, "ID", "Class", "Sat", "Q1", None, "Q2"],
        [None, None, None, None, "a", "b", "a", "b"],
        [None, 42, "5A", datetime(2026, 3, 4, 9, 30), 0.075, 0.5, "=1/0", "=1+1"],
        [None, 43, None, datetime(2026, 3, 5), 1, 0, '=""', 1042],
    ):
        sheet.append(row)
    for cell, code in {"B5": "000000", "B6": '"S"0000', "E5": "0%", "E6": "0.0%", "F5": "0"}.items():
        sheet[cell].number_format = code
    for cells in ("B2:H2", "B3:B4", "C3:C4", "D3:D4", "E3:F3", "G3:H3", "C5:C6"):
        sheet.merge_cells(cells)
    book.create_sheet("Old marks").append(["ID", "Q1"])
    book["Old marks"].sheet_state = "hidden"
    return book


def far_book():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["IV65536"] = "ID", "x"
    return book


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder with both workbooks in each kind, as LibreOffice saves them."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    folder = tmp_path_factory.mktemp("workbooks")
    classes_book().save(folder / "classes.xlsx")
    far_book().save(folder / "far.xlsx")
    for kind in KINDS:
        office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        convert = ["--convert-to", kind, "--outdir", "saved", "classes.xlsx", "far.xlsx"]
        subprocess.run(office + convert, cwd=folder, check=True, capture_output=True)
    return folder / "saved"


def rewritten(path, change):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, change(xml) if "worksheets/" in name else xml)
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_workbook_reads_as_its_visible_sheet_is_meant(saved, kind):
    (grid,) = read_grids(saved / f"classes.{kind}")
    assert grid.header_row == 3
    assert grid.header == ["", "ID", "Class", "Sat", "Q1 a", "Q1 b", "Q2 a", "Q2 b"]
    assert grid.cells[grid.body_rows, 1:].tolist() == [
        ["000042", "5A", "2026-03-04 09:30:00", "7.5%", "0.5", "#DIV/0!", "2"],
        ["S0043", "5A", "2026-03-05", "100%", "0", "", "1042"],
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_a_far_away_cell_is_refused_with_its_place(saved, kind):
    with pytest.raises(InputError, match="row 65,536 and column 256 but is almost empty"):
        read_grids(saved / f"far.{kind}")


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(saved, kind, tmp_path):
    whole, draw = (saved / f"classes.{kind}").read_bytes(), random.Random(0)
    path = tmp_path / f"damaged.{kind}"
    for _ in range(150):
        at = draw.randrange(len(whole))
        path.write_bytes(whole[:at] + draw.randbytes(2) + whole[at + 2 :])
        with suppress(InputError):
            assert read_grids(path)
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="cut short"):
        read_grids(path)


@pytest.mark.parametrize(
    "spelling",
    [
        lambda xml: xml,
        lambda xml: re.sub(r"</f><v ?/>|</f><v></v>", "</f><v>0</v>", xml),
        lambda xml: re.sub(r'<c (r="\w+")([^>/]*)', r"<c\2 \1", xml),
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
)
def test_a_formula_that_was_never_worked_out_is_marked_whoever_wrote_it(tmp_path, spelling):
    classes_book().save(tmp_path / "book.xlsx")
    (grid,) = read_grids(rewritten(tmp_path / "book.xlsx", spelling))
    assert grid.cells[4, [1, 6, 7]].tolist() == ["000042", UNSAVED_FORMULA, UNSAVED_FORMULA]


def test_cells_with_no_addresses_are_counted_off(xlsx_file):
    path = rewritten(xlsx_file(A=[["ID", "Q1"], [1, "=1"]]), lambda xml: re.sub(r' r="\w+"', "", xml))
    assert read_grids(path)[0].cells.tolist() == [["ID", "Q1"], ["1", UNSAVED_FORMULA]]


def test_a_workbook_with_a_password_is_refused_as_such(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(InputError, match="password"):
        read_grids(tmp_path / "a.xlsx")


def test_a_binary_workbook_gives_its_plain_numbers(tmp_path):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(words):
        return pack("<I", len(words)) + words.encode("utf-16-le")

    styles = b"".join(record(47, pack("<HH12x", 0, code)) for code in (0, 164, 9))
    cells = b"".join(record(5, pack("<IId", at, at, value)) for at, value in enumerate((7, 42, 0.5)))
    link = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"
    parts = {
        "xl/workbook.bin": record(156, bytes(8) + text("r1") + text("5A")) + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": (
            f'<Relationships><Relationship Id="r1" Type="{link}" Target="worksheets/a.bin"/></Relationships>'
        ),
        "_rels/.rels": (
            f'<Relationships><Relationship Id="r1" Type="{link.replace("worksheet", "officeDocument")}" '
            'Target="xl/workbook.bin"/></Relationships>'
        ),
        "xl/styles.bin": b"".join(
            [
                record(615, pack("<I", 1)),
                record(44, pack("<H", 164) + text("0000")),
                record(616),
                record(617, pack("<I", 3)),
                styles,
                record(618),
            ]
        ),
        "xl/worksheets/a.bin": b"".join(
            [
                record(148, pack("<4I", 0, 0, 0, 2)),
                record(145),
                record(0, bytes(17)),
                cells,
                record(146),
                record(130),
            ]
        ),
    }
    with ZipFile(tmp_path / "a.xlsb", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    assert read_grids(tmp_path / "a.xlsb")[0].cells.tolist() == [["7", "42", "0.5"]]


def long_book(path, last):
    """Write a sheet that is too long to be surveyed whole, with one more cell at its foot."""
    book = openpyxl.Workbook()
    for row in range(1, 1_101):
        book.active.append([row, 0.5, *[1] * 18])
        book.active.cell(row, 1).number_format, book.active.cell(row, 2).number_format = "000000", "0%"
    book.active[last[0]] = last[1]
    book.calculation.fullCalcOnLoad = False
    book.save(path)
    return path


@pytest.mark.parametrize(("typed", "read"), [("#REF!", "#REF!"), ("=1+1", UNSAVED_FORMULA)])
def test_the_foot_of_a_long_sheet_keeps_its_formats_and_its_faults(tmp_path, typed, read):
    (grid,) = read_grids(long_book(tmp_path / "long.xlsx", ("C1100", typed)))
    assert grid.cells[-1, :4].tolist() == ["001100", "50%", read, "1"]


def test_a_far_away_cell_below_a_long_sheet_is_refused_whether_or_not_the_file_states_its_size(tmp_path):
    path = long_book(tmp_path / "long.xlsx", ("XFD1048576", "x"))
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384 but is almost empty"):
        read_grids(path)
    with pytest.raises(InputError, match="far from its table"):
        read_grids(rewritten(path, lambda xml: re.sub("<dimension[^>]*>", "", xml)))
