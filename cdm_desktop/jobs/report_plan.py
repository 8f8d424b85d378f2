"""Which files an order comes to, given what the folder holds already."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cdm_desktop.domain.assessments.sent import SentPage
from cdm_desktop.domain.errors import InputError
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.order import INDEX, OFFICE, Bundle, Order, bundles
from cdm_desktop.reports.sent import Ledger, checksum

_KINDS = ("pdf", "xlsx")


@dataclass(frozen=True)
class ReportPlan:
    order: Order
    bundles: list[Bundle]
    """The classes' files, with those of every family that the folder is to hold."""
    pages: dict[int, SentPage]
    """Those families' pages, by row."""
    stamps: dict[str, int]
    """A checksum of what each file says, by its path in the folder."""
    kept: frozenset[str] = field(default_factory=frozenset)
    """The files that are there already, and still true."""

    def fresh(self, bundle: Bundle) -> list[int]:
        """Return the rows of the children whose pages have to be written."""
        return [row for row, stem in bundle.families.items() if f"{stem}.pdf" not in self.kept]


def plan(cohort: Cohort, ledger: Ledger, order: Order, earlier: Mapping[str, int]) -> ReportPlan:
    """Return the files to write and to keep. `earlier` gives the stamp of each report in the folder."""
    if not order.changed:
        found = bundles(cohort, order)
        return ReportPlan(order, found, ledger.pages(_rows(found)), _stamps(cohort, ledger, found))
    if not cohort.test.assessment.sent:
        raise InputError("The project has no record of any family page. Write all the reports first.")
    wanted = {row for row in (*ledger.changed, *ledger.waiting) if order.rows is None or row in order.rows}
    known, found = set(earlier.values()), []
    tops = {name.partition("/")[0] for name in earlier}
    for bundle in bundles(cohort, Order()):
        # A child stays in the folder, even if the page was since printed anew or has another name.
        held = {
            row: stem
            for row, stem in bundle.families.items()
            if row in wanted or f"{stem}.pdf" in earlier or ledger.stamp(row) in known
        }
        if held or f"{bundle.report}.pdf" in earlier:
            found.append(replace(bundle, families=held))
    stamps, kept = _stamps(cohort, ledger, found), set()
    for bundle in found:
        for row, stem in bundle.families.items():
            names = [f"{stem}.{kind}" for kind in _KINDS]
            if row not in wanted and all(earlier.get(name) == stamps[name] for name in names):
                kept.update(names)
        name = f"{bundle.for_printer}.pdf"
        if earlier.get(name) == stamps[name] and wanted.isdisjoint(bundle.families):
            kept.add(name)
    order = replace(
        order,
        office=OFFICE in tops,
        schools="schools" in tops,
        classes="classes" in tops,
        families=True,
        rows=frozenset(row for bundle in found for row in bundle.group.rows.tolist()),
    )
    return ReportPlan(order, found, ledger.pages(_rows(found), ledger.changed), stamps, frozenset(kept))


def _rows(found: list[Bundle]) -> list[int]:
    return [row for bundle in found for row in bundle.families]


def _stamps(cohort: Cohort, ledger: Ledger, found: list[Bundle]) -> dict[str, int]:
    stamps: dict[str, int] = {}
    for bundle in found:
        own = {stem: ledger.stamp(row) for row, stem in bundle.families.items()}
        stamps |= {f"{stem}.{kind}": stamp for stem, stamp in own.items() for kind in _KINDS}
        stamps[f"{bundle.for_printer}.pdf"] = checksum(*own.values())
    # The index stands for the reports on groups, which also show probabilities and absent students.
    stamps[INDEX] = checksum(stamps, cohort.responses.students, cohort.mastery.tobytes())
    return stamps
