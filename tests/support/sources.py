"""One small team in each spelling."""

ORK = """\
brief "Summarise the supplier's offers every morning" {
  input supplier "The supplier's name" example "Norda"
  must   A1 "Every product is mentioned"  check covers column "product" of "/workspace/offers.csv"
  must   A2 "No invented price"           check numbers from inputs
  should A3 "Under 150 words"  # the buyer reads it on a phone
}

crew supplier-watch "Tell the buyer what is on offer" {
  agent writer { role "Purchasing analyst"  goal "Report offers exactly"  tools csv_reader }
  task digest by writer {
    description "Summarise /workspace/offers.csv from {supplier}."
    expect "One line per offer"
    deliver "/output/digest.md"
  }
}
"""

BLUEPRINT = """\
{"crew": {"name": "supplier-watch", "goal": "Tell the buyer what is on offer"},
 "agents": [{"key": "writer", "role": "Purchasing analyst", "goal": "Report offers exactly",
             "tools": ["csv_reader"]}],
 "tasks": [{"key": "digest", "agent": "writer",
            "description": "Summarise /workspace/offers.csv from {supplier}.",
            "expectedOutput": "One line per offer", "deliverable": "/output/digest.md"}]}
"""

CREW = """\
name: supplier-watch
goal: Tell the buyer what is on offer
agents:
  writer: {role: Purchasing analyst, goal: Report offers exactly, tools: [csv_reader]}
tasks:
  digest:
    agent: writer
    description: Summarise /workspace/offers.csv from {supplier}.
    expectedOutput: One line per offer
    deliverable: {path: /output/digest.md}
"""
