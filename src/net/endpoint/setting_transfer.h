/* The settings of a character's def that the server has changed. Both ends start with the same, so
 * only those are sent, each whole and exactly. */
#ifndef AMBLE_NET_ENDPOINT_SETTING_TRANSFER_H
#define AMBLE_NET_ENDPOINT_SETTING_TRANSFER_H

#include "net/endpoint/endpoint.h"
#include "net/wire/bits.h"

/* A bit for each: the layers, the mask, the vectors and then amble_character_def_setting. */
typedef uint64_t setting_set;

#define ALL_SETTINGS UINT64_MAX

setting_set amble_settings_differing(const amble_character_def *a, const amble_character_def *b);
void amble_settings_copy(amble_character_def *to, const amble_character_def *from,
                         setting_set which);

bit_span amble_settings_write(const amble_character_def *def, setting_set which, kept_bits *room);

/* Over `def`. It changes nothing, and returns false, unless the result is allowed. */
bool amble_settings_take(const endpoint *end, bit_span told, amble_character_def *def,
                         setting_set *which);

/* Gives the character these settings, and leaves its state, with its present size, alone. */
void amble_settings_adopt(const endpoint *end, const net_member *member,
                          const amble_character_def *from);

#endif
