"""The plans of one pattern."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ._native import Handle, Plan, Sparse

MOST_PLANS = 16


class Entry(NamedTuple):
    plan: Plan
    constant: Sparse | None  # The matrix whose values the plan may have copied.


class Plans:
    """A plan holds scratch memory, so each stream has its own."""

    def __init__(self) -> None:
        self._eager: OrderedDict[tuple[int, Hashable], Entry] = OrderedDict()
        self._captured: dict[tuple[int, Hashable], Entry] = {}

    def get(self, stream: int, key: Hashable, make: Callable[[], Entry]) -> Plan:
        entry = self._eager.get((stream, key))
        if entry is None:
            entry = self._eager[stream, key] = make()
            if len(self._eager) > MOST_PLANS:
                self._eager.popitem(last=False)
        return entry.plan

    def for_capture(self, stream: int, key: Hashable) -> Plan | None:
        """A capture cannot make a plan, so it takes over one that any stream made, and keeps it for good."""
        if (stream, key) not in self._captured:
            maker = next((maker for maker, made_for in list(self._eager) if made_for == key), None)
            if maker is None:
                return None
            self._captured[stream, key] = self._eager.pop((maker, key))
        plan = self._captured[stream, key].plan
        plan.used_elsewhere = True
        return plan

    def update_values(self, handle: Handle) -> None:
        for (stream, _), (plan, constant) in [*self._eager.items(), *self._captured.items()]:
            if constant:
                plan.used_elsewhere |= stream != handle.stream
                plan.update_values(handle, constant)
