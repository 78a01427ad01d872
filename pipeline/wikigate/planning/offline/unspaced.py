"""Subjects in Chinese and Japanese, which have neither spaces nor capitals."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from wikigate.checks.claims.words import word_set
from wikigate.planning.offline.phrases import Subject, mentions_of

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


def find_unspaced(sentences: Mapping[int, str]) -> Iterator[Subject]:
    """Chinese and Japanese: whole phrases between function words that serve as a clause's topic."""
    wholes = Counter(
        phrase for text in sentences.values() for phrase in _HAN_PHRASE_BREAK.split(text)
    )
    topics = Counter(topic for text in sentences.values() for topic in _HAN_TOPIC.findall(text))
    for topic, count in topics.items():
        if not wholes[topic] or topic in _HAN_VAGUE:
            continue
        mentions = mentions_of(sentences, topic, any_case=False)
        opens = any(span.start == 0 for span in mentions.values())
        if len(topic) > 2:
            is_subject = len(mentions) >= 2 or (len(sentences) <= 5 and opens)
        else:
            is_subject = (opens and len(sentences) <= 2) or (
                count + opens >= 2 and len(mentions) >= 4
            )
        if is_subject:
            yield Subject(topic, not _HAN_CONCEPT.search(topic), mentions)
