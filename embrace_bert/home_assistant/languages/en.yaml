# Written by a language model: what people say, and Home Assistant's templates lack.
# Wherever a name stands, training also puts a type of thing, with or without a room.
language: en
expansion_rules:
  it: "[<the>] {name}"
  there: "(in|on) [<the>] {area}"
  tell: "(tell me|do you know|check) (if|whether)"
  percent: "[([ ]%)| percent]"
  sound: "(volume|sound)"
  put: "(put|add|stick|write|pop)"
  share: "({brightness}<percent>|{fraction:brightness})"
  someone: "(I|we|someone|somebody|anyone)"
  greenery: "[<the>] (garden|lawn|plants|grass|flowers|flower beds|yard)"
intents:
  HassTurnOn:
    data:
      - sentences:
          - "(put|flip|flick|pop|power|switch|turn) on <it>"
          - "(put|flip|flick|pop|power|switch|turn) <it> [back] on"
          - "(power|fire|boot) up <it>"
          - "(enable|activate) <it>"
          - "(turn|switch) on <it>"
          - "(turn|switch) <it> on"
          - "<all> {any_type:type} on [<there>|{floor}]"
          - "(I need|I want|I'd like|can I have|let's have|get) <it> [turned|switched] on"
          - "<it> on"
          - "(turn|switch) (on;<all> {any_type:type})"
          - "(turn|switch) on <all> {area} {any_type:type} [{floor}]"
          - "(turn|switch|put) <it> on <there>"
      - sentences:
          - "(put|flip|flick|switch|turn) (on;[<the>] <light>) <there>"
          - "(put|switch|turn) (on;[<all>|<the>] <light>) {floor}"
          - "(give me|I need|let's have) [some] light [<there>|<here>]"
          - "(put|switch|turn) (on;<all> <light>) [<everywhere>]"
        slots: {domain: light}
        response: lights_area
  HassTurnOff:
    data:
      - sentences:
          - "(put|flip|flick|power|shut|switch|turn) off <it>"
          - "(put|flip|flick|power|shut|switch|turn) <it> [back] off"
          - "power (down;<it>)"
          - "(disable|deactivate|kill|cut) <it>"
          - "(turn|put) (out;<it>)"
          - "(I need|I want|I'd like|can I have|let's have|get) <it> [turned|switched] off"
          - "<it> off"
          - "(turn|switch) off <it>"
          - "(turn|switch) <it> off"
          - "<all> {any_type:type} off [<there>|{floor}]"
          - "(cut|kill) [the] power to <it>"
          - "(turn|switch|shut) (off;<all> {any_type:type})"
          - "(turn|switch) off <all> {area} {any_type:type} [{floor}]"
          - "(turn|switch|shut) <it> off <there>"
      - sentences:
          - "(put|shut|switch|turn) ((off|out);[<the>] <light>) <there>"
          - "(shut|switch|turn) (off;[<all>|<the>] <light>) {floor}"
          - "(kill|cut) [<all>|<the>] <light> [<there>]"
        slots: {domain: light}
        response: lights_area
  start:
    data:
      - sentences:
          - "(start|run|begin|launch) <it>"
          - "start (up;<it>)"
          - "kick off <it>"
          - "get <it> (going|started|running)"
          - "(run|start) <it> (script|routine|scene)"
      - sentences:
          - "(water|irrigate|start watering|go and water) <greenery>"
          - "give <greenery> (some water|a drink)"
          - "(start|begin) (watering|irrigating)"
          - "(water|start watering) [<the>] {area}"
        slots: {type: sprinkler}
  stop:
    data:
      - sentences:
          - "(stop|halt) <it>"
          - "(make|tell) <it> [to] stop"
          - "stop <it> [from] (running|playing|moving)"
      - sentences:
          - "(stop|finish|quit) (watering|irrigating) [<greenery>]"
          - "stop watering [<the>] {area}"
        slots: {type: sprinkler}
  open:
    data:
      - sentences:
          - "(open|raise|lift) <it> [up|all the way|fully|completely]"
          - "(roll|pull|put|bring|wind|open) (up;<it>)"
          - "(draw|pull) (back;<it>)"
          - "(pull|slide|draw) <it> open"
          - "(I need|I want|can I have|let's have|get) <it> (open|opened)"
          - "open <all> {any_type:type} [<there>]"
          - "open [up] [<the>] {area}"
  close:
    data:
      - sentences:
          - "(close|shut|lower) <it> [all the way|fully|completely]"
          - "(roll|pull|put|bring|wind|let) (down;<it>)"
          - "(draw|drop) <it>"
          - "(pull|slide|draw) <it> (shut|closed)"
          - "(I need|I want|can I have|let's have|get) <it> (shut|closed)"
          - "(close|shut) <all> {any_type:type} [<there>]"
          - "(close|shut) [up] [<the>] {area}"
  lock:
    data:
      - sentences:
          - "(lock|secure|bolt) <it>"
          - "lock (up;<it>)"
          - "(I need|I want|get) <it> locked"
          - "lock [up] <all> {any_type:type}"
  unlock:
    data:
      - sentences:
          - "(unlock|unbolt|unlatch) <it>"
          - "(I need|I want|get) <it> unlocked"
  set_level:
    data:
      - sentences:
          - "(<numeric_value_set>|put|adjust|bring|move|take|bump|drop|raise|lower) <it> [up|down] (to|at) {brightness}<percent>"
          - "(set|put|turn) <it> [up|down] (to|at|on) {fraction:brightness} [power]"
          - "(I want|I'd like|I need|can I have|let's have) <it> (at|on) {brightness}<percent>"
          - "(<numeric_value_set>|put) <it> [up|down] (to|at|on) [the] {brightness_level:brightness}"
          - "(make|set) <it> {brightness}<percent>"
          - "set <it> to {brightness}([ ]%| percent)"
          - "set <it> to {brightness}"
          - "(set|turn|put) <all> {any_type:type} [<there>] to {brightness}<percent>"
          - "<it> (to|at) {brightness}<percent>"
  change_by:
    data:
      - sentences:
          - "[make it|make <it>|I want it] ({temperature} degrees|a bit|a little) (warmer|cooler|colder|hotter) [<there>|<here>]"
          - "(turn|put|bring|bump) (<it>|the <temp>) (up|down) [by] {temperature} degrees"
          - "(raise|lower|increase|decrease|reduce) the <temp> [by {temperature} degrees] [<there>]"
          - "(dim|brighten) <it> [a bit|a little|by {brightness}<percent>]"
          - "make <it> [{brightness}<percent>|a bit|a little] (brighter|dimmer|darker|faster|slower)"
          - "(raise|lower|increase|decrease|reduce) (the brightness [of <it>]|<it> brightness) [by {brightness}<percent>]"
          - "(open|close|raise|lower) <it> (a bit|a little|a bit more|by {brightness}<percent>|{brightness}<percent> more)"
  set_brightness:
    data:
      - sentences:
          - "(dim|brighten) <it> [down|up] to <share>"
          - "[set|turn|put] <it> [up|down] (to|at) <share> brightness"
          - "(set|change|adjust) <it> brightness to <share>"
          - "(dim|brighten) [<the>] {area} to {brightness}<percent>"
          - "(turn on|put|set|make) <it> (at|to) {brightness}<percent> (brightness|bright)"
          - "turn <it> on at {brightness}<percent>"
          - "dim <all> <light> [<there>] to <share>"
          - "(dim|brighten) <it> to [the] {brightness_level:brightness}"
  set_color:
    data:
      - sentences:
          - "(make|turn|color|colour) <it> {color}"
          - "(set|change|switch) [the colour of] <it> to {color}"
          - "I want <it> [to be] {color}"
  HassFanSetSpeed:
    data:
      - sentences:
          - "(run|set|put|turn) <it> (at|to|on) ({fan_speed:percentage}<percent>|{fraction:percentage}) speed"
          - "(set|change) (<it> speed|the speed of <it>) to {fan_speed:percentage}<percent>"
          - "(slow down|speed up) <it> to {fan_speed:percentage}<percent>"
  HassSetPosition:
    data:
      - sentences:
          - "(open|raise|lower|roll up|roll down) <it> to {position}<percent>"
          - "open <it> {position}([ ]%| percent)"
          - "open <it> [to] {part:position} [of the way|way]"
          - "(I want|I'd like|leave|set|make) <it> {part:position} open"
          - "{half:position} (open|close) <it>"
          - "(close|shut|lower|raise|draw) <it> {half:position} [way]"
          - "(set|put|leave|make) <it> [to|at] {position}<percent> open"
  HassClimateSetTemperature:
    data:
      - sentences:
          - "(set|change|turn|put|adjust|raise|lower) <it> [up|down] (to|at|on) {temperature}([ ]°| degrees)"
          - "(set|change|turn|put|raise|lower) the <temp> [up|down] (to|at) {temperature}[ degrees] [<there>|<here>]"
          - "(make it|I want it [to be]|keep it at) {temperature} degrees [<there>|<here>]"
          - "(heat|warm|cool) [up|down] [<the>] {area} [up|down] to {temperature}[ degrees]"
          - "(set|make) [<the>] {area} [to] {temperature} degrees"
          - "(set|turn) <all> thermostats to {temperature} degrees"
  HassClimateGetTemperature:
    data:
      - sentences:
          - "how (warm|hot|cold|cool) is (it [<there>|<here>|inside]|[<the>] {area})"
          - "(what <temp>|how many degrees) is it [<there>|<here>]"
          - "what <temp> (is|does) <it> [show|showing|read|reading]"
          - "(give me|read me|check) the <temp> [reading] (<there>|(from|of) <it>)"
  HassMediaPause:
    data:
      - sentences:
          - "(pause|hold) [the] [<track>|playback|podcast] [<there>|on <it>]"
          - "stop (playing|the <track>|the podcast) [<there>|on <it>]"
          - "stop the music on <it>"
          - "put <it> on pause"
          - "pause <media> on <it>"
  HassMediaUnpause:
    data:
      - sentences:
          - "(resume|unpause|continue) [playing|playback|the <track>|the podcast] [<there>|on <it>]"
          - "(keep|carry on|start) playing [again] [<there>|on <it>]"
          - "(continue|resume playing|continue playing) <it>"
          - "play [the|my] music [<there>|on <it>]"
          - "(hit|press) play [<there>|on <it>]"
          - "(resume|continue) [the] <media> on <it>"
          - "(play|start) [the] music again [<there>|on <it>]"
  HassMediaNext:
    data:
      - sentences:
          - "skip [(this|the|that) [<track>|one]] [<there>|on <it>]"
          - "(skip|go|move on|jump) [ahead|forward] to the next (<track>|one|episode) [<there>|on <it>]"
          - "next [<track>|one]"
          - "skip [<track>]"
          - "[play] [the] next (<track>|one|episode) [<there>|on <it>]"
  HassMediaPrevious:
    data:
      - sentences:
          - "(go|skip|jump) back [a|one] <track> [<there>|on <it>]"
          - "(go|skip|jump) [back] to the (previous|last) (<track>|one|episode) [<there>|on <it>]"
          - "(previous|last) <track>"
          - "[play] [the] (previous|last) (<track>|episode) [again] [<there>|on <it>]"
  HassMediaPlayerMute:
    data:
      - sentences:
          - "(mute|silence) (<it>|the <sound> [<there>|on <it>])"
          - "put <it> on mute"
          - "mute [the] <media> on <it>"
  HassMediaPlayerUnmute:
    data:
      - sentences:
          - "unmute the <sound> [<there>|on <it>]"
          - "take <it> off mute"
          - "unmute [the] <media> on <it>"
  HassSetVolume:
    data:
      - sentences:
          - "[set|turn|put|change|lower|raise|bring] [the] <sound> [up|down] (to|at) {volume:volume_level}<percent> [<there>|on <it>]"
          - "(set|turn|change|lower|raise) the <sound> (of|on|for) <it> [up|down] to {volume:volume_level}<percent>"
          - "(set|turn|change|lower|raise) <it> volume [up|down] to {volume:volume_level}<percent>"
          - "(set|turn|put) (the <sound>|<it> volume) [up|down] (to|at) ({fraction:volume_level}|[the] {brightness_level:volume_level})"
          - "(set|put|play) <it> (to|at) (volume {volume:volume_level}|{volume:volume_level}<percent> volume)"
          - "[<it>] volume {volume:volume_level}<percent>"
  HassSetVolumeRelative:
    data:
      - sentences:
          - "(turn|crank|bring) ({volume_step};<it>) [a bit|a little|a notch]"
          - "turn ({volume_step};the <sound>) [a bit|a little] [<there>|on <it>]"
          - "turn ({volume_step};the music) on <it>"
          - "make <it> [a bit|a little] {loudness:volume_step}"
          - "[make it] [a bit|a little] {loudness:volume_step} [<there>|<here>|on <it>]"
          - "{raising:volume_step} the <sound> [<there>|(on|of) <it>]"
          - "{raising:volume_step} <it> volume"
      - sentences:
          - "turn (up;<it>) [by] {volume_step_up:volume_step}<percent>"
          - "turn (down;<it>) [by] {volume_step_down:volume_step}<percent>"
  HassVacuumStart:
    data:
      - sentences:
          - "(start|begin|do the|do some) (vacuuming|hoovering|cleaning)"
          - "(vacuum|hoover|clean) (the (house|floor|floors|flat|apartment)|up)"
          - "(have|tell|let|get|ask) <it> [to] (clean|vacuum|start cleaning)"
          - "start (cleaning|vacuuming) with <it>"
          - "send (out;<it>)"
  HassVacuumCleanArea:
    data:
      - sentences:
          - "(start vacuuming|start cleaning|hoover|mop|sweep) [in] [<the>] {area}"
          - "(have|tell|get|send|ask) <it> [to] (clean|vacuum|do) [<the>] {area}"
  HassVacuumReturnToBase:
    data:
      - sentences:
          - "(stop|finish|quit|cancel) (vacuuming|hoovering|cleaning)"
          - "(send|bring|return|call) <it> (home|back|[back] to [its|the] (dock|base|charger|charging station))"
          - "(tell|have|get|make) <it> [to] (go home|dock|(go back|return) to [its|the] (dock|base|charger))"
          - "(dock|park) <it>"
  HassListAddItem:
    data:
      - sentences:
          - "<put> {todo_list_item:item} (on|onto|to|in) <it> [list]"
          - "add {todo_list_item:item} to <it> (to do|todo|shopping) list"
        response: item_added
  HassListCompleteItem:
    data:
      - sentences:
          - "(tick|cross) (off;{todo_list_item:item}) (on|from) <it> [list]"
          - "mark {todo_list_item:item} [as] (done|complete|completed) (on|in) <it> [list]"
        response: item_completed
  HassListRemoveItem:
    data:
      - sentences:
          - "take {todo_list_item:item} off <it> [list]"
        response: item_deleted
  HassShoppingListAddItem:
    data:
      - sentences:
          - "<put> {shopping_list_item:item} (on|to) <the> (shopping|grocery) list"
        response: item_added
  HassStartTimer:
    data:
      - sentences:
          - "(start|set|give me|I need|put on) a (timer|countdown) (for|of) {timer_minutes:minutes} minutes"
          - "(count down|time) {timer_minutes:minutes} minutes"
          - "(start|set) (a|the) {timer_name:name} timer for {timer_minutes:minutes} minutes"
  HassTimerStatus:
    data:
      - sentences:
          - "how (long|much longer) [is left|to go|do I have] on <the> [{timer_name:name}] timer"
  HassGetState:
    data:
      - sentences:
          - "<tell> <it> (is|are) ({on_off_states:state}|{cover_states:state}|{lock_states:state})"
          - "(is|are) <it> (still|currently) ({on_off_states:state}|{cover_states:state}|{lock_states:state})"
          - "(is|are) <it> [still] {activity:state}"
          - "<it> {lock_states:state}"
          - "(is|are) <it> ({on_off_states:state}|{cover_states:state}|{lock_states:state})"
          - "(did <someone> leave|(have|has) <someone> left) <it> ({on_off_states:state}|{cover_states:state}|{lock_states:state})"
          - "(is|are) <it> (turned|switched) {on_off_states:state}"
        response: one_yesno
      - sentences:
          - "<what_is> the (status|state) of <it>"
          - "(check|check on) <it>"
          - "what (is|does) <it> (doing|say|read)"
          - "(<what_is>|<how_is>) <it> [level|reading|at|showing]"
          - "what (level|percentage|value) is <it> [at]"
          - "is <it> (open or (closed|shut)|on or off|locked or unlocked)"
        response: one
      - sentences:
          - "how (humid|damp) is (it [<there>|<here>]|[<the>] {area})"
          - "<what_is> the humidity [level|like] [<there>|<here>]"
          - "<what_is> [<the>] {area} humidity"
        slots: {type: humidity}
        response: one
lists:
  half:
    values: [{in: (half|halfway), out: 50}]
  part:
    values: [{in: (half|halfway), out: 50}, {in: a quarter, out: 25}, {in: a third, out: 33}, {in: three quarters, out: 75}]
  fraction:
    values: [{in: half, out: 50}, {in: (a quarter|quarter), out: 25}, {in: three quarters, out: 75}, {in: full, out: 100}]
  activity:
    values: [{in: (running|going), out: "on"}, {in: playing, out: playing}, {in: paused, out: paused}]
  loudness:
    values: [{in: louder, out: up}, {in: (quieter|softer), out: down}]
  raising:
    values: [{in: (raise|boost), out: up}, {in: (lower|reduce), out: down}]
