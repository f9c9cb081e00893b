"""Usage: file_times.py [CHECK]. Without a check, it lists them."""

import os
import pathlib
import socket
import struct
import subprocess
import sys
import time


def write(name, text="x"):
    pathlib.Path(name).write_text(text)


def run(script):
    subprocess.run(["sh", "-ec", script], check=True)


def get_age(name):
    return time.time() - os.path.getmtime(name)


def compute(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def check_fresh():
    before = time.time()
    write("a")
    after = time.time()
    status = os.stat("a")
    for stamp in (status.st_mtime, status.st_ctime, status.st_atime, os.path.getmtime(".")):
        assert before - 0.02 <= stamp <= after + 0.001
    assert status.st_mtime <= time.time()


def check_ages():
    write("a")
    run("sleep 0.1; touch b; sleep 0.1; touch c")
    assert [round(get_age(name), 1) for name in "abc"] == [0.2, 0.1, 0]


def check_advance():
    write("a")
    run("seedpin advance 1h; touch b")
    assert [round(get_age(name)) for name in "ab"] == [3600, 0]


def check_order():
    names = list("abcdefgh")
    for name in names:
        write(name)
        compute(0.025)
    assert sorted(reversed(names), key=os.path.getmtime) == names
    assert os.path.getmtime("/etc/passwd") < os.path.getmtime("checked_out") < os.path.getmtime("a")


def check_versions():
    times = []
    for delay in (0, 0.025, 1.05):
        compute(delay)
        write("a", str(len(times)))
        times.append(os.stat("a").st_mtime_ns)
    assert times[0] // 10**6 < times[1] // 10**6 and times[1] // 10**9 < times[2] // 10**9


def check_assigned():
    write("a")
    now = time.time_ns()
    for offset in (-86400 * 400, -86400 * 3, -3600, 0, 10, 86400 * 400):
        stamp = now + offset * 10**9
        os.utime("a", ns=(stamp - 1, stamp))
        assert (os.stat("a").st_atime_ns, os.stat("a").st_mtime_ns) == (stamp - 1, stamp)


def check_make_sees_order():
    write("Makefile", "out: in\n\tfalse\n")
    now = time.time()
    for older, newer in ((-86400, -3600), (-3600, -60), (-60, 0), (0, 0), (0, 10)):
        for name, offset in (("out", newer), ("in", older)):
            write(name)
            os.utime(name, (now + offset, now + offset))
        run("make -q 2>/dev/null")


def check_packet():
    so_timestampns = 35
    sender, receiver = socket.socketpair(type=socket.SOCK_DGRAM)
    receiver.setsockopt(socket.SOL_SOCKET, so_timestampns, 1)
    sender.send(b"x")
    time.sleep(0.1)
    seconds, nanos = struct.unpack("ll", receiver.recvmsg(1, 64)[1][0][2])
    assert round(time.time() - seconds - nanos / 1e9, 1) == 0.1


if len(sys.argv) > 1:
    globals()[sys.argv[1]]()
else:
    print(*(name for name in list(globals()) if name.startswith("check_")), sep="\n")
