# `make` builds the team in out/ when a source has changed; `make check` fails if it has drifted.
ORKEON ?= orkeon
OPTIONS = --out out/team --schedule weekdays@07:30

# orkeon leaves an unchanged forge.json untouched, so the touch tells Make that it is current.
out/team/forge.json: team.ork Makefile
	$(ORKEON) compile team.ork $(OPTIONS) --depfile out/team.d
	touch $@

check:
	$(ORKEON) compile team.ork $(OPTIONS) --check

.PHONY: check

-include out/team.d
