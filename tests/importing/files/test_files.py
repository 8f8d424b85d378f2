import tracemalloc
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.files.reader import pasted_grid, read_grids

TABLE = "ID,Name,Q1\n007,Ana Muñoz,1\n008,Tom O'Neil,0\n"
CELLS = [["ID", "Name", "Q1"], ["007", "Ana Muñoz", "1"], ["008", "Tom O'Neil", "0"]]


def cells(path):
    (grid,) = read_grids(path)
    return grid.cells.tolist()


@pytest.fixture
def zip_file(tmp_path):
    def write(members, name="export.zip"):
        with ZipFile(tmp_path / name, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (TABLE.replace(",", "\t").replace("\n", "\r\n"), "unicode.txt", "utf-16"),
        ("sep=;\n" + TABLE.replace(",", ";"), "a.csv", "utf-8-sig"),
        ("sep=|\n" + TABLE.replace(",", "|"), "a.csv", "cp1252"),
        (TABLE.replace("\n", "\r"), "mac.csv", "utf-8"),
        (TABLE.replace(",", "\t"), "not really.xls", "utf-8"),
        (TABLE.replace(",Ana Muñoz,", ', "Ana Muñoz" ,').replace("007", "\u200b007\xa0"), "a.csv", "utf-8"),
        (TABLE.replace("Ana Muñoz", "Ana\xa0Mun\u0303oz"), "mac.csv", "utf-8"),
        (TABLE.rstrip() + "\x1a", "dos.csv", "cp1252"),
    ],
)
def test_text_gives_the_same_cells_however_it_was_saved(csv_file, text, name, encoding):
    assert cells(csv_file(text, name, encoding)) == CELLS


def test_titles_short_rows_and_line_breaks_leave_cells_at_their_addresses(csv_file):
    (grid,) = read_grids(csv_file('Test, autumn\n\nID;"Half of\n1,0";Q2\n1;0,5\n2;1;0\n'))
    assert grid.header == ["ID", "Half of\n1,0", "Q2"]
    assert grid.cells[grid.body_rows].tolist() == [["1", "0,5", ""], ["2", "1", "0"]]
    assert grid.place(3, 1) == "table.csv, cell B4"


@pytest.mark.parametrize(("name", "encoding"), [("Muñoz", "cp1252"), ("李娜", "gb18030"), ("Zoë", "utf-8")])
def test_a_long_file_keeps_its_order_and_the_one_name_that_is_not_ascii(csv_file, name, encoding):
    text = "ID,Name\n" + "".join(f"{n},Tom\n" for n in range(60_000)) + f"x,{name},more\n"
    read = cells(csv_file(text, encoding=encoding))
    assert read[1:] == [*([str(n), "Tom", ""] for n in range(60_000)), ["x", name, "more"]]


def test_pasted_cells_keep_their_commas_and_line_breaks():
    grid = pasted_grid('Name\t"Q\n1"\r\nLee, Tom, Jr\t0,5\r\n')
    assert grid.cells.tolist() == [["Name", "Q\n1"], ["Lee, Tom, Jr", "0,5"]]
    with pytest.raises(InputError, match="no cells"):
        pasted_grid("\t\n")


def test_a_table_copied_from_a_chat_loses_its_fences():
    grid = pasted_grid(f"```csv\n{TABLE}```")
    assert grid.cells[grid.filled_rows].tolist() == CELLS


def test_a_zip_is_read_without_its_clutter(zip_file):
    path = zip_file({"a/5A.csv": TABLE, "__MACOSX/a/._5A.csv": b"\0\5", ".DS_Store": b"\0", "a.pdf": "%PDF-"})
    assert cells(path) == CELLS


def test_a_zips_tables_are_its_sheets(zip_file, xlsx_file):
    grids = read_grids(zip_file({"5A.csv": TABLE, "5B.xlsx": xlsx_file(Sheet1=CELLS).read_bytes()}))
    assert [(grid.sheet, grid.cells.tolist()) for grid in grids] == [("5A", CELLS), ("5B", CELLS)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (",,\n\n", "is empty"),
        ("%PDF-1.7", "a PDF"),
        ("<html><table>", "a web page"),
        ("PK\3\4 and no more", "cut short"),
        (TABLE + "009,Eva", "row 4, so it seems cut short"),
        (TABLE + '009,"Eva,1\n010,Uwe,0\n', "row 4.*quotation mark"),
        ("\0\1\2\3\4", "not a table"),
    ],
)
def test_a_file_that_is_no_whole_table_is_refused_with_the_cause(csv_file, text, cause):
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        read_grids(csv_file(text))


def test_a_zip_with_no_table_or_with_a_password_is_refused(zip_file):
    with pytest.raises(InputError, match="not a workbook"):
        read_grids(zip_file({"word/document.xml": "<a/>"}, "letter.docx"))
    data = bytearray((path := zip_file({"a.csv": TABLE})).read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    path.write_bytes(data)
    with pytest.raises(InputError, match="password"):
        read_grids(path)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        (lambda: {"a.csv": b"0" * 60_000_000}, "unpacks to 60 MB"),
        (lambda: {"xl/workbook.xml": b" " * 60_000_000}, "unpacks to 60 MB"),
        (lambda: {"a.csv": b"1\n" * 21_000_000}, "20,000,000 rows"),
        (lambda: {"a.csv": b"1," * 20_000 + b"\n"}, "16,384 columns"),
        (lambda: {"a.csv": b"1," * 16_000 + b"\n1" * 20_000}, "almost empty"),
    ],
)
def test_a_file_past_a_limit_is_refused_in_little_memory(zip_file, members, cause):
    path = zip_file(members())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read_grids(path)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def test_errors_are_told_from_other_text_that_starts_with_a_hash():
    assert all(map(error_problem, ["#DIV/0!", "#N/A", "#WERT!", "#¡VALOR!", "Err:502"]))
    assert not any(map(error_problem, ["#", "#12", "#Questions"]))
