"""Enough of the Hub's HTTP API, in memory, to serve the real clients on loopback."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

COMMIT = "a" * 40
REFUSALS = {"org/gated": (403, "GatedRepo"), "org/busy": (429, "")}


def stand_in_hub(repositories):
    private = set()

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def reply(self, body, status=200, **headers):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body), "X-Repo-Commit": COMMIT}).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def do_GET(self):
            api, repo, action, rest = re.match(
                r"/(api/)?(?:models/|datasets/)?([^/]+/[^/]+)/?(\w*)(?:/[^/]+/?(.*))?",
                unquote(urlsplit(self.path).path),
            ).groups()
            files = repositories.get(repo)
            if repo in REFUSALS:
                return self.reply({}, REFUSALS[repo][0], X_Error_Code=REFUSALS[repo][1])
            if files is None:
                return self.reply({}, 404, X_Error_Code="RepoNotFound")
            if api and action == "tree":
                return (
                    self.reply(self.entries(files, rest))
                    if self.entries(files, rest) or not rest
                    else self.reply({}, 404, X_Error_Code="EntryNotFound")
                )
            if api:
                siblings = [{"rfilename": name} for name in files]
                return self.reply({"id": repo, "sha": COMMIT, "private": repo in private, "siblings": siblings})
            if rest not in files:
                return self.reply({}, 404, X_Error_Code="EntryNotFound")
            return self.reply(files[rest], ETag=hashlib.sha1(files[rest]).hexdigest())

        do_HEAD = do_GET

        def entries(self, files, folder):
            inside = {name: content for name, content in files.items() if not folder or name.startswith(f"{folder}/")}
            folders = [
                {"type": "directory", "path": name, "oid": COMMIT}
                for name in {name.rpartition("/")[0] for name in inside} - {"", folder}
            ]
            listed = {
                name: content
                for name, content in inside.items()
                if "recursive=true" in self.path.lower() or name.rpartition("/")[0] == (folder or "")
            }
            return folders + [
                {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
                for name, content in listed.items()
            ]

        def do_POST(self):
            body, repo = self.rfile.read(int(self.headers["Content-Length"])), "/".join(self.path.split("/")[3:5])
            host = f"http://{self.headers['Host']}"
            if self.headers.get("Authorization") != "Bearer dummy":
                return self.reply({}, 401)
            if self.path.endswith("repos/create"):
                asked = json.loads(body)
                repo = f"{asked['organization']}/{asked['name']}"
                if repo not in repositories and (asked.get("private") or asked.get("visibility") == "private"):
                    private.add(repo)
                repositories.setdefault(repo, {})
                return self.reply({"url": f"{host}/{'datasets/' * (asked.get('type') == 'dataset')}{repo}"})
            if "/preupload/" in self.path:
                return self.reply(
                    {
                        "files": [
                            {"path": file["path"], "uploadMode": "regular", "shouldIgnore": False}
                            for file in json.loads(body)["files"]
                        ]
                    }
                )
            if "/commit/" in self.path:
                files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
                for line in map(json.loads, body.splitlines()):
                    if line["key"] == "deletedFile":
                        del repositories[repo][line["value"]["path"]]
                repositories[repo].update({file["path"]: base64.b64decode(file["content"]) for file in files})
                return self.reply({"commitUrl": f"{host}/{repo}/commit/{COMMIT}", "commitOid": COMMIT})
            if b"refuse-this-card" in body:
                return self.reply({"errors": [{"message": "no such licence"}]}, 400)
            return self.reply([] if "paths-info" in self.path else {})

    return Handler
