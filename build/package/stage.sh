#!/bin/sh
# stage.sh DIR: lays out in DIR all that an installed Porthole consists of. Run it from the checkout, after `make assets`.
set -eu
stage=$1
here=build/package
put() { install -D -m 644 "$1" "$stage/share/$2"; }

rm -rf "$stage"
go build -ldflags='-s -w' -o "$stage/bin/porthole" .
install -m 755 $here/install.sh "$stage"
put $here/porthole.desktop applications/porthole.desktop
put frontend/icon.png icons/hicolor/256x256/apps/porthole.png
put $here/apparmor porthole/apparmor
put $here/completions/bash bash-completion/completions/porthole
put $here/completions/zsh zsh/site-functions/_porthole
put $here/completions/fish fish/vendor_completions.d/porthole.fish
put LICENSE doc/porthole/copyright
cp -r README.md LICENSE docs "$stage/share/doc/porthole"
go run ./$here/licences >"$stage/share/doc/porthole/third-party-licences.txt"
chmod -R u=rwX,go=rX "$stage"
