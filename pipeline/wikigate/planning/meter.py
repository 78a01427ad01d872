"""Counts what a piece of work spends, and stops it before it passes the contract's limits."""

from wikigate.changes.record import Usage
from wikigate.contract.model import Contract
from wikigate.errors import RefusedError
from wikigate.planning.replies import Replies


def estimate_tokens(text: str) -> int:
    """About four characters a token in English, and one in Chinese."""
    return (len(text) + 3 * (len(text.encode("utf-8", "replace")) - len(text)) // 2) // 4 + 1


def exceeded_budget(usage: Usage, contract: Contract) -> str | None:
    limits = contract.limits
    if usage.tokens > limits.tokens:
        return f"limits.tokens ({limits.tokens:,})"
    if limits.cost and (usage.cost or 0) > limits.cost:
        return f"limits.cost ({limits.cost:g})"
    return None


class Meter:
    """`replies` holds calls that an earlier run finished and paid for."""

    def __init__(self, contract: Contract, replies: Replies | None = None) -> None:
        self._contract, self.replies = contract, replies
        self.usage = Usage()

    def require(self, input_tokens: int) -> None:
        """Replies are assumed to be half as long as prompts."""
        expected = self.usage + self._call(input_tokens, input_tokens // 2, 0)
        if limit := exceeded_budget(expected, self._contract):
            raise RefusedError(
                f"The next model call would bring this change to about {expected.tokens:,} tokens "
                f"and pass {limit}. Raise that limit in the contract."
            )

    def add(self, input_tokens: int, output_tokens: int, seconds: float) -> None:
        self.usage += self._call(input_tokens, output_tokens, seconds)

    def spent_since(self, before: Usage) -> tuple[int, int, float]:
        """What `add` takes."""
        return (
            self.usage.input_tokens - before.input_tokens,
            self.usage.output_tokens - before.output_tokens,
            self.usage.seconds - before.seconds,
        )

    def _call(self, input_tokens: int, output_tokens: int, seconds: float) -> Usage:
        return Usage(
            calls=1,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            seconds=seconds,
            cost=self._contract.cost_of(input_tokens, output_tokens),
        )
