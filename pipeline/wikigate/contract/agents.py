"""The contract in prose, for coding agents."""

import re

from wikigate.contract.model import CONTRACT_PATH, OPERATION_MEANINGS, Contract
from wikigate.templating import templates

AGENTS_PATH = "AGENTS.md"
_BEGIN, _END = "<!-- wikigate:begin -->", "<!-- wikigate:end -->"


def with_agents_section(text: str, contract: Contract) -> str:
    """Whatever else the file says is kept."""
    template = templates("wikigate.contract").get_template("AGENTS.md.j2")
    section = template.render(
        c=contract,
        contract_path=CONTRACT_PATH,
        operations=[OPERATION_MEANINGS[operation] for operation in contract.operations.apply],
        begin=_BEGIN,
        end=_END,
    )
    replaced, count = re.subn(f"{_BEGIN}.*{_END}", lambda _: section, text, flags=re.DOTALL)
    return replaced if count else f"{text.rstrip()}\n\n{section}\n".lstrip()
