"""A skill, and what the school says of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    """What the school says of a skill in another language."""

    language: str
    description: str = ""
    at_home: str = ""


@dataclass(frozen=True)
class Skill:
    name: str
    description: str = ""
    position: tuple[float, float] | None = None
    """On the canvas; None until it has been placed."""
    at_home: str = ""
    """What a family can try at home."""
    translations: tuple[Wording, ...] = ()

    @property
    def wordings(self) -> tuple[Wording, ...]:
        """The school's own words, which name no language, and then the translations."""
        return Wording("", self.description, self.at_home), *self.translations

    def wording(self, language: str) -> Wording:
        return next((each for each in self.wordings if each.language == language), Wording(language))
