"""The least that serves a model, on the standard library. For a real service, use `embrace-bert serve`.

It has no authentication, so it listens on loopback only.

python examples/serve.py MODEL [PORT]
curl -d '{"text": "wake me at seven"}' http://127.0.0.1:8000
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from embrace_bert import load

MOST_BYTES = 1_000_000


class Server(ThreadingHTTPServer):
    request_queue_size = 1024  # the default of 5 turns clients away when many connect at once


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        try:
            length = int(self.headers.get("Content-Length", 0))
            if not 0 < length <= MOST_BYTES:
                raise ValueError(f"send a JSON row, or a list of rows, of at most {MOST_BYTES} bytes")
            rows = json.loads(self.rfile.read(length))
            min_score = rows.pop("min_score", None) if isinstance(rows, dict) else None
            status, answer = 200, model.predict(rows, min_score=min_score)
        except (ValueError, TypeError, RecursionError) as error:
            status, answer = 400, {"error": str(error)}
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    model = load(sys.argv[1])
    server = Server(("127.0.0.1", int(sys.argv[2]) if len(sys.argv) > 2 else 8000), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
