from contextlib import nullcontext

import pytest

from orkeon.runtime.data.values import Document
from orkeon.runtime.tools.outbound import require_sendable
from orkeon.runtime.tools.policy import Policy
from orkeon.runtime.tools.tool_context import ToolError

POLICY = Policy(hosts=("erp.test",), instructions="Compare with https://www.Shop.test/prices.")
PAGE = {"https://shop.test/prices": Document("See https://blog.test/post/1 or acme.test, ana@mail.test")}
PRIVATE = PAGE | {"/workspace/costs.csv": Document("Bolt | 0.30")}


@pytest.mark.parametrize(
    ("url", "method", "allowed"),
    [
        ("https://shop.test/search?q=Bolt", "POST", True),
        ("https://erp.test/orders", "POST", True),
        ("https://blog.test/post/1", "GET", True),
        ("https://www.acme.test/", "GET", True),
        ("https://blog.test/post/1", "POST", False),
        ("https://blog.test/post/1?cost=0.30", "GET", False),
        ("https://030.acme.test/", "GET", False),
        ("https://shop.test.other.test/", "GET", False),
        ("https://shop.test@other.test/", "GET", False),
        ("https://hop.test/", "GET", False),
    ],
)
def test_after_a_private_file_only_named_addresses_are_reached(url, method, allowed):
    require_sendable(url, method, True, POLICY, PAGE)
    with nullcontext() if allowed else pytest.raises(ToolError, match="--allow-host"):
        require_sendable(url, method, True, POLICY, PRIVATE)


def test_headers_can_carry_data_too_and_a_trial_changes_no_server():
    with pytest.raises(ToolError, match="--allow-host"):
        require_sendable("https://blog.test/post/1", "GET", False, POLICY, PRIVATE)
    with pytest.raises(ToolError, match="sends no POST"):
        require_sendable("https://erp.test/orders", "POST", True, Policy(sends=False), {})
