# What callers say to the line of `phone_line.py`. Bare answers, such as "Thursday", need no templates.
language: en
expansion_rules:
  wish: "(I'd like to|I want to|I need to|can I|could I|I'm calling to)"
  visit: "(appointment|check-up|visit|booking)"
  me: "(this is|it's|my name is) {patient}"
intents:
  book:
    data:
      - sentences:
          - "[<me>] <wish> (book|make|arrange|get) (an appointment|a check-up|a visit) [for {patient}]"
          - "<wish> (book|make) an appointment [for {patient}] [(on|for) {day}] [at {time}]"
          - "<wish> (come in|see the dentist|be seen) [on {day}] [at {time}]"
          - "(have you got|do you have|is there) (anything|a slot|an appointment) [free] [on {day}] [at {time}]"
          - "book (me|{patient}) in [for {day}] [at {time}]"
  cancel:
    data:
      - sentences:
          - "[<me>] <wish> (cancel|call off) (my|the|an) <visit> [for {patient}]"
          - "[please] cancel (my|the) <visit> [for {patient}]"
          - "I can't (make|come to|keep) my <visit>"
  agree:
    data:
      - sentences:
          - "(yes|yeah|yep|sure|okay) [please|that's right|that's fine|go ahead]"
          - "(that's right|that's correct|that's fine|go ahead|perfect|please do)"
  disagree:
    data:
      - sentences:
          - "(no|nope) [thanks|that's wrong|that's not right]"
          - "(that's wrong|that's not right|never mind|forget it)"
