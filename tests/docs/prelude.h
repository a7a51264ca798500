/* What every sample in the manual may take for granted. */
#include <amble/amble.h>
#include <amble/net.h>
#include <amble/pool.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

extern amble_world *world;
extern amble_character_id hero;
extern double dt;
