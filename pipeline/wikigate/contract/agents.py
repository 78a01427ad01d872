"""The contract in prose, for coding agents."""

import re

import jinja2

from wikigate.contract.model import CONTRACT_PATH, OPERATION_MEANINGS, Contract

AGENTS_PATH = "AGENTS.md"
_BEGIN, _END = "<!-- wikigate:begin -->", "<!-- wikigate:end -->"


def with_agents_section(text: str, contract: Contract) -> str:
    """Whatever else the file says is kept."""
    loader = jinja2.PackageLoader("wikigate.contract")
    environment = jinja2.Environment(
        loader=loader, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    section = environment.get_template("AGENTS.md.j2").render(
        c=contract,
        contract_path=CONTRACT_PATH,
        operations=[OPERATION_MEANINGS[operation] for operation in contract.operations.apply],
        begin=_BEGIN,
        end=_END,
    )
    replaced, count = re.subn(f"{_BEGIN}.*{_END}", lambda _: section, text, flags=re.DOTALL)
    return replaced if count else f"{text.rstrip()}\n\n{section}\n".lstrip()
