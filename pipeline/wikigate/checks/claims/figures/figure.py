"""A figure, and when two of them agree."""

import math
from dataclasses import dataclass

from wikigate.checks.claims.figures.units import Unit, same_unit

_CALENDAR_PARTS = frozenset({"month", "day", "weekday", "clock"})


@dataclass(frozen=True)
class Figure:
    """A number, or one `part` of a date. `bound` is "over", "under", "about" or empty."""

    text: str
    start: int
    end: int
    values: tuple[float, ...]
    unit: Unit | None = None
    part: str = ""
    step: float = 1
    bound: str = ""
    weak: bool = False
    spelled: bool = False

    @property
    def kind(self) -> str:
        """Figures of one kind can take each other's place."""
        return self.part or (self.unit.dimension if self.unit else "count")

    @property
    def may_be_counted(self) -> bool:
        """ "The two parties" can be true of a source that never says two."""
        return self.spelled and self.kind == "count" and self.values[0] <= 4

    @property
    def keys(self) -> set[tuple[str, float]]:
        """What to look up to learn whether a source has this figure in some spelling."""
        scope = self.part if self.part in _CALENDAR_PARTS else ""
        keys = {(scope, abs(value)) for value in self.values}
        if self.unit and self.unit.size:
            keys.add((self.unit.dimension, round(self.values[0] * self.unit.size, 6)))
        return keys

    def same_amount(self, other: "Figure") -> bool:
        """Units aside."""
        if self.part != other.part and {self.part, other.part} & _CALENDAR_PARTS:
            return False
        return not set(self.values).isdisjoint(other.values)

    def equals(self, other: "Figure") -> bool:
        if self.unit is None or other.unit is None or same_unit(self.unit, other.unit):
            return self.same_amount(other)
        converted = self._in_my_unit(other)
        if converted is None:
            return False
        # A conversion is rounded to the digits shown.
        allowed = min(self.step / 2, 0.03 * abs(converted))
        return math.isclose(self.values[0], converted, abs_tol=allowed)

    def rounds(self, other: "Figure") -> bool:
        """Whether this is `other` with fewer digits, as "over 300" is for 312."""
        exact = self._in_my_unit(other)
        if exact is None or self.part or other.part:
            return False
        if self.step <= other.step and self.unit == other.unit:
            return False
        gap = exact - self.values[0]
        if self.bound in ("over", "under"):
            return 0 <= (gap if self.bound == "over" else -gap) < min(self.step, abs(exact) / 4)
        return abs(gap) <= min(self.step / 2, abs(exact) / 10)

    def _in_my_unit(self, other: "Figure") -> float | None:
        if self.unit == other.unit:
            return other.values[0]
        if self.unit and other.unit and self.kind == other.kind:
            convertible = self.unit.size and other.unit.size
            return other.values[0] * other.unit.size / self.unit.size if convertible else None
        return None
