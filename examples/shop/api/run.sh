#!/bin/sh
# Runs the API from the shop's folder, building it first if its source is newer than the last build.
set -e
cd "$(dirname "$0")"
if [ ! -x bin/shop ] || [ -n "$(find ./*.go ./*.sql go.mod ui -type f -newer bin/shop)" ]; then
  echo "Building the API"
  go build -ldflags='-s -w' -o bin/shop .
fi
cd ..
exec api/bin/shop "$@"
