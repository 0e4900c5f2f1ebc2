#!/usr/bin/env bash
# Installs the missing system packages of the groups named (such as build and test), as listed in packages.txt.
set -euo pipefail

list="$(dirname "$0")/packages.txt"

# packages COLUMN GROUP... prints that column's names for the groups.
packages() {
  local column=$1
  shift
  awk -v column="$column" -v groups=" $* " '!/^#/ && index(groups, " " $1 " ") && $column != "-" { print $column }' "$list"
}

for tool in go node npm; do
  command -v "$tool" >/dev/null || { echo "Porthole is built with Go 1.26+ and Node 20.19+, and $tool is not on the PATH." >&2; exit 1; }
done

if command -v apt-get >/dev/null; then
  missing=()
  for name in $(packages 2 "$@"); do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || exit 0
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  exit 0
fi

ready=true
pkg-config --exists webkit2gtk-4.1 gtk+-3.0 2>/dev/null && command -v cc >/dev/null && command -v Xvfb >/dev/null || ready=false
[[ " $* " != *" test "* ]] || command -v xdotool >/dev/null || ready=false
$ready && exit 0

{
  echo "Some system packages are missing. Install them, then run make again:"
  command -v pacman >/dev/null || echo "  sudo dnf install $(packages 3 "$@" | xargs)"
  command -v dnf >/dev/null || echo "  sudo pacman -S --needed $(packages 4 "$@" | xargs)"
} >&2
exit 1
