#!/bin/sh
# The server and the bot, as two processes, must go through every mode and end up agreeing.
# usage: loopback.sh RUN_SCRIPT SERVER BOT
set -eu
output=$(sh "$1" "$2" "$3" 5)
echo "$output"
echo "$output" | awk '
    function fail(why) { print "FAILED: " why; exit 1 }
    function apart(ax, az, bx, bz) { return sqrt((ax - bx) ^ 2 + (az - bz) ^ 2) }
    $1 == "bot:" && $4 == "mode" && !seen[$5]++ { modes++ }
    $2 == "at" { x[$1] = $3; z[$1] = $4; faults += $11 + $13; reports++ }
    END {
        if (reports != 2) fail("both ends should report")
        if (modes != 3) fail("the bot should see all three modes")
        if (faults != 0) fail("nothing should be rejected or malformed")
        if (apart(x["server:"], z["server:"], -9, 0) < 0.5) fail("the character should have moved")
        if (apart(x["server:"], z["server:"], x["bot:"], z["bot:"]) > 0.02) fail("the ends disagree")
    }'
