"""A skill, and what the school says of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SkillWording:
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
    translations: tuple[SkillWording, ...] = ()

    @property
    def wordings(self) -> tuple[SkillWording, ...]:
        """The school's own words, which name no language, and then the translations."""
        return SkillWording("", self.description, self.at_home), *self.translations

    def wording(self, language: str) -> SkillWording:
        return next((each for each in self.wordings if each.language == language), SkillWording(language))
