"""Reviewers' `/wiki …` comments. One counts until a reply names it, so lost events do no harm."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wikigate.changes.report import LABEL_PREFIX
from wikigate.contract.forms import Form
from wikigate.forges.github.models import Comment
from wikigate.phrases import clipped
from wikigate.workflows.github.session import Session, as_text
from wikigate.workflows.github.status_issue import find_status_issue

AMENDMENTS = ("drop", "keep", "prefer", "revise")
_COMMAND = re.compile(r"\s*/wiki(?!\S)[ \t]*(\S*)(.*)", re.IGNORECASE | re.DOTALL)
_ANSWERED = re.compile(r"<!-- wikigate answers (\d{1,20}) -->")
_ANSWERS_PER_COMMENT = 20
_USAGE = (
    "Write /wiki drop ID, /wiki keep ID, /wiki prefer ID, /wiki revise INSTRUCTION, /wiki merge "
    "or /wiki retry, one to a comment."
)


@dataclass(frozen=True)
class Command:
    """`branch` is empty on the status issue. `objection` says why it will not be carried out."""

    comment: Comment
    number: int
    branch: str
    verb: str
    subject: str
    objection: str


class Answer(Form):
    is_done: bool
    text: str


def unanswered(session: Session) -> list[Command]:
    """Oldest first, from the open changes' pull requests and the status issue."""
    github = session.github
    # A locked conversation takes no answer, so its commands would be carried out on every run.
    threads = {pull.number: branch for branch, pull in session.pulls.items() if not pull.is_locked}
    if issue := find_status_issue(session):
        threads[issue.number] = ""
    commands = [
        command
        for number, comments in github.threads(threads, LABEL_PREFIX).items()
        for command in _in_thread(comments, number, threads[number], github.may_write)
    ]
    return sorted(commands, key=lambda command: command.comment.id)


def _in_thread(
    comments: list[Comment], number: int, branch: str, may_write: Callable[[str], bool | None]
) -> Iterator[Command]:
    answered = _answered(comments, may_write)
    for comment in comments:
        match = _COMMAND.match(comment.body)
        if match and not comment.is_bot and comment.id not in answered:
            verb, rest = match[1].lower(), match[2]
            # Replies by mail carry a signature and the quoted thread.
            subject = (rest if verb == "revise" else rest.partition("\n")[0]).strip()
            objection = _objection(comment, branch, verb, subject, may_write(comment.author))
            yield Command(comment, number, branch, verb, subject, objection)


def _answered(comments: list[Comment], may_write: Callable[[str], bool | None]) -> set[int]:
    return {
        int(found)
        for comment in comments
        for found in _ANSWERED.findall(comment.body)
        if comment.is_bot or may_write(comment.author)
    }


def _objection(
    comment: Comment, branch: str, verb: str, subject: str, may_write: bool | None
) -> str:
    if not may_write:
        return "Only people with write access to this repository can give commands."
    if comment.is_edited:
        return "That comment was edited, and anyone with write access can edit it. Write a new one."
    is_several = any(map(_COMMAND.match, comment.body.strip().splitlines()[1:]))
    if verb not in (*AMENDMENTS, "merge", "retry") or is_several or (verb == "merge" and subject):
        return _USAGE
    if verb != "retry" and not branch:
        return "Write this on the change's pull request. Only /wiki retry works here."
    return ""


def reply(session: Session, thread: Sequence[Command], answers: Mapping[int, Answer]) -> None:
    """One comment answers a thread's commands, since GitHub rations comments."""
    # Another run may have answered since the commands were read.
    answered = _answered(session.github.comments(thread[0].number), session.github.may_write)
    texts = [
        _worded(command, answers[command.comment.id])
        for command in thread
        if command.comment.id not in answered
    ]
    for start in range(0, len(texts), _ANSWERS_PER_COMMENT):
        text = "\n\n".join(texts[start : start + _ANSWERS_PER_COMMENT])
        session.github.comment(thread[0].number, text)


def _worded(command: Command, answer: Answer) -> str:
    asked = clipped(f"/wiki {command.verb} {command.subject}", 200)
    quote = as_text(f"{command.comment.author}: {asked}")
    return f"> {quote}\n\n{as_text(answer.text)}\n\n<!-- wikigate answers {command.comment.id} -->"
