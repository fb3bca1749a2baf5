"""The Wyoming protocol, which Home Assistant and Rhasspy speak."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from cachetools import TTLCache
from wyoming.asr import Transcript
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled
from wyoming.info import AsrModel, AsrProgram, Attribution, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized
from wyoming.ping import Pong

from embrace_bert import __version__
from embrace_bert.home_assistant.agent import Answer
from embrace_bert.server import limits
from embrace_bert.server.conversations import Conversations, id_in
from embrace_bert.server.recordings import Recording
from embrace_bert.server.service import Service
from embrace_bert.understanding.prediction import Prediction, question_of
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record

if TYPE_CHECKING:
    from embrace_bert.server.assist import Assist


class _Limited:
    """The protocol's own reader would wait for as many bytes as a client announces."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, size: int) -> bytes:
        if size > limits.MOST_BYTES:
            raise ValueError("too large")
        return await asyncio.wait_for(self._reader.readexactly(size), limits.SECONDS_TO_SEND)


def _listed(intents: list[Event], context: Json) -> list[Event]:
    return [IntentsStart(context).event(), *intents, IntentsStop(context).event()] if intents[1:] else intents


def _declined(why: Json, context: Json, spoken: str | None = None) -> list[Event]:
    declined = NotRecognized(spoken, context=context).event()
    declined.data["why"] = why
    return [declined]


def _asked(question: str, why: Json, context: Json) -> list[Event]:
    """Of all the events, only this one makes Home Assistant listen again."""
    asked = Handled(question, context, continue_conversation=True).event()
    asked.data["why"] = why
    return [asked]


def _as_the_agents(answer: Answer, context: Json) -> list[Event]:
    intents = [
        Intent(name, [Entity(*slot) for slot in slots.items()], text, context).event()
        for name, slots, text in answer.intents
    ]
    return _listed(intents, context) or _declined(answer.why, context, answer.refusal)


def _as_events(prediction: Prediction, context: Json) -> list[Event]:
    intents = [
        Intent(
            command["label"] or "",
            [Entity(slot["name"], slot.get("resolved", slot["value"])) for slot in command["slots"]],
            context=context,
        ).event()
        for command in prediction["commands"]
    ]
    return _listed(intents, context) or _declined(prediction["why"], context)


class WyomingServer:
    def __init__(self, service: Service, name: str, assist: "Assist | None") -> None:
        self._service, self._name, self._assist = service, name, assist
        self._answering: set[asyncio.Task[None]] = set()
        self._conversations = Conversations()
        # A client takes only the best transcript, and sends it back. The other hypotheses wait for it here.
        self._hypotheses: TTLCache[str, list[str]] = TTLCache(limits.MOST_CONVERSATIONS, limits.SECONDS_TO_SEND)

    def _info(self) -> Event:
        language = self._service.predictor.language
        about: Record = {"attribution": Attribution("embrace-bert", ""), "installed": True, "version": __version__}
        of_the_model = {"description": None, "languages": [language.code if language else "en"], **about}
        model = IntentModel(self._name, **of_the_model)
        program = IntentProgram("embrace-bert", description="Commands from transcripts", models=[model], **about)
        ears = AsrProgram(
            "embrace-bert",
            description="Whisper, told your words",
            models=[AsrModel(self._name, **of_the_model)],
            **about,
        )
        return Info(intent=[program], asr=[ears] if self._service.ears.are_installed else []).event()

    async def _transcript(self, recording: Recording) -> list[Event]:
        before = self._conversations.glance(id_in(recording.context))
        try:
            context = before.context if self._assist and before else before
            row = await self._service.ears.heard(self._service.predictor, recording.clip(), context)
        except UserError as error:
            return [Error(" ".join(str(error).split())).event()]
        self._hypotheses[row["text"]] = row["nbest"]
        return [Transcript(row["text"], recording.context).event()]

    async def _answers(self, event: Event) -> list[Event]:
        if event.type == "describe":
            return [self._info()]
        if event.type == "ping":
            return [Pong(event.data.get("text")).event()]
        if event.type not in ("recognize", "transcript"):  # Home Assistant sends the second
            return []
        text, context = event.data.get("text"), event.data.get("context")
        if not isinstance(text, str):
            return [Error('"text" must be a string.').event()]
        try:
            return await self._turn(text, context)
        except UserError:
            return [NotRecognized(context=context).event()]

    async def _turn(self, text: str, context: Json) -> list[Event]:
        """A question is asked only if its answer could be understood."""
        key = id_in(context)
        before, hypotheses = self._conversations.take(key), self._hypotheses.pop(text, [])
        if self._assist:
            answer = await self._assist.answer(text, context, before, hypotheses)
            if self._conversations.keep(key, answer.memory) and answer.question:
                return _asked(answer.question, answer.why, context)
            return _as_the_agents(answer, context)
        row = {"text": text, "context": before or {}, **({"nbest": hypotheses} if hypotheses else {})}
        prediction = await self._service.one(row)
        if self._conversations.keep(key, prediction.get("context")) and (question := question_of(prediction)):
            return _asked(question["text"], prediction["why"], context)
        return _as_events(prediction, context)

    async def _reply(self, event: Event, recording: Recording, writer: asyncio.StreamWriter) -> None:
        for answer in await (self._transcript(recording) if event.type == "audio-stop" else self._answers(event)):
            await asyncio.wait_for(async_write_event(answer, writer), limits.SECONDS_TO_SEND)

    async def talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serve one connection until it ends, falls silent, or sends what is not an event."""
        limited, recording = cast(asyncio.StreamReader, _Limited(reader)), Recording()
        with suppress(OSError, EOFError, LookupError, TypeError, AttributeError, RecursionError, UnicodeError):
            while event := await asyncio.wait_for(async_read_event(limited), limits.SECONDS_IDLE):
                if event.type == "audio-chunk":
                    recording.add(event)
                    continue
                if event.type in ("transcribe", "audio-start"):
                    recording = Recording(event.data.get("context", recording.context))
                self._answering.add(task := asyncio.create_task(self._reply(event, recording, writer)))
                task.add_done_callback(self._answering.discard)
                await task
                if event.type == "audio-stop":
                    recording = Recording()
            if not reader.at_eof():
                message = f"that is not a Wyoming event of at most {limits.MOST_BYTES:,} bytes."
                await async_write_event(Error(message).event(), writer)
        writer.close()

    async def finish(self) -> None:
        await asyncio.gather(*self._answering, return_exceptions=True)
