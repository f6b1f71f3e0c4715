"""Private Postgres, Redis and nginx servers on loopback.

`python -m tests.services COMMAND…` runs a command with DATABASE_URL and REDIS_URL set to fresh ones.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def find(program):
    """Debian keeps Postgres's programs, and nginx, off an ordinary user's PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(program, path=os.pathsep.join(folders))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(condition, seconds=120):
    """The first true value of `condition()`. A refused connection counts as not yet."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except OSError:
            pass
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)


class Service:
    stop_signal = signal.SIGTERM
    user = None

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="storysite-service-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, **quiet)
        eventually(self.is_ready)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def is_ready(self):
        with socket.create_connection(("127.0.0.1", self.port)):
            return True


class Redis(Service):
    program = "redis-server"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [find(self.program), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Postgres(Service):
    program = "postgres"
    stop_signal = signal.SIGINT  # Does not wait for clients.
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    @property
    def url(self):
        return f"postgres://storysite@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=storysite", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        initdb = [find("initdb"), *options, "data"]
        subprocess.run(initdb, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def command(self):
        return [find(self.program), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]

    def is_ready(self):
        return subprocess.call([find("pg_isready"), "--quiet", "-h", "127.0.0.1", "-p", str(self.port)]) == 0


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        addresses = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | addresses))
