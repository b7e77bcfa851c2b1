source: |
  brief "Extraire la facture" {
    language fr
    must A1 "Le JSON a les clés total et date" check keys "total", "date"
    must A2 "Le ton est *poli* | <b>neutre</b>"
    sample client "L'été \"100%\" & $(co)!"
    initial_context "Première ligne\nSeconde ligne"
  }
  crew factures "Extraire la facture" {
    agent lecteur { role "Vérificateur \"en chef\""  goal "Lire"  tools file_read }
    task extraire by lecteur {
      description "Lis /workspace/facture.txt pour {client}."
      expect "Un objet JSON"
      deliver "/output/facture.json"
    }
  }
placement:
  title: Extraire la facture
  folder: /home/zoé/Mes équipes 100%
  workspace: /home/zoé/Boîte d'entrée
  settings: /home/zoé/autre.toml
  schedule: daily@07:30
  accepted_on_sight: true
  verdict:
    score: 0.5
    passing: false
    judge: deterministic
    findings:
    - id: F1
      severity: blocking
      statement: Rien n'a vérifié A2
    criteria:
    - id: A1
      result: met
    - id: A2
      result: unverified
show: [crew/tasks/*, run.*, schedule/*, FORGE.md]
files: |
  ==> crew/tasks/extraire.yaml
  description: "Lis /workspace/facture.txt pour {client}."
  expectedOutput: |-
    Un objet JSON

    Exigences :
    - Le JSON a les clés total et date
    - Le ton est *poli* | <b>neutre</b>
  agent: "lecteur"
  deliverable:
    path: "/output/facture.json"
    source: "final_message"
    schemaInline: "{\"type\": \"object\", \"properties\": {\"total\": {}, \"date\": {}}, \"required\": [\"total\", \"date\"]}"
  ==> run.sh
  #!/bin/sh
  # Runs the team. Adapt the sample inputs below, or add arguments: a later --var or --mount wins.
  # Quoted values are plain text, whatever they look like.
  # shellcheck disable=SC1003,SC1017,SC1112,SC2016,SC2088
  SELF=$(readlink -f -- "$0" 2>/dev/null) || SELF=$0
  CDPATH='' cd -- "$(dirname -- "$SELF")" || exit 1
  DIR=$PWD

  # A scheduler's PATH is bare: fall back on the orkeon that wrote this file.
  ORKEON=$(command -v orkeon) || ORKEON='/usr/local/bin/orkeon'
  if [ ! -x "$ORKEON" ]; then
    printf 'error: orkeon is neither on PATH nor at %s; install orkeon-forge\n' "$ORKEON" >&2
    exit 1
  fi
  mkdir -p -- output

  exec "$ORKEON" run "$DIR" \
    --settings '/home/zoé/autre.toml' \
    --mount '/home/zoé/Boîte d'"'"'entrée:/workspace:ro' \
    --mount "$DIR"/output:/output:rw \
    --var 'client=L'\''été "100%" & $(co)!' \
    --initial-context 'Première ligne
  Seconde ligne' \
    "$@"
  ==> run.cmd
  @echo off␍
  rem Runs the team. Adapt the sample inputs below, or add arguments: a later --var or --mount wins.␍
  rem Inside a value, write a percent sign or a double quote twice.␍
  setlocal EnableExtensions DisableDelayedExpansion␍
  set "HERE=%~dp0"␍
  rem Wine misreads a percent sign in the full path, which the short path leaves out.␍
  if not exist "%HERE%%~nx0" set "HERE=%~sdp0"␍
  cd /d "%HERE%"␍
  if errorlevel 1 exit /b 1␍
  chcp 65001 >nul␍
  ␍
  rem The PATH of a scheduler is bare: fall back on the orkeon that wrote this file.␍
  set "ORKEON="␍
  for %%I in (orkeon.exe orkeon.cmd orkeon.bat) do if not defined ORKEON set "ORKEON=%%~$PATH:I"␍
  if not defined ORKEON set "ORKEON=\usr\local\bin\orkeon"␍
  if exist "%ORKEON%" goto run␍
  echo error: orkeon is neither on PATH nor at "%ORKEON%"; install orkeon-forge 1>&2␍
  exit /b 1␍
  ␍
  :run␍
  if not exist "output" mkdir "output"␍
  "%ORKEON%" run . ^␍
    --settings "/home/zoé/autre.toml" ^␍
    --mount "/home/zoé/Boîte d'entrée:/workspace:ro" ^␍
    --mount ".\output:/output:rw" ^␍
    --sample ^␍
    --var "client=L'été ""100%%"" & $(co)!" ^␍
    %*␍
  exit /b %ERRORLEVEL%␍
  ==> schedule/windows-task.xml
  <?xml version="1.0"?>␍
  <Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">␍
    <RegistrationInfo>␍
      <Description>Extraire la facture</Description>␍
    </RegistrationInfo>␍
    <Triggers>␍
      <CalendarTrigger>␍
        <StartBoundary>2000-01-01T07:30:00</StartBoundary>␍
        <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>␍
      </CalendarTrigger>␍
    </Triggers>␍
    <Settings>␍
      <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>␍
      <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>␍
      <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>␍
      <StartWhenAvailable>true</StartWhenAvailable>␍
    </Settings>␍
    <Actions>␍
      <Exec>␍
        <Command>%SystemRoot%\System32\cmd.exe</Command>␍
        <Arguments>/d /c .\run.cmd</Arguments>␍
        <WorkingDirectory>/home/zo&#233;/Mes &#233;quipes 100%</WorkingDirectory>␍
      </Exec>␍
    </Actions>␍
  </Task>␍
  ==> schedule/orkeon-offers.service
  [Unit]
  Description=Extraire la facture

  [Service]
  Type=oneshot
  ExecStart=/bin/sh "/home/zoé/Mes équipes 100%%/run.sh"
  ==> schedule/orkeon-offers.timer
  [Unit]
  Description=Extraire la facture

  [Timer]
  OnCalendar=*-*-* 07:30:00
  Persistent=true

  [Install]
  WantedBy=timers.target
  ==> schedule/orkeon-offers.plist
  <?xml version="1.0" encoding="UTF-8"?>
  <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
  <plist version="1.0">
  <dict>
  	<key>Label</key>
  	<string>orkeon-offers</string>
  	<key>ProgramArguments</key>
  	<array>
  		<string>/bin/sh</string>
  		<string>/home/zoé/Mes équipes 100%/run.sh</string>
  	</array>
  	<key>StartCalendarInterval</key>
  	<array>
  		<dict>
  			<key>Hour</key>
  			<integer>7</integer>
  			<key>Minute</key>
  			<integer>30</integer>
  		</dict>
  	</array>
  </dict>
  </plist>
  ==> schedule/cron.txt
  30 7 * * * /bin/sh '/home/zoé/Mes équipes 100\%/run.sh' # orkeon-offers
  ==> FORGE.md
  # Extraire la facture

  Générée par Orkeon Forge 0.4.0.

  ## Objectif

  Extraire la facture

  ## Critères d'acceptation

  | Id | Type | Critère | Contrôles | Résultat |
  | --- | --- | --- | --- | --- |
  | A1 | exigé | Le JSON a les clés total et date | JSON avec les clés « total » et « date » | ✔ satisfait |
  | A2 | exigé | Le ton est \*poli\* \| \<b>neutre\</b> | aucun : il faut un juge ou un lecteur | ? non vérifié |

  ## Verdict

  Non conforme, avec un score de 0.5 (juge : deterministic).

  Elle a été acceptée sur pièce : quelqu'un a lu le résultat et a gardé l'équipe sans verdict conforme.

  - Rien n'a vérifié A2

  ## Équipe

  ```mermaid
  flowchart LR
    t1["extraire<br>Vérificateur #34;en chef#34;"]
    t1 --> t1file[/"/output/facture.json"/]
  ```

  ## Comment la lancer

  Lancez `./run.sh`, ou `run.cmd` sous Windows. Les arguments ajoutés passent à `orkeon run`, où le dernier `--var` ou `--mount` l'emporte. Le code de sortie est 3 quand un critère exigé n'est pas satisfait.

  | L'équipe voit | Dossier | Accès |
  | --- | --- | --- |
  | /workspace | /home/zoé/Boîte d'entrée | lecture |
  | /output | output/ | lecture et écriture |

  Les lanceurs portent ces entrées d'exemple. Adaptez-les, ou passez `--var NOM=VALEUR` :

  - client = L'été "100%" & \$(co)!

  Les lanceurs prennent le modèle dans les réglages de /home/zoé/autre.toml. Aucune clé n'est gardée dans ce dossier.

  Dans ce dossier, `orkeon history .` liste les exécutions passées, et `orkeon test .` vérifie que l'équipe donne toujours le bon résultat sur ses cas enregistrés.

  ## Planification

  L'horaire de l'équipe est `daily@07:30`, à l'heure locale. Il est inactif tant que vous n'exécutez pas `orkeon schedule . --on` dans ce dossier, et `--off` l'arrête. Si vous déplacez le dossier à la main, réactivez-le.

  Un planificateur n'a pas les variables de votre shell : les réglages doivent nommer le modèle, et un fichier qui contient la clé.
