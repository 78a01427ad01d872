"""SRT and WebVTT: cues rejoined into sentences, each with its speaker and starting time."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.sentences import split_sentences
from wikigate.sources.wrapping import ends_sentence, join_lines

_TIME = r"(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME} *--> *{_TIME}")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]+)>")
_MARKUP = re.compile(r"</?(?:[a-z]{1,4}\b|\d\d:)[^<>]*>|\{\\[^{}]*\}")
_NAMED = re.compile(
    r"((?:[^\W\da-z][\w.'’-]{0,30},? ){0,3}[^\W\da-z][\w.'’-]{0,30}(?: \d+)?)(?:: |：)"
)
_NEW_TURN = re.compile(r"(?:>>|-) +")
_LONGEST_PAUSE = 4
_LONGEST_UNPUNCTUATED = 300


@dataclass(frozen=True)
class _Line:
    start: int
    speaker: str
    text: str
    opens_turn: bool


def read(data: bytes, document: Document) -> None:
    turn: list[_Line] = []
    unpunctuated = 0
    for line in _lines(decode(data), document):
        if turn and (line.opens_turn or unpunctuated > _LONGEST_UNPUNCTUATED):
            _write_turn(turn, document)
            turn, unpunctuated = [], 0
        turn.append(line)
        unpunctuated = 0 if re.search("[.!?。！？]", line.text) else unpunctuated + len(line.text)
    _write_turn(turn, document)


def _cues(text: str, document: Document) -> Iterator[tuple[int, int, list[str]]]:
    for block in re.split(r"\n\n+|\n[ \t]+\n(?=(?:\d+\n)?[\d:.,]+ *-->)", text):
        lines = block.split("\n")
        timings = [(i, match) for i, line in enumerate(lines) if (match := _TIMING.match(line))]
        if not timings and block.strip() and not block.startswith(("WEBVTT", "STYLE", "REGION")):
            document.leave_out("notes and other text outside the cues")
        for number, (index, timing) in enumerate(timings, 1):
            body = lines[index + 1 : timings[number][0] if number < len(timings) else None]
            if number < len(timings) and body and body[-1].strip().isdigit():
                body.pop()
            h, m, s, end_h, end_m, end_s = (int(part or 0) for part in timing.groups())
            yield h * 3600 + m * 60 + s, end_h * 3600 + end_m * 60 + end_s, body


def _lines(text: str, document: Document) -> Iterator[_Line]:
    # Automatic captions show each line again as the next one rolls in.
    is_rolling = bool(re.search(r"<\d\d:[\d:.]+><c>", text))
    speaker, previous, previous_end = "", "", 0
    for start, end, body in _cues(document.redacted(text), document):
        for index, raw in enumerate(body):
            line = html.unescape(_MARKUP.sub("", raw)).strip()
            if not line or (is_rolling and line == previous):
                continue
            opens_turn = start - previous_end > _LONGEST_PAUSE and ends_sentence(previous)
            previous, previous_end, last_speaker = line, end, speaker
            if dash := _NEW_TURN.match(line):
                line, speaker, opens_turn = line[dash.end() :], "", True
            if voice := _VOICE.search(raw):
                speaker = html.unescape(voice[1]).strip()
            elif named := _NAMED.match(line):
                line, speaker = line[named.end() :], named[1]
            elif index == 0 and opens_turn:
                speaker = ""
            yield _Line(start, speaker, line, opens_turn or speaker != last_speaker)


def _write_turn(turn: list[_Line], document: Document) -> None:
    def length(text: str) -> int:
        return len("".join(text.split()))

    ends = list(accumulate(length(line.text) for line in turn))
    done = 0
    for sentence in split_sentences(join_lines(line.text for line in turn)):
        line = turn[min(bisect_right(ends, done), len(turn) - 1)]
        done += length(sentence)
        minutes, seconds = divmod(line.start, 60)
        document.position("time", f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}")
        document.line(f"{line.speaker}: {sentence}" if line.speaker else sentence)
