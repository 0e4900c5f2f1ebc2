name: porthole
version: ${VERSION}
arch: ${ARCH}
section: devel
priority: optional
maintainer: The Porthole authors
license: MIT
description: |-
  browser beside each coding-agent thread
  Point at an element to show it to a coding agent, watch the agent use the
  page, and keep what it did as a journey that replays without it.
depends:
  - libc6 (>= ${GLIBC})
  - libgtk-3-0
  - libwebkit2gtk-4.1-0 (>= 2.42)
  - glib-networking
  - bubblewrap
  - xdg-dbus-proxy
  - xdg-utils
  - xvfb
  - git
  - fonts-dejavu-core
recommends:
  - gnome-keyring | kwallet6 | libkf5wallet-bin | keepassxc
contents:
  - src: ${STAGE}/bin/porthole
    dst: /usr/bin/porthole
    expand: true
  - src: ${STAGE}/share
    dst: /usr/share
    type: tree
    expand: true
  # Debian's zsh reads this folder, and not site-functions.
  - src: build/package/completions/zsh
    dst: /usr/share/zsh/vendor-completions/_porthole
    file_info: { mode: 0644 }
scripts:
  postinstall: build/package/postinst
  postremove: build/package/postrm
