"""What a search for faults gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cdm_desktop.domain.project import Project


@dataclass(frozen=True)
class Fix:
    title: str
    apply: Callable[[Project], Project] = field(compare=False)


@dataclass(frozen=True)
class Finding:
    kind: str
    """wrong_key, weak_item, retag_item, weak_skill, doubtful_arrow or suggested_arrow."""
    subject: str
    """A question's or a skill's name, or "A -> B"."""
    text: str
    evidence: str
    fix: Fix | None = None
    form: str = ""
    """For a wrong key, where the test has several forms."""
    statistic: str = ""
    """The part of the evidence that takes a statistics course."""

    @property
    def whole_evidence(self) -> str:
        return f"{self.evidence} {self.statistic}".rstrip()

    @property
    def record(self) -> dict[str, str]:
        """As scripts get it."""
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

    def __add__(self, other: "Search") -> "Search":
        return Search(self.findings + other.findings, self.left_out + other.left_out)
