# Invented patients. A real line may have tens of thousands.
patient:
  p1: [Karen Lewis]
  p2: [Karen Patel]
  p3: [Sharon Brown]
  p4: [Tomasz Nowak]
  p5: [Siobhan Byrne]
  p6: [Daniel Okoro]
  p7: [Mei Lin]
  p8: [Geoffrey Hughes]
day: date
time: time 08:00..18:00
