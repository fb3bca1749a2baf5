"""`embrace-bert serve`."""

import os
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import MODEL, RECOGNISER, Commands, add_values, new_command
from embrace_core.errors import UserError, import_extra
from embrace_core.rows import SAMPLE_RATE

if TYPE_CHECKING:
    from embrace_bert.inference.predictor import Predictor

TOKEN_VARIABLE = "EMBRACE_BERT_TOKEN"
USUAL_WYOMING_PORT = 10500


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "serve", "answer over HTTP and Wyoming, with a page to try the model on")
    command.add_argument("model", metavar="MODEL", help=MODEL)
    command.add_argument("--host", metavar="ADDRESS", help="the address to listen on (default: 127.0.0.1)")
    command.add_argument("--port", type=int, metavar="N", help="for HTTP; 0 takes any free port (default: 8000)")
    command.add_argument("--wyoming-port", type=int, metavar="N", help="also speak Wyoming, on this port")
    command.add_argument(
        "--home-assistant",
        metavar="URL",
        help="be this Home Assistant's agent, with the token in $HOME_ASSISTANT_TOKEN",
    )
    command.add_argument("--recogniser", metavar="NAME", help=f"{RECOGNISER}; one that is named loads at the start")
    command.add_argument("--token", help=f"what HTTP clients must send (default: ${TOKEN_VARIABLE})")
    command.add_argument(
        "--no-auth", action="store_true", help="beyond loopback, allow HTTP with no token, and Wyoming, which has none"
    )
    command.add_argument("--log-utterances", action="store_true", help="print every answer, with its text")
    add_values(command)
    return command


def _check_exposure(host: str, token: str | None, with_wyoming: bool) -> None:
    if token is None:
        raise UserError(
            f"on {host}, other machines could use the server and change its lists.\n"
            f"  Give --token or set {TOKEN_VARIABLE}; or add --no-auth if you trust the whole network."
        )
    if with_wyoming:
        raise UserError(
            f"Wyoming has no authentication, so on {host} other machines could use it with no token.\n"
            "  Add --no-auth if you trust the whole network. HTTP still asks for the token."
        )


def _check_model(name: str, model: "Predictor", with_a_home: bool, with_wyoming: bool) -> None:
    if "commands" not in model.predict("hello"):  # this also loads what the first client would wait for
        raise UserError(f"{name} gives no commands, as embrace-bert did not train it.\n  Serve a model from `train`.")
    if with_a_home and model.agent is None:
        raise UserError(
            f"{name} is no Home Assistant agent.\n  Make one with: embrace-bert train home-assistant -o agent"
        )
    if with_wyoming and not with_a_home and model.agent is not None:
        raise UserError(f"{name} is a Home Assistant agent, and needs to know its home.\n  Add --home-assistant URL.")


def run(
    model: str,
    host: str = "127.0.0.1",
    port: int = 8000,
    wyoming_port: int | None = None,
    token: str | None = None,
    no_auth: bool = False,
    log_utterances: bool = False,
    values: str | None = None,
    home_assistant: str | None = None,
    recogniser: str | None = None,
) -> None:
    for module in ("fastapi", "uvicorn", "wyoming"):
        import_extra(module, "serve")
    from embrace_bert.inference.loading import load
    from embrace_bert.server.listening import bound, is_loopback, serve
    from embrace_bert.server.service import Service

    token = os.environ.get(TOKEN_VARIABLE) if token is None else token
    if token is not None and not (token and all("!" <= char <= "~" for char in token)):
        raise UserError("the token is empty, or has a space or a letter that is not ASCII.\n  Choose another.")
    if home_assistant is not None:
        import_extra("websockets", "serve")
        wyoming_port = USUAL_WYOMING_PORT if wyoming_port is None else wyoming_port
    if not all(0 <= number < 2**16 for number in (port, wyoming_port or 0)):
        raise UserError("a port is a number from 0 to 65535.")
    if not no_auth and not is_loopback(host):
        _check_exposure(host, token, wyoming_port is not None)
    http, wyoming = bound(host, port), None if wyoming_port is None else bound(host, wyoming_port)
    if home_assistant is not None:
        from embrace_bert.home_assistant.connection import Login

        login = Login.of(home_assistant)
        if wyoming:  # Home Assistant gives up on a port that is open before the model is loaded
            wyoming.close()
    predictor = load(model, values=values, recogniser=recogniser)
    _check_model(model, predictor, home_assistant is not None, wyoming is not None)
    if recogniser is not None:
        predictor.predict({"audio": {"array": [0.01] * SAMPLE_RATE, "sampling_rate": SAMPLE_RATE}})  # this loads it
    service, assist = Service(predictor, log_utterances), None
    if home_assistant is not None:
        from embrace_bert.server.assist import Assist

        assist, wyoming = Assist(service, login), bound(host, wyoming_port or 0)
    with suppress(KeyboardInterrupt):  # uvicorn passes the signal on, once it has finished
        serve(service, Path(model).name, http, wyoming, token, assist)
