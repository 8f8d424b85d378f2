import pytest

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.storage import report_folder
from cdm_desktop.storage.report_folder import EDITED, WRITTEN, Subject, occupying_reports


def publish(folder, files, then=None):
    with occupying_reports(folder, Task()) as output:
        drafts = output.drafts
        for name, text in files.items():
            (drafts / name).parent.mkdir(parents=True, exist_ok=True)
            (drafts / name).write_text(text)
        if then:
            raise then
        report_folder.publish(output, Subject(), {})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != WRITTEN)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def folder(tmp_path):
    publish(tmp_path / "out", {"office.xlsx": "1", "families/5A/Ana.pdf": "1", "families/5B/Bo.pdf": "1"})
    return tmp_path / "out"


def test_writing_again_removes_stale_reports_and_nothing_else(folder):
    (folder / "families/5A/letter.docx").write_text("theirs")
    publish(folder, {"office.xlsx": "2", "families/5A/Cy.pdf": "2"})
    assert contents(folder) == {
        "office.xlsx": "2",
        "families/5A/Cy.pdf": "2",
        "families/5A/letter.docx": "theirs",
    }
    assert not (folder / "families/5B").exists()


def test_a_report_that_somebody_edited_is_set_aside(folder):
    (folder / "office.xlsx").write_text("notes")
    publish(folder, {"office.xlsx": "2"})
    assert (folder / "office.xlsx").read_text() == "2"
    assert list(contents(folder / EDITED).values()) == ["notes"]


@pytest.mark.parametrize(("other", "words"), [("index.csv", "in the way"), ("~$office.xlsx", "is open")])
def test_a_file_in_the_way_or_open_in_excel_leaves_the_earlier_reports(folder, other, words):
    (folder / other).write_text("theirs")
    before = contents(folder)
    with pytest.raises(InputError, match=words):
        publish(folder, {"office.xlsx": "2", "classes/5A.pdf": "2", "index.csv": "2"})
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("error", "raised"), [(Cancelled(), Cancelled), (OSError(28, "No space"), InputError)]
)
def test_a_cancel_or_a_full_disk_leaves_no_half_written_report(folder, tmp_path, error, raised):
    before = contents(folder)
    for place in (folder, tmp_path / "fresh"):
        with pytest.raises(raised):
            publish(place, {"office.xlsx": "2"}, then=error)
    assert contents(folder) == before
    assert not (tmp_path / "fresh").exists()


def test_a_damaged_list_never_reaches_outside_the_folder(folder, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    (folder / WRITTEN).write_text('{"../thesis.txt": ["0", 0]}')
    publish(folder, {"new.pdf": "2"})
    assert (tmp_path / "thesis.txt").read_text() == "mine"
