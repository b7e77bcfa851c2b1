"""An existing Dask cluster as an executor, and as a model."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TypeVar

from orkeon.driver.extras import install_command
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import Model, ModelInfo, Reply, Request
from orkeon.runtime.models.connect import connect
from orkeon.runtime.settings_layers import load_settings

CONNECT_SECONDS = 10

T = TypeVar("T")


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many runs the cluster can take at once."""
    try:
        from distributed import Client
    except ImportError:
        raise OrkeonError(
            "RUN-CLUSTER", Wording("batch.needs_dask", command=install_command("cluster"))
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OrkeonError(
            "RUN-CLUSTER", Wording("batch.no_scheduler", address=address, cause=error)
        ) from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise OrkeonError("RUN-CLUSTER", Wording("batch.no_worker", address=address))
        # Not pure, or Dask would take two identical rows for one.
        yield client.get_executor(pure=False), threads


class ClusterModel:
    """Each request goes to a worker, which puts it to its own model."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    @cached_property
    def info(self) -> ModelInfo:
        return _answer(self._executor.submit(_info))

    def complete(self, request: Request) -> Reply:
        return _answer(self._executor.submit(_complete, request))


def _answer(future: Future[T]) -> T:
    try:
        return future.result()
    except OrkeonError as error:
        error.message = Wording("batch.on_worker", cause=error.message)
        raise


@cache
def worker_model() -> Model:
    return connect(load_settings().model)


def _info() -> ModelInfo:
    return worker_model().info


def _complete(request: Request) -> Reply:
    return worker_model().complete(request)
