"""The order in which a crew's tasks run."""

from orkeon.grammar.ir import Crew, Task
from orkeon.rules.task_graph import run_order


def ordered(crew: Crew) -> tuple[Task, ...]:
    """Each task after its dependencies, and otherwise as declared. Any that could never start come last."""
    tasks = {task.key: task for task in crew.tasks}
    runnable = [tasks.pop(key) for key in run_order({key: task.dependencies for key, task in tasks.items()})]
    return (*runnable, *tasks.values())
