"""Drops what a project holds of skills and students that none of its tests or lists has any more."""

from collections.abc import Mapping
from dataclasses import replace

from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.roster import ClassList, Conflict


def without_unused_skills(project: Project) -> Project:
    """A skill that a teacher has judged is kept, so that the judgement counts again if it comes back."""
    tests = project.assessments.values()
    used = {key for each in tests for key in each.skills}
    used |= {key for each in tests for own in each.adjustments.values() for key in own.judgements}
    return replace(
        project,
        skills={key: skill for key, skill in project.skills.items() if key in used},
        arrows=tuple(arrow for arrow in project.arrows if used.issuperset(arrow)),
    )


def without_unused_students(project: Project) -> Project:
    """A conflict ends once no candidate is left. Two rows of one class list are never the same child."""
    tests, registers = project.assessments.values(), project.registers

    def known(key: StudentKey) -> bool:
        return any(key in register for register in registers)

    def still_open(
        conflicts: Mapping[StudentKey, Conflict], listed: ClassList | None
    ) -> Mapping[StudentKey, Conflict]:
        kept = {}
        for key, conflict in conflicts.items():
            beside = listed.register if listed and key in listed.register else ()
            if candidates := tuple(
                c for c in conflict.candidates if c != key and known(c) and c not in beside
            ):
                kept[key] = replace(conflict, candidates=candidates)
        return {key: conflict for key, conflict in kept.items() if known(key)}

    opened = ((each, still_open(each.conflicts, project.class_list_at(each.moment))) for each in tests)
    return replace(
        project.with_assessments(
            *(replace(each, conflicts=now) for each, now in opened if now != each.conflicts)
        ),
        class_lists=tuple(
            replace(each, conflicts=still_open(each.conflicts, each)) if each.conflicts else each
            for each in project.class_lists
        ),
        amendments={
            key: amendment
            for key, amendment in project.amendments.items()
            if known(key) or any(key in each.departed for each in tests)
        },
    )
