"""The result of a rule, and how several results add up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Status = Literal["supported", "doubtful", "unsupported"]


@dataclass(frozen=True)
class ClaimCheck:
    """`reasons` are sentences for a reviewer; a supported claim has none."""

    status: Status
    reasons: tuple[str, ...] = ()


def doubt(reason: str) -> ClaimCheck:
    return ClaimCheck("doubtful", (reason,))


def reject(reason: str) -> ClaimCheck:
    return ClaimCheck("unsupported", (reason,))


def worst(checks: Iterable[ClaimCheck]) -> ClaimCheck:
    """The gravest status among `checks`, with the reasons for that status alone."""
    found = list(checks)
    for status in ("unsupported", "doubtful"):
        reasons = [reason for check in found if check.status == status for reason in check.reasons]
        if reasons:
            return ClaimCheck(status, tuple(dict.fromkeys(reasons)))
    return ClaimCheck("supported")
