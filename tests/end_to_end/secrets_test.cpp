#include "end_to_end/project.h"

namespace {

// Draws from the kernel and OpenSSL after contacting a server of its own on `argv[1]`.
constexpr const char* socket_client = R"(
import os, socket, ssl, subprocess, sys
host, how = sys.argv[1:]
family = socket.AF_INET6 if ":" in host else socket.AF_INET
ssl.RAND_bytes(1)
print(os.urandom(8).hex(), flush=True)
server = socket.create_server((host, 0), family=family)
address = server.getsockname()[:2]
if how == "passed":
    near, far = socket.socketpair()
    if os.fork() == 0:
        peer = socket.create_connection(address)
        socket.send_fds(far, [b"x"], [peer.fileno()])
        os._exit(0)
    socket.recv_fds(near, 1, 1)
elif how == "datagram":
    socket.socket(family, socket.SOCK_DGRAM).sendto(b"x", address)
else:
    peer = socket.create_connection(address)
if how == "tunnel":
    peer.sendall(b"CONNECT example.org:443 HTTP/1.1\r\n\r\n")
print(os.urandom(8).hex())
print(ssl.RAND_bytes(8).hex(), flush=True)
subprocess.run(["sources", "getrandom"], stdin=peer if how == "shared" else None)
)";

// For each line: S if two runs agree on it, R if not.
std::string seeded_or_real(const std::string& first, const std::string& other) {
  const Lines firsts = lines_of(first);
  const Lines others = lines_of(other);
  std::string pattern;
  for (size_t i = 0; i < firsts.size(); ++i) pattern += firsts[i] == others.at(i) ? 'S' : 'R';
  return pattern;
}

}  // namespace

TEST_CASE_FIXTURE(Project, "ssh-keygen makes a real key, unless it is pinned on purpose") {
  const std::string keygen =
      "rm -f key key.pub; ssh-keygen -q -t ed25519 -N \"\" -f key; cat key.pub";
  CHECK(pinned(keygen) != pinned(keygen));
  CHECK(mentions(shell(run() + "sh -c '" + keygen + "'").err, "ssh-keygen: skipped"));
  CHECK(pinned(keygen, "--skip '!ssh-keygen'") == pinned(keygen, "--skip '!ssh-keygen'"));
}

TEST_CASE_FIXTURE(Project, "a skipped program and all that it starts get real entropy and time") {
  write("deploy",
        "#!/bin/sh\nsources getrandom\nenv -i \"$(command -v sources)\" openssl\ndate +%s\n");
  const auto attempt = [&] {
    return pinned("./deploy; sources getrandom", "--skip other --skip deploy");
  };
  const std::string first = attempt();
  CHECK(seeded_or_real(first, attempt()).starts_with("RR"));
  CHECK(lines_of(first).at(2) > epoch);
  CHECK(lines_of(first).at(3) == lines_of(attempt()).at(3));
}

TEST_CASE_FIXTURE(Project, "that holds for one that starts programs without libc, as Go does") {
  native("cp \"$(command -v streams)\" gh");
  for (const std::string& command :
       Lines{run() + "./gh behind_libc", run() + "env ./gh behind_libc"}) {
    CHECK(native(command) != native(command));
  }
  CHECK(all_differ(lines_of(check_replays(
      "streams behind_libc; python3 -c 'import os; os.system(\"streams behind_libc\")'"))));
}

TEST_CASE_FIXTURE(Project, "a public peer ends seeded entropy, and a private one does not") {
  if (!machine_allows("a network namespace", "unshare -rn true")) return;
  write("client.py", socket_client);
  write("network",
        "#!/bin/sh -e\nip link set lo up\n"
        "for address in 203.0.113.5 172.17.0.2 2001:db8::5; do ip address add $address dev lo; "
        "done\nexec \"$@\"\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"127.0.0.1 stream", "SSSS"},   {"172.17.0.2 stream", "SSSS"},
      {"203.0.113.5 stream", "SRRS"}, {"2001:db8::5 stream", "SRRS"},
      {"203.0.113.5 shared", "SRRR"}, {"203.0.113.5 datagram", "SRRS"},
      {"203.0.113.5 passed", "SRRS"}, {"172.17.0.2 tunnel", "SRRS"}};
  for (const auto& contact : cases) {
    const std::string command =
        "unshare -rn ./network " + run() + "python3 client.py " + contact.first;
    const Outcome outcome = shell(command);
    INFO(contact.first, "\n", outcome.err);
    CHECK(seeded_or_real(outcome.out, native(command)) == contact.second);
    CHECK(mentions(outcome.err, "public address") == (contact.second != "SSSS"));
  }
}

TEST_CASE_FIXTURE(Project,
                  "a daemon goes back to real entropy and time when the run ends or is killed") {
  write("daemon.py", R"(
import os, ssl, sys, time
if os.fork() != 0:
    if sys.argv[1] == "killed":
        os.kill(os.getppid(), 9)
        time.sleep(600)
    sys.exit()
open("go").read()
with open("result", "w") as out:
    print(os.urandom(8).hex(), ssl.RAND_bytes(8).hex(), int(time.time()), sep="\n", file=out)
    print(os.popen("sources getrandom 2>&1; date +%s").read(), file=out)
)");
  native("mkfifo go result");
  for (const char* ending : {"ends", "killed"}) {
    const auto attempt = [&] {
      return native(run() + "python3 daemon.py " + ending + "; : >go; cat result");
    };
    const Lines first = lines_of(attempt());
    const Lines other = lines_of(attempt());
    for (const size_t draw : {0, 1, 3}) CHECK(first.at(draw) != other.at(draw));
    for (const size_t time : {2, 4}) CHECK(first.at(time) > epoch);
  }
}

