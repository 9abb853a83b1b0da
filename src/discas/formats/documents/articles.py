"""Which paragraphs of a site's page are its article, and which its comments.

trafilatura chooses. The words, their order and their structure come from the page itself, since
its own output repeats, reorders and flattens some.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final

from discas.formats.documents.html import Passage, Walk
from discas.formats.xml import Element

SITE_TAGS: Final = ("aside", "footer", "form", "header", "menu", "nav")
SITE_ROLES: Final = re.compile(r"banner|complementary|contentinfo|dialog|menu|navigation|search")
SITE_NAMES: Final = re.compile(
    r"(?i)(?<![a-z])(?:advert|banner|breadcrumb|comments?(?![a-z])|consent|cookie|footer|gdpr|menu"
    r"|modal(?![a-z])|nav|newsletter|popup|related|share|sidebar|social|subscribe"
    r"|(?<!elementor-)widget)"
)
_CONSENT: Final = re.compile(r"(?i)cookie|consent|gdpr")
_NOTICE: Final = re.compile(
    r"(?i)modal(?![a-z])|newsletter|popup|(?<!\S)(?:sidebar|widget-area|related[\w-]*)(?!\S)"
)
_AROUND_COMMENT: Final = re.compile(
    r"(?i)(?<![a-z])(?:form|respond|meta(?:data)?|actions)(?![a-z])"
)
_COMMENT_TEXT: Final = re.compile(r"(?i)comment[-_]*(?:content|text)")
_SITE: Final = re.compile(r"(?i)\b(?:(?:web)?s(?:ite|eite)|siti?o|accept|browser)")
_COMMENT: Final = re.compile(
    r"(?i)(?<!\S)(?:comment(?!ar|aire(?!s))|comentarios|kommentare)"
    r"|(?<!has)(?<!with)(?<!no)[-_](?:comments|comentarios)(?!\S)"
)
_INSERT: Final = re.compile(
    r"(?i)author|byline|caption|credit|disclaimer|gallery|image|meta|paywall|photo|promo|pull|teaser"
)
_SENTENCE_END: Final = re.compile(r"[.!?:…。！？؟।][\"'”’»)\s]*$")
# Each paragraph is tagged with a character of the private planes, and known again by it.
_FIRST_TAG: Final = 0xF0000
_TAGS: Final = re.compile("[\U000f0000-\U0010ffff]")
_LONGEST_LEAD: Final = 15
_LONGEST_NOTICE: Final = 1_000


def names_of(element: Element) -> str:
    """What a site calls a part of its page."""
    names = element.get("class", "")
    # The id of a heading or section is made of its words.
    is_named = element.tag in ("div", "ul", "ol", "table", "td") and "section" not in names
    id = element.get("id", "")
    return f"{names} {id}" if is_named or id == "comments" else names


def length_of_prose(passages: Iterable[Passage], least: int = 100) -> int:
    """The characters in the paragraphs that are longer than `least` and end as sentences do."""
    texts = (each.paragraph.text.strip() for each in passages if each.linked < 0.5)
    return sum(len(text) for text in texts if len(text) > least and _SENTENCE_END.search(text[-9:]))


def article_and_comments(root: Element, walk: Walk) -> tuple[set[int], set[int]]:
    """Both as indices into the walk's passages. The tree is changed."""
    passages = walk.passages
    _tag(passages)
    lengths = _prose_by_element(passages)
    notices, threads = _set_apart(passages, lengths)
    _release_article(lengths)
    cited = [(set(mark.iterancestors()), note) for mark, note in walk.notes]
    article, comments = _chosen(root, passages)

    def inside(elements: set[Element], indices: Iterable[int]) -> set[int]:
        return {index for index in indices if not elements.isdisjoint(passages[index].around)}

    def length(indices: set[int]) -> int:
        return length_of_prose((passages[index] for index in indices), 20)

    # Where an article is short, trafilatura adds other text to it, or takes that instead.
    strays = inside(notices | threads, article)
    if length(strays) > length(article - strays):
        elsewhere = inside(notices | threads, range(len(passages)))
        for element in notices | threads:
            element[:], element.text = [], None
        again = _chosen(root, passages)[0] - elsewhere
        article, strays = (again, set()) if length(again) else (article, set())
    article -= strays | comments
    in_threads = inside(threads, range(len(passages))) - article
    comments |= {index for index in in_threads if _is_comment(passages[index])}
    article = _completed(_trimmed(article, passages), comments, passages)
    blocks = {passages[index].block for index in article}
    notes = {note for around, note in cited if not blocks.isdisjoint(around)}
    return article | inside(notes, range(len(passages))), comments


def _tag(passages: Sequence[Passage]) -> None:
    for index, (_, _, holder, is_tail, _) in enumerate(passages):
        place = "tail" if is_tail else "text"
        text = _TAGS.sub("", getattr(holder, place) or "")
        start = len(text) - len(text.lstrip())
        setattr(holder, place, f"{text[:start]}{chr(_FIRST_TAG + index)}{text[start:]}")


