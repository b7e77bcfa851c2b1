#!/bin/sh
# Forges the supplier example with the embedded model, in a scratch folder with settings of its own.
set -eu
scratch=$(mktemp -d "${TMPDIR:-/tmp}/orkeon-demo.XXXXXX")
cp -R "$(dirname "$0")/supplier-offers/input" "$scratch/offers"
cd "$scratch"
unset ORKEON_PROVIDER ORKEON_BASE_URL ORKEON_MODEL ORKEON_API_KEY

orkeon init --provider local --no-probe --settings settings.toml >/dev/null
orkeon forge "Summarise my supplier's offers every morning" --read offers --auto --settings settings.toml
echo
orkeon forge promote "$(ls .orkeon/forge)" --to team --schedule daily@07:30 --settings settings.toml

echo
echo "The result is in $scratch/team: start with FORGE.md."
echo "Change $scratch/offers/offers.csv, run team/run.sh, and read team/output/."
