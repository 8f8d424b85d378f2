"""A skill, and what the school says of it."""

from dataclasses import dataclass, replace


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
    subject: str = ""
    unit: str = ""

    @property
    def wordings(self) -> tuple[SkillWording, ...]:
        """The school's own words, which name no language, and then the translations."""
        return SkillWording("", self.description, self.at_home), *self.translations

    def wording(self, language: str) -> SkillWording:
        return next((each for each in self.wordings if each.language == language), SkillWording(language))

    def worded(self, wording: SkillWording) -> Skill:
        """Return the skill with these words in their language. An emptied translation goes."""
        own, *others = (
            {each.language: each for each in self.wordings} | {wording.language: wording}
        ).values()
        translations = tuple(each for each in others if each.description or each.at_home)
        return replace(self, description=own.description, at_home=own.at_home, translations=translations)
