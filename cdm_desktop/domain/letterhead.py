"""How a school's reports look, whichever test they are on."""

from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError, listed

PAPERS = ("A4", "Letter")


@dataclass(frozen=True)
class Letterhead:
    school: str = ""
    logo: bytes = b""
    """A PNG of at most about 300 pixels a side, or empty."""
    contact: str = ""
    """Whom a family can ask."""
    paper: str = PAPERS[0]
    language: str = "en"
    """The language for children to whom the class list gives none."""
    wording_folder: str = ""
    """The folder of the school's own wording files. It is empty if the shipped ones are used."""

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise InputError(f'There is no paper "{self.paper}". Choose {listed(PAPERS, "or")}.')
