"""Every layout, in the order in which they are tried. The last takes any table."""

from cdm_desktop.importing.layouts import (
    canvas,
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
    module.LAYOUT for module in (zipgrade, moodle, canvas, google_forms, microsoft_forms, gradescope, kahoot)
)
LAYOUTS = (*PLATFORMS, log.LAYOUT, plain.LAYOUT)
