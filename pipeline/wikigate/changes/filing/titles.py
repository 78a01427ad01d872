"""What a source is called, where no plan says."""

import posixpath
import re

from wikigate.sources.evidence import Evidence

_LINES_SEARCHED = 5
_LONGEST = 120
_NUMBERING = re.compile(
    r"^(?:(?:chapter|section|part|appendix) \w{1,4}[.:]|(?:\d{1,2}\.)+) +", re.I
)
_SENTENCE = re.compile(r"[.!?。！？][\"”’)]*$")
# Two to twelve words that are no sentence, table row, list item or field.
_BARE_TITLE = re.compile(r"[^\W\d_][^\s|:,;]*(?: [^\s|:,;]+){1,11}")


def source_titles(evidence: Evidence) -> list[str]:
    """The best first: a heading before any sentence, a first line like one, the file's name."""
    titles = []
    lines = [evidence.text(number) for number in evidence.citable()[:_LINES_SEARCHED]]
    for line in lines:
        if re.match(r"#+ ", line):
            titles += [_NUMBERING.sub("", line.lstrip("# ")), line.lstrip("# ")]
            break
        if _SENTENCE.search(line):
            break
    for line in lines[:1]:
        is_title = line[:1].isupper() and _BARE_TITLE.fullmatch(line) and not _SENTENCE.search(line)
        # One that runs on in lower case is the start of a sentence.
        if is_title and len(lines) > 1 and not lines[1][:1].islower():
            titles.append(line)
    name = " ".join(re.split(r"[\s_-]+", file_stem(evidence.path))).strip()
    from_name = name[:1].upper() + name[1:] or posixpath.basename(evidence.path)
    return [*(title for title in titles if 0 < len(title) <= _LONGEST), from_name]


def source_title(evidence: Evidence) -> str:
    return source_titles(evidence)[0]


def file_stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
