"""The keys by which a project's parts refer to each other. A project issues each once, from one counter."""

from typing import NewType

StudentKey = NewType("StudentKey", int)
SkillKey = NewType("SkillKey", int)
AssessmentKey = NewType("AssessmentKey", int)
QuestionKey = NewType("QuestionKey", int)

KeyArrow = tuple[SkillKey, SkillKey]
"""The prerequisite, and the skill that needs it."""

NOBODY = -1
"""In an array of rows or of student keys, this marks a student who has none."""
