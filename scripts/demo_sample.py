"""Write the demo's sample: clean training rows, and test rows that went through real speech engines.

The phrasings and their labels were written by a language model. Test rows use phrasings that training
does not have, and are spoken by piper, in noise, into Whisper. Needs the `piper` extra.

    python scripts/demo_sample.py
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from embrace_core.rows import Command, Row
from perturbation_aug.speech.round_trip import RoundTrip

FOLDER = Path(__file__).parents[1] / "embrace_bert" / "demo"

VALUES = {
    "city": "Boston|Denver|Chicago|New York|Seattle|San Diego|Dallas|Portland|Miami|Oxford|Dublin|Las Vegas",
    "day": "today|tomorrow|tonight|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday|this weekend",
    "time": "6:30|7:15|19:45|8 am|noon|9:05|5 pm|10:30|18:00|7 am|11:20|20:15",
    "people": "2|3|4|5|6|8|two|four|12",
    "food": "Italian|Thai|Mexican|sushi|Indian|French|Greek|seafood|Korean",
    "music": "jazz|classical music|the Beatles|country|Miles Davis|hip hop|the blues|Adele|folk songs|reggae",
    "room": "kitchen|bedroom|living room|garage|hallway|bathroom|office|basement",
    "item": "milk|eggs|coffee|paper towels|orange juice|bread|batteries|apples|olive oil|toothpaste",
    "person": "Mom|David|Sarah|my brother|Doctor Patel|Emma|the dentist|Michael|Grandpa|Laura",
}

TYPES = {"time": "time", "people": "number"}
RESOLVED = {"8 am": "08:00", "noon": "12:00", "5 pm": "17:00", "7 am": "07:00", "two": 2, "four": 4}

# Every third phrasing of an intent is kept for the test rows.
PHRASINGS = {
    "get_weather": """
        What's the weather in {city} {day}?|Will it rain {day}?|
        How is the weather looking in {city}?|Give me the forecast for {city}.|
        Is it going to be cold in {city} {day}?|What's the forecast for {day}?|
        Do I need an umbrella {day}?|How warm is it in {city}?|
        Is it going to rain in {city} {day}?|Tell me the temperature in {city}.|
        Any snow expected {day}?|Will it be warm {day} in {city}?|
        Weather for {day}, please.|Will it be sunny in {city}?|
        Check the temperature for {day}.""",
    "find_train": """
        Find me a train to {city} after {time}.|When is the next train to {city}?|
        I need a train to {city} on {day}.|Are there trains to {city} {day}?|
        Get me {people} tickets to {city}.|Is there a train to {city} at {time}?|
        I want to travel to {city} {day} at {time}.|Show departures for {city}.|
        What time does the train to {city} leave?|How do I get to {city} by rail?|
        I have to arrive in {city} by {time}.|Look up tickets to {city} for {day}.|
        Which train leaves at {time}?|Train times to {city}, please.|
        I'd like to travel to {city} after {time}.""",
    "book_table": """
        Book a table for {people} at {time}.|Reserve a {food} restaurant for {day}.|
        I'd like a table for {people} {day}.|Can you get us a table at a {food} place?|
        Make a dinner reservation for {people} people.|Book a {food} restaurant in {city}.|
        We want to eat {food} {day} at {time}.|Find a restaurant for {people} in {city}.|
        Reserve a table {day} at {time}.|I need a lunch reservation {day}.|
        Is there a table free at {time}?|Make a reservation at a {food} place for {people}.|
        Dinner for {people} {day}, please.|Get me a seat at a {food} restaurant.|
        Can you book dinner for {people} people at {time}?""",
    "play_music": """
        Play some {music}.|Put on {music} in the {room}.|
        Can you play {music} for me?|I want to listen to {music}.|
        Start a playlist with {music}.|Play {music} in the {room}, please.|
        Let's hear some {music}.|Shuffle my favorite songs.|
        I'd like to hear {music} now.|Play the next song.|
        Could you stream {music}?|Put on a playlist of {music}.|
        I'm in the mood for {music}.|Play music on the {room} speaker.|
        Let me listen to some {music}.""",
    "set_alarm": """
        Set an alarm for {time}.|Wake me up at {time} {day}.|
        I need an alarm at {time} on {day}.|Can you wake me at {time}?|
        Create an alarm for {day}.|Please set my alarm for {time} {day}.|
        Make sure I get up by {time}.|New alarm, {time}.|
        Wake me {day} at {time}, please.|Change my alarm to {time}.|
        Ring the alarm at {time} {day}.|I have to get up at {time}.|
        Schedule a wake-up call for {time}.|I want to be awake at {time}.|
        Could you create an alarm for {time}?""",
    "control_lights": """
        Turn on the {room} lights.|Switch off the light in the {room}.|
        Turn the lights off in the {room}.|Dim the {room} lamp.|
        Make the {room} brighter.|Can you switch on the {room} lamp?|
        Lights off, please.|It's too dark in the {room}.|
        Please dim the lights in the {room}.|Turn off all the lights at {time}.|
        Could you brighten the lights?|Make it darker in the {room}.|
        Shut off the lamp.|I need more light in the {room}.|
        Switch the {room} lights on at {time}.""",
    "add_to_list": """
        Add {item} to my shopping list.|Put {item} on the grocery list.|
        Please add {item} to the list.|We're out of {item}.|
        I need to buy {item} {day}.|Can you put {item} on my shopping list?|
        Remember to get {item}.|Add {item} and {item} to the groceries.|
        We need to buy more {item}.|Write down {item} for the store.|
        Don't let me forget the {item}.|Add some {item} to my grocery list.|
        My list needs {item}.|We are running low on {item}.|
        Remember {item} for the shopping {day}.""",
    "make_call": """
        Call {person}.|Can you phone {person} for me?|
        Please call {person} now.|I want to talk to {person}.|
        Dial the number for {person}.|Get {person} on the phone.|
        Give {person} a call at {time}.|Start a video call with {person}.|
        I need to speak with {person}.|Ring {person} on the mobile.|
        Let me speak to {person}.|Could you dial {person} for me?|
        Connect me with {person}.|Make a phone call to {person}.|
        Start a call to {person}, please.""",
}


