# What callers say to the line of `phone_line.py`. Bare answers, such as "Thursday", need no templates.
language: en
expansion_rules:
  wish: "(I'd like to|I want to|I need to|can I|could I|I'm calling to)"
  visit: "(appointment|check-up|visit|booking)"
  me: "(this is|it's|my name is) {patient}"
  when: "[[on] {day}] [at {time}]"
intents:
  book:
    data:
      - sentences:
          - "[<me>] <wish> (book|make|arrange|get) (an appointment|a check-up|a visit) [for {patient}]"
          - "<wish> (book|make) an appointment [for {patient}] [(on|for) {day}] [at {time}]"
          - "<wish> (come in|see the dentist|be seen) <when>"
          - "(have you got|do you have|is there) (anything|a slot|an appointment) [free] <when>"
          - "book (me|{patient}) in [for {day}] [at {time}]"
  cancel:
    data:
      - sentences:
          - "[<me>] <wish> (cancel|call off) (my|the|an) <visit> [for {patient}] <when>"
          - "[please] cancel (my|the) <visit> [for {patient}] <when>"
          - "I can't (make|come to|keep) my <visit> <when>"
  agree:
    data:
      - sentences:
          - "(yes|yeah|yep|sure|okay) [please|thanks|that's right|that's fine|go ahead]"
          - "(that's right|that's correct|that's fine|go ahead|perfect|please do)"
          - "(yes|yeah) [please] (book|cancel) it"
          - "(great|lovely|that's great|that would be good|that suits me|that works) [thanks]"
  disagree:
    data:
      - sentences:
          - "(no|nope) [thanks|that's wrong|that's not right]"
          - "(that's wrong|that's not right|that's too early|that's too late|that doesn't work)"
          - "[no] (don't|please don't) [do that|book it|cancel it]"
          - "[no] (not|I can't do|I can't make) ({day}|{time})"
  # The last three keep what the line cannot do from passing for what it can.
  reception:
    data:
      - sentences:
          - "[<me>] <wish> (confirm|check|move|change|ask about) (my|an) <visit> <when>"
          - "(when|what time) is my [next] <visit>"
          - "<wish> (speak|talk) to (someone|a person|reception|the dentist)"
  goodbye:
    data:
      - sentences: ["[okay] (goodbye|bye)", "[no] (never mind|forget it|leave it)", "I'll (call|ring) back later"]
  again:
    data:
      - sentences: ["(pardon|sorry|hello|thanks|thank you)", "I don't (know|mind)", "[can you] (say that again|repeat that)"]
