"""Facts about a brief. Without a brief, none of them holds."""

from orkeon.grammar import references
from orkeon.grammar.ir import Brief
from orkeon.rules.catalogue import catalogue
from orkeon.rules.facts import Facts, Rows, Subject, Word, holds_if
from orkeon.rules.text_facts import fold, repeats

FACTS = Facts()


def asks_for_network(brief: Brief) -> bool:
    """The original's briefs have no `network` field: there, an address or a tool's name is the request."""
    hints = " ".join(brief.tool_hints)
    named = any(tool.network and name in hints for name, tool in catalogue().items())
    addresses = any(
        references.urls(text) for text in (brief.goal, brief.context, hints, *brief.sample.values())
    )
    return brief.network or bool(brief.hosts) or named or addresses


@FACTS.declare("Goal")
def brief(subject: Subject) -> Rows:
    """There is a brief, with this goal."""
    return [(Word(subject.brief.goal, subject.brief, "goal"),)] if subject.brief else []


@FACTS.declare()
def network_requested(subject: Subject) -> Rows:
    """The brief asks for the network, or names a host, a web address or a network tool."""
    return holds_if(subject.brief and asks_for_network(subject.brief))


@FACTS.declare("Name")
def brief_input(subject: Subject) -> Rows:
    """An input's name."""
    return [(Word(item.name, item, "name"),) for item in (subject.brief.inputs if subject.brief else ())]


@FACTS.declare("Name", "First")
def repeated_input(subject: Subject) -> Rows:
    """An earlier input has the same name, letter case aside."""
    return repeats(name for (name,) in brief_input(subject))


@FACTS.declare("Placeholder", "Name")
def variable(subject: Subject) -> Rows:
    """A placeholder that a run fills, in lower case, and the input or sample variable behind it."""
    if subject.brief:
        names = [*(item.name for item in subject.brief.inputs), *subject.brief.variables]
        names += ["initial_context", "today"]
        yield from ((f"{{{fold(name)}}}", name) for name in dict.fromkeys(names))


@FACTS.declare("Placeholder")
def quoted_placeholder(subject: Subject) -> Rows:
    """A `{name}`, in lower case, that the brief itself spells out, as in a template to follow."""
    if brief := subject.brief:
        statements = (criterion.statement for criterion in brief.acceptance)
        for text in (brief.goal, brief.context, brief.output_description, *brief.constraints, *statements):
            yield from ((f"{{{fold(name)}}}",) for name in references.placeholders(text))


@FACTS.declare("Id", "Kind", "Statement")
def criterion(subject: Subject) -> Rows:
    """An acceptance criterion; its kind is `must` or `should`."""
    for item in subject.brief.acceptance if subject.brief else ():
        yield Word(item.id, item, "id"), item.kind, Word(item.statement, item, "statement")


@FACTS.declare("Id", "First")
def repeated_criterion(subject: Subject) -> Rows:
    """An earlier criterion has the same id, letter case aside."""
    return repeats(row[0] for row in criterion(subject))
