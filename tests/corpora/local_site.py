"""A web server on loopback, which is all that the tests of fetching ever talk to."""

import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(self.path)
        answer = self.server.pages.get(self.path, (404, {}))
        with suppress(ConnectionError):
            if callable(answer):
                return answer(self.wfile)
            if isinstance(answer, tuple):
                return self.send(*answer, b"")
            body = answer.encode() if isinstance(answer, str) else answer
            return self.send(200, {"Content-Type": "text/html"}, body)

    def send(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(certificate=None):
    """`pages` maps a path to a body, to (status, headers), or to a function that writes the raw answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.requested = {}, []
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def article(title, text="窯の温度は薪の乾き具合で変わるので、陶工は夜通し炎の色を見つめている。"):
    return f"<html><head><title>{title}</title></head><body><article><p>{text}</p></article></body></html>"


def sitemap(*urls, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    items = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'
    )
