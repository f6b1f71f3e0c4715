import secrets
import socket
import sys
import time
from argparse import ArgumentParser
from http.client import HTTPConnection
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection

from storysite import demo
from storysite.commands import SiteCommand
from storysite.jobs.models import Subject
from storysite.supervisor import Supervisor

HOST = "127.0.0.1"


class Command(SiteCommand):
    help = "Start the web server, a Celery worker and the scheduler, on loopback. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="load the demo into a site that is empty")
        parser.add_argument("--processes", type=int, default=1, help="web processes (default: 1)")

    def handle(self, *, port: int, processes: int, **options: Any) -> None:
        self.check_that_free(port)
        if options["demo"] and not Subject.objects.exists():
            self.stdout.write("Loading the demo…")
            demo.load()
            call_command("train", stdout=self.stdout)
        python = [sys.executable, "-m"]
        celery = [*python, "celery", "--quiet", "--app=storysite"]
        gunicorn = [*python, "gunicorn", "--config=python:storysite.gunicorn"]
        commands = {
            "web server": [*gunicorn, f"--bind={HOST}:{port}", f"--workers={processes}"],
            "worker": [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"],
            "scheduler": [*celery, "beat"],
        }
        with Supervisor(commands) as supervisor:
            while not (supervisor.stopping or answers(port)):
                if supervisor.children["web server"].poll():
                    raise CommandError("The web server did not start. Its message is above.")
                time.sleep(0.2)
            self.stdout.write(f"\nSite:  http://{HOST}:{port}/\nAdmin: http://{HOST}:{port}/admin/")
            self.stdout.write(f"{admin_login()}\nCtrl-C stops it.")
            self.stdout.flush()
            connection.close()
            supervisor.watch()

    def check_that_free(self, port: int) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on port {port}; choose another with --port. {error}"
            ) from error


def answers(port: int) -> bool:
    probe = HTTPConnection(HOST, port, timeout=2)
    try:
        probe.request("GET", "/healthz")
        probe.getresponse()
    except OSError:
        return False
    finally:
        probe.close()
    return True


def admin_login() -> str:
    """A site with no users gets an administrator. Only the password's hash is kept."""
    if User.objects.exists():
        return "Lost your password? Run: manage.py changepassword admin"
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    return f"Log in as admin with password {password} (shown only this once)"
