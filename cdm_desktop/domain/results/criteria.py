"""The office's own thresholds and words for the four states."""

from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError

SHARES = {"half": 1 / 2, "three fifths": 3 / 5, "two thirds": 2 / 3, "three quarters": 3 / 4}
LONGEST_WORD = 30
LEAST_EVIDENCE = 2


@dataclass(frozen=True)
class Criteria:
    secure_from: float = 0.8
    practice_up_to: float = 0.2
    share_right: str = "two thirds"
    """One of `SHARES`: how many of its marks are earned in a secure skill."""
    fewest_questions: int = LEAST_EVIDENCE
    words: tuple[str, str, str, str] = ("Secure", "Not sure yet", "Needs practice", "Not assessed")

    def __post_init__(self) -> None:
        if not 0 < self.practice_up_to <= 0.5 <= self.secure_from < 1:
            raise InputError("Put the upper threshold between 50% and 99%, and the lower between 1% and 50%.")
        if self.practice_up_to == self.secure_from:
            raise InputError("The two thresholds are the same. Move one of them.")
        if self.share_right not in SHARES or self.fewest_questions < 1:
            raise InputError("Choose how many questions a verdict needs, and the share that must be right.")
        if len({word.strip().casefold() for word in self.words} - {""}) < len(self.words):
            raise InputError("Give each of the four states a word of its own.")

    @property
    def least_evidence(self) -> int:
        """Return how many right-or-wrong questions a verdict needs. One never does, whatever is stored."""
        return max(self.fewest_questions, LEAST_EVIDENCE)
