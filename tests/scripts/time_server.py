"""Usage: time_server.py serve|ask|probe PORT_FILE

`serve` answers with its time. `ask` checks that time against its own, after some work. `probe`
only fails to connect.
"""

import os
import socket
import sys
import time

role, port_file = sys.argv[1:]
if role == "serve":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(60)
    with open(port_file + ".new", "w") as out:
        out.write(str(listener.getsockname()[1]))
    os.rename(port_file + ".new", port_file)
    connection = listener.accept()[0]
    while connection.recv(1):
        connection.send(str(time.time_ns()).encode())
elif role == "probe":
    client = socket.socket()
    client.settimeout(60)
    assert client.connect_ex(("127.0.0.1", 1)) != 0
else:
    end = time.monotonic() + 0.2
    while time.monotonic() < end or not os.path.exists(port_file):
        pass
    with open(port_file) as source:
        client = socket.create_connection(("127.0.0.1", int(source.read())), timeout=60)
    for _ in range(3):
        before = time.time_ns() // 1000
        client.send(b"?")
        answer = int(client.recv(64)) // 1000
        assert before - 1 <= answer <= time.time_ns() // 1000 + 1
