"""reStructuredText, as docutils parses it, with the roles and directives of Sphinx as plain text.

docutils keeps both in global tables, so this only ever runs confined.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en

from wikigate.sources.decoding import decode
from wikigate.sources.document import COMMENTS, PICTURES, Document
from wikigate.sources.lettering.characters import subscript, superscript
from wikigate.sources.lettering.counters import counter_text
from wikigate.sources.tables.cells import Cell, grid_of

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "warning_stream": False,
    "halt_level": 5,
    "line_length_limit": 100_000,
    "doctitle_xform": False,
    "docinfo_xform": False,
}
_OWN_ROLES = {"sup", "superscript", "sub", "subscript", "math", "code", "literal", "pep", "rfc"}
_OWN_DIRECTIVES = {"replace", "unicode", "table", "list-table", "csv-table"}
_CODE = {"code", "code-block", "sourcecode", "doctest", "math", "parsed-literal", "productionlist"}
_SETTING = {"contents", "currentmodule", "default-role", "highlight", "index", "role", "sectnum"}
_LEFT_OUT = {
    "image": PICTURES,
    "figure": PICTURES,
    "toctree": "the table of contents",
    "raw": "embedded markup",
    **dict.fromkeys(["include", "literalinclude"], "included files"),
}
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_COUNTERS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}


def read(data: bytes, document: Document) -> None:
    text = document.redacted(decode(data))
    # No other directive of docutils runs: some read files, the network or the clock.
    named = re.findall(r"\.\. +([\w.+:-]{1,80}) ?::", text.lower())
    for name in {*named, *en.directives} - _OWN_DIRECTIVES:
        directives.register_directive(name, _AnyDirective)
    for name in set(re.findall(r":([\w.+:-]{1,80}):`", text.lower())) - _OWN_ROLES:
        roles.register_local_role(name, _any_role)
    _write(publish_doctree(text, settings_overrides=_SETTINGS), document)


def _any_role(_name: str, _raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    """`the title <target>` shows its title."""
    return [nodes.Text(re.sub(r"^[~!]|(?<=\S)\s<[^<>]*>$", "", text))], []


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        first, *others = map(str.strip, self.block_text.splitlines())
        start, options = int(not first.endswith("::")), len([*takewhile(_OPTION.match, others)])
        argument, body = self.content[:start], self.content[start + options :]
        if name in _CODE:
            return [nodes.literal_block("", "\n".join(argument + body if name == "math" else body))]
        if name in _SETTING:
            return []
        note = [nodes.inline(left_out=_LEFT_OUT[name])] if name in _LEFT_OUT else []
        if note and name != "figure":
            return [*note]
        content = nodes.container()
        self.state.nested_parse(body if note else argument + body, self.content_offset, content)
        # The name carries the meaning of `.. deprecated:: 3.1` or `.. warning::`.
        if content.children and isinstance(opening := content[0], nodes.paragraph):
            opening.insert(0, nodes.Text(f"{name.rpartition(':')[2].capitalize()}: "))
        return [*note, *content.children]


def _write(node: nodes.Node, document: Document, label: str | None = None) -> None:
    """`label` is the number of the list item that the node opens."""
    if isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        document.heading(_depth(node), _text(node, document))
    elif isinstance(node, nodes.literal_block | nodes.doctest_block):
        document.code(node.astext())
    elif isinstance(node, nodes.tgroup):
        rows = [row for part in node.children for row in part.children]
        header = sum(isinstance(row.parent, nodes.thead) for row in rows)
        document.table(grid_of(_cells(row, document) for row in rows), header or None)
    elif isinstance(node, nodes.system_message):
        # What could not be parsed stands in the error, and nowhere else.
        for unparsed in (block.astext() for block in node.findall(nodes.literal_block)):
            document.code(unparsed if node["level"] > 2 or unparsed.startswith("..") else "")
    elif isinstance(node, nodes.field | nodes.option_list_item):
        document.paragraph(": ".join(_text(part, document) for part in node.children))
    elif isinstance(node, nodes.TextElement) and label is not None:
        document.item(_text(node, document), label)
    elif isinstance(node, nodes.TextElement):
        document.paragraph(_text(node, document))
    else:
        for child, own_label in _labelled(node):
            _write(child, document, label if own_label is None else own_label)
            label = None


def _labelled(parent: nodes.Node) -> Iterator[tuple[nodes.Node, str | None]]:
    children = list(parent.children)
    if isinstance(parent, nodes.enumerated_list):
        style = _COUNTERS.get(parent["enumtype"], "1")
        for number, item in enumerate(children, parent.get("start", 1)):
            yield item, parent["prefix"] + counter_text(number, style) + parent["suffix"]
    elif children and isinstance(children[0], nodes.label):
        for index, child in enumerate(children[1:]):
            yield child, None if index else f"[{children[0].astext()}]"
    else:
        label = "" if isinstance(parent, nodes.bullet_list) else None
        yield from ((child, label) for child in children)


def _depth(node: nodes.Node) -> int:
    return isinstance(node, nodes.section) + _depth(node.parent) if node.parent else 0


def _cells(row: nodes.Node, document: Document) -> Iterator[Cell]:
    for entry in row.children:
        assert isinstance(entry, nodes.entry)
        columns, rows = (entry.get(f"more{kind}", 0) + 1 for kind in ("cols", "rows"))
        yield Cell(_text(entry, document), columns, rows)


def _text(node: nodes.Node, document: Document) -> str:
    if not isinstance(node, nodes.Element):
        return node.astext()
    if isinstance(node, nodes.comment) or node.get("left_out"):
        document.leave_out(node.get("left_out", COMMENTS))
        return ""
    if isinstance(node, nodes.substitution_definition | nodes.system_message):
        return ""
    joint = "" if isinstance(node, nodes.TextElement) else "\n"
    text = joint.join(_text(child, document) for child in node.children)
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return f"[{text}]"
    if isinstance(node, nodes.superscript):
        return superscript(text)
    return subscript(text) if isinstance(node, nodes.subscript) else text
