"""A wiki's health figures. One that cannot be worked out has no value, and says why."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from statistics import median
from typing import Literal

from wikigate.phrases import counted
from wikigate.reading.health.inventory import Inventory, Merged
from wikigate.reading.health.question_log import Asked
from wikigate.wiki.page import Page

_CITATION_RULES = ("missing-evidence", "undefined-footnote")
_DUPLICATE_RULES = ("duplicate-title", "duplicate-alias", "duplicate-slug")
UNSUPPORTED_RULES = ("claim-mismatch", "missing-evidence")
_DAY = 86_400
_NO_CLAIMS = "No claim cites lines of evidence."
_NO_QUESTIONS = "No question has been put to `wikigate ask` on this machine."


@dataclass(frozen=True)
class Figure:
    """`detail` gives the counts behind the value, or the reason why there is none."""

    name: str
    label: str
    unit: Literal["share", "days", "money", "tokens"]
    value: float | None = None
    detail: str = ""

    @property
    def shown(self) -> str:
        if self.value is None:
            return "unknown"
        if self.unit == "share":
            # Rounding must not turn "nearly" into "all" or "none".
            share = min(max(self.value, 0.001), 0.999) if 0 < self.value < 1 else self.value
            return f"{share:.1%}".replace(".0%", "%")
        if self.unit == "money":
            return f"{self.value:,.{4 if 0 < self.value < 1 else 2}f}"
        return counted(round(self.value), self.unit.removesuffix("s"))

    def unknown(self, reason: str) -> "Figure":
        return replace(self, detail=reason)

    def known(self, value: float, detail: str) -> "Figure":
        return replace(self, value=value, detail=detail)

    def share(self, part: int, whole: int, noun: str, otherwise: str) -> "Figure":
        if not whole:
            return self.unknown(otherwise)
        return self.known(part / whole, f"{part:,} of {counted(whole, noun)}.")


@dataclass(frozen=True)
class Background:
    """What git and the forge know beyond the wiki's files. Changes go by name.

    `outdated_since` is by evidence path, and `caveat` says what may be missing.
    """

    declined: Collection[str] = ()
    merged_elsewhere: Collection[str] = ()
    outdated_since: Mapping[str, datetime] = field(default_factory=dict)
    caveat: str = ""


def wiki_figures(inventory: Inventory, background: Background | None) -> list[Figure]:
    pages = inventory.pages.keys()
    duplicates = len(inventory.paths(*_DUPLICATE_RULES) & pages)
    orphans = len(inventory.paths("orphan"))
    return [
        _citation_resolution(inventory),
        _unsupported_claims(inventory),
        Figure("duplicate_page_rate", "Duplicate pages", "share").share(
            duplicates, len(pages), "page", "There are no pages."
        ),
        Figure("orphan_rate", "Orphan pages", "share").share(
            orphans, len(pages), "page", "There are no pages."
        ),
        _stale_claim_age(inventory, background),
        *_change_figures(inventory, background),
    ]


def question_figures(inventory: Inventory, questions: Sequence[Asked]) -> list[Figure]:
    """These come from the local log, so nothing that is published holds them."""
    missed = sum(not asked.found for asked in questions)
    misses = Figure("query_miss_rate", "Questions missed", "share")
    reuse = Figure("promotion_reuse", "Promotions reused", "share")
    filed = {
        path for path, facts in inventory.pages.items() if _is_synthesis(inventory, facts.type)
    }
    cited = filed & {path for asked in questions for path in asked.pages}
    return [
        misses.share(missed, len(questions), "question", _NO_QUESTIONS),
        reuse.unknown(_NO_QUESTIONS)
        if filed and not questions
        else reuse.share(len(cited), len(filed), "synthesis page", "No answer has been promoted."),
    ]


def _is_synthesis(inventory: Inventory, page_type: str) -> bool:
    kind = inventory.policy and inventory.policy.types.get(page_type.casefold())
    return (kind[1] if kind else page_type.casefold()) == "synthesis"


def _citation_resolution(inventory: Inventory) -> Figure:
    broken, total, resolved = set(inventory.rows(*_CITATION_RULES)), 0, 0
    # `^[file.md:21-26]` cannot be followed in a wiki that came without its sources.
    survey, has_sources = inventory.survey, inventory.snapshot.exists(inventory.layout.sources)
    for path, facts in inventory.pages.items():
        citing = {*facts.claim_rows, *facts.footnoted_rows}
        for (row, kind, _, _), found in zip(facts.pointers, survey.targets(path), strict=True):
            if kind == "citation" and (found or has_sources):
                citing.add(row)
                broken |= set() if found else {(path, row)}
        total += len(citing)
        resolved += sum((path, row) not in broken for row in citing) if broken else len(citing)
    figure = Figure("citation_resolution", "Citations that resolve", "share")
    otherwise = "No page has a citation that can be followed."
    return figure.share(resolved, total, "citing line", otherwise)


def _unsupported_claims(inventory: Inventory) -> Figure:
    pages = inventory.pages
    claims = sum(len(facts.claim_rows) for facts in pages.values())
    doubted = inventory.rows(*UNSUPPORTED_RULES)
    failed = sum(path in pages and row in pages[path].claim_rows for path, row in doubted)
    figure = Figure("unsupported_claim_rate", "Unsupported claims", "share")
    return figure.share(failed, claims, "claim", _NO_CLAIMS)


def _evidence_by_statement(inventory: Inventory, path: str) -> list[set[str]]:
    """In a wiki that cites no lines, every sentence counts."""
    page = Page.read(inventory.snapshot, path, inventory.layout)
    statements = page.claims or page.remarks if page else []
    return [{cited.evidence for cited in statement.citations} for statement in statements]


def _stale_claim_age(inventory: Inventory, background: Background | None) -> Figure:
    figure, now = Figure("stale_claim_age", "Age of stale claims", "days"), datetime.now(UTC)
    since = background.outdated_since if background else {}
    days, total = [], 0
    for path, facts in inventory.pages.items():
        if not facts.stale_after and inventory.outdated.isdisjoint(facts.evidence):
            total += len(facts.claim_rows)
            continue
        expired = [at for at in (facts.stale_after or ())[1:] if at <= now.timestamp()]
        read = partial(_evidence_by_statement, inventory, path)
        for cited in inventory.survey.derived("statements", path, read):
            total += 1
            outdated = cited & inventory.outdated
            if undated := [evidence for evidence in outdated if evidence not in since]:
                source = inventory.layout.source_of(min(undated))
                return figure.unknown(f"The git history here does not show when {source} changed.")
            if starts := [*expired, *(since[evidence].timestamp() for evidence in outdated)]:
                days.append(int(max(now.timestamp() - min(starts), 0) // _DAY))
    if not total:
        return figure.unknown("No claim cites lines of evidence, and no page has `stale_after`.")
    if not days:
        return figure.known(0, f"None of {counted(total, 'claim')} is stale.")
    oldest = counted(max(days), "day")
    detail = f"The median for {len(days):,} of {counted(total, 'claim')}; the oldest is {oldest}."
    return figure.known(median(days), detail)


def _change_figures(inventory: Inventory, background: Background | None) -> list[Figure]:
    rate = Figure("accepted_diff_rate", "Changes accepted", "share")
    cost = Figure("cost_per_accepted_update", "Cost per accepted change", "money")
    tokens = Figure("tokens_per_accepted_update", "Tokens per accepted change", "tokens")
    if damaged := [path for path, record in inventory.records.items() if record is None]:
        return [one.unknown(f"{min(damaged)} cannot be read.") for one in (rate, cost, tokens)]
    records = [*filter(None, inventory.records.values())]
    undone = {record_id for record in records for record_id in record.undoes}
    standing = [record for record in records if not record.undoes and record.id not in undone]
    if background is None:
        rate = rate.unknown("Rejections are known only in a clone of a wikigate repository.")
    else:
        declined = {
            *background.declined,
            *(record.name for record in records if record.id in undone),
        }
        unseen = set(background.merged_elsewhere) - declined - {record.name for record in records}
        accepted = len({record.name for record in standing} | unseen)
        rate = rate.share(accepted, accepted + len(declined), "decided change", "None is decided.")
        rate = replace(rate, detail=f"{rate.detail} {background.caveat}".strip())
    return [rate, *_spending(cost, tokens, records, len(standing))]


def _spending(cost: Figure, tokens: Figure, records: list[Merged], accepted: int) -> list[Figure]:
    if not accepted:
        return [one.unknown("No accepted change has a record.") for one in (cost, tokens)]
    detail = f"Over {counted(accepted, 'change')}; rejected ones leave no record of spending."
    tokens = tokens.known(sum(record.tokens for record in records) / accepted, detail)
    if unpriced := sum(record.cost is None and record.tokens > 0 for record in records):
        reason = f"The contract had no `prices` for {counted(unpriced, 'change')}."
        return [cost.unknown(reason), tokens]
    return [cost.known(sum(record.cost or 0 for record in records) / accepted, detail), tokens]
