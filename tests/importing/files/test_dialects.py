import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.files.reader import read_grids


@pytest.mark.parametrize(
    "lines",
    [
        [
            "7000Y  0123  1 ALDER     A2400101   343313      999  $",
            "7001Y  0123  1 BIRCH     B2400108   23 112      999  $",
        ],
        ["ALDER, ADA      1001 ABCDAB", "DE LA CRUZ, BO  1002 AB", "LI,NA           1003  BCD B  "],
        ["ALDER, ADA   ABCDAB", "BIRCH        ABCCAB", "", "ELM, ELIN    BBCDA"],
        ["    9 ABCDAB", "   10 AB DAB", "   11 ABC"],
        ["1001ABCDABCD", "1002ABCDABC", "1003BB*DABCD"],
        ["1001 101101 Ada Lee", "1002 001101 Bo", "1003 111101 Cy Twombly"],
    ],
)
def test_a_fixed_width_file_keeps_its_lines_whole(csv_file, lines):
    (grid,) = read_grids(csv_file("\r\n".join(lines), "scan.dat"))
    assert grid.fixed_width
    assert grid.cells.tolist() == [[line] for line in lines]


@pytest.mark.parametrize(
    "lines",
    [
        ["Key", "A", "B", "D"],
        ["BADCABBADCAB"],
        ["1 A", "2 B", "3 C"],
        ["Ana Maria Ruiz", "Tom  van Dyke", "Li Na Wu"],
        ["ID", "240010100", "240010800", "240011500"],
        ["s1001@school.org", "s1002@school.org", "s1003@school.org"],
    ],
)
def test_a_key_or_a_list_is_one_ordinary_column(csv_file, lines):
    (grid,) = read_grids(csv_file("\n".join(lines)))
    assert not grid.fixed_width
    assert grid.cells.tolist() == [[line] for line in lines]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (
            '"Name" "Q 1" "Q2"\n"1" "Lee, Ada" 0,5 NA\n"2" "Bo"  1\n',
            [["Name", "Q 1", "Q2", ""], ["1", "Lee, Ada", "0,5", "NA"], ["2", "Bo", "", "1"]],
        ),
        ("i1 i2 i3\nS1 1 0 NA\n", [["i1", "i2", "i3", ""], ["S1", "1", "0", "NA"]]),
        ("  ID  Q1  Q2  Q3 \n1001   A   B   C\n", [["ID", "Q1", "Q2", "Q3"], ["1001", "A", "B", "C"]]),
        (
            "ID|Name|Q1\n1|Lee, Ada|0,5\n2|Wu, Bo|1\n",
            [["ID", "Name", "Q1"], ["1", "Lee, Ada", "0,5"], ["2", "Wu, Bo", "1"]],
        ),
        ("Test, May\nID|Q1|Q2\n1|0|1\n", [["Test, May", "", ""], ["ID", "Q1", "Q2"], ["1", "0", "1"]]),
        ("Item,Skills\nQ1,a|b|c\nQ2,a|c|d\n", [["Item", "Skills"], ["Q1", "a|b|c"], ["Q2", "a|c|d"]]),
        (
            "Ada,ABCDABCDAB\nBea,AB  ABCDAB\nCyd,ABCDABCDAA\n",
            [["Ada", "ABCDABCDAB"], ["Bea", "AB  ABCDAB"], ["Cyd", "ABCDABCDAA"]],
        ),
        ("1001,  Ada   ,  1\n1002,  Bo    ,  0\n", [["1001", "Ada", "1"], ["1002", "Bo", "0"]]),
    ],
)
def test_spaces_and_bars_divide_cells_only_where_they_are_the_separator(csv_file, text, cells):
    assert read_grids(csv_file(text))[0].cells.tolist() == cells


def test_a_row_whose_cells_may_have_shifted_between_spaces_is_refused(csv_file):
    with pytest.raises(InputError, match="row 402: spaces divide it into 3 cells"):
        read_grids(csv_file("ID Q1 Q2 Q3\n" + "7 1 0 1\n" * 400 + "8 1   1\n"))
