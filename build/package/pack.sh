#!/bin/sh
# pack.sh STAGE VERSION NFPM: writes the tarball and the .deb beside the staged tree.
set -eu
export STAGE="$1" VERSION="$2"
out=$(dirname "$STAGE")
ARCH=$(go env GOARCH)
# The program needs a C library as new as the newest function that it was linked to.
GLIBC=$(objdump -T "$STAGE/bin/porthole" | grep -o 'GLIBC_[0-9.]*' | sed 's/GLIBC_//' | sort -V | tail -n 1)
export ARCH GLIBC

tarball=$out/porthole-$VERSION-linux-$ARCH.tar.gz
tar -czf "$tarball" --owner=0 --group=0 --sort=name -C "$out" "$(basename "$STAGE")"
echo "created tarball: $tarball"
"$3" package --config build/package/nfpm.yaml --packager deb --target "$out"
