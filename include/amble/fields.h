/* A game's own input and state. Declare the fields of a struct once, and they are checked, saved,
 * restored and hashed with the character, and sent over the network. */
#ifndef AMBLE_FIELDS_H
#define AMBLE_FIELDS_H

#include "amble/base.h"

#define AMBLE_MAX_INPUT_SIZE 256  /* bytes */
#define AMBLE_MAX_STATE_SIZE 1024 /* bytes */

typedef uint32_t amble_field_set;
enum {
    AMBLE_OWN_INPUT = 0, /* what the player asks for; set it between ticks */
    AMBLE_OWN_STATE = 1  /* what hooks and modes remember */
};

typedef uint32_t amble_field_type;
enum {
    AMBLE_FIELD_BOOL = 0, /* amble_bool, which has four bytes */
    AMBLE_FIELD_INT32 = 1,
    AMBLE_FIELD_UINT32 = 2,
    AMBLE_FIELD_FLOAT = 3,
    AMBLE_FIELD_DOUBLE = 4,
    AMBLE_FIELD_VEC3 = 5, /* amble_vec3; the range and the initial value hold on each axis */
    AMBLE_FIELD_BODY = 6  /* amble_body_id, for state only; it is saved by the body's key */
};

enum {
    /* Input that acts in one tick, as a press does, and then has its initial value again. Setting
     * that value does not take back a press that is still waiting. */
    AMBLE_FIELD_ONCE = 1,
    AMBLE_FIELD_SHARED = 2 /* other players are sent it, for animation */
};

/* What is left zero has its default. */
typedef struct amble_field {
    /* A saved state finds the field by this, so fields can be added, dropped and moved. */
    const char *name;
    void *reserved_pointer;
    amble_field_type type;
    uint32_t offset;  /* bytes into the game's struct */
    uint32_t count;   /* of an array; default 1 */
    uint32_t flags;   /* AMBLE_FIELD_ONCE and AMBLE_FIELD_SHARED; default none */
    double min, max;  /* allowed, inclusive; default, if both are 0: any up to 1e30 either way */
    double initial;   /* default 0 */
    double precision; /* the step in which the network sends it; default: exact */
} amble_field;

/* Describes a struct of `size` bytes by `count` fields, each `field_size` bytes, and gives them
 * their initial values. Amble copies the list. A count of 0 takes a declaration back. */
AMBLE_API amble_result amble_character_declare_fields(amble_world *world,
                                                      amble_character_id character,
                                                      amble_field_set set,
                                                      const amble_field *fields, size_t field_size,
                                                      uint32_t count, size_t size);

/* Copy the struct, whose size must be the declared one. Bytes outside its fields read as zero. If a
 * value is refused, amble_world_last_error names its field. */
AMBLE_API amble_result amble_character_get_fields(const amble_world *world,
                                                  amble_character_id character, amble_field_set set,
                                                  void *values, size_t size);
AMBLE_API amble_result amble_character_set_fields(amble_world *world, amble_character_id character,
                                                  amble_field_set set, const void *values,
                                                  size_t size);

#endif
