"""Finds what a text is about without a model: its names and its recurring noun phrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.words import STOP_WORDS, is_unspaced, word_set
from wikigate.wiki.catalog import PageInfo

_TOKEN = re.compile(r"[^\W\u3040-\u9fff]+(?:[-.&/][^\W\u3040-\u9fff]+)*(?:\+\+|#)?|['’]s\b|\S")
_NAME_LINKS = word_set("of de da del van von der bin al du la upon & v")
_DETERMINERS = word_set("a an the this each every any its their our your his her another")
_CALENDAR = word_set("""
    january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday ad bc bce ce am pm utc
""")
_DOCUMENT_WORDS = word_set("""
    about agenda changelog design draft faq guide handbook index introduction letter manual memo
    minutes note notes overview plan readme report review summary update
""")
_DIRECTIONS = word_set("North South East West")
_HONORIFICS = word_set("mr mrs ms dr prof sir")
# Nouns that any text repeats, and verbs and adjectives that pass for nouns.
_VAGUE = word_set("""
    amount appendix area article aspect basis beginning case century chapter clause copy day decade
    default detail effect end event example extent fact fig figure following form group half hand
    hour idea item kind level line list lot majority manner matter member method minute month name
    need note number one order page paragraph part people percent period person place point problem
    process purpose question range reason respect rest result role section sense series set side
    size sort step table term thing time top total type use user value variety version way week
    whole word work world year first second third last next new old same given good great large
    small high low long early late later main major certain different various several similar
    two three four five six seven eight nine ten hundred thousand million billion like less least
    become became known made make take took get give include includes see say says set shown able
    city town country company government committee chair citizen community department neighborhood
    neighbourhood network program programme project system team theory
    north south east west northern southern eastern western central
""")
_ADJECTIVE = re.compile(
    r"\w{2}(?:an|ese|ish|ic|al|ist|ine|ant|ern)$|^(?:French|Dutch|Greek|Swiss)$"
)
_NOT_A_NOUN = re.compile(r"\w{2}(?:[^e]ed|ly|ous|ive|able|ible|ful|ical|ional|est)$")
_DEFINITION = re.compile(
    r"[\"“](?:The |This )?([A-Z][\w -]{1,40})[\"”](?: \([^()]{0,60}\))? (?:shall )?(?:mean|refer)"
)
_ACRONYM = re.compile(r" \([\"“]?([A-Z][A-Za-z]{0,4}[A-Z])[\"”]?\)")
_HAN_FUNCTION_WORDS = (
    "包括|可能|可以|使用|成为|认为|通过|进行|由于|因为|因此|但是|虽然|如果|以及|以后|之后|之前|之间"
    "|其中|其他|一些|一个|一种|许多|所有|任何|开始|已经|没有|作为|根据|需要|通常|主要|称为|位于|拥有"
    "|提供|导致|目前|现在|当时|同时|然而|例如|此外|大约|超过|他们|她们|它们|我们|这些|那些|必须"
    "|[的是在于和与及或了对由被将也都而但并从把该这那其他她它有为以到就还又曾已不等年月日个]"
)
_HAN_VAGUE = word_set(
    "城市 国家 公司 政府 人们 世界 问题 情况 部分 时间 方法 结果 地区 世纪 大多数 大部分 "
    "主席 委员会 法院 议会 博物馆 部门 项目 系统 团队"
)
_HAN_PHRASE_BREAK = re.compile(rf"{_HAN_FUNCTION_WORDS}|[^\u4e00-\u9fff\u30a1-\u30fc·]")
_HAN_TOPIC = re.compile(
    r"(?:^|[，。；：])([\u4e00-\u9fff\u30a1-\u30fc·]{2,12}?)(?=的|是|在|于|与|和|被|将|也|有|位于|拥有|は|が)"
)
_HAN_CONCEPT = re.compile(
    r"(?:[论题法学性化制率力度量气子物体]|主义|循环|系统|过程|技术|协议)$(?<!大学)"
)
_LONGEST_NAME = 6


@dataclass(eq=False)
class Subject:
    """`mentions` maps a line to where in it the subject first appears.

    A `settled` subject is one that the wiki has or the source defines: one sentence earns its page.
    """

    title: str
    is_name: bool
    mentions: dict[int, int] = field(default_factory=dict)
    short_forms: list[str] = field(default_factory=list)
    page: PageInfo | None = None
    settled: bool = False

    @property
    def aliases(self) -> list[str]:
        """The short forms that are safe to keep: a surname may be someone else's too."""
        first = self.title.split(" ")[0]
        return [
            form
            for form in self.short_forms
            if form != self.title
            and (form[-1].isupper() or (form == first and _is_short_for(form, self.title)))
        ]

    def absorb(self, other: "Subject") -> None:
        for number, at in other.mentions.items():
            self.mentions[number] = min(at, self.mentions.get(number, at))


