"""YAML that people write by hand, read into typed forms with mistakes named by key and line."""

import difflib
import json
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from wikigate.contract.yaml_text import read_yaml, yaml_mistake
from wikigate.errors import RefusedError, UsageError
from wikigate.sources.decoding import decode

# JSON spells an emoji as two escapes, which YAML does not accept.
_SURROGATE_PAIR = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_USUAL_CAUSES = {
    "\t": "Indent with spaces, not tabs.",
    "\u00a0": "Replace the no-break space with an ordinary one.",
    "```": "Remove the Markdown fence.",
}


class Form(BaseModel):
    """Keys match in any letter case; an unknown key is a mistake, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        matched = {_field_name(key): value for key, value in data.items()}
        if len(matched) < len(data):
            raise ValueError("a key is given twice, in different spellings; remove one")
        for key in matched.keys() - cls.model_fields.keys():
            raise UnknownKeyError(key, cls.model_fields)
        return matched


class UnknownKeyError(ValueError):
    def __init__(self, key: str, known: Collection[str]) -> None:
        close = difflib.get_close_matches(key, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"
        super().__init__(f"unknown key; {hint}")
        self.key = key


def _field_name(key: object) -> str:
    return str(key).strip().lower().replace("-", "_").replace(" ", "_")


class Mistake(NamedTuple):
    keys: tuple[str | int, ...]
    problem: str

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.keys)) or 'top level'}: {self.problem}"


FormT = TypeVar("FormT", bound=Form)


def _as_yaml(text: str) -> str:
    is_json = text.lstrip().startswith("{")
    return _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text) if is_json else text


def read_form(form: type[FormT], text: str, name: str, context: Any = None) -> FormT:
    try:
        return form.model_validate(read_yaml(_as_yaml(text)) or {}, context=context)
    except yaml.YAMLError as error:
        line, problem = yaml_mistake(error)
        near = text.split("\n")[max(line - 2, 0) : line]
        fixes = (fix for sign, fix in _USUAL_CAUSES.items() if any(sign in row for row in near))
        fix = next(fixes, "Check that line's indent, and quote any text that holds a colon.")
        raise UsageError(f"{name}:{line}: not valid YAML: {problem}. {fix}") from None
    except ValidationError as error:
        raise mistakes_in(text, name, explain(error)) from None


def saved_text(data: bytes, name: str) -> str:
    """Of a file as a person's editor saved it."""
    try:
        return decode(data)
    except RefusedError as refusal:
        raise UsageError(f"{name}: {refusal}") from None


def read_saved_form(form: type[FormT], data: bytes, name: str, context: Any = None) -> FormT:
    return read_form(form, saved_text(data, name), name, context)


def mistakes_in(text: str, name: str, mistakes: Sequence[Mistake]) -> UsageError:
    """Each on a line of its own, after the name and the line that it is found at."""
    root = yaml.compose(_as_yaml(text), yaml.CBaseLoader)
    return UsageError("\n".join(f"{name}:{_line_of(root, one.keys)}: {one}" for one in mistakes))


def explain(error: ValidationError) -> list[Mistake]:
    """The first few mistakes, in plain words."""
    mistakes = []
    for detail in error.errors()[:10]:
        keys, cause = detail["loc"], detail.get("ctx", {}).get("error")
        if isinstance(cause, UnknownKeyError):
            keys += (cause.key,)
        problem = {
            "missing": "is required; add it",
            "model_type": "should be a set of `key: value` lines",
            "tuple_type": "should be a list, such as [a, b]",
        }.get(detail["type"], str(cause or detail["msg"]))
        mistakes.append(Mistake(keys, problem))
    return mistakes


def _line_of(node: yaml.Node | None, keys: Sequence[str | int]) -> int:
    line = 0
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            found = [pair for pair in node.value if _field_name(pair[0].value) == _field_name(key)]
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
            found = [(item, item) for item in node.value[key : key + 1]]
        else:
            break
        if not found:
            break
        line, node = found[0][0].start_mark.line, found[0][1]
    return line + 1
