"""The counts behind the bar charts of the health page."""

from collections import Counter

from wikigate.reading.health.inventory import Inventory
from wikigate.reading.site.marks import TRUST
from wikigate.reading.site.outline import Entry

_BARS = 12


def charts(inventory: Inventory, pages: list[Entry]) -> dict[str, dict[str, int]]:
    marks = Counter(mark for page in pages for mark in page.marks)
    return {
        "Pages by trust": {mark.text: marks[mark] for mark in reversed(TRUST.values())},
        "Pages by type": _largest(Counter(page.type or "No type" for page in pages)),
        "Claims by when their source was filed": _claims_filed(inventory),
        "Lint findings": _largest(Counter(rule for rule, *_ in inventory.findings)),
    }


def _largest(counts: Counter[str]) -> dict[str, int]:
    ranked = counts.most_common()
    others = sum(count for _, count in ranked[_BARS:])
    return dict(ranked[:_BARS]) | ({"All others": others} if others else {})


def _claims_filed(inventory: Inventory) -> dict[str, int]:
    """By day, month or year, the finest that fits. A record's id starts with its day."""
    records = sorted(filter(None, inventory.records.values()), key=lambda record: record.id)
    days = {inventory.layout.evidence_of(path): r.id for r in reversed(records) for path in r.filed}
    claims = Counter(path for facts in inventory.pages.values() for path in facts.claim_evidence)
    filed = Counter[str]()
    for length in map(len, ("2000-01-01", "2000-01", "2000")):
        filed.clear()
        for evidence in claims.keys() & days.keys():
            filed[days[evidence][:length]] += claims[evidence]
        if len(filed) <= _BARS:
            break
    return dict(sorted(filed.items()))
