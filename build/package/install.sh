#!/bin/sh
# install.sh [--remove] [PREFIX]: installs the files beside this script under PREFIX (~/.local), or removes them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
fail() { echo "install.sh: $1" >&2; exit 2; }

remove=false
[ "${1:-}" != --remove ] || { remove=true; shift; }
prefix=${1:-$HOME/.local}
case $prefix in
  -*) fail "usage: install.sh [--remove] [PREFIX]" ;;
  "~"/*) prefix=$HOME/${prefix#??} ;; # some shells leave it in PREFIX=~/x
  /*) ;;
  *) prefix=$PWD/$prefix ;;
esac
case $prefix in
  *[\"\`\$\\%\&\|]*) fail "$prefix has a character that a desktop entry cannot hold; choose another folder" ;;
esac
program=${prefix%/}/bin/porthole
target=${DESTDIR:-}$prefix
manifest=share/porthole/installed-files

# An upgrade does this too, so that it leaves nothing of the old version.
remove_installed() {
  [ -f "$target/$manifest" ] || return 0
  while read -r file; do rm -f "$target/$file"; done <"$target/$manifest"
  rm "$target/$manifest"
  # Under ~/.local, share/porthole also holds the person's data, which stays.
  rmdir "$target/share/doc/porthole/docs" "$target/share/doc/porthole" "$target/share/porthole" 2>/dev/null || true
}

if $remove; then
  [ -f "$target/$manifest" ] || fail "Porthole is not installed under $prefix"
  remove_installed
  echo "Removed Porthole from $prefix. Your threads and settings are kept."
  exit 0
fi

[ -x "$here/bin/porthole" ] || fail "run this from the unpacked tarball, or use make install"
[ ! "$here" -ef "$target" ] || fail "choose a folder other than the one that was unpacked"
umask 022
remove_installed
mkdir -p "$(dirname "$target/$manifest")"
(cd "$here" && find bin share -type f) >"$target/$manifest"
while read -r file; do install -D -m 644 "$here/$file" "$target/$file"; done <"$target/$manifest"
chmod 755 "$target/bin/porthole"
sed -i "s|/usr/bin/porthole|$program|" "$target/share/applications/porthole.desktop" "$target/share/porthole/apparmor"

echo "Installed $program"
case :$PATH: in
  *:"${program%/*}":*) ;;
  *) echo "Add ${program%/*} to your PATH." ;;
esac
echo "Run porthole doctor to see whether anything is missing."
