# Written by a language model: what people say, and Home Assistant's templates lack.
# Wherever a name stands, training also puts a type of thing, with or without a room.
language: de
expansion_rules:
  prozent: "[([ ]%)| Prozent]"
  bitte_tun: "(kannst du|könntest du|würdest du)"
  beete: "(den Garten|den Rasen|die Pflanzen|die Blumen|die Beete)"
intents:
  HassTurnOn:
    data:
      - sentences:
          - "(mach|schalt|stell|knips|wirf) [mal|bitte|doch] <name> [wieder] an"
          - "(mach|schalte) <alle> {any_type:type} (an|ein)"
          - "<bitte_tun> [mal|bitte] <name> (anmachen|anschalten|einschalten|anstellen)"
          - "ich (brauche|möchte|will) <name> an [haben]"
  HassTurnOff:
    data:
      - sentences:
          - "(mach|schalt|stell|knips) [mal|bitte|doch] <name> [wieder] aus"
          - "(mach|schalte) <alle> {any_type:type} aus"
          - "<bitte_tun> [mal|bitte] <name> (ausmachen|ausschalten|abschalten|abstellen)"
          - "ich (möchte|will) <name> aus [haben]"
  start:
    data:
      - sentences:
          - "starte [mal|bitte] <name>"
          - "[<bitte_tun>] <name> starten"
          - "lass <name> laufen"
      - sentences:
          - "(bewässere|gieß|gieße|sprenge|wässere) <beete>"
          - "[<bitte_tun>] <beete> (bewässern|gießen|sprengen)"
        slots: {type: sprinkler}
  stop:
    data:
      - sentences:
          - "(stopp|stoppe|beende) [mal|bitte] <name>"
          - "[<bitte_tun>] <name> (stoppen|anhalten|beenden)"
          - "halt[e] <name> an"
      - sentences:
          - "hör[e] auf [<beete>] zu (gießen|bewässern|sprengen)"
        slots: {type: sprinkler}
  open:
    data:
      - sentences:
          - "(mach|zieh|fahr|dreh) [mal|bitte] <name> [ganz] (auf|hoch|rauf)"
          - "(öffne <alle> {any_type:type}|mach <alle> {any_type:type} auf)"
          - "(öffne die {area}|mach die {area} auf)"
          - "<bitte_tun> [mal|bitte] <name> (öffnen|aufmachen|hochfahren|aufziehen|aufdrehen)"
  close:
    data:
      - sentences:
          - "(mach|zieh|fahr|dreh|lass) [mal|bitte] <name> [ganz] (zu|runter|herunter)"
          - "(schließe <alle> {any_type:type}|mach <alle> {any_type:type} zu)"
          - "(schließe die {area}|mach die {area} zu)"
          - "<bitte_tun> [mal|bitte] <name> (schließen|zumachen|runterfahren|zuziehen|zudrehen)"
  lock:
    data:
      - sentences:
          - "<bitte_tun> [mal|bitte] <name> (abschließen|absperren|zusperren|verriegeln)"
          - "(schließe|sperre) <alle> {any_type:type} ab"
  unlock:
    data:
      - sentences:
          - "(schließ|schließe|sperr|sperre) [mal|bitte] <name> auf"
          - "<bitte_tun> [mal|bitte] <name> (aufschließen|aufsperren|entriegeln)"
  set_level:
    data:
      - sentences:
          - "(<setzen>|mach|dreh|schalte) [mal|bitte] <name> auf {brightness}<prozent> [ein]"
          - "[<bitte_tun>] <name> [auf] {brightness}<prozent> [<setzen_end_of_sentence>]"
          - "<setzen> <alle> {any_type:type} auf {brightness}<prozent>"
          - "<setzen> <name> auf [das|die] {brightness_level:brightness}"
  HassSetPosition:
    data:
      - sentences:
          - "(öffne|schließe) <name> {halb:position}"
          - "(mach|fahr|zieh) [mal|bitte] <name> {halb:position} (auf|zu|hoch|runter)"
  change_by:
    data:
      - sentences:
          - "[mach es|mach <name>] ({temperature} Grad|etwas|ein bisschen) (wärmer|kälter|kühler) [<area>|<hier>]"
          - "(dreh|stell|mach) <name> [um] {temperature} Grad (hoch|runter|höher|niedriger)"
          - "(erhöhe|senke|verringere) die (Temperatur|Helligkeit) [um {brightness} (Grad|Prozent)] [<area>]"
          - "mach <name> [[um] {brightness} Prozent|etwas|ein bisschen] (heller|dunkler|schneller|langsamer)"
          - "dimm[e] <name> [etwas|um {brightness} Prozent]"
  set_brightness:
    data:
      - sentences:
          - "dimm[e] [mal|bitte] <name> auf {brightness}<prozent>"
          - "[<bitte_tun>] <name> auf {brightness}<prozent> dimmen"
  HassClimateSetTemperature:
    data:
      - sentences:
          - "(stell|dreh|mach) [mal|bitte] <name> auf {temperature} Grad [hoch|runter]"
          - "ich (möchte|will|hätte gern) {temperature} Grad [<area>|<hier>]"
  HassMediaNext:
    data:
      - sentences:
          - "überspring[e] (das Lied|den Song|den Titel) [<area>|auf <name>]"
  HassVacuumStart:
    data:
      - sentences:
          - "fang[e] an zu (saugen|staubsaugen|putzen)"
          - "(saug|sauge) [mal] (die Wohnung|das Haus|den Boden|durch)"
          - "schick[e] <name> los"
  HassVacuumReturnToBase:
    data:
      - sentences:
          - "hör[e] auf zu (saugen|staubsaugen|putzen)"
          - "schick[e] <name> (nach Hause|heim|zum Laden|zur Ladestation)"
  HassListAddItem:
    data:
      - sentences:
          - "(pack|notiere|trag) {todo_list_item:item} (auf|in) <name> [Liste] [ein]"
        response: item_added
  HassGetState:
    data:
      - sentences:
          - "(ist|sind) <name> (noch|gerade|schon) ({on_off_states:state}|{lock_states:state})"
        response: one_yesno
lists:
  halb:
    values: [{in: (halb|zur Hälfte), out: 50}]
