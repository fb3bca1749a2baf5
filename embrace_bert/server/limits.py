"""What one client may ask of the server. `docs/deployment.md` states each."""

MOST_BYTES = 2_000_000
MOST_VALUES_BYTES = 50_000_000  # 200,000 names with ids and attributes
MOST_SOUND_BYTES = 12_000_000  # 30 seconds of stereo floats at 48 kHz
MOST_WAITING_CLIPS = 8
MOST_ROWS = 1000
LONGEST_TO_MISHEAR = 500  # characters
MOST_INTENTS_SHOWN = 30  # on the page
SECONDS_TO_SEND = 10  # for the headers, and again for the body
SECONDS_IDLE = 60  # of a Wyoming connection
SECONDS_TO_FINISH = 60  # after SIGTERM
MOST_CONVERSATIONS = 1000  # over Wyoming
SECONDS_BETWEEN_TURNS = 120
LONGEST_CONVERSATION_ID, LARGEST_CONVERSATION = 200, 20_000  # characters
