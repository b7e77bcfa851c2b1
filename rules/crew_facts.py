"""Facts about a crew: its agents, its tasks and the order in which they run."""

from orkeon.grammar import references
from orkeon.grammar.ir import ReportStep, TableStep, Task
from orkeon.grammar.steps import KINDS, inputs_of
from orkeon.rules.catalogue import catalogue
from orkeon.rules.facts import Facts, Rows, Subject, Word, holds_if, words
from orkeon.rules.step_facts import inputs
from orkeon.rules.text_facts import fold, repeats

FACTS = Facts()


@FACTS.declare()
def sandbox(subject: Subject) -> Rows:
    """The crew is checked as a forged plan or for a trial."""
    return holds_if(subject.sandbox)


@FACTS.declare("Name")
def crew(subject: Subject) -> Rows:
    """The crew's name."""
    return [(Word(crew.name, crew, "name"),) for crew in subject.crews]


@FACTS.declare("Process")
def process(subject: Subject) -> Rows:
    """The crew's process."""
    return [(Word(crew.process, crew, "process"),) for crew in subject.crews]


@FACTS.declare("Name")
def manager(subject: Subject) -> Rows:
    """The name given as manager."""
    return [(Word(crew.manager, crew, "manager"),) for crew in subject.crews if crew.manager]


@FACTS.declare("Root")
def mount(subject: Subject) -> Rows:
    """A root that the crew declares."""
    return [(root,) for crew in subject.crews for root in words(crew, "mounts", crew.mounts)]


@FACTS.declare("Agent")
def agent(subject: Subject) -> Rows:
    """An agent's key."""
    return [(key,) for key in subject.agents]


@FACTS.declare("Agent", "Field", "Text")
def agent_text(subject: Subject) -> Rows:
    """An agent's `role`, `goal` or `backstory`, when it has one."""
    for key, agent in subject.agents.items():
        for field in ("role", "goal", "backstory"):
            if text := getattr(agent, field):
                yield key, field, Word(text, agent, field)


@FACTS.declare("Agent", "Tool")
def agent_tool(subject: Subject) -> Rows:
    """A name in an agent's tools."""
    return [
        (key, tool) for key, agent in subject.agents.items() for tool in words(agent, "tools", agent.tools)
    ]


@FACTS.declare("Agent", "First")
def repeated_agent(subject: Subject) -> Rows:
    """An earlier agent has the same key, letter case aside."""
    return repeats(subject.agents)


@FACTS.declare("Task")
def task(subject: Subject) -> Rows:
    """A task's key."""
    return [(key,) for key in subject.tasks]


@FACTS.declare("Task", "Field", "Text")
def task_text(subject: Subject) -> Rows:
    """A task's `description` or `expected_output`."""
    for key, task in subject.tasks.items():
        for field in ("description", "expected_output"):
            yield key, field, Word(getattr(task, field), task, field)


@FACTS.declare("Task", "Name")
def task_agent(subject: Subject) -> Rows:
    """The name that a task gives as its agent."""
    return [(key, Word(task.agent, task, "agent")) for key, task in subject.tasks.items() if task.agent]


@FACTS.declare("Task", "Tool")
def task_tool(subject: Subject) -> Rows:
    """A name in a task's own tools."""
    return [(key, tool) for key, task in subject.tasks.items() for tool in words(task, "tools", task.tools)]


@FACTS.declare("Kind", "Key", "Tool")
def grant(subject: Subject) -> Rows:
    """The `agent` or the `task` of this key names a tool."""
    yield from (("agent", *row) for row in agent_tool(subject))
    yield from (("task", *row) for row in task_tool(subject))


@FACTS.declare("Kind", "Key")
def entity(subject: Subject) -> Rows:
    """There is an `agent`, a `task`, a `table`, a `query`, an `each` or a `report` of this key."""
    yield from (("agent", key) for key in subject.agents)
    yield from ((KINDS[type(node)], key) for key, node in subject.nodes.items())


@FACTS.declare("Task", "Name")
def dependency(subject: Subject) -> Rows:
    """A name in a task's dependencies."""
    for key, task in subject.tasks.items():
        yield from ((key, name) for name in words(task, "dependencies", task.dependencies))


@FACTS.declare("Task", "First")
def repeated_task(subject: Subject) -> Rows:
    """An earlier task has the same key, letter case aside."""
    return repeats(subject.tasks)


@FACTS.declare("Task", "Path")
def task_path(subject: Subject) -> Rows:
    """A virtual path that a task's description names."""
    for key, task in subject.tasks.items():
        yield from (
            (key, Word(path, task, "description")) for path in references.virtual_paths(task.description)
        )


@FACTS.declare("Task", "Url")
def task_url(subject: Subject) -> Rows:
    """A web address that a task's description names."""
    for key, task in subject.tasks.items():
        yield from ((key, Word(url, task, "description")) for url in references.urls(task.description))


