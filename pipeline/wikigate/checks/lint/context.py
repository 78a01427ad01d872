"""The wiki under inspection, with what several rules need read once."""

from functools import cached_property
from typing import TYPE_CHECKING

from wikigate.checks.lint.policy import Policy
from wikigate.errors import RefusedError
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import claim_id
from wikigate.wiki.evidence import evidence_at
from wikigate.wiki.layout import Layout
from wikigate.wiki.markup import plain
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikigate.contract.model import Contract


class Context:
    def __init__(
        self, snapshot: Snapshot, layout: Layout, contract: "Contract | Policy | None"
    ) -> None:
        self.snapshot, self.layout = snapshot, layout
        self.policy: Policy | None = None
        if contract is not None:
            self.policy = contract if isinstance(contract, Policy) else Policy.of(contract)
        self._evidence: dict[str, Evidence | None] = {}
        self._pages: dict[str, Page | None] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        return self.snapshot.files(self.layout.wiki)

    def evidence(self, path: str) -> Evidence | None:
        if path not in self._evidence:
            is_evidence = self.layout.is_evidence(path)
            self._evidence[path] = evidence_at(self.snapshot, path) if is_evidence else None
        return self._evidence[path]

    def page(self, path: str) -> Page | None:
        if path not in self._pages:
            self._pages[path] = Page.read(self.snapshot, path, self.layout)
        return self._pages[path]

    @cached_property
    def overrides(self) -> set[tuple[str, str]]:
        records = self.snapshot.files(self.layout.records_folder)
        return {claim for path in records for claim in kept_claims(self.snapshot, path)}


def kept_claims(snapshot: Snapshot, record: str) -> list[tuple[str, str]]:
    """The id and quote hash of each claim that a named person restored."""
    if b"kept_by" not in (snapshot.read(record) or b""):
        return []
    from wikigate.changes.record import read_record

    try:
        claims = [claim for *_, claim in read_record(snapshot, record).claims()]
    except RefusedError:
        return []
    # A page's claim goes by what its wording shows, which older records spell out with wikilinks.
    return [
        (claim_id(text), claim.quote_hash)
        for claim in claims
        if claim.kept_by
        for text in {claim.text, plain(claim.markdown) or claim.text}
    ]
