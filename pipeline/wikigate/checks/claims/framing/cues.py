"""The words with which a writer takes a stand on a statement, as patterns."""

import re
from collections import Counter
from functools import cache

from wikigate.checks.claims.words import UNSPACED, any_of, stem, word_set


def _either(words: str) -> str:
    return any_of(word.replace("_", " ") for word in word_set(words))


DENYING_VERB = _either("""
    deny denies denied denying refute refutes refuted refuting disprove disproves disproved
    disproven debunk debunks debunked reject rejects rejected rejecting dismiss dismisses dismissed
    retract retracts retracted rebutted discredited contradicts contradicted pretend pretends
    pretended pretending lied rule_out rules_out ruled_out voted_down turned_down
""")
FALSE = _either("""
    false untrue wrong incorrect inaccurate mistaken erroneous unfounded baseless groundless bogus
    impossible nonsense myth misconception fallacy falsehood lie hoax fiction fabrication
    misunderstanding misbelief illusion urban_legend
""")
FALSELY = _either("falsely wrongly incorrectly mistakenly erroneously inaccurately")
DOUBTING_VERB = _either("""
    doubt doubts doubted dispute disputes disputed contests contested disagree disagrees disagreed
    questioned
""")
SUPPOSING_VERB = _either("""
    allege alleges alleged alleging claim claims claimed claiming contend contends contended argue
    argues argued arguing insist insists insisted think thinks thought believe believes believed
    believing suppose supposes supposed supposing assume assumes assumed assuming presume presumes
    presumed imagine imagines imagined suspect suspects suspected speculate speculates speculated
    guess guesses guessed reckon reckons reckoned hope hopes hoped hoping wish wishes wished fear
    fears feared worry worries worried hypothesised hypothesized theorised theorized predict
    predicts predicted propose proposes proposed rumoured rumored heard
""")
UNSURE = _either("""
    doubtful unclear uncertain unlikely improbable questionable debatable unproven unconfirmed
    unverified sceptical skeptical unconvinced possible conceivable
""")
SUPPOSITION = _either("""
    claim claims allegation allegations accusation accusations assertion assertions rumour rumours
    rumor rumors belief beliefs idea notion theory hypothesis assumption suggestion suggestions
    speculation suspicion suspicions proposal possibility chance risk impression fear fears hope
    view opinion
""")
# These assert, until they are negated. Verbs such as "know" and "notice" assert even then.
TRUTH = _either("true the_case correct accurate right")
EVIDENCE = _either("evidence proof sign signs indication indications basis record")
ASSERTING = _either("""
    say says said saying state states stated report reports reported show shows showed shown prove
    proves proved proven confirm confirms confirmed establish established demonstrate demonstrated
    find finds found conclude concluded verify verified mean means meant imply implies follow
    follows guarantee guarantees guaranteed promise agree agrees agreed accept accepts accepted
    sure certain clear convinced likely suggest suggests indicate indicates statement story
""")
CONFIRMED = _either("""
    confirm confirms confirmed prove proves proved proven verified upheld accepted approved adopted
    true correct correctly rightly
""")
PAST = _either("""
    old former formerly previous previously earlier obsolete outdated superseded repealed revoked
    withdrawn abandoned discarded cancelled canceled hypothetical
""")
NEGATION = _either("not no never nobody none nothing neither nor without hardly little cannot")

CHINESE_DENYING = _either("""
    否认 驳斥 否决 辟谣 谎称 误以为 误认为 错误地认为 错误地声称 并不是说 并非 不是说 不能说
""")
CHINESE_DOUBTING = _either("""
    声称 宣称 据称 据传 网传 传言 传闻 听说 有人说 怀疑 质疑 认为 以为 猜测 推测 假设 假定
    担心 希望 不相信 不确定 不清楚 不代表 不意味着 无法证实 无法确认 不能证明 未证实 指控
""")
CHINESE_FALSE = _either("""
    谣言 误区 误解 谎言 假的 假消息 错误的 错的 不对的 不正确 不属实 不实 不成立 不是真的 不是事实
    没有根据 毫无根据 没有依据 无稽之谈 被否认 被否决 被驳回
""")

_ATTRIBUTING = _either("""
    according say says said told tells wrote writes stated states reported reports reportedly
    allegedly supposedly accused accuses ask asks asked wonder wonders wondered question questions
    whether if unless unknown denial failed fails refused refuses declined suggest suggests
    suggested considered considers expects expected
""")
_ANY = (
    rf"\b(?:{DENYING_VERB}|{FALSE}s?|{FALSELY}|{DOUBTING_VERB}|{SUPPOSING_VERB}|{UNSURE}"
    rf"|{SUPPOSITION}|{_ATTRIBUTING})\b|{CHINESE_DENYING}|{CHINESE_DOUBTING}|{CHINESE_FALSE}"
    "|是否|如果|表示|证据|说法"
)

# Every frame has one of these, or is a question.
FRAMING = (
    rf"{_ANY}|[{UNSPACED}]|\b(?:{NEGATION}|case|provided|unable|yet|some|so|reputed|legend|down"
    r"|out|contrary|far|(?-i:Had|Were|Should))\b"
)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, and kept however many other patterns the program has."""
    return re.compile(source, re.IGNORECASE)


def has(source: str, text: str) -> bool:
    """Whether one of the words of a pattern is in the text."""
    return pattern(rf"\b(?:{source})\b").search(text) is not None


def stands_in(text: str) -> Counter[str]:
    """The words of a text that deny, doubt or attribute a statement."""
    return Counter(map(stem, pattern(_ANY).findall(text)))
