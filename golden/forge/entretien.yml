arguments: [Résume le bail lease.txt en moins de 100 mots]
reading: {is: finished}
typed: |
  Non c'est bon
  retirer A2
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
  Clause: Résume le bail lease.txt en moins de 100 mots
  {"role": {"type": "string", "enum": ["report", "send", "act"]}, "limit": {"type": "string", "enum": ["en moins de 100 mots", "no"]}}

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
  - lease.txt: "Lease of the workshop at"
  Request: Résume le bail lease.txt en moins de 100 mots
  {"job": {"type": "string", "enum": ["calculate", "watch", "extract", "write"]}}
terminal: |2

  Quelques questions courtes. « Je ne sais pas » est toujours une bonne réponse.

  Je propose de vérifier ceci : en moins de 100 mots; Le résultat répond à la demande : Résume le bail lease.txt en moins de 100 mots; Chaque nombre vient des entrées. Que faut-il d'autre pour que le résultat soit juste ?

  Brief
    Objectif    Résume le bail lease.txt en moins de 100 mots
    Travail     un texte rédigé
    Entrées     lease.txt
    Écartés     invoices.csv
    Résultat    markdown
    A1 exigé: en moins de 100 mots
        vérifié par le code : moins de 100 mots
    A2 exigé: Le résultat répond à la demande : Résume le bail lease.txt en moins de 100 mots (supposé)
        aucun contrôle : il va au juge
    A3 exigé: Chaque nombre vient des entrées (supposé)
        vérifié par le code : chaque nombre provient de vos données, et de la ligne nommée à côté

  Ce brief est-il juste ? Dites oui, ou modifiez-le : `A1 : autres mots`, `retirer A1`, `exigé : …`, `fichiers : …`, `?` pour la suite.

  Brief
    Objectif    Résume le bail lease.txt en moins de 100 mots
    Travail     un texte rédigé
    Entrées     lease.txt
    Écartés     invoices.csv
    Résultat    markdown
    A1 exigé: en moins de 100 mots
        vérifié par le code : moins de 100 mots
    A3 exigé: Chaque nombre vient des entrées (supposé)
        vérifié par le code : chaque nombre provient de vos données, et de la ligne nommée à côté

  Ce brief est-il juste ? Dites oui, ou modifiez-le : `A1 : autres mots`, `retirer A1`, `exigé : …`, `fichiers : …`, `?` pour la suite.
