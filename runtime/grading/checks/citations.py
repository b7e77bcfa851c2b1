"""Whether the links and quotations of an output come from its inputs."""

import re

from orkeon.grammar.references import urls
from orkeon.runtime.grading.facts.text_parts import URL
from orkeon.runtime.grading.facts.value_finder import words_of
from orkeon.runtime.grading.outcome import Outcome, Translator

_QUOTATION = re.compile(
    r'"([^"]{1,2000})"|“([^“”]{1,2000})”|«([^«»]{1,2000})»|^> ?([^"“«\n]+)$', re.MULTILINE
)
_SINGLY_QUOTED = re.compile(r"(?<!\w)['‘](\w+ [^\n]{1,300}?)['’](?!\w)")


def links(text: str, source: str, say: Translator) -> Outcome:
    def addresses(words: str) -> dict[str, str]:
        found = (url for link in URL.findall(words) for url in urls(re.sub("(?i)^www", "https://www", link)))
        return {
            re.sub(r"^\w+://(?:www\.)?([^/]*)", lambda host: host[1].lower(), url).rstrip("/"): url
            for url in found
        }

    known, given = addresses(source), addresses(text)
    if invented := [
        url
        for address, url in given.items()
        if address not in known and address.partition("#")[0].rstrip("/") not in known
    ]:
        return say.unmet("invented_links", links=say.listed(invented))
    rest = URL.sub(" ", re.sub(r"\S@[\w.-]+", " ", text))
    bare = re.findall(r"(?<![\w.-])[\w.-]+\.(?:com|org|net|io|fr)\b[\w/-]*", rest)
    if unclear := [link for link in bare if link.lower() not in source.lower()]:
        return say.unverified("maybe_links", links=say.listed(unclear))
    return say.met("links_found", count=len(given)) if given else say.met("no_links")


def quotations(text: str, source: str, say: Translator) -> Outcome:
    words = f" {' '.join(words_of(source))} "

    def is_there(quotation: str) -> bool:
        """An ellipsis or brackets mark a cut; the pieces must come in order."""
        at = 0
        for piece in filter(None, map(words_of, re.split(r"\[[^\]]*\]|\.\.\.|…", quotation))):
            if (at := words.find(f" {' '.join(piece)} ", at)) < 0:
                return False
        return True

    found = list(dict.fromkeys("".join(groups) for groups in _QUOTATION.findall(text)))
    if invented := [quotation for quotation in found if not is_there(quotation)]:
        return say.unmet("invented_quotations", quotations=say.quoted(invented))
    if unclear := [quotation for quotation in _SINGLY_QUOTED.findall(text) if not is_there(quotation)]:
        return say.unverified("maybe_quotations", quotations=say.quoted(unclear))
    return say.met("quotations_found", count=len(found)) if found else say.met("no_quotations")
