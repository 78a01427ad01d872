"""Sources come, change and go while people review and edit, in any order. The wiki keeps up.

WIKIGATE_TEST_STORIES sets how many histories are tried, and WIKIGATE_TEST_SEED which.
"""

import os
import re
import shutil
import sys
from collections import Counter
from itertools import count
from pathlib import Path

from hypothesis import Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.expected import NEEDS_WORK, Expected, Sentence
from tests.support.team import Team

SUBJECTS = ("Alder Mill", "Birch Farm")
TOPICS = [(subject, goods) for subject in SUBJECTS for goods in ("oats", "rye", "wool")]
MOST_SOURCES = 4
SAID = re.compile(r"(\w+ \w+) (stores|now stores) (\d+) sacks of (\w+)\.")
CITED = re.compile(r"\]\(\.\./\.evidence/(\S+)\.txt#L(\d+)\)")
DISPUTE = re.compile(r"(?m)^> \[!(?:WARNING|NOTE)\]\n(?:>.*\n)+")

# Seeded by Hypothesis, but even-handed: its own choices favour the first of any list.
chances = st.randoms(use_true_random=True)


def sentences_in(text):
    return [Sentence(who, goods, int(figure)) for who, _, figure, goods in SAID.findall(text)]


def page_of(sentence):
    return f"wiki/entities/{sentence.subject.lower().replace(' ', '-')}.md"


def has_sources(story):
    return bool(story.expected.raw)


def has_open_changes(story):
    return bool(story.expected.open())


def has_claims_to_review(story):
    return any(change.planned - change.dropped for change in story.expected.open().values())


class NotedTeam(Team):
    """A failure then shows what was done, which a rule's seed does not."""

    def run(self, *arguments, code=0):
        if arguments[0] != "status":
            note(f"    wikigate {' '.join(map(str, arguments))}")
        return super().run(*arguments, code=code)

    def commit(self, files):
        said = {path: [s.figure for s in sentences_in(text or "")] for path, text in files.items()}
        note(f"    commit {said}")
        super().commit(files)


