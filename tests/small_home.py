"""What is said to a stored agent, and in which home."""

from embrace_bert import load
from embrace_bert.home_assistant.agent import Agent
from embrace_bert.home_assistant.home import Entity, Home, Place

ENTITIES = [
    Entity("light.desk", ("Desk lamp",), area="office"),
    Entity("light.kitchen", ("Spots",), area="kitchen"),
    Entity("lock.front", ("Front door",), area="office"),
]
AREAS = {"office": Place(("Office",)), "kitchen": Place(("Kitchen",))}
HOME = Home({each.id: each for each in ENTITIES}, AREAS, {}, {key: key for key in AREAS}, {})
SAID = (
    "Turn on the desk lamp",
    "Turn off the lights in the kitchen",
    "Set the desk lamp brightness to 40%",
    "Lock the front door",
    "Turn off the front door",
)


def answers(folder):
    """For each sentence, its intents with their slots and the templates of their spoken answers."""
    model = load(folder, values=HOME.catalogue())
    agent = Agent.of(model, model.predict)
    return {text: list(map(list, agent.answer(text, {"device_id": "office"}, HOME).intents)) for text in SAID}
