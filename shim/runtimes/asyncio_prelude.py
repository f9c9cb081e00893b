"""Reports each timer of asyncio that runs to the library. See python_asyncio.cpp."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any


class Deadline(float):
    """A time on the loop's clock, with the pinned time at which it is due."""

    __slots__ = ("due_time",)
    due_time: int


def watch_timers(get_due_time: Callable[..., int], report_expiry: Callable[..., int]) -> None:
    handle_class: Any = sys.modules["asyncio.events"].TimerHandle
    native_init, native_run = handle_class.__init__, handle_class._run

    def __init__(self: Any, when: Any, *values: Any, **options: Any) -> None:
        native_init(self, when, *values, **options)
        if self._source_traceback:
            del self._source_traceback[-1]
        if type(when) is float and 0 < when < 9e9:
            queue: Any = getattr(getattr(self._loop, "_selector", None), "_selector", None)
            fd = queue.fileno() if type(queue).__module__ == "select" and is_queue(queue) else -1
            self._when = Deadline(when)
            self._when.due_time = get_due_time(round(when * 1e9), fd)

    def _run(self: Any) -> Any:
        if type(self._when) is Deadline:
            report_expiry(round(self._when * 1e9), self._when.due_time)
        return native_run(self)

    handle_class.__init__, handle_class._run = __init__, _run


def is_queue(queue: Any) -> bool:
    return not getattr(queue, "closed", True)
