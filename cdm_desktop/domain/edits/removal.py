"""Takes one student out of every sitting and the roster, with all that the project holds of them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import fields, replace

import numpy as np

from cdm_desktop.domain.assessments.assessment import Sitting
from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.responses import Responses, Students
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.links import counterparts
from cdm_desktop.domain.notices import Notice, without_student
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.matching import NOBODY
from cdm_desktop.domain.students.roster import Identity, Roster, identity
from cdm_desktop.domain.tags import Tag, retagged, tags_in

REMOVED = "(removed)"
_SHORTEST_WORD = 4
"""A shorter ID may as well be a count in a sentence, so it is taken for the student only in quotes."""

Scrub = Callable[[str], str]


def remove_student(project: Project, row: int) -> Project:
    """Every other student keeps their result, and a current diagnosis stays current."""
    views = [project.at(number) for number in range(len(project.sittings))]
    rows = {project.current: row, **counterparts(project, row)}
    listed = {e.rows.item(at) for n, at in rows.items() if (e := views[n].enrolment)} - {NOBODY}
    for number, view in enumerate(views):
        if view.enrolment and len(found := np.flatnonzero(np.isin(view.enrolment.rows, list(listed)))):
            rows.setdefault(number, int(found[0]))

    places = [(people, rows.get(n)) for n, view in enumerate(views) for people in _layers(view)]
    places += [(project.roster.students, at) for at in listed or [None]] if project.roster else []
    known = {identity(people, at) for people, at in places if at is not None and at < len(people)}
    words = _own_words(places)
    scrub = _scrubber(words, {name for people, _ in places for name in people.names} - words)
    sittings = (_sitting(view, rows.get(number), known, words, scrub) for number, view in enumerate(views))
    kept = tuple(replace(new, shelf=old.shelf) for new, old in zip(sittings, project.sittings, strict=True))
    after = replace(project, sittings=kept, roster=project.roster and _roster(project.roster, listed, scrub))

    for number, view in enumerate(views):
        if (diagnosis := after.sittings[number].diagnosis) and not view.stale:
            after = after.at(number)
            after = after.with_sitting(diagnosis=replace(diagnosis, fingerprint=after.fingerprint))
    return after.at(project.current)


def _layers(view: Project) -> list[Students]:
    """The students as read, as the roster has them, and as corrected."""
    layers = view.sitting.responses, view.read, view.enrolment and view.enrolment.responses, view.enrolled
    return [each.students for each in layers if each]


def _own_words(places: list[tuple[Students, int | None]]) -> set[str]:
    """The IDs, names and addresses that the student goes by, and that nobody else does."""
    own: set[str] = set()
    others: set[str] = set()
    for people, row in places:
        at = len(people) if row is None else row
        for column in (people.ids, people.names, people.emails):
            own.update(column[at : at + 1])
            others.update(column[:at], column[at + 1 :])
    return own - others - {""}


def _scrubber(words: set[str], other_names: set[str]) -> Scrub:
    """Removing Li Na spares her classmates Na Li and Lina."""
    spared = {each for name in map(str.casefold, other_names) for each in (name, *name.split())}
    spared -= set(map(str.casefold, words))
    patterns = (
        rf"(?<![^\W_])(?:{_spellings(word)})(?![^\W_])"
        if len(word) >= _SHORTEST_WORD or not word.isascii()
        else f'(?<="){re.escape(word)}(?=")'
        for word in sorted(words, key=len, reverse=True)
    )
    mention = re.compile("|".join(patterns), re.IGNORECASE)

    def replacement(found: re.Match[str]) -> str:
        return found[0] if found[0].casefold() in spared else REMOVED

    return lambda text: mention.sub(replacement, text) if words else text


def _spellings(word: str) -> str:
    """A late student's file is often named after them, as "zoe_quill" or "Quill, Zoe"."""
    parts = re.split(r"[\s,]+", word)
    if len(parts) == 1 or not all(parts) or not any(map(str.isalpha, word)):
        return re.escape(word)
    orders = (parts[at:] + parts[:at] for at in range(len(parts)))
    return "|".join(r"[\s,._-]*".join(map(re.escape, order)) for order in orders)


