"""A bar for each skill, split by the share of students in each state."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from cdm_desktop.analysis.skills import SkillResult
from cdm_desktop.analysis.states import ASSESSED, State
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.pages.fonts import families_for

MOST_SKILLS = 30
LONGEST_NAME = 36
LEAST_LABELLED = 0.045


def mastery_chart(skills: Sequence[SkillResult], criteria: Criteria, ink: str, paper: str = "none") -> bytes:
    """Return the chart as a PNG lettered in `ink`. It is see-through unless `paper` is a colour."""
    need = np.array([skill.share(State.NEEDS_PRACTICE) for skill in skills])
    shown = [skills[place] for place in sorted(np.argsort(-need, kind="stable")[:MOST_SKILLS].tolist())]
    rows = np.arange(len(shown))
    figure = Figure(figsize=(10, 1.0 + 0.36 * len(shown)), dpi=200, layout="constrained")
    axes = figure.subplots()
    left = np.zeros(len(shown))
    for state in ASSESSED:
        share = np.nan_to_num([skill.share(state) for skill in shown])
        bars = axes.barh(rows, share, 0.66, left, color=state.colour, label=state.caption(criteria))
        labels = [f"{part:.0%}" if part >= LEAST_LABELLED else "" for part in share]
        axes.bar_label(bars, labels, label_type="center", color="black", fontsize=9)
        left += share
    fonts = families_for("".join([*criteria.words, *(skill.name for skill in shown)]))
    axes.set_yticks(rows, [_shortened(skill.name) for skill in shown], parse_math=False, family=fonts)
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(length=0, pad=8, labelcolor=ink)
    axes.spines[:].set_visible(False)
    some = f", in the {len(shown)} skills that most need practice" if len(shown) < len(skills) else ""
    axes.set_xlabel(f"Share of the students assessed{some}", color=ink)
    legend = figure.legend(
        loc="outside upper right", ncols=len(ASSESSED), frameon=False, labelcolor=ink, prop={"family": fonts}
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    picture = BytesIO()
    figure.savefig(picture, format="png", transparent=True, facecolor=paper)
    return picture.getvalue()


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
