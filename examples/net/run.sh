#!/bin/sh
# Starts the server and its bots on loopback, on a port that the system picks.
# usage: run.sh SERVER BOT [SECONDS [BOTS]]
set -eu
seconds=${3:-10}
log=$(mktemp)
"$1" --port 0 --once --seconds "$((seconds + 60))" >"$log" &
server=$!
trap 'kill "$server" 2>/dev/null || true; rm -f "$log"' EXIT
trap 'exit 1' INT TERM

port=
while [ -z "$port" ]; do
    kill -0 "$server"
    sleep 0.1
    port=$(sed -n 's/^server: listening on port //p' "$log")
done

"$2" --port "$port" --seconds "$seconds" --bots "${4:-1}"
wait "$server"
cat "$log"
