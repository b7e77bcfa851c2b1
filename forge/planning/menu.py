"""What a plan may be made of, and the cleaning that keeps free text from naming anything else."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from orkeon.forge.survey import Survey, short
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.references import placeholders, urls, virtual_paths
from orkeon.grammar.texts import say
from orkeon.rules.brief_facts import asks_for_network
from orkeon.rules.catalogue import MCP_PREFIX, catalogue, reader_for
from orkeon.runtime.settings import Settings


@frozen
class Source:
    # How a task's description names it, and the tools that it takes to read it.
    mention: str
    readers: tuple[str, ...] = ()
    # What a team that wants only news would watch.
    address: str = ""


@frozen
class Menu:
    brief: Brief
    sources: Mapping[str, Source]
    # The tools that a plan may add to its readers, and what each is for.
    tools: Mapping[str, str]

    def job(self) -> str:
        brief = self.brief
        lines = {
            "Job": brief.goal,
            "Context": brief.context,
            "Result": brief.output_description,
            "Constraints": "; ".join(brief.constraints),
            "Criteria": "; ".join(criterion.statement for criterion in brief.acceptance),
            "Inputs": ", ".join(self.sources),
        }
        return "\n".join(f"{label}: {value}" for label, value in lines.items() if value)

    def tool_list(self) -> str:
        return "\n".join(f"- {name}: {purpose}" for name, purpose in self.tools.items()) or "(none)"

    def own_words(self, text: str) -> str:
        """The user's text, where a path of their machine must not pass for a virtual one."""
        for path in sorted(virtual_paths(text), key=len, reverse=True):
            text = text.replace(path, PurePosixPath(path).name)
        return text.strip()

    def model_words(self, text: str) -> str:
        """The model's text, which may name no path, address or variable."""
        for url in urls(text):
            text = text.replace(url, "")
        while names := placeholders(text):
            text = re.sub(rf"\{{({'|'.join(names)})\}}", r"\1", text)
        return " ".join("".join(char if char.isprintable() else " " for char in self.own_words(text)).split())

    def describe(self, instruction: str, sources: Iterable[str]) -> str:
        if mentions := ", ".join(self.sources[name].mention for name in sources):
            return f"{instruction}\n{say(self.brief.language, 'planning.task_inputs', inputs=mentions)}"
        return instruction


def menu_for(brief: Brief, survey: Survey, settings: Settings) -> Menu:
    sources: dict[str, Source] = {}
    files = {path: survey.within(path) for path in brief.files if is_virtual(path)}
    for path, inside in files.items():
        listing = () if inside == (path,) else ("directory_read",)
        readers = tuple(dict.fromkeys((*listing, *map(reader_for, inside or ("any.txt",)))))
        sources[short(path)] = Source(_spelt(path), readers, path)
    for url in urls(f"{brief.goal}\n{brief.context}"):
        sources[url] = Source(url, ("web_scrape",), url)
    for name in dict.fromkeys([*(item.name for item in brief.inputs), *brief.variables]):
        variable = f"{{{name}}}"
        if urls(brief.sample.get(name, "")):
            sources[name] = Source(f"{name} = {variable}", ("web_scrape",), variable)
        else:
            sources[name] = Source(f"{name} = {variable}")

    offered = ["web_scrape", "http_api"] if asks_for_network(brief) else []
    held = {reader for source in sources.values() for reader in source.readers}
    tools = {name: catalogue()[name].description for name in offered if name not in held}
    for server, declared in settings.mcp.items():
        tools |= {f"{MCP_PREFIX}{server}_{tool}": f"`{tool}` of {server}" for tool in declared.trial_tools}
    return Menu(brief, sources, tools)


def _spelt(path: str) -> str:
    return path if virtual_paths(f"{path}, ") == (path,) else f"`{path}`"
