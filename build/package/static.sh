#!/bin/sh
# static.sh STAGE VERSION SYSTEM/ARCH...: writes, beside the staged tree, a tarball of the commands alone for each system.
set -eu
stage=$1 version=$2
shift 2
out=$(dirname "$stage")
for platform in "$@"; do
  system=${platform%/*} arch=${platform#*/}
  name=porthole-cli-$version-$system-$arch
  rm -rf "${out:?}/$name"
  CGO_ENABLED=0 GOOS=$system GOARCH=$arch go build -ldflags='-s -w' -o "$out/$name/porthole" .
  cp -r "$stage/share/doc/porthole/." "$out/$name"
  tar -czf "$out/$name.tar.gz" --owner=0 --group=0 --sort=name -C "$out" "$name"
  rm -r "${out:?}/$name"
  echo "created tarball: $out/$name.tar.gz"
done
