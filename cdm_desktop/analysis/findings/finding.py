"""What a search for faults gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cdm_desktop.domain.assessments.view import AssessmentView


@dataclass(frozen=True)
class Fix:
    title: str
    apply: Callable[[AssessmentView], AssessmentView] = field(compare=False)


@dataclass(frozen=True)
class Finding:
    kind: str
    """wrong_key, weak_item, retag_item, weak_skill, short_test, doubtful_arrow or suggested_arrow."""
    subject: str
    """A question's or a skill's name, "A -> B", or "The test"."""
    text: str
    evidence: str
    fix: Fix | None = None
    form: str = ""
    """The form that a wrong key is on, where the test has several."""
    statistic: str = ""
    """The technical part of the evidence, which is shown apart from the rest."""
    skills: tuple[str, ...] = ()
    """The skill, or the two ends of the arrow, that it is about. It is empty for a finding on a question."""

    @property
    def whole_evidence(self) -> str:
        return f"{self.evidence} {self.statistic}".rstrip()

    @property
    def record(self) -> dict[str, str]:
        """Return the finding as the dictionary that scripts get."""
        record = {
            "kind": self.kind,
            "subject": self.subject,
            "text": self.text,
            "evidence": self.whole_evidence,
        }
        return record | {"form": self.form} if self.form else record


@dataclass(frozen=True)
class Search:
    findings: tuple[Finding, ...] = ()
    left_out: tuple[str, ...] = ()
    """Sentences on what could not be looked for, and why."""

    def __add__(self, other: Search) -> Search:
        return Search(self.findings + other.findings, self.left_out + other.left_out)
