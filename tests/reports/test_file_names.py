import pytest

from cdm_desktop.reports.file_names import distinct_names, name_with_id, safe_name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ('=HYPERLINK("x")', "HYPERLINK( x )"),
        ("<b>Bo</b> & Co", "b Bo b & Co"),
        ("../up/CON", "up CON"),
        ("con", "_con"),
        ("Aux.Jr", "_Aux.Jr"),
        ("王小明", "王小明"),
        ("王" * 99, "王" * 20),
        ("Al Jr. ", "Al Jr"),
        ("??", "Unnamed"),
    ],
)
def test_a_typed_name_gives_a_safe_file_name(typed, name):
    assert safe_name(typed) == name


def test_a_long_name_leaves_the_id_whole():
    assert safe_name(name_with_id("王" * 99, "0011")) == "王" * 18 + " 0011"


def test_names_that_differ_only_in_case_or_accents_get_separate_files():
    names = distinct_names(["José", "jose", "Jose\u0301", "Jose (2)"])
    assert names == ["José", "jose (2)", "José (3)", "Jose (2) (2)"]
