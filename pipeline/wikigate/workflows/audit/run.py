"""One audit: the rules on what changed, then a model on the likeliest suspicions, to a budget."""

import logging
from collections.abc import Sequence
from itertools import combinations

from wikigate.changes.observations import HEADINGS, Observation
from wikigate.changes.record import Audit
from wikigate.contract.model import Contract, Limits
from wikigate.errors import RefusedError, ServiceError
from wikigate.planning.auditing import INSTRUCTIONS, confirm, item_for
from wikigate.planning.meter import Meter
from wikigate.planning.model import Model, TooLongError
from wikigate.settings import setting
from wikigate.wiki.layout import short_hash
from wikigate.wiki.snapshot import Snapshot
from wikigate.workflows.audit.examining import Examination, Examiner
from wikigate.workflows.audit.memory import Memory
from wikigate.workflows.audit.subjects import missing_pages
from wikigate.workflows.standing.workspace import Workspace

progress = logging.getLogger(__name__)
_QUESTIONS_PER_CALL = 16


def budget(contract: Contract, tokens: int | None = None) -> Limits:
    return contract.limits.model_copy(update={"tokens": tokens or contract.audit.tokens})


def audit(
    workspace: Workspace,
    model: Model | None,
    limits: Limits,
    paths: Sequence[str] = (),
    snapshot: Snapshot | None = None,
) -> Audit:
    """Of the whole wiki, unless `paths` names pages. `limits` caps the tokens and the cost."""
    draft, contract = workspace.draft(snapshot), workspace.contract
    catalog, examiner = draft.catalog, Examiner(draft)
    repository = workspace.repository
    # The Action's clone has no remote, and a new folder each time.
    name = repository.origin_url or setting("GITHUB_REPOSITORY") or str(repository.common_folder)
    memory = Memory(name, contract.digest)
    pages = list(filter(examiner.is_audited, catalog.at(paths) if paths else catalog.pages()))
    # Subjects come first, so that a finding names them rather than a summary's copy.
    pages.sort(key=lambda page: not draft.is_subject(page))
    changed = [
        page
        for page in pages
        if (known := memory.pages.get(page.path)) is None
        or any(catalog.snapshot.version(path) != seen for path, seen in known.read.items())
    ]
    memory.pages |= {page.path: examiner.examine(page) for page in changed}
    examined = {page.path: memory.pages[page.path] for page in pages}
    findings, suspicions = _sorted_out(list(examined.values()))
    if not paths:
        memory.pages = examined
        findings += missing_pages((found.names for found in examined.values()), catalog)

    meter, failure = Meter(contract.model_copy(update={"limits": limits})), ""
    keys = [
        short_hash(model and model.name, INSTRUCTIONS, item_for(s), length=20) for s in suspicions
    ]
    asked = dict(zip(keys, suspicions, strict=True))
    try:
        if model:
            _ask(model, {k: s for k, s in asked.items() if k not in memory.answers}, meter, memory)
    except ServiceError as error:
        failure = str(error)
    finally:
        memory.save()
    confirmed = (found for key, found in asked.items() if memory.answers.get(key))
    findings += [found.model_copy(update={"by": model.name}) for found in confirmed if model]
    return Audit(
        pages=len(pages),
        unchanged=len(pages) - len(changed),
        findings=tuple(sorted(findings, key=lambda found: list(HEADINGS).index(found.kind))),
        waiting=sum(key not in memory.answers for key in asked),
        model=model.name if model else "",
        usage=meter.usage,
        failure=failure,
    )


def _sorted_out(examined: list[Examination]) -> tuple[list[Observation], list[Observation]]:
    """Findings, and suspicions with the likeliest first. What a page shows as disputed is known."""
    shown = {
        frozenset(pair)
        for found in examined
        for texts in found.disputes
        for pair in combinations(texts, 2)
    }
    distinct: dict[str, tuple[Observation, float]] = {}
    for observation, likelihood in (pair for found in examined for pair in found.observations):
        texts = frozenset(passage.text for passage in observation.passages)
        if texts not in shown and likelihood > distinct.get(observation.id, (None, 0))[1]:
            distinct[observation.id] = observation, likelihood
    ranked = sorted(distinct.values(), key=lambda pair: -pair[1])
    return [o for o, likely in ranked if likely == 1], [o for o, likely in ranked if likely < 1]


def _ask(model: Model, unasked: dict[str, Observation], meter: Meter, memory: Memory) -> None:
    """Calls get smaller when the budget or the model's context has no room for a full one."""
    keys, size, done = list(unasked), _QUESTIONS_PER_CALL, 0
    while size and (batch := keys[done : done + size]):
        try:
            answers = confirm(model, [unasked[key] for key in batch], meter)
        except (RefusedError, TooLongError) as error:
            size = len(batch) // 2
            if not size and isinstance(error, TooLongError):
                raise
        else:
            memory.answers |= dict(zip(batch, answers, strict=True))
            done += len(batch)
            progress.info("Audit: %d of %d suspicions settled", done, len(keys))
