"""Sources come, change and go while changes are reviewed in any order; the wiki follows them."""

import os
import random
import re

import pytest

SUBJECTS = ["Alder Mill", "Birch Farm", "Cedar Yard"]
GOODS = ["oats", "rye", "barley", "wool"]
STEPS = 14


class Story:
    """Acts at random, and keeps what each source says and which sentences a reviewer dropped."""

    def __init__(self, team, seed):
        self.team, self.chance = team, random.Random(seed)
        self.sources, self.dropped, self.written = {}, set(), 0

    def sentence(self):
        self.written += 1
        subject, goods = self.chance.choice(SUBJECTS), self.chance.choice(GOODS)
        # The same goods with another figure make a contradiction.
        return f"{subject} stores {100 + self.written} sacks of {goods}."

    def save(self, path, sentences):
        self.sources[path] = sentences
        self.team.commit({path: "\n\n".join(sentences)})

    def add(self):
        self.save(f"raw/s{self.written}.txt", [self.sentence() for _ in range(3)])

    def correct(self):
        path = self.chance.choice(sorted(self.sources))
        self.save(path, [self.sentence(), *self.chance.sample(self.sources[path], 2)])

    def remove(self):
        path = self.chance.choice(sorted(self.sources))
        del self.sources[path]
        self.team.commit({path: None})

    def rename(self):
        path = self.chance.choice(sorted(self.sources))
        self.team.write({path: None})
        self.save(path.replace(".txt", "x.txt"), self.sources.pop(path))

    def open_changes(self):
        self.team.run("refresh")
        self.team.run("ingest")
        return sorted(change["branch"] for change in self.team.json("status")["changes"])

    def merge(self):
        for branch in self.open_changes()[:: self.chance.choice([1, -1])][:1]:
            self.team.run("merge", branch)

    def drop(self):
        for branch in self.open_changes()[:1]:
            pages = self.team.json("review", branch)["pages"]
            for claim in [c for page in pages for c in page["claims"] if c["effect"] == "added"][
                :1
            ]:
                self.team.run("drop", branch, claim["id"])
                self.dropped.add(claim["text"])

    def step(self):
        edits = [self.correct, self.correct, self.remove, self.rename] if self.sources else []
        self.chance.choice(
            [self.add, self.add, self.merge, self.merge, self.merge, self.drop, *edits]
        )()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WIKIGATE_TEST_STORIES", 4))))
def test_the_wiki_ends_up_saying_what_the_sources_say(team, model, seed):
    story = Story(team, seed)
    for _ in range(STEPS):
        story.step()
    while story.open_changes():
        story.merge()
    filed = re.findall(
        r"(?:Alder|Birch|Cedar) \w+ \w+ \d+ sacks of \w+\.", "".join(team.pages().values())
    )
    said = {sentence for sentences in story.sources.values() for sentence in sentences}
    assert said - story.dropped <= set(filed) <= said
    assert len(filed) == len(set(filed))
    assert set(team.states().values()) <= {"ingested"}
    team.assert_sound()
