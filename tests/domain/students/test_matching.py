import pytest

from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import match_students

LIST = [
    "100|Maria Garcia|5A",
    "107|Maria Garcia Lopez|5B",
    "101|Li Na|5A",
    "102|Na Li|5A",
    "103|Ann Lee|5A|home@example.org",
    "104|Amy Lee|5A|home@example.org",
    "105|Cy Roy|5A",
    "106|Cy Roy|5B",
    "0108|Zoë Torres|5B|zoe@example.org",
    "109|李明|5B",
]


def students(lines):
    """Each line is "ID|name|class|address|school", and the address or name stands in for a lacking ID."""
    rows = [[*line.split("|"), "", "", "", ""][:5] for line in lines]
    ids, names, classes, emails, schools = zip(*rows, strict=True)
    ids = tuple(own or email or name for own, name, _, email, _ in rows)
    return Students(ids, names, schools, classes, ("",) * len(rows), emails)


def outcomes(papers, listed=LIST):
    """For each paper, the ID of its child, the set of those that it may be, or None."""
    known = students(listed)
    found = match_students(students(papers), known)
    return [
        known.ids[row] if row >= 0 else {known.ids[at] for at in found.candidates.get(paper, ())} or None
        for paper, row in enumerate(found.rows)
    ]


@pytest.mark.parametrize(
    ("paper", "child"),
    [
        ("108", "0108"),
        ("108|TORRES, Zoe", "0108"),
        ("108|Zoë B. Torres|5C", "0108"),
        ("|||ZOE@example.org", "0108"),
        ("7734|Zoë Torres||zoe@example.org", "0108"),
        ("|Zoe Torres", "0108"),
        ("107|Maria Garcia|5B", "107"),
        ("|Li Na|5A", "101"),
        ("|Na Li", "102"),
        ("|Amy Lee|5A|home@example.org", "104"),
        ("|Cy Roy|5 b", "106"),
        ("|李 明", "109"),
        ("200|Nadia Newman|5A", None),
    ],
)
def test_a_child_is_found_by_any_sign_that_nothing_contradicts(paper, child):
    assert outcomes([paper]) == [child]


@pytest.mark.parametrize(
    ("paper", "candidates"),
    [
        ("107|Maria Garcia|5A", {"100", "107"}),
        ("107|Maria Garcia", {"100", "107"}),
        ("107|Garcia, Maria E.|5A", {"107"}),
        ("102|Li Na|5A", {"101", "102"}),
        ("106|Cy Roy|5A", {"105", "106"}),
        ("999|Ann Lee|5A", {"103"}),
        ("103|Amy Lee|5A", {"103", "104"}),
        ("108|Piet Harlow", {"0108"}),
        ("120|||zoe@example.org", {"0108"}),
        ("|Cy Roy", {"105", "106"}),
        ("|Li, Na|5A", {"101", "102"}),
        ("|||home@example.org", {"103", "104"}),
        ("|Ann Lee|5A|zoe@example.org", {"103", "0108"}),
    ],
)
def test_signs_that_point_to_different_children_match_none_of_them(paper, candidates):
    assert outcomes([paper]) == [candidates]


def test_a_shorter_name_points_to_the_classmate_who_has_a_longer_one():
    listed = ["1|Maria Garcia Perez|5A", "2|Maria Garcia Lopez|5B"]
    assert outcomes(["2|Maria Garcia|5A"], listed) == [{"1", "2"}]


def test_two_children_who_swapped_ids_are_both_in_conflict():
    papers = ["107|Maria Garcia|5A", "100|Maria Garcia Lopez|5B"]
    assert outcomes(papers) == [{"100", "107"}] * 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_child_with_a_paper_of_their_own_casts_no_doubt_on_a_namesake(order):
    papers = ["100|Garcia, Maria|5A", "107|Garcia, Maria|5A", "103|Ann Lee|5A", "999|Ann Lee|5A"]
    assert outcomes(papers[::order]) == ["100", "107", "103", None][::order]


def test_each_school_may_number_its_own_students():
    listed = ["1|Ann Lee|5A||North", "2|Bo Chan|5A||North", "3|Cy Roy|5A||North"]
    assert outcomes(["1|Di Fox|5A||South", "2||||South", "3|Cy Roy|5A||South"], listed) == [None, {"2"}, "3"]


def test_a_name_in_another_class_leaves_only_the_history_in_doubt():
    found = match_students(students(["|Zoë Torres|5C", "999|Ann Lee|5C"]), students(LIST))
    assert (set(found.candidates), found.by_name_alone) == ({0, 1}, {0})