@dataclass(frozen=True)
class _Phrase:
    number: int
    start: int
    text: str
    before: str
    after: str


def find_subjects(
    sentences: Mapping[int, str], known: Sequence[PageInfo], title: str
) -> list[Subject]:
    tokens = {number: list(_TOKEN.finditer(text)) for number, text in sentences.items()}
    found = [*_names(sentences, tokens), *_concepts(sentences, tokens), *_unspaced(sentences)]
    found = _with_titular(found, title, sentences)
    subjects: dict[str, Subject] = {}
    for subject in [*_known(sentences, known, found), *found]:
        keys = [subject_key(name) for name in (subject.title, *subject.aliases)]
        if same := next((subjects[key] for key in keys if key in subjects), None):
            same.absorb(subject)
        else:
            spellings = subject.page.aliases if subject.page else ()
            subjects |= dict.fromkeys([*keys, *map(subject_key, spellings)], subject)
    return [subject for subject in dict.fromkeys(subjects.values()) if subject.mentions]


def _with_titular(found: list[Subject], title: str, sentences: Mapping[int, str]) -> list[Subject]:
    """An article is about its title, though it may say only Tesla, ABC or "the engine"."""
    words = title.split()
    if not re.fullmatch(r"[\w +#.-]+", title) or len(words) > 5 or _names_a_document(words):
        return found
    singular = re.sub(r"(?<=[^su]{3})s$", "", title)
    mentions = _mentions(sentences, singular, any_case=len(title) > 3)
    is_name = not _mentions(sentences, singular.lower(), any_case=False)
    titular = Subject(title, is_name, mentions)
    others = []
    for subject in found:
        is_acronym = subject.title == _initials(title)
        is_short = title.istitle() and len(words) == 2 and _is_short_for(subject.title, title)
        is_part = subject_key(subject.title) in map(subject_key, (words[0], words[-1]))
        if is_acronym or is_short or (is_part and mentions):
            titular.absorb(subject)
            titular.short_forms.append(subject.title)
        else:
            others.append(subject)
    return [titular, *others] if len(titular.mentions) >= 2 else found


def _names_a_document(words: list[str]) -> bool:
    return " ".join(words).lower() in _VAGUE or any(
        word.lower() in _DOCUMENT_WORDS for word in words
    )


def _initials(name: str) -> str:
    letters = "".join(word[0] for word in name.split() if word[0].isupper())
    return letters if len(letters) > 1 else ""


def subject_key(name: str) -> str:
    """The same for a singular and its plural, in any case."""
    lower = name.casefold().replace("-", " ").removeprefix("the ")
    return re.sub(r"(?<=\w{3})(?:ies|y|(?<=ss)es|(?<!s)s)$", "", lower)


def _mentions(sentences: Mapping[int, str], name: str, any_case: bool) -> dict[int, int]:
    edge = "" if is_unspaced(name) else r"[A-Za-z\d]"
    pattern = re.escape(name) if not edge else rf"(?<!{edge}){re.escape(name)}s?(?!{edge}|[+#])"
    search = re.compile(pattern, re.IGNORECASE if any_case else 0).search
    return {number: at.start() for number, text in sentences.items() if (at := search(text))}


