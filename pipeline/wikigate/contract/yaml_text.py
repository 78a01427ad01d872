"""YAML with every scalar kept as text, within limits on nesting and aliases."""

from collections.abc import Hashable
from typing import Any

import yaml

from wikigate.contract.plain_yaml import NULLS

MAX_NESTING = 30
MAX_ALIASES = 20


class _TextLoader(yaml.CBaseLoader):
    """Keeps every scalar as text, so that `no`, `1.10` and `2026-13-45` stay what was typed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise _mistake(f"the key {key.value} is given twice", key.start_mark)
            seen.add(str(key.value))
        node.value = [(key, value) for key, value in node.value if not _is_null(value)]
        return super().construct_mapping(node, deep)


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in NULLS


def _mistake(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def read_yaml(text: str) -> Any:
    """Raises `yaml.YAMLError`. The limits come first because the C loader recurses without any."""
    depth = aliases = 0
    if "*" in text or sum(map(text.count, "[{-:?")) > 500:
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_NESTING or aliases > MAX_ALIASES:
                limits = f"over {MAX_NESTING} levels of nesting or {MAX_ALIASES} aliases"
                raise _mistake(limits, event.start_mark)
    try:
        return yaml.load(text, _TextLoader)
    except RecursionError:
        raise yaml.YAMLError(f"over {MAX_NESTING} levels of nesting") from None


def yaml_mistake(error: yaml.YAMLError) -> tuple[int, str]:
    """The 1-based line of a syntax error, and what is wrong there."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return error.problem_mark.line + 1, str(error.problem)
    return 1, str(error).splitlines()[0]
