"""Every layout. The platforms are tried in order, and evidence chooses among the general shapes."""

from cdm_desktop.importing.layouts import (
    blocks,
    canvas,
    canvas_new_quizzes,
    google_forms,
    gradescope,
    kahoot,
    log,
    microsoft_forms,
    moodle,
    plain,
    zipgrade,
)

PLATFORMS = tuple(
    module.LAYOUT
    for module in (
        zipgrade,
        moodle,
        canvas,
        canvas_new_quizzes,
        google_forms,
        microsoft_forms,
        gradescope,
        kahoot,
    )
)
SHAPES = (log.LAYOUT, blocks.LAYOUT, plain.LAYOUT)
"""The more particular a shape is, the earlier it comes. The last takes any table."""
