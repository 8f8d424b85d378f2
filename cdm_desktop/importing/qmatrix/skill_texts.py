"""The school's own words on each skill: what it is, and what to try at home."""

import re
from collections.abc import Iterable
from dataclasses import replace

from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.importing.vocabulary.headings import keyword

SKILL = "(skill|standard|attribute|(learning)?(objective|outcome)|competenc(y|ie|e)|kc|knowledgecomponent)s?"

_KINDS = {
    "description": f"({SKILL})?(descriptions?|definition|meaning)|whatitmeans",
    "at_home": "(to)?(try|practi[cs]e|help)?(this|it)?athome|home(activity|practice|tips?)",
}
_LANGUAGE = re.compile(r"(.+?)\s*[(\[_:]\s*([^()\[\]]+?)[)\]]?")


def text_kind(heading: str) -> tuple[str, str] | None:
    """Return the field and the language that a heading such as "Try at home (es)" stands for, or None."""
    readings = [(heading, "")]
    if match := _LANGUAGE.fullmatch(heading):
        readings.append((match[1], match[2]))
    for words, language in readings:
        for field, pattern in _KINDS.items():
            if re.fullmatch(pattern, keyword(words)):
                return field, "" if language.casefold() == "optional" else language
    return None


def described(skill: Skill, texts: Iterable[tuple[str, str]]) -> Skill:
    """Return the skill with whatever these (heading, text) pairs say of it."""
    for heading, text in texts:
        if text and (kind := text_kind(heading)):
            field, language = kind
            skill = skill.worded(replace(skill.wording(language), **{field: text}))
    return skill