def _known(
    sentences: Mapping[int, str], known: Sequence[PageInfo], found: list[Subject]
) -> Iterator[Subject]:
    for page in known:
        subject = Subject(page.title, is_name=True, page=page, settled=True)
        for name in filter(str.strip, (page.title, *page.aliases)):
            mentions = _mentions(sentences, name, any_case=not name.isupper() and len(name) > 3)
            # "Northwind Bank" is no mention of a page known as Northwind.
            for other in found:
                if other.is_name and other.title != page.title and f"{name} " in other.title:
                    mentions = {n: at for n, at in mentions.items() if other.mentions.get(n) != at}
            subject.absorb(Subject(name, True, mentions))
        # A source may say "Northwind" alone, when one page's name starts so.
        first = page.title.split(" ")[0]
        if sum(other.title.startswith(f"{first} ") for other in known) == 1:
            for other in found:
                if other.title == first and _is_short_for(first, page.title):
                    subject.absorb(other)
                    other.mentions = {}
        yield subject


def _phrase(number: int, tokens: list[re.Match[str]], start: int, end: int) -> _Phrase:
    return _Phrase(
        number,
        tokens[start].start(),
        tokens[start].string[tokens[start].start() : tokens[end - 1].end()],
        tokens[start - 1][0].lower() if start else "",
        tokens[end][0] if end < len(tokens) else ".",
    )


def _is_proper(word: str) -> bool:
    is_identifier = re.fullmatch(r"[A-Za-z]\w+[._][A-Za-z][\w.]+", word) is not None
    has_capital = word[0].isupper() or (word[0].isalpha() and word != word.lower())
    return is_identifier or (has_capital and not re.search("-[a-z]{3,}$", word))


def _capitalised_runs(
    number: int, tokens: list[re.Match[str]], lower: set[str]
) -> Iterator[_Phrase]:
    words = [token[0] for token in tokens]
    at = 0
    while at < len(words):
        end = at
        while end < len(words) and _is_proper(words[end]) and words[end].lower() not in _CALENDAR:
            end += 1
            following = words[end : end + 2]
            # "Seven Years' War".
            is_possessive = following[:1] in (["'"], ["’"]) and words[end - 1].endswith("s")
            is_linked = following[:1] and (
                following[0] in _NAME_LINKS or (is_possessive and end - at > 1)
            )
            is_initial = following[:1] == ["."] and len(words[end - 1]) == 1
            if (is_linked or is_initial) and following[1:] and following[1][0].isupper():
                end += 1
        start = at
        opens = at == 0 or words[at - 1] in '.:"“('
        is_ordinary = opens and end > at and words[at].lower() in lower and words[at].istitle()
        while start < end and (
            words[start].lower() in STOP_WORDS | _HONORIFICS | _NAME_LINKS
            or (words[start] in _DIRECTIONS and words[start + 1 : start + 2] == ["of"] and opens)
            or (start == at and is_ordinary and not _may_open_name(words[at:end]))
        ):
            start += 1
        # "Wear Metro" in "the Tyne and Wear Metro" is half a name.
        is_half = end - start > 1 and start > 2 and words[start - 3 : start : 2] == ["the", "and"]
        if is_half and words[start - 2].istitle():
            start -= 2
        if 0 < end - start <= _LONGEST_NAME and words[end - 1] not in {".", *_NAME_LINKS}:
            yield _phrase(number, tokens, start, end)
        at = max(end, at + 1)


def _may_open_name(words: list[str]) -> bool:
    """ "General Motors" may, "Using Python" may not."""
    return len(words) > 1 and words[1][0].isupper() and not words[0].endswith(("ing", "ed", "ly"))


