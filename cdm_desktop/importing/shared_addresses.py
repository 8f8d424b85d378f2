"""Children who share an e-mail address, such as a parent's, so that it cannot stand in for an ID."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.names import name_key, names_agree

_LARGEST_FAMILY = 12
"""Past this many names the address is a teacher's, and comparing every pair would take too long."""


def shared_addresses(
    names: Sequence[str], emails: Sequence[str], rows: Integers
) -> Iterator[tuple[list[list[int]], list[int]]]:
    """Yield, for each address that several children have among these rows, each child's rows in order.

    With them come the rows that could be more than one of those children's, such as a row with no name.
    """
    addresses = pd.Series([emails[row].lower() for row in rows.tolist()], rows, object)
    spellings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, address in addresses[addresses.duplicated(keep=False)].items():
        spellings[address][names[row]].append(row)
    for by_name in (each for each in spellings.values() if len(each) > 1):
        children: dict[str, list[int]] = {}
        unclear: list[int] = []
        small = len(by_name) <= _LARGEST_FAMILY
        # The fullest names come first, since "Ann Lee" may be short for "Ann May Lee" or for "Ann Joy Lee".
        for name in sorted(by_name, key=len, reverse=True):
            key = name if small else name_key(name)
            fitting = [child for child in children if names_agree(child, name)] if small or not name else []
            own = unclear if len(fitting) > 1 else children.setdefault(fitting[0] if fitting else key, [])
            own += by_name[name]
        if len(children) > 1:
            yield [sorted(own) for own in children.values()], unclear
