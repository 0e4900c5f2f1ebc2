#!/bin/sh
# Builds api/bin/shop if its source is newer.
set -e
cd "$(dirname "$0")"
if [ ! -x bin/shop ] || [ -n "$(find ./*.go ./*.sql go.mod ui -type f -newer bin/shop)" ]; then
  echo "Building the API"
  mkdir -p bin
  trap 'rm -f bin/$$ bin/$$.began' EXIT
  trap 'exit 1' TERM INT
  touch bin/$$.began
  go build -ldflags='-s -w' -o bin/$$ .
  touch -r bin/$$.began bin/$$ # an edit made during the build then counts as newer
  mv bin/$$ bin/shop
fi
