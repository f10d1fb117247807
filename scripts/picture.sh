#!/usr/bin/env bash
# Runs the demo in a private tmux, and has freeze draw its design gate. Usage: picture.sh FREEZE OUT.png
set -euo pipefail
home=$(mktemp -d)
screen() { tmux -S "$home/tmux" -f /dev/null "$@"; }
# The app saves its session as its terminal goes, so it gets a moment before its folder does.
trap 'screen kill-server; sleep 1; rm -rf "$home"' EXIT

see() {
  for _ in $(seq 600); do
    text=$(screen capture-pane -p)
    [[ $text == *"$1"* && $text != *"One moment"* ]] && return
    sleep 0.1
  done
  echo "The screen never showed: $1" >&2
  exit 1
}
press() { for key; do screen send-keys "$key"; sleep 0.2; done; }

screen -u new -d -x 138 -y 30 env -i HOME="$home" TMPDIR="$home" PATH="$(dirname "$(command -v git)")" \
  GATEHOUSE_PROBE=none LANG=C.UTF-8 TERM=xterm-256color "$PWD/gatehouse" demo \; set status off \; set -s escape-time 0
see "Before drafting"
press 1 Enter
see "yours to decide"
press 1 Enter
see "Approve this design?"
press / "for 60 seconds" Enter Escape e C-a
press M-f M-f M-f M-f M-f M-f M-f BSpace BSpace 30 Enter
see "for 30 seconds"
press k k k k k k k 5
see "Takes about"
# freeze carries no colour from one row to the next, and does not know the code for the default one.
for row in $(seq 0 29); do screen capture-pane -e -p -S "$row" -E "$row"; done | sed $'s/\e\\[39m/\e[0m/g' |
  "$1" --language ansi --window=false --padding 16 --border.radius 8 --font.size 22 --line-height 1.25 --width 1860 --height 880 --output "$2"
chmod 644 "$2"
