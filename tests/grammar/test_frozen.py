import pickle

import pytest
from attrs import field
from attrs.exceptions import FrozenInstanceError

from orkeon.grammar.frozen import frozen


@frozen
class Place:
    line: int
    note: str = field(default="", eq=False, repr=False)


@frozen
class Named(Place):
    extra: dict = field(factory=dict, hash=False)


def test_a_frozen_class_behaves_as_that_of_attrs():
    assert Place(1, "a") == Place(1, "b") != Place(2)
    assert Place(1) != Named(1) != Named(1, extra={"a": 1})
    assert len({Named(1, "a"), Named(1, "b"), Place(1), pickle.loads(pickle.dumps(Place(1)))}) == 2
    assert repr(Named(1, "secret")) == "Named(line=1, extra={})"
    with pytest.raises(FrozenInstanceError):
        Place(1).line = 2
