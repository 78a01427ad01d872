"""`site`, `metrics` and `eval` at 100 and 10,000 pages. Run: python -m benchmarks.site

Each command runs in a process of its own, so its CPU time includes starting up. The wiki is
generated: a source to every ten pages, and on each page ten cited claims that link to other pages.
"""

import json
import os
import random
import subprocess
import sys
from itertools import accumulate

from benchmarks.scratch import new_wiki
from tests.support.team import Team
from wikigate.sources.evidence import blob_id

SIZES = (100, 10_000)
QUESTIONS = 50
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def generated(size: int) -> dict[str, str]:
    chance = random.Random(size)
    words = sorted({"".join(chance.choices(SYLLABLES, k=3)) for _ in range(40_000)})
    chance.shuffle(words)
    # A few words are common and most are rare, as in real text.
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    names = [word.title() for word in words[-size:]]
    files, questions = {}, []
    for first in range(0, size, 10):
        source, lines = f"s{first}.md", []
        for name in names[first : first + 10]:
            page = ["---", "type: Entity", f"title: {name}", f"description: About {name}.", "---"]
            for other in chance.sample(names, 10):
                goods = " ".join(chance.choices(words, cum_weights=weights, k=8))
                start = f"{name} sent {chance.randrange(2, 999)} crates of {goods} to"
                lines.append(f"{start} {other}.")
                mark = f"[^s] [¶](../.evidence/{source}.txt#L{len(lines) + 1})"
                page.append(f"{start} [{other}]({other}.md).{mark}")
            files[f"wiki/entities/{name}.md"] = "\n".join([*page, "", f"[^s]: {source}\n"])
            questions.append({"question": f"Who sent {goods}?", "source": source, "pages": name})
        files[f"raw/{source}"] = text = "\n".join(lines) + "\n"
        header = f"@source raw/{source} {blob_id(text.encode())}\n"
        files[f"wiki/.evidence/{source}.txt"] = header + text
    files["wiki/entities/index.md"] = "# Entities\n\n" + "".join(
        f"* [{n}]({n}.md)\n" for n in names
    )
    files["schema/questions.yaml"] = json.dumps({"questions": chance.sample(questions, QUESTIONS)})
    return files


def measure(team: Team, *arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "wikigate", "-C", str(team.root), *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"wikigate {' '.join(arguments)} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def at_size(size: int) -> dict[str, tuple[float, float]]:
    with new_wiki() as team:
        team.commit(generated(size))
        team.git("switch", "-qc", "contract")
        team.write({"schema/CHANGELOG.md": "## Version 2\n"})
        team.set_contract(version=2)
        team.git("switch", "-q", "main")
        return {
            "site": measure(team, "site"),
            "metrics": measure(team, "metrics"),
            "eval, no index yet": measure(team, "eval"),
            "eval": measure(team, "eval"),
            "check, a contract change": measure(team, "check", "main", "contract"),
        }


if __name__ == "__main__":
    small, large = map(at_size, SIZES)
    print(f"| Command | {SIZES[0]:,} pages | {SIZES[1]:,} pages | Ratio | Peak memory |")
    print("|---|---|---|---|---|")
    for name, (seconds, megabytes) in large.items():
        times = f"{small[name][0]:.2f} s | {seconds:.1f} s | {seconds / small[name][0]:.0f}"
        print(f"| `{name}` | {times} | {megabytes:.0f} MB |")
