from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from orkeon.rules.task_graph import TaskGraph

keys = st.sampled_from("abcdefgh")
any_graphs = st.dictionaries(keys, st.lists(keys, max_size=3), min_size=4)
acyclic_graphs = any_graphs.map(
    lambda needs: {
        key: [other for other in others if other < key and other in needs] for key, others in needs.items()
    }
)
graphs = any_graphs | acyclic_graphs


def closure(needs):
    reached = {key: set(others) & needs.keys() for key, others in needs.items()}
    for middle in needs:
        for key in needs:
            if middle in reached[key]:
                reached[key] |= reached[middle]
    return reached


@given(graphs)
def test_reachability_agrees_with_the_transitive_closure(needs):
    graph = TaskGraph(needs)
    assert {key: {other for other in needs if graph.reaches(key, other)} for key in needs} == closure(needs)


@given(graphs)
def test_each_knot_gives_one_real_cycle(needs):
    reached = closure(needs)
    knot_of = {key: frozenset(other for other in reached[key] if key in reached[other]) for key in needs}
    cycles = list(TaskGraph(needs).cycles())
    assert [knot_of[path[0]] for path in cycles] == list(dict.fromkeys(filter(None, knot_of.values())))
    for path in cycles:
        assert path[0] == path[-1]
        assert all(later in needs[key] for key, later in pairwise(path))


@given(acyclic_graphs)
def test_every_task_ranks_after_its_dependencies(needs):
    rank = TaskGraph(needs).rank
    assert rank.keys() == needs.keys()
    assert all(rank[other] < rank[key] for key, others in needs.items() for other in others)