def _names(
    sentences: Mapping[int, str], tokens: dict[int, list[re.Match[str]]]
) -> Iterator[Subject]:
    lower = {token[0] for line in tokens.values() for token in line if token[0].islower()}
    defined = {term for text in sentences.values() for term in _DEFINITION.findall(text)}
    uses: dict[str, list[_Phrase]] = defaultdict(list)
    for number, line in tokens.items():
        if not sentences[number].isupper():
            for phrase in _capitalised_runs(number, line, lower):
                uses[subject_key(phrase.text)].append(phrase)
    names: list[Subject] = []
    for term in sorted(defined - {term for term in defined if term.lower() in STOP_WORDS}):
        uses.pop(subject_key(term), None)
        yield Subject(term, False, _mentions(sentences, term, any_case=False), settled=True)
    first_uses: dict[Subject, _Phrase] = {}
    for phrases in uses.values():
        title = Counter(phrase.text for phrase in phrases).most_common(1)[0][0]
        subject = Subject(title, True, {p.number: p.start for p in reversed(phrases)})
        if longer := _longer_form(title, phrases[0], names, first_uses, sentences):
            longer.absorb(subject)
            longer.short_forms.append(title)
        elif _is_name(title, phrases, is_brief=len(sentences) <= 5):
            names.append(subject)
            first_uses[subject] = phrases[0]
    yield from names


def _is_name(title: str, uses: list[_Phrase], is_brief: bool) -> bool:
    if len(uses) > 1 and all(use.after.isdigit() and len(use.after) < 4 for use in uses):
        return False  # "State Route 99" and "State Route 41" are not one State Route.
    if " " in title:
        opens_only = all(not use.before for use in uses) and len(uses) == 1 and not is_brief
        is_placeholder = title.isupper() and not any(map(str.isdigit, title))
        return not is_placeholder and not (opens_only and is_common_word(title.split()[0]))
    is_word = title.istitle() or (title.isupper() and len(title) > 3)
    if len(title) < 2 or title.lower() in _VAGUE or (is_word and is_common_word(title)):
        return False
    if all(use.before in ("", ".", ":") for use in uses) and title.istitle():
        # With no capital in mid-sentence to go by, it must at least act like a subject.
        return all(_ends_noun_phrase(use.after) or use.after.endswith("s") for use in uses) and (
            not any(use.after in _DETERMINERS or use.after == "," for use in uses)
        )
    alone = sum(_ends_noun_phrase(use.after) for use in uses)
    return not _ADJECTIVE.search(title) or alone * 2 > len(uses)


def _ends_noun_phrase(after: str) -> bool:
    return not after.isalpha() or after in STOP_WORDS or after.endswith("ed")


def _longer_form(
    short: str,
    use: _Phrase,
    names: list[Subject],
    first_uses: dict[Subject, _Phrase],
    sentences: Mapping[int, str],
) -> Subject | None:
    """The one name introduced earlier that `short` abbreviates."""
    longer = []
    for name in names:
        first = first_uses[name]
        acronym = _ACRONYM.match(sentences[first.number], first.start + len(first.text))
        if acronym and acronym[1] == short and short[0] == name.title[0]:
            return name
        same_article = (first.before == "the") == (use.before == "the")
        if short == _initials(name.title) or (same_article and _is_short_for(short, name.title)):
            longer.append(name)
    return longer[0] if len(longer) == 1 else None


def _is_short_for(short: str, title: str) -> bool:
    """Northwind for Northwind Freight, or Tesla for Nikola Tesla."""
    words = title.split()
    if len(words) not in (2, 3) or is_common_word(short) or not _NAME_LINKS.isdisjoint(words):
        return False
    if short == words[0]:
        is_firm = is_common_word(words[1]) or words[1] in ("Inc", "Ltd", "LLC", "GmbH", "Corp")
        return len(words) == 2 and is_firm and not _ADJECTIVE.search(short)
    return short == words[-1] and words[0].lower() not in _VAGUE and not is_common_word(words[0])


def _is_plain(word: str) -> bool:
    is_word = re.fullmatch(r"[a-z]{3,}(?:-[a-z]+)?", word) is not None
    return is_word and word not in STOP_WORDS and not word.endswith("ly")