def _chosen(root: Element, passages: Sequence[Passage]) -> tuple[set[int], set[int]]:
    with warnings.catch_warnings():
        # Its downloader, which is never used here, misses a library for proxies.
        warnings.filterwarnings("ignore", "SOCKS support")
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    options = Extractor(comments=True)
    # An article shorter than this is not believed.
    longest = max((len(each.paragraph.text) for each in passages), default=0)
    options.min_extracted_size = min(options.min_extracted_size, longest // 2)

    def tagged(found: object, name: str) -> set[int]:
        body = getattr(found, name, None)
        text = "" if body is None else "".join(body.itertext())
        return {ord(tag) - _FIRST_TAG for tag in _TAGS.findall(text)} & set(range(len(passages)))

    # Its second opinions take most of its time, and are not needed if little prose is left over.
    for is_fast in (True, False):
        options.fast = is_fast
        found = bare_extraction(root, options=options)
        article, comments = tagged(found, "body"), tagged(found, "commentsbody")
        taken = length_of_prose(passages[index] for index in article)
        others = (each for index, each in enumerate(passages) if index not in comments)
        if taken > 0.7 * length_of_prose(others):
            break
    return article, comments


def _prose_by_element(passages: Sequence[Passage]) -> Counter[Element]:
    lengths: Counter[Element] = Counter()
    for passage in passages:
        if length := length_of_prose([passage], 20):
            lengths.update(dict.fromkeys(passage.around, length))
    return lengths


def _set_apart(
    passages: Sequence[Passage], lengths: Counter[Element]
) -> tuple[set[Element], set[Element]]:
    """The elements that call themselves notices or sidebars, and those that hold comments."""
    headlines = {element for each in passages if each.block.tag == "h1" for element in each.around}
    others = {element for each in passages for element in each.around} - headlines
    others = {each for each in others if each.tag not in ("html", "body", "main")}

    def is_notice(element: Element) -> bool:
        names = names_of(element)
        is_named = (
            element.tag in ("nav", "footer")
            or SITE_ROLES.search(element.get("role", ""))
            or _NOTICE.search(names)
        )
        # A recipe for cookies is no notice, and a quotation's footer names its source.
        return (
            bool(_CONSENT.search(names) or (is_named and lengths[element] < _LONGEST_NOTICE))
            and element.tag != "article"
            and next(element.iterancestors("article"), None) is None
        )

    return set(filter(is_notice, others)), {e for e in others if _COMMENT.search(names_of(e))}


def _release_article(lengths: Counter[Element]) -> None:
    """A menu or sidebar that is never closed takes in the article, headline and all."""
    total = max(lengths.values(), default=0)
    for element, length in lengths.items():
        has_headline = length > 0.4 * total and element.find(".//h1") is not None
        if not (has_headline or length == total):
            continue
        if element.tag in SITE_TAGS:
            element.tag = "div"
            element.attrib.clear()
        elif names := element.get("class"):
            own = (name for name in names.split() if not SITE_NAMES.search(name))
            element.set("class", " ".join(own))


def _is_comment(passage: Passage) -> bool:
    """Of the paragraphs in a thread, those that a reader wrote."""
    names = " ".join(map(names_of, passage.around[:3]))
    if any(each.tag == "form" for each in passage.around) or _AROUND_COMMENT.search(names):
        return False
    return bool(length_of_prose([passage], 20) or _COMMENT_TEXT.search(names))


def _trimmed(article: set[int], passages: Sequence[Passage]) -> set[int]:
    """Without what the site shows above the headline, or the heading of what is left out below."""
    kept = sorted(article)
    # A notice may have no name, but it is all that speaks of cookies, and stands at an end.
    cookies = [index for index in kept if "cookie" in passages[index].paragraph.text.lower()]
    if len(kept) > 4 and set(cookies) <= {*kept[:2], *kept[-2:]}:
        middle = passages[kept[len(kept) // 2]].around[:3]
        for index in cookies:
            text, around = passages[index].paragraph.text, passages[index].around[:3]
            if _SITE.search(text) and set(middle).isdisjoint(around):
                kept.remove(index)
    while len(kept) > 1 and _only_announces(passages[kept[-1]]):
        kept.pop()
    headline = next((index for index in kept if passages[index].block.tag == "h1"), None)
    if headline is None:
        return set(kept)
    above = [passages[index] for index in kept if index < headline]
    below = [passages[index] for index in kept if index >= headline]
    if length_of_prose(above, 20) * 3 >= length_of_prose(below, 20):
        return set(kept)
    holder = next(e for e in below[0].around if e in below[len(below) // 2].around)
    return {index for index in kept if index >= headline or holder in passages[index].around}


def _only_announces(passage: Passage) -> bool:
    text = passage.paragraph.text.strip()
    is_heading = passage.paragraph.kind == "heading" and not text.endswith(".")
    return len(text) < 100 and (is_heading or text.endswith(":"))


def _completed(article: set[int], comments: set[int], passages: Sequence[Passage]) -> set[int]:
    """With the headline, the lead, and the prose in between that was passed over."""
    if not article:
        return article
    first, last = min(article), max(article)
    headlines = [index for index, each in enumerate(passages) if each.block.tag == "h1"]
    if article.isdisjoint(headlines):
        above = [index for index in headlines if index < first and passages[index].linked < 0.5]
        article = article | set(above[-1:])
    holders = {element for index in article for element in passages[index].around}
    is_insert, top = cache(_is_insert), min(article)
    for index in reversed(range(max(top - 1, first - _LONGEST_LEAD, 0), last)):
        passage = passages[index]
        if index in article or index in comments or passage.linked > 0.5:
            continue
        is_heading = passage.paragraph.kind == "heading" and index + 1 in article
        is_prose = index > top and length_of_prose([passage], 40)
        if (is_heading or is_prose) and not any(map(is_insert, set(passage.around) - holders)):
            article.add(index)
    return article


def _is_insert(element: Element) -> bool:
    names = names_of(element)
    return (
        element.tag in ("article", "aside", "figcaption", "footer", "form", "nav")
        or (element.tag == "figure" and element.find(".//blockquote") is None)
        or element.get("aria-hidden") == "true"
        or bool(SITE_NAMES.search(names) or _INSERT.search(names))
        or bool(SITE_ROLES.search(element.get("role", "")))
    )