TEST_CASE_FIXTURE(Project, "setuid programs are left alone, and other users are kept out") {
  if (!machine_allows("root", "test $(id -u) = 0")) return;
  const std::string as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups ";
  native(
      "chmod 755 . && cp \"$LIBRARY\" \"$(command -v busy)\" . && mkdir bin lib && cp \"$(command "
      "-v seedpin)\" bin && cp libseedpin.so lib");
  // Linked to the library, since the loader ignores LD_PRELOAD in setuid programs anyway.
  write("main.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { return printf(\"%ld\", "
        "(long)time(0)) < 0; }\n");
  native(
      "cc -o linked main.c -L. -lseedpin -Wl,-rpath,\"$PWD\" && cp linked setuid && chown 65534 "
      "setuid && chmod u+s setuid");
  CHECK(native("TEST_EPOCH=5 ./linked") == "5");
  CHECK(native("TEST_EPOCH=5 ./setuid") > epoch);
  CHECK(mentions(shell(run() + "env ./setuid").err, "setuid: setuid or setgid"));

  CHECK(pinned("stat -L -c %a /proc/$PPID/fd/500") == "600");
  CHECK(shell(run() + "sh -c '" + as_nobody + "head -c 1 /proc/$PPID/fd/500'").status == 1);
  const std::string command = "bin/" + run() + as_nobody + "sh -c './busy; ./busy'";
  const Outcome outcome = shell(command);
  CHECK((all_differ(lines_of(outcome.out)) && outcome.out == shell(command).out &&
         mentions(outcome.out, epoch)));
  CHECK(mentions(outcome.err, "cut off"));
}

TEST_CASE_FIXTURE(Project, "a key is seeded only inside the project or the temporary directory") {
  native("mkdir -p home/project/.git scratch other && ln -s ../../other home/project/link");
  const std::string generate = "openssl genpkey -algorithm ed25519 ";
  const std::string request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test ";
  // Java takes its home directory from the user database, not from HOME.
  const std::string keytool =
      "keytool -J-Duser.home=$HOME -genkeypair -keyalg EC -dname CN=test -storepass changeit ";
  const auto is_seeded = [&](const std::string& script, const std::string& options = "") {
    const std::string command =
        "export HOME=$PWD/home TMPDIR=$PWD/scratch; cd home/project; rm -f store ~/.keystore; " +
        run(options) + "sh -c " + seedpin::quote(script);
    return native(command) == native(command);
  };
  for (const char* path : {"key", "$TMPDIR/key"}) {
    CHECK(is_seeded(format_text("{0}-out {1}; cat {1}", generate, path)));
    CHECK(is_seeded(format_text("{0}>{1}; cat {1}", generate, path)));
  }
  for (const char* path : {"$HOME/key", "../../other/key", "link/new"}) {
    CHECK(!is_seeded(format_text("rm -f {1}; {0}-out {1}; cat {1}", generate, path)));
    CHECK(!is_seeded(format_text("{0}>{1}; cat {1}", generate, path)));
    CHECK(!is_seeded(format_text("{0}-out cert -keyout={1}; cat {1}", request, path)));
  }
  CHECK(is_seeded(request + "-out cert -keyout key; cat key"));
  CHECK(!is_seeded("cd; " + generate + "-out key; cat key"));
  CHECK(is_seeded(generate + "-out ~/key; cat ~/key", "--skip '!openssl'"));
  CHECK(is_seeded(keytool + "-keystore store; cksum store"));
  CHECK(!is_seeded(keytool + "; cksum ~/.keystore"));
}

TEST_CASE_FIXTURE(Project, "a public peer's certificate is verified against the real date") {
  if (!machine_allows("a network namespace", "unshare -rn true")) return;
  native(
      "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext "
      "subjectAltName=IP:203.0.113.5,IP:127.0.0.1");
  write("client.py", R"(
import socket, ssl, sys, threading
server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
server_context.load_cert_chain("cert", "key")
server = server_context.wrap_socket(socket.create_server((sys.argv[1], 443)), server_side=True)
threading.Thread(target=lambda: server.accept()[0].recv(1), daemon=True).start()
peer = socket.create_connection((sys.argv[1], 443))
ssl.create_default_context(cafile="cert").wrap_socket(peer, server_hostname=sys.argv[1])
)");
  write("network",
        "#!/bin/sh -e\nip link set lo up\nip address add 203.0.113.5 dev lo\nexec \"$@\"\n");
  for (const char* options : {"", "--epoch 4000000000"}) {
    const std::string connect = "unshare -rn ./network " + run(options) + "python3 client.py ";
    CHECK(shell(connect + "203.0.113.5").status == 0);
    CHECK(mentions(shell(connect + "127.0.0.1").err, "CERTIFICATE_VERIFY_FAILED"));
  }
}

TEST_CASE_FIXTURE(Project, "GnuTLS is reseeded when its thread contacts a public peer") {
  write("client.py", R"(
import ctypes, socket
gnutls = ctypes.CDLL("libgnutls.so.30")
near, far = socket.socketpair()
for request in b"x", b"CONNECT example.org:443 HTTP/1.1\r\n\r\n":
    near.sendall(request)
    key = ctypes.create_string_buffer(16)
    assert gnutls.gnutls_rnd(2, key, 16) == 0
    print(key.raw.hex())
)");
  CHECK(seeded_or_real(pinned("python3 client.py"), pinned("python3 client.py")) == "SR");
}
