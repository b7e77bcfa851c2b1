"""What a team works from besides files: web pages, variables or a pasted example."""

import re
from collections.abc import Iterable

from attrs import evolve

from orkeon.grammar.ir import Brief, Crew, Input, TableStep
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.references import placeholders, urls, virtual_paths
from orkeon.grammar.words import identifier
from orkeon.rules.catalogue import catalogue

_VARIABLE = re.compile(r"\s*([^\W\d][\w -]{0,30}?)\s*=\s*(.+)")


def implied_by(crew: Crew) -> Brief:
    """What a brief must say for this crew to pass the rules. It has no criteria yet."""
    texts = [task.description for task in crew.tasks]
    names = {name.casefold(): name for text in texts for name in placeholders(text)}
    held = {tool for agent in crew.agents for tool in agent.tools}
    held |= {tool for task in crew.tasks for tool in task.tools}
    sources = [step.source for step in crew.steps if isinstance(step, TableStep)]
    paths = [*sources, *(path for text in texts for path in virtual_paths(text))]
    fetches = any(tool.network and name in held for name, tool in catalogue().items())
    return Brief(
        crew.goal,
        inputs=tuple(Input(name) for name in names.values() if name != "initial_context"),
        files=tuple(dict.fromkeys(path for path in paths if path.startswith(f"{WORKSPACE}/"))),
        network=fetches or any(map(urls, sources)),
    )


def addresses(brief: Brief) -> tuple[str, ...]:
    return urls("\n".join([brief.goal, brief.context, *brief.sample.values()]))


def hosts_of(addresses: Iterable[str]) -> tuple[str, ...]:
    """A loopback or private host is reachable only because the user wrote it."""
    authorities = (re.split("[/?#]", url)[2].rpartition("@")[2].lower() for url in addresses)
    return tuple(dict.fromkeys(filter(None, authorities)))


def has_other_inputs(brief: Brief) -> bool:
    return bool(addresses(brief) or brief.inputs or brief.sample or brief.initial_context)


def with_variable(brief: Brief, name: str, value: str) -> Brief:
    """An empty value removes it."""
    same = [item for item in brief.inputs if item.name.casefold() == name.casefold()]
    inputs = [evolve(item, example=value) if item in same else item for item in brief.inputs]
    if not same:
        inputs.append(Input(name, example=value))
    return evolve(
        brief,
        inputs=tuple(item for item in inputs if value or item.name.casefold() != name.casefold()),
        variables={key: old for key, old in brief.variables.items() if key.casefold() != name.casefold()},
    )


def with_sample(brief: Brief, answer: str) -> Brief:
    """`name = value` pairs, a web address, or else a text to work from."""
    pairs = [pair for part in answer.split(";") if (pair := _VARIABLE.fullmatch(part))]
    if len(pairs) <= answer.count(";"):
        if urls(answer):
            return evolve(brief, context=f"{brief.context}\n{answer}".strip())
        return evolve(brief, initial_context=answer)
    for pair in pairs:
        brief = with_variable(brief, identifier(pair[1]), pair[2].strip())
    return brief


def online(brief: Brief) -> Brief:
    return evolve(brief, network=True, hosts=hosts_of(addresses(brief)) or brief.hosts)


def offline(brief: Brief) -> Brief:
    """An address in a brief is a request for the network, so a refusal turns it into plain words."""

    def plain(text: str) -> str:
        return re.sub(r"(?i)https?://", "", text)

    return evolve(
        brief,
        goal=plain(brief.goal),
        context=plain(brief.context),
        inputs=tuple(evolve(item, example=plain(item.example)) for item in brief.inputs),
        acceptance=tuple(evolve(item, statement=plain(item.statement)) for item in brief.acceptance),
        network=False,
        hosts=(),
    )
