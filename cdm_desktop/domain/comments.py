"""Teachers' comments for family pages. In any doubt about whose a comment is, nobody gets it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.matching import names_agree
from cdm_desktop.domain.responses import Responses
from cdm_desktop.domain.roster import Identity, identity

MOST_LETTERS = 1_000


@dataclass(frozen=True)
class Comment:
    student: Identity
    """As shown when the comment was written."""
    text: str
    digest: str
    """Of the answers at that time. With `row` it names the paper."""
    row: int


def placed(comments: Sequence[Comment], responses: Responses, digest: str) -> list[int | None]:
    """The row that each comment belongs to, if any."""
    students, wanted = responses.students, {comment.student[0] for comment in comments}
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, own in enumerate(students.ids if wanted else ()):
        if own in wanted:
            rows_of[own].append(row)

    def place(comment: Comment) -> int | None:
        own, name, school, _ = comment.student
        same = [row for row in rows_of[own] if identity(students, row) == comment.student]
        same_paper = comment.digest == digest and comment.row < len(students)
        if same_paper and comment.row in same:
            return comment.row
        if not same and own != name and name:  # moved to another class
            same = [row for row in rows_of[own] if identity(students, row)[1:3] == (name, school)]
        if len(same) == 1:
            return same[0]
        if same_paper and not same:  # a roster has since given the child an ID, a name or a class
            now, named = identity(students, comment.row), bool(name and students.names[comment.row])
            if names_agree(name, now[1]) and (now[0] == own or (named and (own == name or now[0] == now[1]))):
                return comment.row
        return None

    return list(map(place, comments))


def rewritten(
    comments: Sequence[Comment], responses: Responses, digest: str, texts: Mapping[int, str]
) -> tuple[Comment, ...]:
    """With these texts for these rows. An empty text takes the comment away."""
    students = responses.students
    for row, text in texts.items():
        if len(text) > MOST_LETTERS:
            raise InputError(
                f"The comment for {students.names[row] or students.ids[row]} has {len(text):,} characters. "
                f"Shorten it to {MOST_LETTERS:,}."
            )
    rows = placed(comments, responses, digest)
    kept = (comment for comment, row in zip(comments, rows, strict=True) if row not in texts)
    new = (Comment(identity(students, row), text, digest, row) for row, text in texts.items() if text.strip())
    return (*kept, *new)
