import csv
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

FAQ = """id,question,answer
hours,When are you open?,"Monday to Friday, 8 to 5."
delivery,How much is delivery?,Delivery is free above 50.
refund,What is your refund policy?,Return goods within 30 days for a refund.
"""


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def questions_in(prompt):
    """By key, the entry's question, or "" for decoys."""
    tasks = re.findall(r"Key: (\w+)\n(.*)\n(?:Topic.*\n)?Question: (.*)", prompt)
    return {key: "" if "NO entry" in order else question for key, order, question in tasks}


def reply_to(prompt, written=None):
    """Reply with what is `written` for each question, or else with something that fits it."""
    return json.dumps(
        {
            key: (written or {}).get(question)
            or [f"hello {question}" if question else "do you sell goats"]
            for key, question in questions_in(prompt).items()
        }
    )


@contextmanager
def model_server():
    """A chat endpoint. Each of `script` makes one response: a text, or (status, body, headers)."""
    seen = SimpleNamespace(script=[], requests=[], prompts=[], written={})

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.requests.append(SimpleNamespace(path=self.path, body=body, headers=self.headers))
            seen.prompts.append(prompt := body["messages"][0]["content"])
            step = seen.script.pop(0) if seen.script else reply_to(prompt, seen.written)
            step = step(prompt) if callable(step) else step
            if isinstance(step, str):
                step = 200, json.dumps({"choices": [{"message": {"content": step}}]}), {}
            self.send_response(step[0])
            for header in step[2].items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(step[1].encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        seen.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield seen
        finally:
            server.shutdown()
