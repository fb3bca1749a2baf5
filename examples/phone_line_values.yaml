# Invented patients. A real line may have tens of thousands, each under its id.
patient: [Karen Lewis, Karen Patel, Sharon Brown, Tomasz Nowak, Siobhan Byrne, Daniel Okoro, Mei Lin, Geoffrey Hughes]
day: date
time: time 08:00..18:00
