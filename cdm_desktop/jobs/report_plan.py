"""Which files an order comes to, given what the folder holds already."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.assessments.sent import SentPage
from cdm_desktop.domain.errors import InputError
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.order import INDEX, OFFICE, Bundle, Order, bundles
from cdm_desktop.reports.page_contents import repr_checksum
from cdm_desktop.reports.sent import Ledger

_KINDS = ("pdf", "xlsx")


@dataclass(frozen=True)
class ReportPlan:
    order: Order
    bundles: list[Bundle]
    """The classes' files, with those of every family that the folder is to hold."""
    pages: dict[int, SentPage]
    """Those families' pages, by row, less any that stays as it was sent by an earlier rule."""
    stamps: dict[str, int]
    """A checksum of what each file says, by its path in the folder."""
    kept: frozenset[str] = field(default_factory=frozenset)
    """The files that are there already, and still true."""
    held_classes: frozenset[ClassResult] = field(default_factory=frozenset)
    """The classes that get a workbook, but no page."""

    def fresh(self, bundle: Bundle) -> list[int]:
        """Return the rows of the children whose pages have to be written."""
        return [row for row, stem in bundle.families.items() if f"{stem}.pdf" not in self.kept]

    def without(self, rows: frozenset[int], classes: frozenset[ClassResult]) -> ReportPlan:
        """Return the plan with no new page for these children and classes. Files that are still true stay."""
        stamps, found = dict(self.stamps), []
        for bundle in self.bundles:
            gone, printed = rows.intersection(self.fresh(bundle)), f"{bundle.for_printer}.pdf"
            found.append(
                replace(bundle, families={r: s for r, s in bundle.families.items() if r not in gone})
            )
            # A stamp that no whole plan has makes the next update write what is missing now.
            if bundle.group in classes or not rows.isdisjoint(bundle.families):
                stamps |= {name: repr_checksum(self.stamps[name]) for name in (printed, INDEX)}
        pages = {row: page for row, page in self.pages.items() if row not in rows}
        return replace(self, bundles=found, pages=pages, stamps=stamps, held_classes=classes)


def plan(cohort: Cohort, ledger: Ledger, order: Order, earlier: Mapping[str, int]) -> ReportPlan:
    """Return the files to write and to keep. `earlier` gives the stamp of each report in the folder."""
    if not order.changed:
        found = bundles(cohort, order)
        return ReportPlan(order, found, ledger.pages(_rows(found)), _stamps(cohort, found, ledger.stamp))
    if not cohort.test.assessment.sent:
        raise InputError("The project has no record of any family page. Write all the reports first.")
    due = (*order.corrections(ledger), *ledger.waiting)
    wanted = {row for row in due if order.rows is None or row in order.rows}
    known, found = set(earlier.values()), []
    tops = {name.partition("/")[0] for name in earlier}
    for bundle in bundles(cohort, Order()):
        # A child stays in the folder, even if the page was since printed anew or has another name.
        held = {
            row: stem
            for row, stem in bundle.families.items()
            if row in wanted or f"{stem}.pdf" in earlier or ledger.stamp_as_sent(row) in known
        }
        if held or f"{bundle.report}.xlsx" in earlier:
            found.append(replace(bundle, families=held))
    staying = {
        row: stem
        for bundle in found
        for row, stem in bundle.families.items()
        if row not in wanted
        and {earlier.get(f"{stem}.{kind}") for kind in _KINDS} == {ledger.stamp_as_sent(row)}
    }
    stamps = _stamps(
        cohort, found, lambda row: ledger.stamp_as_sent(row) if row in staying else ledger.stamp(row)
    )
    kept = {f"{stem}.{kind}" for stem in staying.values() for kind in _KINDS}
    for bundle in found:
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
    # In its class's file for the printer, a page redrawn by the new rule would be an unasked-for correction.
    drawn = [row for row in _rows(found) if not (row in staying and row in ledger.by_rule)]
    pages = ledger.pages(drawn, ledger.changed | ledger.by_rule)
    return ReportPlan(order, found, pages, stamps, frozenset(kept))


def _rows(found: list[Bundle]) -> list[int]:
    return [row for bundle in found for row in bundle.families]


def _stamps(cohort: Cohort, found: list[Bundle], stamp: Callable[[int], int]) -> dict[str, int]:
    stamps: dict[str, int] = {}
    for bundle in found:
        own = {stem: stamp(row) for row, stem in bundle.families.items()}
        stamps |= {f"{stem}.{kind}": each for stem, each in own.items() for kind in _KINDS}
        stamps[f"{bundle.for_printer}.pdf"] = repr_checksum(*own.values())
    # The index stands for the reports on groups, which also show probabilities and absent students.
    stamps[INDEX] = repr_checksum(stamps, cohort.responses.students, cohort.mastery.tobytes())
    return stamps