def _noun_phrases(number: int, tokens: list[re.Match[str]], lower: set[str]) -> Iterator[_Phrase]:
    """Every run of up to three ordinary words that could end in a noun."""
    words = [token[0] for token in tokens]
    if words and words[0].istitle() and (words[0].lower() in lower or is_common_word(words[0])):
        words[0] = words[0].lower()
    for start in range(len(words)):
        for end in range(start + 1, min(start + 3, len(words)) + 1):
            if not _is_plain(words[end - 1]):
                break
            if not _NOT_A_NOUN.search(words[end - 1]):
                yield _phrase(number, tokens, start, end)


def _concepts(
    sentences: Mapping[int, str], tokens: dict[int, list[re.Match[str]]]
) -> Iterator[Subject]:
    lower = {token[0] for line in tokens.values() for token in line if token[0].islower()}
    uses: dict[str, list[_Phrase]] = defaultdict(list)
    for number, line in tokens.items():
        for phrase in _noun_phrases(number, line, lower):
            uses[subject_key(phrase.text)].append(phrase)
    endings: dict[tuple[int, int], _Phrase] = {}
    for phrase in sorted((p for ps in uses.values() for p in ps), key=lambda p: len(p.text)):
        if _VAGUE.isdisjoint(re.split("[ -]", phrase.text.lower())):
            endings[phrase.number, phrase.start + len(phrase.text)] = phrase
    for phrases in uses.values():
        if not _is_concept(phrases, len(sentences)):
            continue
        title = min((phrase.text.lower() for phrase in phrases), key=len)
        first = phrases[0]
        full = endings.get((first.number, first.start + len(first.text)), first)
        # "A master services agreement" is "the agreement" from then on.
        is_introduced = re.search(r"\b[Aa]n? (?:\S+-\S+ )?$", sentences[first.number][: full.start])
        if is_introduced and all(phrase.before in ("the", "this") for phrase in phrases[1:]):
            title = full.text.lower()
        mentions = {phrase.number: phrase.start for phrase in reversed(phrases)}
        yield Subject(title.capitalize(), False, mentions)


def _is_concept(uses: list[_Phrase], sentence_count: int) -> bool:
    words = uses[0].text.lower().split()
    lines = len({use.number for use in uses})
    vague = not _VAGUE.isdisjoint({words[0], words[0].removesuffix("s"), words[0][:-3] + "y"})
    if lines < 2 or vague or words[0].endswith("ed") or uses[0].after == "than":
        return False
    opens = sum(use.before in _DETERMINERS or use.before in ("", "of") for use in uses)
    closes = sum(_ends_noun_phrase(use.after) and use.after not in _DETERMINERS for use in uses)
    acts_as_verb = sum(
        use.after in _DETERMINERS or use.before in ("to", "may", "can") for use in uses
    )
    if not opens or closes * 2 < len(uses) or acts_as_verb * 3 > len(uses):
        return False
    if len(words) > 1:
        return lines >= 2 + sentence_count // 50
    is_topic = any(use.start <= 5 for use in uses)
    return (
        is_topic
        and opens >= 2
        and lines >= 3 + sentence_count // (12 if is_common_word(words[0]) else 40)
    )


def _unspaced(sentences: Mapping[int, str]) -> Iterator[Subject]:
    """Chinese and Japanese: whole phrases between function words that serve as a clause's topic."""
    wholes = Counter(
        phrase for text in sentences.values() for phrase in _HAN_PHRASE_BREAK.split(text)
    )
    topics = Counter(topic for text in sentences.values() for topic in _HAN_TOPIC.findall(text))
    for topic, count in topics.items():
        if not wholes[topic] or topic in _HAN_VAGUE:
            continue
        mentions = _mentions(sentences, topic, any_case=False)
        opens = 0 in mentions.values()
        if len(topic) > 2:
            is_subject = len(mentions) >= 2 or (len(sentences) <= 5 and opens)
        else:
            is_subject = (opens and len(sentences) <= 2) or (
                count + opens >= 2 and len(mentions) >= 4
            )
        if is_subject:
            yield Subject(topic, not _HAN_CONCEPT.search(topic), mentions)
