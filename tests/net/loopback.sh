#!/bin/sh
# The server and its bots, as two processes, must go through every mode, dash, and end up agreeing.
# usage: loopback.sh RUN_SCRIPT SERVER BOT
set -eu
bots=64
[ -z "${AMBLE_BRIEF:-}" ] || bots=4
output=$(sh "$1" "$2" "$3" 5 $bots)
echo "$output"
echo "$output" | awk -v bots=$bots '
    function fail(why) { print "FAILED: " why; exit 1 }
    function apart(ax, az, bx, bz) { return sqrt((ax - bx) ^ 2 + (az - bz) ^ 2) }
    $1 == "bot:" && $4 == "mode" && !seen[$5]++ { modes++ }
    $2 == "at" { x[$1, $21] = $3; z[$1, $21] = $4; dashes[$1, $21] = $23; faults += $11 + $13; reports++ }
    END {
        if (reports != 2 * bots) fail("both ends should report on each player")
        if (modes != 3) fail("a bot should see all three modes")
        if (faults != 0) fail("nothing should be rejected or malformed")
        for (id = 1; id <= bots; id++) {
            if (dashes["server:", id] == 0) fail("player " id " should have dashed")
            if (dashes["server:", id] != dashes["bot:", id]) fail("the ends count other dashes for " id)
        }
        # The first to leave is reported by both ends at the same moment.
        if (apart(x["server:", 1], z["server:", 1], -21, -21) < 0.5) fail("player 1 should have moved")
        if (apart(x["server:", 1], z["server:", 1], x["bot:", 1], z["bot:", 1]) > 0.02) fail("the ends disagree")
    }'