def fill(phrasing: str, label: str, rng: Random) -> Row:
    text, slots = "", []
    for number, part in enumerate(re.split(r"[{}]", phrasing)):
        if number % 2:
            value = rng.choice(VALUES[part].split("|"))
            slots.append({"name": part, "start": len(text), "end": len(text) + len(value)})
            part = value
        text += part
    return {"text": text, "label": label, "slots": slots}


def clean_rows(test: bool, draws: int) -> list[Row]:
    rng = Random(0)
    rows = [
        fill(phrasing.strip(), label, rng)
        for label, phrasings in PHRASINGS.items()
        for number, phrasing in enumerate(phrasings.split("|"))
        if (number % 3 == 2) == test
        for _ in range(draws)
    ]
    return list({row["text"]: row for row in rows}.values())


def command(row: Row) -> Command:
    """What a clean row asks for. It is worked out here, and not by the code that it is there to test."""
    slots = []
    for slot in row["slots"]:
        words = row["text"][slot["start"] : slot["end"]]
        plain = int(words) if words.isdigit() else words.zfill(5) if ":" in words else words
        if ":" in words and "tonight" in row["text"]:
            hour, minute = words.split(":")
            plain = f"{int(hour) % 12 + 12}:{minute}"
        slots.append({"name": slot["name"], "resolved": RESOLVED.get(words, plain)})
    return {"label": row["label"], "slots": slots}


def values() -> dict[str, str | list[str]]:
    return {slot: TYPES.get(slot) or names.split("|") for slot, names in VALUES.items()}


def in_noise(trip: RoundTrip) -> RoundTrip:
    """With white noise that is 0 to 15 dB below the voice."""

    def speak(text: str, voice: str, rng: Random) -> np.ndarray:
        audio = trip.speaker(text, voice, rng)
        noise = np.random.default_rng(rng.getrandbits(32)).normal(size=len(audio))
        return (audio + noise * audio.std() * 10 ** (-rng.uniform(0, 15) / 20)).astype(np.float32)

    return replace(trip, speaker=speak)


def main() -> None:
    trip = in_noise(RoundTrip.through("piper", "openai/whisper-base.en"))
    spoken = [trip(row, index) | {"commands": [command(row)]} for index, row in enumerate(clean_rows(True, 7))]
    (FOLDER / "values.json").write_text(json.dumps(values(), indent=1) + "\n", encoding="utf-8")
    for name, rows in (("train", clean_rows(False, 3)), ("test", spoken)):
        (FOLDER / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()
