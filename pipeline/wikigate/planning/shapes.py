"""JSON Schemas in the subset that every compatible endpoint accepts: inlined, closed, unbounded."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}


def object_of(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def one_of(choices: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(choices)}


def sketch(schema: Schema) -> str:
    """The shape in few tokens, for the prompt: some servers never show the model its schema."""
    if "properties" in schema:
        fields = (f'"{key}": {sketch(value)}' for key, value in schema["properties"].items())
        return "{" + ", ".join(fields) + "}"
    if "items" in schema:
        return f"[{sketch(schema['items'])}]"
    return "|".join(f'"{choice}"' for choice in schema.get("enum", ())) or schema["type"]
