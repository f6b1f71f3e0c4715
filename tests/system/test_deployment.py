"""The files of deploy/ as they are, with only addresses and paths changed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import requests

from tests.services import Service, eventually, find, free_port
from tests.system.conftest import running
from tests.system.processes import ROOT

DEPLOY = ROOT / "deploy"


def nginx_in_front_of(site):
    class Nginx(Service):
        program = "nginx"

        def prepare(self):
            subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
            request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
            subprocess.run([*request.split(), *subject], cwd=self.folder, check=True, capture_output=True)
            servers = (DEPLOY / "nginx.conf").read_text()
            for theirs, ours in {
                "listen 80;": f"listen 127.0.0.1:{free_port()};",
                "listen 443": f"listen 127.0.0.1:{self.port}",
                "/etc/ssl/storysite": str(self.folder),
                "127.0.0.1:8000": f"127.0.0.1:{site.port}",
            }.items():
                servers = servers.replace(theirs, ours)
            kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n"
            (self.folder / "nginx.conf").write_text(f"{main}{servers}}}")

        def command(self):
            return [find(self.program), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    return Nginx


def start_unit(site, name, instance=""):
    line = re.search("^ExecStart=/opt/storysite/bin/(.+)", (DEPLOY / name).read_text(), re.MULTILINE)[1]
    line = line.replace("%i", instance).replace("%%", "%").replace(":8000", f":{site.port}")
    program, *arguments = shlex.split(line)
    return site.start(Path(sys.executable).with_name(program), *arguments)


def test_two_web_processes_and_two_workers_behind_nginx(large_site):
    site = large_site
    with running(nginx_in_front_of(site)) as nginx:
        address = f"https://localhost:{nginx.port}"
        site.env |= {
            "STORYSITE_URL": address,
            "STORYSITE_PROXIES": "1",
            "STORYSITE_ANON_RATE": "20/hour",
            "WEB_CONCURRENCY": "2",
        }
        site.manage("check", "--deploy", "--fail-level=WARNING")
        start_unit(site, "storysite-web.service")
        start_unit(site, "storysite-worker@.service", "1")
        start_unit(site, "storysite-worker@.service", "2")
        start_unit(site, "storysite-scheduler.service")

        def get(path, **headers):
            certificate = str(nginx.folder / "fullchain.pem")
            return requests.get(address + path, headers=headers, verify=certificate, timeout=60)

        eventually(lambda: get("/healthz").status_code == 200)
        login = get("/admin/login/")
        assert "max-age" in login.headers["Strict-Transport-Security"]
        assert "Secure" in login.headers["Set-Cookie"]

        forged = [get("/", **{"X-Forwarded-For": f"192.0.2.{number}"}).status_code for number in range(20)]
        assert forged == [200] * 19 + [429]

        site.import_records([{"id": "new", "text": "抹茶と和菓子。"}])
        eventually(lambda: site.value("SELECT stale_since FROM jobs_subject") is None)
        assert site.value("SELECT count(*) FROM jobs_modelversion") == 2
