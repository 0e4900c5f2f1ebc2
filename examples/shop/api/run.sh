#!/bin/sh
# Runs the API from the shop's folder, where its database is.
set -e
cd "$(dirname "$0")/.."
sh api/build.sh
exec api/bin/shop "$@"
