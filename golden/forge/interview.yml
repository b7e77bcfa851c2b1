arguments: ['Total the paid invoices every Friday at 5pm, as an Excel file']
reading: {job: calculate}
typed: |
  No
  Mr. Ames is left out
  no
  ?
prompts: |
  Read one clause of an office request. Reply in one line of JSON.
  role: "report" if it is about what to find, work out, sort or write; "send" if it asks to send, e-mail or post the result; "act" if it orders you to really pay, buy, book, cancel, delete or call; "style" if it only sets the tone or length of a text.
  when: the words that say how often to do the job, or "no" if they describe the data.
  format: the file type wanted for the result, or "no" if it is refused or describes an input.
  save_as: the file name given to the result, or "no" if it names an input.
  limit: the words that limit the result itself, or "no".

  Clause: List the late loans every Friday
  {"role": "report", "when": "every Friday"}
  Clause: mail it to me
  {"role": "send"}
  Clause: Members who borrow every week
  {"role": "report", "when": "no"}
  Clause: rachète-les
  {"role": "act"}
  Clause: Letters sent by readers
  {"role": "report"}
  Clause: Count the loans in the Excel export
  {"role": "report", "format": "no"}
  Clause: ton chaleureux
  {"role": "style"}
  Clause: envoie-la sur Slack le lundi
  {"role": "send", "when": "lundi"}
  Clause: Who must pay a fine in fnes.csv
  {"role": "report", "save_as": "no"}
  Clause: order more copies from the publisher
  {"role": "act"}
  Clause: Avertis-moi si un titre manque
  {"role": "report"}
  Clause: no spreadsheet
  {"role": "report", "format": "no"}
  Clause: save it as cards.docx
  {"role": "report", "save_as": "cards.docx"}
  Clause: Les prêts de chaque jour dans un classeur
  {"role": "report", "when": "no", "format": "classeur"}
  Clause: the due date
  {"role": "report"}
  Clause: Write a note to readers in at most 50 words
  {"role": "report", "limit": "in at most 50 words"}
  Clause: Règle les amendes en retard
  {"role": "act"}
  Clause: Sum up my new mail
  {"role": "report"}
  Clause: transmets-moi ça par courriel
  {"role": "send"}
  Clause: Order them by date
  {"role": "report"}
  Clause: renewal or complaint
  {"role": "report"}
  Clause: Écris un courriel aux retardataires
  {"role": "report"}
  Clause: achat ou don
  {"role": "report"}
  Clause: keep it formal
  {"role": "style"}
  Clause: Send me the list as a Word document
  {"role": "send", "format": "Word document"}
  Clause: Total the paid invoices every Friday at 5pm
  {"role": {"type": "string", "enum": ["report", "send", "act"]}, "when": {"type": "string", "enum": ["every Friday at 5pm", "no"]}}

  Read one clause of an office request. Reply in one line of JSON.
  role: "report" if it is about what to find, work out, sort or write; "send" if it asks to send, e-mail or post the result; "act" if it orders you to really pay, buy, book, cancel, delete or call; "style" if it only sets the tone or length of a text.
  when: the words that say how often to do the job, or "no" if they describe the data.
  format: the file type wanted for the result, or "no" if it is refused or describes an input.
  save_as: the file name given to the result, or "no" if it names an input.
  limit: the words that limit the result itself, or "no".

  Clause: List the late loans every Friday
  {"role": "report", "when": "every Friday"}
  Clause: mail it to me
  {"role": "send"}
  Clause: Members who borrow every week
  {"role": "report", "when": "no"}
  Clause: rachète-les
  {"role": "act"}
  Clause: Letters sent by readers
  {"role": "report"}
  Clause: Count the loans in the Excel export
  {"role": "report", "format": "no"}
  Clause: ton chaleureux
  {"role": "style"}
  Clause: envoie-la sur Slack le lundi
  {"role": "send", "when": "lundi"}
  Clause: Who must pay a fine in fnes.csv
  {"role": "report", "save_as": "no"}
  Clause: order more copies from the publisher
  {"role": "act"}
  Clause: Avertis-moi si un titre manque
  {"role": "report"}
  Clause: no spreadsheet
  {"role": "report", "format": "no"}
  Clause: save it as cards.docx
  {"role": "report", "save_as": "cards.docx"}
  Clause: Les prêts de chaque jour dans un classeur
  {"role": "report", "when": "no", "format": "classeur"}
  Clause: the due date
  {"role": "report"}
  Clause: Write a note to readers in at most 50 words
  {"role": "report", "limit": "in at most 50 words"}
  Clause: Règle les amendes en retard
  {"role": "act"}
  Clause: Sum up my new mail
  {"role": "report"}
  Clause: transmets-moi ça par courriel
  {"role": "send"}
  Clause: Order them by date
  {"role": "report"}
  Clause: renewal or complaint
  {"role": "report"}
  Clause: Écris un courriel aux retardataires
  {"role": "report"}
  Clause: achat ou don
  {"role": "report"}
  Clause: keep it formal
  {"role": "style"}
  Clause: Send me the list as a Word document
  {"role": "send", "format": "Word document"}
  Clause: as an Excel file
  {"role": {"type": "string", "enum": ["report", "send", "act", "style"]}, "format": {"type": "string", "enum": ["Excel", "no"]}}

  Read an office request. Reply in one line of JSON.
  job: "calculate" (filter, total, rank or match rows of tables), "watch" (report what is new, changed or different since last time), "extract" (read each message or document to label it or pull details into a table), "write" (one piece of prose: summary, letter, answer, comparison of documents).
  files: those needed, no others.

  Files:
  - loans.csv: loan, member, branch, due, fee
  - fines.csv: loan, paid_on, amount
  - suggestions.csv: date, reader, remark (free text)
  - catalogue.csv: title, author, shelf
  - letters/: 14 documents like "Dear librarian, I would"
  - bylaws.pdf: "Rules of the town library"
  - bid_oak.pdf: "Oak Ltd offers shelving"
  - bid_elm.pdf: "Elm and Co proposes"
  - my mailbox
  Request: How much did each branch take in fees?
  {"job": "calculate", "files": ["loans.csv"]}
  Request: Pour chaque suggestion, dis si elle porte sur les horaires ou sur les livres
  {"job": "extract", "files": ["suggestions.csv"]}
  Request: Summarise the new titles
  {"job": "watch", "files": ["catalogue.csv"]}
  Request: Rédige un mot aux lecteurs pour rappeler le règlement
  {"job": "write", "files": ["bylaws.pdf"]}
  Request: Which late loans have no fine yet?
  {"job": "calculate", "files": ["loans.csv", "fines.csv"]}
  Request: A sheet with the sender and the date of all the letters
  {"job": "extract", "files": ["letters/"]}
  Request: Qu'est-ce qui a changé dans le catalogue ?
  {"job": "watch", "files": ["catalogue.csv"]}
  Request: Les prêts en retard, du plus ancien au plus récent
  {"job": "calculate", "files": ["loans.csv"]}
  Request: What are readers asking for? Sum it up in a few lines
  {"job": "write", "files": ["suggestions.csv"]}
  Request: Relève les demandes et leur auteur dans les lettres
  {"job": "extract", "files": ["letters/"]}
  Request: List the loans added since yesterday
  {"job": "watch", "files": ["loans.csv"]}
  Request: Fais le point sur mes mails
  {"job": "write", "files": ["my mailbox"]}
  Request: les nouvelles amendes
  {"job": "watch", "files": ["fines.csv"]}
  Request: Quelle offre de rayonnages retenir ?
  {"job": "write", "files": ["bid_oak.pdf", "bid_elm.pdf"]}
  Request: What do the bylaws say about pets?
  {"job": "write", "files": ["bylaws.pdf"]}
  Request: Sort the remarks into praise, complaint or idea
  {"job": "extract", "files": ["suggestions.csv"]}
  Files:
  - invoices.csv: invoice, client, status, amount
  - lease.txt: "Lease of the workshop at"
  Request: Total the paid invoices as an Excel file
  {"job": {"type": "string", "enum": ["calculate", "watch", "extract", "write"]}, "files": {"type": "array", "items": {"type": "string", "enum": ["invoices.csv", "lease.txt"]}, "maxItems": 2}}

  A person was asked what else a report must be or contain. Reply in one line of JSON.
  is: "rule" if it says anything about the report, "finished" if they agree or have nothing to add, "more" if they only announce something.

  Answer: Nope, we're done here
  {"is": "finished"}
  Answer: No jokes
  {"is": "rule"}
  Answer: Oui, encore une chose
  {"is": "more"}
  Answer: Ça me convient, merci
  {"is": "finished"}
  Answer: Fine, but only this year
  {"is": "rule"}
  Answer: Rien sur les salaires
  {"is": "rule"}
  Answer: Looks right to me
  {"is": "finished"}
  Answer: Wait, there is something
  {"is": "more"}
  Answer: Tout me va
  {"is": "finished"}
  Answer: Every single branch
  {"is": "rule"}
  Answer: er
  {"is": "more"}
  Answer: Short
  {"is": "rule"}
  Answer: Je ne vois rien d'autre
  {"is": "finished"}
  Answer: Mr. Ames is left out
  {"is": {"type": "string", "enum": ["rule", "finished", "more"]}}
terminal: |2

  A few short questions. "I don't know" is always a fine answer.

  Some rows have "Part paid" in the column Status. Should they count?

  I propose to check this: Every number comes from the inputs. What else must be true for the result to be right?

  Anything else that must be true?

  Brief
    Goal        Total the paid invoices every Friday at 5pm, as an Excel file
    Job         figures worked out from tables
    Inputs      invoices.csv
    Left out    lease.txt
    Context     Excluding Status "Part paid"
    Result      xlsx
    Schedule    weekly@fri@17:00
    Q1 Some rows have "Part paid" in the column Status. Should they count? No
    A1 must: Every number comes from the inputs (assumed)
        checked in code: every number comes from the inputs, and from the row named beside it
    A2 must: Mr. Ames is left out
        no check: it goes to the judge

  Is this brief right? Say yes, or change it: `A1: new words`, `drop A1`, `must: …`, `files: …`, `?` for more.

  Say yes to go on, or make one change:
    A1: new words     A1 must     A1 should     A1 check words <= 100     drop A1
    must: …     should: …     constraint: …     Q1: another answer     name = value
    goal: …     job: …     files: …     folder: …     output: …     format: …
    schedule: …     send: …     drop schedule     drop C1
