"""orkeon explain"""

import textwrap
from pathlib import Path

import click

from orkeon.cli.safe_text import inert
from orkeon.driver.policies import read_rules
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.names import fold, nearest, quoted
from orkeon.rules import reference

# A verdict shows this code with the name of a task after it.
_OF_A_TASK = "F-DELIVERABLE"


@click.command("explain")
@click.argument("code", required=False)
@click.option("--rules", metavar="DIR", type=click.Path(path_type=Path), help="Add the rules of this folder.")
def command(code: str | None, rules: Path | None) -> None:
    """Tell what a code means and how to mend the fault. With no CODE, list them all.

    `rules` shows how to write a rule, and `facts` lists what a rule can ask.

    \b
    Example:
      orkeon explain dependency-cycle
    """
    book = read_rules(rules)
    topics = reference.topics(book)
    if code and fold(code).startswith(fold(_OF_A_TASK)):
        code = _OF_A_TASK
    if code is None:
        width = max(map(len, topics))
        text = "\n".join(f"{name:{width}}  {topic.title}" for name, topic in sorted(topics.items()))
    elif name := next(
        (name for name in (code, *topics) if name in topics and fold(name) == fold(code)), None
    ):
        topic = topics[name]
        prose, _, examples = reference.story(topic).partition("\n\n")
        wrapped = textwrap.fill(prose, 100, break_on_hyphens=False, break_long_words=False)
        text = f"{name}: {topic.title}\n\n{wrapped}\n\n{examples}".strip()
    elif code == "rules":
        text = reference.guide()
    elif code == "facts":
        text = reference.facts(book)
    else:
        meant = nearest(code, topics)
        hint = f"did you mean `{meant}`?" if meant else "`orkeon explain` lists the codes"
        raise OrkeonError("FORGE-USAGE", f"no explanation for {quoted(code)}; {hint}")
    click.echo(inert(text))
