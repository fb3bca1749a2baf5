"""The page on which to try a model. It is one file to the browser, and may fetch nothing from elsewhere."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from starlette.responses import HTMLResponse


def page(hears: bool) -> HTMLResponse:
    html, style, script = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".html", ".css", ".js"))
    style_hash, script_hash = (b64encode(sha256(part.encode()).digest()).decode() for part in (style, script))
    policy = (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'"
    )
    html = html.replace("<style>", f"<style>{style}").replace("<script>", f"<script>{script}")
    if hears:
        html = html.replace('id="speak" hidden', 'id="speak"')
    return HTMLResponse(html, headers={"content-security-policy": policy})
