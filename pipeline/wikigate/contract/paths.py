"""Where the contract lives. Apart from its model, so that finding one imports no validator."""

CONTRACT_PATH = "schema/contract.yaml"
CHANGELOG_PATH = "schema/CHANGELOG.md"