@FACTS.declare("Task", "Field", "Placeholder")
def placeholder(subject: Subject) -> Rows:
    """A `{name}`, with its braces, in a task's `description` or `expected_output`."""
    for key, field, text in task_text(subject):
        for name in references.placeholders(text):
            yield key, field, Word(f"{{{name}}}", subject.tasks[key], field)


@FACTS.declare("Name")
def named_variable(subject: Subject) -> Rows:
    """The name, in lower case, inside a placeholder of any task, step or watched source."""
    watched = (source for crew in subject.crews for source in crew.watch)
    steps = (getattr(step, part, "") for step in subject.steps.values() for part in ("source", "description"))
    texts = (*(text for _, _, text in task_text(subject)), *watched, *steps)
    return [(fold(name),) for text in texts for name in references.placeholders(text)]


@FACTS.declare("Task", "Path")
def deliverable(subject: Subject) -> Rows:
    """The file that a task delivers."""
    for key, task in subject.tasks.items():
        if task.deliverable:
            yield key, Word(task.deliverable.path, task.deliverable, "path")


@FACTS.declare("Kind", "Key", "Path")
def delivers(subject: Subject) -> Rows:
    """A file that a `report` or a `task` delivers."""
    for key, step in subject.steps.items():
        if isinstance(step, ReportStep):
            yield from (("report", key, path) for path in words(step, "paths", step.paths))
    yield from (("task", *row) for row in deliverable(subject))


@FACTS.declare("Task", "Source")
def deliverable_source(subject: Subject) -> Rows:
    """Who writes that file: `final_message`, `structured_output`, `tool_call` or `none`."""
    return [(key, task.deliverable.source) for key, task in subject.tasks.items() if task.deliverable]


@FACTS.declare("Path", "Task")
def first_writer(subject: Subject) -> Rows:
    """The first task or report of the run to deliver a path."""
    rank = subject.graph.rank
    writers: dict[str, str] = {}
    for _, key, path in sorted(delivers(subject), key=lambda row: rank.get(row[1], len(rank))):
        writers.setdefault(path, key)
    return writers.items()


@FACTS.declare("Key", "Path", "First")
def repeated_delivery(subject: Subject) -> Rows:
    """A task or report declared earlier delivers the same path, letter case aside."""
    first: dict[str, tuple[str, str]] = {}
    for _, key, path in delivers(subject):
        if first.setdefault(fold(path), (key, path)) != (key, path):
            yield key, path, first[fold(path)][0]


@FACTS.declare("Task", "First")
def repeated_deliverable(subject: Subject) -> Rows:
    """A task's deliverable is such a path."""
    return [(key, first) for key, _, first in repeated_delivery(subject) if key in subject.tasks]


@FACTS.declare("Name", "Path")
def cycle(subject: Subject) -> Rows:
    """A dependency that starts a cycle, and the cycle as text. Cycles that share a task count once."""
    for path in subject.graph.cycles():
        start = next(name for name in inputs(subject.nodes[path[0]]) if name == path[1])
        yield start, " -> ".join(path)


@FACTS.declare("Task", "Number")
def rank(subject: Subject) -> Rows:
    """A task's or step's place in the run, from 0. It has none behind a cycle or an unknown dependency."""
    return [(key, str(subject.graph.rank[key])) for key in subject.nodes if key in subject.graph.rank]


@FACTS.declare("Task", "Other", given=2)
def depends_on(subject: Subject, task: str, other: str) -> Rows:
    """A task depends on another, directly or not."""
    return holds_if(subject.graph.reaches(task, other))


@FACTS.declare("Task", "Tool")
def sees(subject: Subject) -> Rows:
    """What a tool of the catalogue returns can reach a task: it holds the tool, or it comes downstream."""
    known = catalogue().keys()
    held = {key: known & agent.tools for key, agent in subject.agents.items()}
    seen: dict[str, set[str]] = {}
    earlier: set[str] = set()
    in_file: dict[str, set[str]] = {}
    for key in subject.graph.rank:
        task = subject.nodes[key]
        if not isinstance(task, Task):
            # A table is a private file, as if a tool had read it.
            seen[key] = {"file_read"} if isinstance(task, TableStep) else set()
            seen[key].update(*(seen[other] for other in inputs_of(task)))
            continue
        tools = seen[key] = held.get(task.agent, set()) | (known & task.tools)
        tools.update(*(seen[other] for other in task.dependencies))
        # A task with no dependencies is shown every earlier output, unless tasks run side by side.
        if not task.dependencies and not subject.parallel:
            tools |= earlier
        if in_file:
            tools.update(*(in_file.get(path, ()) for path in references.virtual_paths(task.description)))
        if task.deliverable:
            in_file[task.deliverable.path] = tools
        earlier |= tools
        yield from ((key, tool) for tool in sorted(tools))
