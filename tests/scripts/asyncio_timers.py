"""Prints the milliseconds since its start after each kind of asyncio timer."""

import asyncio
import time


def compute(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


async def main():
    loop = asyncio.get_running_loop()
    start = time.time_ns()

    def print_elapsed():
        print((time.time_ns() - start) // 10**6)

    loop.call_soon(compute, 0.06)
    await asyncio.sleep(0.037)
    print_elapsed()

    compute(0.033)
    loop.call_later(0.001, print).cancel()
    try:
        await asyncio.wait_for(asyncio.Event().wait(), 0.023)
    except asyncio.TimeoutError:
        print_elapsed()

    timer = asyncio.ensure_future(asyncio.sleep(0.04))
    while not timer.done():
        await asyncio.sleep(0)
    print_elapsed()


asyncio.run(main())