class Story(RuleBasedStateMachine):
    """Each rule acts on a real repository, and tells `expected` what was done."""

    def __init__(self, folder):
        super().__init__()
        shutil.rmtree(folder, ignore_errors=True)
        # None is round, since the rules let 110 stand for 113.
        self.folder, self.numbers = folder, (n for n in count(101) if n % 5)
        self.team, self.expected = NotedTeam.start(folder / "first"), Expected()
        self.team.git("init", "-q", "--bare", "--initial-branch=main", folder / "remote.git")
        self.team.git("remote", "add", "origin", folder / "remote.git")
        self.versions = []

    @initialize(chance=chances)
    def begin(self, chance):
        for _ in range(2):
            self.save({f"raw/s{next(self.numbers)}.txt": self.grown((), 3, chance)})
        self.ingest()
        self.accept(max(self.expected.open()))

    # Sources

    def grown(self, version, by, chance):
        """A new sentence may repeat another source's, or give another figure for its topic."""
        free = [topic for topic in TOPICS if topic not in {sentence[:2] for sentence in version}]
        known = sorted({sentence for _, said in self.versions for sentence in said})
        grown = list(version)
        for topic in chance.sample(free, min(by, len(free))):
            old = [sentence for sentence in known if sentence[:2] == topic]
            is_repeat = old and chance.random() < 0.35
            new = chance.choice(old) if is_repeat else Sentence(*topic, next(self.numbers))
            grown.insert(chance.randint(0, len(grown)), new)
        return tuple(grown)

    def source(self, chance):
        """Most often the one last touched, so that each goes through a lot."""
        recent = [path for path, _ in self.versions if path in self.expected.raw]
        path = recent[-1] if chance.random() < 0.6 else chance.choice(recent)
        return path, self.expected.raw[path]

    def save(self, sources, chance=None):
        """With `chance`, the story may go straight on to an ingest and a merge."""
        texts = {path: "\n\n".join(map(str, said)) or None for path, said in sources.items()}
        self.team.commit(texts)
        self.expected.raw = {p: said for p, said in (self.expected.raw | sources).items() if said}
        self.versions += [(path, said) for path, said in sources.items() if said]
        if chance and chance.random() < 0.8:
            self.ingest()
            for branch, change in self.expected.open().items():
                if change.path in sources and chance.random() < 0.6:
                    self.accept(branch)
                    break

    @precondition(lambda story: len(story.expected.raw) < MOST_SOURCES)
    @rule(chance=chances)
    def add(self, chance):
        self.save({f"raw/s{next(self.numbers)}.txt": self.grown((), 3, chance)}, chance)

    @precondition(has_sources)
    @rule(chance=chances)
    def correct(self, chance):
        path, _ = self.source(chance)
        for _ in range(chance.randint(1, 2)):
            old = self.expected.raw[path]
            kept = chance.sample(old, max(len(old) - chance.randint(0, 1), 1))
            if (new := self.grown(kept, chance.randint(0, 1), chance)) != old:
                self.save({path: new}, chance)

    @precondition(has_sources)
    @rule(chance=chances)
    def rename(self, chance):
        path, said = self.source(chance)
        folder = chance.choice(["raw", "raw/old"])
        self.save({path: (), f"{folder}/s{next(self.numbers)}.txt": said}, chance)

    @precondition(has_sources)
    @rule(chance=chances)
    def remove(self, chance):
        self.save({self.source(chance)[0]: ()}, chance)

    @precondition(lambda story: set(story.versions) - story.expected.raw.items())
    @rule(chance=chances)
    def restore_an_earlier_version(self, chance):
        earlier = [version for version in self.versions if version not in self.expected.raw.items()]
        # Best of all is one whose change was superseded, and may come back to life.
        waiting = {(change.path, change.version) for change in self.expected.waiting.values()}
        path, said = chance.choice([one for one in earlier if one in waiting] or earlier[-3:])
        self.save({path: said}, chance)

    # Proposing

    def propose(self, paths, *arguments):
        wanted = {path: self.expected.proposal(path) for path in paths}
        for change in self.team.json("ingest", *arguments)["changes"]:
            (source,) = change["record"]["sources"]
            self.expected.waiting[change["branch"]] = wanted.pop(source["path"])
        assert not wanted

    @rule()
    def ingest(self):
        self.propose([path for path, now in self.expected.states().items() if now in NEEDS_WORK])

    @precondition(lambda story: "rejected" in story.expected.states().values())
    @rule(chance=chances)
    def ingest_a_rejected_source(self, chance):
        path = chance.choice([p for p, now in self.expected.states().items() if now == "rejected"])
        self.propose([path], self.team.root / path)

    def propose_undoing(self, branch):
        undoing, changes = self.expected.undoing(branch), self.team.json("undo", branch)["changes"]
        known = [b for b, other in self.expected.open().items() if other.undoes is undoing.undoes]
        (proposed,) = known + [change["branch"] for change in changes]
        self.expected.waiting.setdefault(proposed, undoing)
        return proposed

    @precondition(lambda story: story.expected.undoable())
    @rule(chance=chances)
    def undo(self, chance):
        proposed = self.propose_undoing(chance.choice(sorted(self.expected.undoable())))
        if chance.random() < 0.5:
            self.accept(proposed)

    # Reviewing

    def under_review(self, chance, dropped=False):
        """An open change's branch, the change, and one of its sentences."""
        choices = [
            (branch, change, sentence)
            for branch, change in sorted(self.expected.open().items())
            for sentence in sorted(change.dropped if dropped else change.planned - change.dropped)
        ]
        return chance.choice(choices)

    def id_of(self, branch, sentence):
        report = self.team.json("review", branch)
        claims = [claim for page in report["pages"] for claim in page["claims"]]
        return next(
            claim["id"]
            for claim in claims + report["left_out"]
            if sentences_in(claim["text"]) == [sentence]
        )

    @precondition(has_claims_to_review)
    @rule(chance=chances)
    def drop(self, chance):
        branch, change, sentence = self.under_review(chance)
        self.team.run("drop", branch, self.id_of(branch, sentence))
        change.dropped.add(sentence)

    @precondition(lambda story: any(change.dropped for change in story.expected.open().values()))
    @rule(chance=chances)
    def keep(self, chance):
        branch, change, sentence = self.under_review(chance, dropped=True)
        self.team.run("keep", branch, self.id_of(branch, sentence))
        change.dropped.remove(sentence)

    @precondition(has_claims_to_review)
    @rule(chance=chances)
    def prefer(self, chance):
        branch, *_ = self.under_review(chance)
        for new in self.team.json("review", branch)["contradictions"][:1]:
            self.team.run("prefer", branch, chance.choice([new, new["other"]])["id"])

    def edit(self, path, sentence, reword):
        """Rewords or deletes a claim that cites only this source. False if there is none."""
        text = self.team.read(page_of(sentence))
        for line in re.findall(r"(?m)^.*\n(?:>   \*\(.*\n)?", text):
            cited = [f"raw/{source}" for source, _ in CITED.findall(line)]
            if str(sentence) in line and cited == [path]:
                new = line.replace(" stores ", " now stores ") if reword else ""
                self.team.commit({page_of(sentence): text.replace(line, new)})
                return True
        return False

    @precondition(has_claims_to_review)
    @rule(chance=chances, reword=st.booleans())
    def edit_on_the_branch(self, chance, reword):
        branch, change, sentence = self.under_review(chance)
        self.team.git("switch", "-q", branch)
        if self.edit(change.path, sentence, reword):
            (change.reworded if reword else change.dropped).add(sentence)
        self.team.git("switch", "-q", "main")

    @precondition(lambda story: story.expected.standing)
    @rule(chance=chances, reword=st.booleans())
    def edit_on_main(self, chance, reword):
        key = chance.choice(sorted(self.expected.standing))
        is_disputed = key[1] in sentences_in("".join(self.disputes()))
        if reword and self.edit(*key, reword):
            self.expected.reworded.add(key)
        elif not reword and not is_disputed and self.edit(*key, reword):
            del self.expected.standing[key]
            self.expected.reworded.discard(key)

    @precondition(lambda story: story.expected.standing)
    @rule(chance=chances)
    def write_on_main(self, chance):
        path = page_of(chance.choice(sorted(self.expected.standing))[1])
        remark = f"Ask Priya about door {next(self.numbers)}."
        text = re.sub(r"(?m)^# .*\n", rf"\g<0>\n{remark}\n", self.team.read(path))
        self.team.commit({path: text})
        self.expected.remarks.append(remark)

    # Deciding

    @precondition(has_open_changes)
    @rule(chance=chances)
    def merge(self, chance):
        self.accept(chance.choice(sorted(self.expected.open())))

    def accept(self, branch):
        change, before = self.expected.waiting[branch], set(self.expected.standing)
        self.team.run("merge", branch)
        self.expected.merge(branch)
        stayed = {sentence for _, sentence in before & self.expected.standing.keys()}
        shown = sentences_in("".join(self.disputes()))
        for new in change.planned - change.dropped - stayed:
            assert new in shown or not any(map(new.contradicts, stayed)), "a hidden disagreement"

    @precondition(has_open_changes)
    @rule(chance=chances)
    def reject(self, chance):
        branch = chance.choice(sorted(self.expected.open()))
        self.team.run("reject", branch)
        self.expected.reject(branch)

    @precondition(lambda story: story.expected.waiting)
    @rule()
    def refresh(self):
        self.team.run("refresh")
        self.expected.waiting = self.expected.open()
        for branch in self.expected.waiting:
            here = self.team.git("branch", "--list", branch)
            tip = branch if here else f"origin/{branch}"
            self.team.run("check", "main", tip)
            # It fails on a conflict, which would keep GitHub from merging.
            self.team.git("merge-tree", "--write-tree", "main", tip)

    # What must change nothing

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"]) / "wikigate")

    @rule()
    def go_on_in_a_fresh_clone(self):
        self.team.git("push", "-q", "--all", "origin")
        clone = self.folder / f"clone-{next(self.numbers)}"
        self.team.git("clone", "-q", self.folder / "remote.git", clone)
        self.team = NotedTeam(clone)

    # What must hold

    def subject_pages(self):
        return [file.read_text() for file in sorted(self.team.root.glob("wiki/entities/*.md"))]

    def disputes(self):
        return DISPUTE.findall("".join(self.subject_pages()))

    def check_claims(self):
        found, reworded, wordings = Counter(), set(), Counter()
        lines = "".join(text.partition("\n# ")[2] for text in self.subject_pages()).splitlines()
        for line in filter(SAID.search, lines):
            (sentence,), cited = sentences_in(line), CITED.findall(line)
            assert cited, line
            wordings[SAID.search(line)[0]] += 1
            for source, number in cited:
                evidence = self.team.read(f"wiki/.evidence/{source}.txt").splitlines()
                assert evidence[int(number) - 1] == str(sentence)
                found[f"raw/{source}", sentence] += 1
                reworded |= {(f"raw/{source}", sentence)} if "now stores" in line else set()
        assert found == dict.fromkeys(self.expected.standing, 1)
        assert self.expected.reworded <= reworded
        assert set(wordings.values()) <= {1}
        assert [remark for remark in self.expected.remarks if remark not in lines] == []
        for first, *others in map(sentences_in, self.disputes()):
            assert any(map(first.contradicts, others))

    def check_status(self):
        status = self.team.json("status")
        assert {s["path"]: s["state"] for s in status["sources"]} == self.expected.states()
        assert {change["branch"]: change["state"] for change in status["changes"]} == {
            branch: "open" if self.expected.is_open(change) else "superseded"
            for branch, change in self.expected.waiting.items()
        }
        assert status["warnings"] == []

    @invariant()
    def the_wiki_is_as_expected(self):
        self.check_claims()
        self.check_status()
        entries = re.findall(r"(?m)^\* \*\*", self.team.read("wiki/log.md"))
        records = list(self.team.root.glob("wiki/.changes/*"))
        assert len(entries) == len(records) == len(self.expected.merged)

    def teardown(self):
        """Whatever happened, the work that is left can be finished, and undone."""
        if sys.exception():
            return
        self.ingest()
        while waiting := sorted(self.expected.open()):
            self.accept(waiting[0])
            self.ingest()
        self.the_wiki_is_as_expected()
        for branch in sorted(self.expected.undoable())[:1]:
            self.accept(self.propose_undoing(branch))
        self.the_wiki_is_as_expected()
        self.team.assert_sound()


def test_the_wiki_follows_any_history(tmp_path, model):
    stories = int(os.environ.get("WIKIGATE_TEST_STORIES", 5))
    start = seed(int(os.environ.get("WIKIGATE_TEST_SEED", 0)))(lambda: Story(tmp_path / "story"))
    run_state_machine_as_test(
        start,
        settings=settings(max_examples=stories, stateful_step_count=25, phases=[Phase.generate]),
    )
