"""One cohort's year: its skills, tests and class lists."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.keys import AssessmentKey, KeyArrow, SkillKey, StudentKey
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.roster import Amendment, ClassList, Moment


@dataclass(frozen=True, eq=False)
class Project:
    skills: Mapping[SkillKey, Skill] = field(default_factory=dict)
    arrows: tuple[KeyArrow, ...] = ()
    """The year's prerequisites. Each test keeps those that it was given."""
    assessments: Mapping[AssessmentKey, Assessment] = field(default_factory=dict)
    class_lists: tuple[ClassList, ...] = ()
    amendments: Mapping[StudentKey, Amendment] = field(default_factory=dict)
    criteria: Criteria = field(default_factory=Criteria)
    letterhead: Letterhead = field(default_factory=Letterhead)
    keys_issued: int = 0

    @property
    def by_date(self) -> list[Assessment]:
        return sorted(self.assessments.values(), key=lambda each: each.moment)

    @property
    def registers(self) -> list[Register]:
        """The students of each class list, and the papers of each test."""
        return [*(each.register for each in self.class_lists), *(t.papers for t in self.assessments.values())]

    def class_list_at(self, moment: Moment) -> ClassList | None:
        """Return the list in force at a test. A list never reaches a test that was added before its own."""
        begun = (each for each in self.class_lists if each.since <= moment)
        begun = (each for each in begun if each.since.assessment <= moment.assessment)
        return max(begun, key=lambda each: each.since, default=None)

    def prerequisites(self, arrows: Iterable[KeyArrow]) -> Prerequisites:
        """Return these arrows by the skills' names."""
        return Prerequisites(tuple((self.skills[a].name, self.skills[b].name) for a, b in arrows))

    def with_assessments(self, *changed: Assessment) -> Project:
        """Return the project with these tests added, or put in place of those with their keys."""
        return replace(self, assessments={**self.assessments, **{each.key: each for each in changed}})

    def issuing(self, count: int) -> tuple[Project, range]:
        """Return some new keys, and the project that has issued them."""
        first = self.keys_issued + 1
        return replace(self, keys_issued=self.keys_issued + count), range(first, first + count)
