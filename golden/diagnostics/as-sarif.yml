arguments: équipe#1.ork --output-format sarif
files:
  équipe#1.ork: |
    crew notes "Write a note" {
      agent writer { role "Writer"  goal "Draft"  tools file_raed }
      task draft by writer { description "Draft a note."  expect "A note" }
    }
output: |
  {
    "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
    "version": "2.1.0",
    "runs": [
      {
        "tool": {
          "driver": {
            "name": "orkeon",
            "version": "VERSION",
            "rules": [
              {
                "id": "FORGE-TOOL-UNKNOWN",
                "shortDescription": {
                  "text": "A tool is not in the catalogue"
                }
              }
            ]
          }
        },
        "columnKind": "unicodeCodePoints",
        "results": [
          {
            "ruleId": "FORGE-TOOL-UNKNOWN",
            "ruleIndex": 0,
            "level": "error",
            "message": {
              "text": "agent `writer` has unknown tool `file_raed`\nhelp: did you mean `file_read`?"
            },
            "locations": [
              {
                "physicalLocation": {
                  "artifactLocation": {
                    "uri": "%C3%A9quipe%231.ork"
                  },
                  "region": {
                    "startLine": 2,
                    "startColumn": 53,
                    "endLine": 2,
                    "endColumn": 62
                  }
                }
              }
            ]
          }
        ]
      }
    ]
  }
status: 1
