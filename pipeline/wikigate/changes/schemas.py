"""The published JSON Schemas. `python -m wikigate.changes.schemas` writes them from the models."""

import json

from wikigate.changes.plan import Plan
from wikigate.changes.record import Record
from wikigate.contract.load import SCHEMA_FOLDER
from wikigate.contract.model import Contract


def published_schemas() -> dict[str, str]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{form.__name__.lower()}.schema.json": json.dumps(
            dialect | form.model_json_schema(), indent=2
        )
        + "\n"
        for form in (Contract, Plan, Record)
    }


if __name__ == "__main__":
    for name, text in published_schemas().items():
        (SCHEMA_FOLDER / name).write_text(text, encoding="utf-8")
