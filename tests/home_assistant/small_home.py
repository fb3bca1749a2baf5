"""A real Home Assistant with a few devices, on loopback. It runs in its own Python: small_home.py FOLDER PORT

It prints one line of JSON once it is up. Each timer that starts shows in `sensor.timer`.
"""

import asyncio
import json
import logging
import signal
import sys

from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.intent import async_register_timer_handler
from homeassistant.components.light import ColorMode, LightEntity
from homeassistant.components.lock import LockEntity
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.helpers import area_registry, device_registry, entity_registry
from homeassistant.setup import async_setup_component

PARTS = "homeassistant http api websocket_api config intent conversation light lock todo"
LIGHTS = {"Counter strip": "Kitchen", "Pendant": "Kitchen", "Anglepoise": "Study", "Lantern": "Entry"}


class Light(LightEntity):
    _attr_color_mode, _attr_supported_color_modes, _attr_is_on = ColorMode.BRIGHTNESS, {ColorMode.BRIGHTNESS}, False

    async def async_turn_on(self, brightness=255, **others):
        self._attr_is_on, self._attr_brightness = True, brightness

    async def async_turn_off(self, **others):
        self._attr_is_on = False


class Lock(LockEntity):
    _attr_is_locked = True

    async def async_lock(self, **others):
        self._attr_is_locked = True

    async def async_unlock(self, **others):
        self._attr_is_locked = False


async def bare_home_assistant(folder, port):
    """Without the frontend and all that would reach the internet."""
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    config = {"http": {"server_host": ["127.0.0.1"], "server_port": port}}
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    await async_process_ha_core_config(hass, {"language": "en"})
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    for part in (*PARTS.split(), *hass.config_entries.async_domains()):
        assert await async_setup_component(hass, part, config), part
    return hass


async def add(hass, domain, entity, name, area):
    entity._attr_name = entity._attr_unique_id = name
    await hass.data[domain].async_add_entities([entity])
    area_id = area_registry.async_get(hass).async_get_or_create(area).id
    entity_registry.async_get(hass).async_update_entity(entity.entity_id, area_id=area_id)
    async_expose_entity(hass, "conversation", entity.entity_id, name != "Safe")


async def add_satellite(hass):
    """A device must belong to some integration, and the shopping list is one that needs nothing."""
    if not hass.config_entries.async_entries("shopping_list"):
        await hass.config_entries.flow.async_init("shopping_list", context={"source": "user"}, data={})
    (entry,) = hass.config_entries.async_entries("shopping_list")
    devices = device_registry.async_get(hass)
    device = devices.async_get_or_create(config_entry_id=entry.entry_id, identifiers={("test", "satellite")})
    devices.async_update_device(device.id, area_id="study")
    async_register_timer_handler(hass, device.id, lambda _, timer: hass.states.async_set("sensor.timer", timer.seconds))
    return device.id


async def token_for(hass, group):
    user = await hass.auth.async_create_user(group, group_ids=[group])
    return hass.auth.async_create_access_token(await hass.auth.async_create_refresh_token(user, "http://127.0.0.1/"))


async def main(folder, port):
    hass = await bare_home_assistant(folder, port)
    for name, area in LIGHTS.items():
        await add(hass, "light", Light(), name, area)
    await add(hass, "lock", Lock(), "Front door", "Entry")
    await add(hass, "lock", Lock(), "Safe", "Study")
    found = {"satellite": await add_satellite(hass)}
    found |= {"admin": await token_for(hass, GROUP_ID_ADMIN), "user": await token_for(hass, GROUP_ID_USER)}
    await hass.async_start()
    await hass.async_block_till_done()
    print(json.dumps(found), flush=True)
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    await stop.wait()
    await hass.async_stop()


if __name__ == "__main__":
    logging.getLogger("haffmpeg").setLevel(logging.CRITICAL)  # text needs no ffmpeg
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
