"""Random wikis under random reorganisations, judged by a reading that shares no code with them."""

import posixpath
import re
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from wikigate.changes.apply import apply
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.errors import RefusedError
from wikigate.finding import errors_in
from wikigate.workflows.proposing.branching import new_record
from wikigate.workflows.standing.workspace import Workspace

FACTS = [f"Depot {name} holds {n} pallets." for n, name in enumerate("ABCDEFGH", 11)]
PATHS = ["wiki/entities/alpha.md", "wiki/entities/beta.md", "wiki/concepts/gamma.md"]
HEADINGS = ["History", "Stock", "Staff"]


def random_page(random, path):
    """Pages use the same footnote labels for different sources."""
    labels = dict(zip(random.sample(["a", "b"], 2), ["one", "two"], strict=True))
    title = posixpath.basename(path)[:-3].title()

    def claim():
        number, label = random.randrange(len(FACTS)), random.choice(sorted(labels))
        return f"{FACTS[number]}[^{label}] [¶](../.evidence/{labels[label]}.md.txt#L{number + 2})"

    def block():
        token = f"note{random.randrange(10**6)}"
        other = posixpath.relpath(random.choice(PATHS), posixpath.dirname(path))
        return random.choice(
            [
                "\n".join(claim() for _ in range(random.randint(1, 6))),
                claim(),
                f"Ada's {token} on [it]({other}{random.choice(['', '#stock'])}),\nwrapped.",
                f"> [!WARNING]\n> Sources disagree.\n> - {claim()}\n> - {claim()}",
                f"{claim()}\n\n```\n{token} [^a]\n\n## not a heading\n```",
                f"* {claim()}\n* {token}\n\n  continued",
                f"### Detail\n\n| a | b |\n|---|---|\n| {token} | [[beta]] |",
            ]
        )

    parts = [f"# {title}", block()]
    for heading in random.choices(HEADINGS, k=random.randint(1, 4)):
        parts += [f"## {heading}", *(block() for _ in range(random.randint(1, 2)))]
    parts.append("\n".join(f"[^{k}]: [{v}](../../raw/{v}.md)" for k, v in labels.items()))
    sources = "".join(f"  - {{id: {k}, resource: ../../raw/{v}.md}}\n" for k, v in labels.items())
    kind = "Entity" if "entities" in path else "Concept"
    text = f"---\ntype: {kind}\ntitle: {title}\ndescription: A page.\nsources:\n{sources}---\n\n"
    text += "\n\n".join(parts) + "\n"
    return text.replace("\n", random.choice(["\n", "\n", "\r\n"])).encode()


def holdings(tree):
    """Each claim with each of its citations and its footnote's source, and people's words."""
    cited, written = set(), Counter()
    for path in (path for path in tree.files("wiki") if path.endswith(".md")):
        text = tree.read(path).decode()
        notes = dict(re.findall(r"^\[\^([\w-]+)\]: \[(\w+)\]", text, re.MULTILINE))
        for fact, marks in re.findall(r"(Depot \w holds \d+ pallets\.)(.*)", text):
            for label, target in re.findall(r"\[\^([\w-]+)\] \[¶\]\((\S+?)\)", marks):
                place = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
                cited.add((fact, notes[label], place))
        written.update(re.findall(r"note\d+|Sources disagree|not a heading|continued", text))
        for target in re.findall(r"\[it\]\(([^)#]+)", text):
            place = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            assert b"Merged into" not in tree.read(place)
    return cited, written


def random_operation(random, workspace, tree, step):
    pages = sorted(filter(workspace.layout.is_page, tree.files("wiki")))
    page, other = random.sample(pages, 2)
    fields = random.choice(
        [
            {"action": "merge", "other": other},
            {"action": "merge", "other": other},
            {"action": "split", "title": f"Part {step}", "sections": [random.choice(HEADINGS)]},
            {"action": "split", "title": "Stock", "sections": ["Stock"], "type": "Concept"},
            {"action": "rename", "title": f"Name {step}"},
            {"action": "retire", "other": random.choice(["", other])},
            {"action": "tidy"},
            {"action": "link", "relation": "follows", "other": other},
        ]
    )
    return Reorganisation(page=page, **fields)


def test_no_claim_citation_or_sentence_is_lost(team):
    team.commit(
        {f"raw/{name}.md": "\n\n".join(FACTS) + f"\n\nReport {name}.\n" for name in ("one", "two")}
    )
    workspace, done = Workspace.open(team.root), Counter()
    evidence = {
        f"wiki/.evidence/{name}.md.txt": workspace.reader.from_tree(
            workspace.snapshot, f"raw/{name}.md"
        )
        .serialize()
        .encode()
        for name in ("one", "two")
    }

    @settings(max_examples=20)
    @given(st.integers(0, 2**32))
    def check(seed):
        random = Random(seed)
        pages = {path: random_page(random, path) for path in PATHS}
        tree = workspace.repository.edited(workspace.snapshot, evidence | pages)
        expected = holdings(tree)
        for step in range(4):
            operation = random_operation(random, workspace, tree, step)
            record = new_record(workspace, "page", f"step-{step}", operation=operation)
            try:
                edits = apply(workspace.catalog(tree), workspace.contract, record, {}).edits
            except RefusedError:
                continue
            base, tree = tree, workspace.repository.edited(tree, edits)
            assert holdings(tree) == expected
            assert errors_in(workspace.gate(base, tree)) == [], operation
            done[operation.action] += 1

    check()
    assert set(done) == {"merge", "split", "rename", "retire", "tidy", "link"}
