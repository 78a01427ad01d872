"""Reading a contract, and the default one that ships with the package."""

from collections.abc import Collection
from pathlib import Path

from wikigate.contract.forms import read_saved_form
from wikigate.contract.model import CONTRACT_PATH, Contract

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout keeps it at the top.
SCHEMA_FOLDER = _PACKAGE / "schema"
if not SCHEMA_FOLDER.is_dir():
    SCHEMA_FOLDER = _PACKAGE.parents[1] / "schema"


def parse_contract(data: bytes, known_rules: Collection[str]) -> Contract:
    return read_saved_form(Contract, data, CONTRACT_PATH, {"rules": known_rules})


def default_contract() -> Contract:
    return Contract(version=1)
