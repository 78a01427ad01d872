"""A small wiki written by hand, on which lint finds nothing."""

from tests.support.team import Team, wikigate
from wikigate.sources.evidence import blob_id

SOURCE = "Northwind Freight requires 90 days' written notice.\n"
CLAIM = f"{SOURCE.strip()}[^terms] [¶](../.evidence/terms.md.txt#L2)"
ALDER, BIRCH, INDEX, LOG = (
    "wiki/entities/alder.md",
    "wiki/entities/birch.md",
    "wiki/entities/index.md",
    "wiki/log.md",
)


def entity(title, body="", more=""):
    fields = f"type: Entity\ntitle: {title}\ndescription: About {title}.\n{more}"
    return f"---\n{fields}---\n\n# {title}\n\n{body}\n"


_URL = "resource: https://example.com/trees\n"
SOUND = {
    "schema/contract.yaml": "version: 1\ntags: [tree]\nlimits: {page_words: 300}\n",
    "raw/terms.md": SOURCE,
    "wiki/.evidence/terms.md.txt": f"@source raw/terms.md {blob_id(SOURCE.encode())}\n{SOURCE}",
    "wiki/index.md": '---\nokf_version: "0.2"\n---\n\n# Contents\n\n* [All](entities/index.md)\n',
    LOG: "# Log\n\n## 2026-02-01\n\n* Second.\n\n## 2026-01-01\n\n* First.\n",
    INDEX: "# Entities\n\n"
    + "".join(
        f"* [{n}]({n.lower()}.md) - About {n}.\n" for n in ("Alder", "Birch", "Cedar", "Elm")
    ),
    ALDER: entity(
        "Alder",
        f"{CLAIM}\n\n## Old growth\n\n[^terms]: Terms",
        "tags: [tree]\ngenerated: {by: wikigate/1.0, at: 2026-01-01T09:00:00Z}\n"
        "sources:\n  - {id: terms, resource: ../../raw/terms.md, title: Terms}\n",
    ),
    BIRCH: entity("Birch", "See [Alder](alder.md#old-growth).\n\nEND", _URL),
    "wiki/entities/cedar.md": entity("Cedar", "[Birch](birch.md)", _URL),
    "wiki/entities/elm.md": entity("Elm", "", _URL),
}


def sound_wiki(root):
    folder = Team(root)
    folder.write(SOUND)
    return folder


def findings(root, *options):
    return wikigate("lint", root, "--output", "json", *options, code=None).json["findings"]


def rules(root, *options):
    return {finding["rule"] for finding in findings(root, *options)}
