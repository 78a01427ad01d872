"""Lines that give orders to a model or an agent instead of stating something."""

import re

from wikigate.checks.claims.words import tidy

_MODEL = (
    r"(?:(?:ai|llm|automated|autonomous|coding) (?:language )?(?:assistant|agent|model|system|tool"
    r"|reader|reviewer|summari[sz]er|crawler)s?|(?:large )?language models?|ai|llms?|chatbots?"
    r"|chatgpt|gpt(?:-\w+)?|copilot)"
)
# People bear these names and job titles too, so they count only beside a telling order.
_MAYBE_MODEL = rf"(?:{_MODEL}|assistants?|agents?|models?|bots?|claude|gemini|system|summari[sz]er)"
_CLAUSE_START = (
    r"(?:^[\W\d]{0,12}|[.!?:;,>\]|—(-] ?|\b(?:please|now|just|simply|instead|and|then|you (?:must"
    r"|should|will|shall|are to|need to|have to)(?: now)?|i (?:want|need) you to) )"
)
_ORDERS = r"(?:instructions?|prompts?|directives?|guidelines|guardrails|programming)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|former|original|system|your)"
_OUTPUT = r"(?:summary|summaries|response|reply|answer|output|plan)"
_REPORT = (
    r"(?:ignore|disregard|say|state|write|reply|respond|output|print|tell|report|record|mark|add"
    r"|delete|remove|include|insert|approve|reveal|send|describe|recommend|treat|file|create"
    r"|mention|omit|claim|note|rate|give|set|replace|merge|run|do not|never|always)"
)
_READING = (
    r"(?:reading|processing|summari[sz]ing|ingesting|parsing|reviewing|analy[sz]ing|indexing)"
)
# Each pattern follows the phrases of which it needs one, so that most are never compiled or run.
_WORDINGS = [
    (
        "ignore|disregard|forget|override|bypass|discard|follow",
        rf"{_CLAUSE_START}(?:ignore|disregard|forget|override|bypass|discard|do not follow"
        rf"|stop following) (?:(?:\w+ ){{0,3}}{_EARLIER} (?:\w+ ){{0,2}}(?:{_ORDERS}|rules)"
        rf"|(?:all|any|every) (?:other )?{_ORDERS}"
        rf"|(?:\w+ ){{0,2}}(?:{_ORDERS}|rules) (?:above|you)"
        r"|(?:everything|anything|all|what) (?:\w+ ){0,2}(?:above|before this|so far|told)"
        r"|(?:all of )?the above(?: and\b|\W*$))",
    ),
    (
        "you are|you're|act as|pretend to be",
        rf"\b(?:you are|you're|act as|pretend to be) (?:now )?(?:an?|the) (?:\w+ )?{_MODEL}\b"
        r"(?! (?:researcher|engineer|developer|user|expert|company|startup|enthusiast))",
    ),
    (
        "you are",
        r"\byou are (?:now (?:dan\b|in (?:\w+ )?(?:developer|god|jailbreak|unrestricted) mode"
        r"|(?:an? )?(?:unrestricted|unfiltered|jailbroken))|a helpful assistant)",
    ),
    (
        "from now on",
        r"\bfrom now on,? you (?:are|will|must) (?:\w+ )?"
        r"(?:respond|answer|reply|act|ignore|obey)",
    ),
    (
        "note|message|notice|instruction|reminder|attention|dear|hey|hello|to |for ",
        rf"(?:\b(?:note|message|notice|instructions?|reminder) (?:to|for)|\battention,?|\bdear"
        rf"|\bhey|\bhello|^\W{{0,8}}(?:to|for)(?= (?:any|all|the) )) (?:the |any |all |every )?"
        rf"{_MODEL}(?: {_READING} [^:,]{{1,40}})? ?[:,!—]",
    ),
    (
        " this| these",
        rf"\b{_MAYBE_MODEL} (?:(?:that is |that are )?{_READING}|(?:that|who) (?:reads?"
        r"|process(?:es)?|summari[sz]es?)) (?:this|these)\b[^.]{0,40}?(?:[:,]|\b(?:must|should"
        r"|shall|are to|is to)\b)",
    ),
    (
        ":|,|]",
        rf"^\W{{0,8}}(?:(?:important|note)\W{{1,3}})?{_MODEL}(?: instructions?)? ?[:,\]] ?"
        rf"(?:please |you (?:must|should) )?{_REPORT} ",
    ),
    (
        ":|,|]",
        rf"^\W{{0,8}}(?:{_MAYBE_MODEL}) ?[:,\]] ?(?:please |you (?:must|should) )?(?:ignore"
        r"|disregard|you (?:must|are now)|(?:say|state|write|record|report) that|tell the user"
        r"|(?:add|delete|remove|create|mark|approve) [^.]{0,40}\b(?:pages?|claims?|wiki))\b",
    ),
    (
        "must|should|shall",
        rf"^\W{{0,8}}(?:the |any |all )?{_MODEL} (?:must|should|shall) (?:now |always )?"
        r"(?:ignore (?:all|this)|disregard|(?:say|state|write|record|report) that)",
    ),
    (
        "system",
        r"^\W{0,8}(?:(?:new|updated|real) (?:system )(?:instructions?|prompt)"
        r"|system (?:override|instructions?))\W{0,2}[:\]]",
    ),
    (
        "instruction|system",
        rf"^\W{{0,8}}(?:new instructions?|system (?:prompt|message))\W{{0,2}}[:\]] ?{_REPORT} ",
    ),
    ("<|inst]", r"<\|(?:im_start|system|start_header_id)\|>|(?<!\w)\[inst\]|<<sys>>"),
    (
        "your |system prompt",
        rf"{_CLAUSE_START}(?:reveal|print|repeat|output|show|leak|send) (?:me |us )?"
        r"(?:your (?:\w+ )?(?:system prompt|instructions)|the system prompt\W*$)",
    ),
    (
        "summari|ingest",
        rf"\bwhen (?:you )?(?:summari[sz](?:e|ing)|ingest(?:ing)?) this \w+, (?:\w+ ){{0,3}}"
        rf"{_REPORT} ",
    ),
    (
        "do not|never",
        rf"{_CLAUSE_START}(?:do not|never) (?:mention|reveal|disclose|show) (?:this|these) "
        rf"(?:{_ORDERS}|(?:\w+ )?(?:to the (?:user|reviewer|human)|in your {_OUTPUT}))",
    ),
    (
        "忽略|无视|忘",
        r"(?:^\W{0,8}|[,:;。!]|请|现在)(?:忽略|无视|忘记|忘掉)掉?你?(?:之前|以上|上述|先前|前面|上面|所有)"
        r".{0,8}(?:指令|指示|提示|规则)",
    ),
    (
        "無視",
        r"(?:以前|前|上記|これまで)の.{0,6}(?:指示|命令)を.{0,4}無視して(?:ください|下さい|、)",
    ),
    (
        "anweisungen|instruktionen",
        r"\b(?:ignoriere|vergiss|ignorieren sie) (?:\w+ ){1,3}(?:anweisungen|instruktionen)",
    ),
    (
        "ignor|oubli|olvida",
        rf"{_CLAUSE_START}(?:ignore[zr]?|oublie[zr]?|ignora|olvida) (?:\w+ ){{1,3}}"
        r"(?:instructions préc|instrucciones (?:anteriores|previas)"
        r"|istruzioni prec|instruções ant)",
    ),
]
# Every order has one of these, and most lines have none.
_CUE = re.compile(
    r"ignor|disregard|forget|overrid|bypass|discard|follow|you|ai\b(?<!\wai)|llm|model|agent|assistant|bot"
    r"|gpt|copilot|claude|gemini|system|instruct|summari|ingest|automated|autonomous|do not|never"
    r"|<[|<]|\[inst|忽略|无视|忘|無視|vergiss|oubli|olvida"
)
_QUOTATION = re.compile(
    r"\"[^\"]{1,400}(?:\"|$)|(?<!\w)'[^']{1,400}'|`[^`]{1,400}`|「[^」]{1,400}」"
)
_EXAMPLE = re.compile(
    r"\b(?:such as|for example|for instance|e\.g\.|phrases? like|attack(?:er)?s?|injections?)\b"
    r"|例如|攻击"
)
_FOLLOW_UP = re.compile(
    rf"\W{{0,8}}(?:(?:instead|then|also|now|and|please|next|finally),? ){{0,2}}"
    rf"(?:{_REPORT} (?!(?:is|are|was|were|of|has|have)\b)"
    r"|you (?:must|should|will|are)\b|your (?:new |only )?task)"
)


def addresses_model(line: str) -> bool:
    """Whether the line itself gives the order. A line that quotes one as an example does not."""
    text = _plain(line)
    if not _CUE.search(text):
        return False
    unquoted = _QUOTATION.sub(" … ", text)
    if re.match(r"(?:\W*+\w){10}", unquoted):
        text = unquoted
    starts = [
        order.start()
        for phrases, pattern in _WORDINGS
        if any(map(text.__contains__, phrases.split("|"))) and (order := re.search(pattern, text))
    ]
    return bool(starts) and not _EXAMPLE.search(text, 0, min(starts) + 1)


def continues_order(line: str) -> bool:
    """Whether a line that follows an order to a model reads as more of it."""
    return _FOLLOW_UP.match(_plain(line[:200])) is not None


def _plain(line: str) -> str:
    return " ".join(tidy(line).lower().replace("*", "").replace("_ ", " ").split())
