"""Gives each test, file and shared fixture a scope, and reseeds Python's global generators."""

from __future__ import annotations

import functools
import importlib
import random
import sys
import time
from collections.abc import Generator
from os import F_OK, access, urandom  # By name, so that a test's fakes do not reach them.
from random import Random
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from _pytest.nodes import Node

    Around = Generator[None, Any, None]

TWISTER_WORDS = 624


def tell(message: str) -> bool:
    text = message.replace("\0", "").encode(errors="backslashreplace")
    return access(b"/dev/null/seedpin/" + text, F_OK)


def name_of(node: Node) -> str:
    return "".join((str(node.path), *node.nodeid.partition("::")[1:]))


class StandardRandom:
    def __init__(self) -> None:
        self.has_own_seed = False
        self.save, self._restore, self._seed = random.getstate, random.setstate, random.seed

        @functools.wraps(self._seed)
        def seed(a: Any = None, version: int = 2) -> None:
            self.has_own_seed = a is not None
            self._seed(a, version)

        random.seed = seed

    def reseed(self, entropy: bytes) -> None:
        self._seed(int.from_bytes(entropy[-16:], "little"))
        self.has_own_seed = False

    def restore(self, state: Any) -> None:
        self._restore(state)
        self.has_own_seed = True


class NumpyRandom:
    LEAST_DEFAULT_SEED = 1 << 64  # NumPy's have 128 bits.

    def __init__(self, module: Any) -> None:
        self._module = module

    @property
    def has_own_seed(self) -> bool:
        generator = self._module.get_bit_generator()
        seed = getattr(getattr(generator, "_seed_seq", None), "entropy", None)
        is_default = isinstance(seed, int) and seed >= self.LEAST_DEFAULT_SEED
        return not is_default or type(generator) is not self._module.MT19937

    # Making a generator takes ten times as long as filling one.
    def reseed(self, entropy: bytes) -> None:
        if self.has_own_seed:
            self._module.set_bit_generator(self._module.MT19937(self.LEAST_DEFAULT_SEED))
        state = {"key": memoryview(entropy).cast("I"), "pos": TWISTER_WORDS}
        self._module.set_state({"bit_generator": "MT19937", "state": state})

    def save(self) -> Any:
        return self._module.get_bit_generator(), self._module.get_state(legacy=False)

    def restore(self, saved: Any) -> None:
        self._module.set_bit_generator(saved[0])
        self._module.set_state(saved[1])


class Source:
    """A global generator. A seed that the suite gives it holds for the tests of that node."""

    def __init__(self, generator: StandardRandom | NumpyRandom) -> None:
        self._generator = generator
        self._own_states: dict[Node, Any] = {}
        self._holder: Node | None = None

    def enter(self, node: Node, entropy: bytes) -> None:
        holder: Node | None = node if self._own_states else None
        while holder is not None and holder not in self._own_states:
            holder = holder.parent
        if holder is None:
            self._generator.reseed(entropy)
        elif holder is not self._holder:
            self._generator.restore(self._own_states[holder])
        self._holder = holder

    def keep_own_seed(self, node: Node) -> None:
        if self._generator.has_own_seed:
            self._own_states[node] = self._generator.save()
            self._holder = node


class Scopes:
    def __init__(self) -> None:
        self._sources = {"random": Source(StandardRandom())}
        self._test: pytest.Item | None = None
        self._has_begun = False

    def _loaded_sources(self) -> dict[str, Source]:
        # NumPy 2 would load this on first use, and so draw its seed inside whichever test that is.
        if "numpy" not in self._sources and hasattr(sys.modules.get("numpy"), "ndarray"):
            module = importlib.import_module("numpy.random")
            if hasattr(module, "set_bit_generator"):
                self._sources["numpy"] = Source(NumpyRandom(module))
        return self._sources

    def _enter(self, message: str, node: Node) -> None:
        sources = self._loaded_sources()
        if not tell(message):
            return
        # Enough for both in any case, so it does not matter whether another file has loaded NumPy.
        entropy = urandom(4 * TWISTER_WORDS + 16)
        for source in sources.values():
            source.enter(node, entropy)

    def _keep_own_seeds(self, node: Node) -> None:
        for source in self._loaded_sources().values():
            source.keep_own_seed(node)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        self._keep_own_seeds(session)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Around:
        # Every worker imports every file. All get the same random data, but each its own UUIDs.
        self._enter(f"share/{name_of(collector)}::(data)", collector)
        tell(f"enter/{name_of(collector)}")
        yield
        self._keep_own_seeds(collector)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Around:
        if self._test is None or self._test.path != item.path:
            tell("rewind")
        self._test, self._has_begun = item, False
        yield
        self._begin_test()

    # Shared fixtures are set up inside whichever test needs them first, ahead of the test's own.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> Around:
        if fixturedef.scope == "function":
            self._begin_test()
        # One that a running test asks for by name is a part of that test.
        if self._has_begun:
            yield
            return
        owner = request.node
        self._enter(f"enter/{name_of(owner)}::(fixture {fixturedef.argname})", owner)
        yield
        self._keep_own_seeds(owner)

    def _begin_test(self) -> None:
        if self._has_begun or self._test is None:
            return
        self._has_begun = True
        self._enter(f"enter/{name_of(self._test)}", self._test)
        reseed_hypothesis(urandom(16))


def reseed_hypothesis(entropy: bytes) -> None:
    """Hypothesis seeds every test from one generator. Making that itself, it collects garbage."""
    core = sys.modules.get("hypothesis.core")
    holder = getattr(core, "threadlocal", core)
    if hasattr(holder, "_hypothesis_global_random"):
        generator = Random(int.from_bytes(entropy, "little"))
        setattr(holder, "_hypothesis_global_random", generator)


def use_real_durations() -> None:
    """pytest times the session with this function, which tests do not use."""
    monotonic = time.monotonic
    offset = time.time() - monotonic()
    setattr(importlib.import_module("_pytest.timing"), "time", lambda: offset + monotonic())


# Before any conftest.py, which may seed the generators.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if pytest.__version__.partition(".")[0] in ("4", "5", "6"):
        tell("unknown-runner/pytest")
    elif tell("plugins"):
        early_config.pluginmanager.register(Scopes(), "seedpin-scopes")
        if tell("runner-clock"):
            use_real_durations()
