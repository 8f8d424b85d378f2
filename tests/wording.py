from cdm_desktop.reports.notices import sentences


def said(responses):
    """Return the notices of some responses, or of a reading, in words."""
    return sentences(responses.notices, responses.students)