def _sitting(view: Project, row: int | None, known: set[Identity], words: set[str], scrub: Scrub) -> Sitting:
    sitting, read = view.sitting, view.sitting.responses
    sat = [row] if read and row is not None and row < len(read.students) else []
    responses = read and _responses(read, sat, scrub)
    old, new = (read.digest, responses.digest) if read and responses else ("", "")
    tags = tags_in(sitting)
    rows = dict(zip(tags, view.rows_of(tags), strict=True))
    for over_roster in (False, True):
        rows |= {each.student: at for at, each in view.amendments(over_roster=over_roster).items()}

    def is_theirs(who: Identity) -> bool:
        return who in known or not words.isdisjoint((who.id, who.name))

    def moved(tag: Tag) -> Tag | None:
        if is_theirs(tag.who) if rows[tag] is None else rows[tag] == row:
            return None
        shift = row is not None and tag.row > row
        return replace(tag, digest=new, row=tag.row - shift) if tag.digest == old else tag

    sitting = retagged(sitting, moved)
    pairs = tuple(pair.retied(old, new) for pair in sitting.pairs if not is_theirs(pair.student))
    if (diagnosis := sitting.diagnosis) and sat:
        # Results that are out of date may be in another order, so none of them is kept.
        gone = slice(None) if view.stale else sat
        mastery, profiles = (
            np.delete(each, gone, axis=0) for each in (diagnosis.mastery, diagnosis.profiles)
        )
        diagnosis = replace(diagnosis, mastery=mastery, profiles=profiles, fingerprint="")
    lost = set(read.labels) - set(responses.labels) if read and responses else set()
    return replace(
        sitting,
        responses=responses,
        diagnosis=diagnosis,
        pairs=tuple(pair for pair in pairs if not (pair.listed and is_theirs(pair.listed))),
        marking=_marking(sitting.marking, words, lost),
        dismissed=tuple(replace(each, subject=scrub(each.subject)) for each in sitting.dismissed),
        comments=tuple(replace(each, text=scrub(each.text)) for each in sitting.comments),
        statuses=tuple(replace(each, note=scrub(each.note)) for each in sitting.statuses),
        overrides=tuple(replace(each, reason=scrub(each.reason)) for each in sitting.overrides),
    )


def _marking(marking: Marking, words: set[str], lost: set[str]) -> Marking:
    """`lost` are the answers that only the student typed."""
    keys = (
        replace(key, accepted=tuple(each for each in key.accepted if each not in lost) or key.accepted)
        for key in marking.keys
    )
    flips = (replace(f, seen=tuple(each for each in f.seen if each[0] not in words)) for f in marking.flips)
    return replace(marking, keys=tuple(keys), flips=tuple(flips))


def _responses(responses: Responses, rows: list[int], scrub: Scrub) -> Responses:
    if np.delete(responses.absent, rows).all():
        raise InputError("No other student has answers in that sitting. Remove the sitting instead.")
    chosen, labels = responses.chosen, responses.labels
    if chosen is not None:
        chosen = np.delete(chosen, rows, axis=0)
        # The last place stands for no answer, whose code is -1.
        used = np.zeros(len(labels) + 1, bool)
        used[chosen] = True
        keyed = {label for key in responses.keys for answers in key.answers for label in answers}
        used = used[:-1] | np.array([label in keyed for label in labels], bool)
        chosen = np.append(used.cumsum() - 1, -1).astype(chosen.dtype)[chosen]
        labels = _without(labels, np.flatnonzero(~used).tolist())
    return replace(
        responses,
        students=_students(responses.students, rows),
        scores=np.delete(responses.scores, rows, axis=0),
        gaps=None if responses.gaps is None else np.delete(responses.gaps, rows, axis=0),
        chosen=chosen,
        labels=labels,
        sources=tuple(map(scrub, responses.sources)),
        notices=_notices(without_student(responses.notices, rows[0]) if rows else responses.notices, scrub),
    )


def _roster(roster: Roster, rows: set[int], scrub: Scrub) -> Roster | None:
    if len(rows) == len(roster.students):
        return None
    return replace(
        roster,
        students=_students(roster.students, rows),
        languages=_without(roster.languages, rows),
        further=tuple(replace(each, values=_without(each.values, rows)) for each in roster.further),
        source=scrub(roster.source),
        notices=_notices(roster.notices, scrub),
    )


def _notices(notices: tuple[Notice, ...], scrub: Scrub) -> tuple[Notice, ...]:
    return tuple(
        replace(each, sources=tuple(map(scrub, each.sources)), values=tuple(map(scrub, each.values)))
        for each in notices
    )


def _students(students: Students, rows: Iterable[int]) -> Students:
    return Students(*(_without(getattr(students, field.name), rows) for field in fields(students)))


def _without(values: tuple[str, ...], rows: Iterable[int]) -> tuple[str, ...]:
    return tuple(np.delete(np.array(values, object), list(rows)))
