/* Bad input gets a named error and changes nothing. */
#include "amble/adapter.h"
#include "rig.h"

#include <string.h>

static amble_result create_with(rig *r, const amble_host_def *def) {
    amble_host *host = NULL;
    const amble_result result =
        native()->solver.create_host(r->physics.solver, r->world, def, &host);
    EXPECT(!host == (result != AMBLE_OK));
    EXPECT_OK(amble_host_destroy(host));
    return result;
}

static void bad_defs_are_refused(rig *r) {
    amble_host_def def;
    amble_host_def_init(&def, sizeof def);
    EXPECT_OK(create_with(r, NULL));
    def.reach = -1;
    EXPECT_EQUAL(create_with(r, &def), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    def.reach = 1e6;
    EXPECT_EQUAL(create_with(r, &def), AMBLE_ERROR_LIMIT);
    def.reach = 0;
    def.origin.y = NAN;
    EXPECT_EQUAL(create_with(r, &def), AMBLE_ERROR_NOT_FINITE);
    def.struct_size = 0;
    EXPECT_EQUAL(create_with(r, &def), AMBLE_ERROR_STRUCT_SIZE);
    amble_host *host;
    EXPECT_EQUAL(native()->create_sized(r->world, NULL, LARGEST_DEF, &host),
                 AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(native()->create_sized(r->world, r->engine, 8, &host), AMBLE_ERROR_STRUCT_SIZE);

    amble_adapter_def empty;
    amble_adapter_def_init(&empty, sizeof empty);
    EXPECT_EQUAL(amble_host_create(r->world, &empty, NULL, &host), AMBLE_ERROR_NULL_ARGUMENT);
}

/* A game built with later headers passes larger structs. */
static void larger_structs_are_taken_as_the_core_takes_them(rig *r) {
    static union {
        amble_host_def host;
        amble_world_def world;
        amble_host_counters counters;
        unsigned char bytes[1 << 17];
    } room;
    const uint32_t sizes[] = {LARGEST_DEF, 1 << 16, (1 << 16) + 1};
    for (int i = 0; i < COUNT(sizes); i++) {
        const amble_result expected = sizes[i] > 1 << 16 ? AMBLE_ERROR_STRUCT_SIZE : AMBLE_OK;
        amble_world *world = NULL;
        memset(&room, 0xff, sizeof room);
        amble_world_def_init(&room.world, sizeof room.world);
        room.world.struct_size = sizes[i];
        EXPECT_EQUAL(amble_world_create(&room.world, &world), expected);
        amble_world_destroy(world);

        amble_host_def_init(&room.host, sizeof room.host);
        room.host.struct_size = sizes[i];
        EXPECT_EQUAL(create_with(r, &room.host), expected);
        EXPECT_EQUAL(amble_host_get_counters(r->host, &room.counters, sizes[i]), expected);
        EXPECT_EQUAL(room.bytes[sizes[i] - 1], expected == AMBLE_OK ? 0 : 0xff);
    }
    amble_host *host = NULL;
    EXPECT_OK(native()->create_sized(r->world, r->engine, LARGEST_DEF, &host));
    EXPECT_OK(amble_host_destroy(host));
}

static void bad_calls_are_refused(rig *r) {
    const amble_character_id nobody = {0}, stale = {5, 9};
    const amble_bounds inside_out = {V(1, 1, 1), ZERO}, unit = {ZERO, V(1, 1, 1)};
    amble_host_object object;
    uint64_t before, after;
    add_floor(r);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    EXPECT_OK(amble_world_hash(r->world, &before));

    EXPECT_EQUAL(amble_host_step(NULL, r->dt), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(amble_host_step(r->host, NAN), AMBLE_ERROR_NOT_FINITE);
    EXPECT_EQUAL(amble_host_step(r->host, -1), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    EXPECT_EQUAL(amble_host_step(r->host, 2), AMBLE_ERROR_LIMIT);
    EXPECT(strcmp(amble_host_last_error(r->host, NULL), "dt") == 0);
    EXPECT_EQUAL(amble_host_add_character(r->host, stale), AMBLE_ERROR_STALE_HANDLE);
    EXPECT_EQUAL(amble_host_remove_character(r->host, nobody), AMBLE_ERROR_STALE_HANDLE);
    EXPECT_EQUAL(amble_host_include(r->host, stale, &unit), AMBLE_ERROR_STALE_HANDLE);
    EXPECT_EQUAL(amble_host_include(r->host, nobody, NULL), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(amble_host_include(r->host, nobody, &inside_out), AMBLE_ERROR_NEGATIVE_SIZE);
    EXPECT_EQUAL(amble_host_announce(NULL, &unit), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(amble_host_announce(r->host, &inside_out), AMBLE_ERROR_NEGATIVE_SIZE);
    EXPECT_OK(amble_host_announce(r->host, NULL));
    EXPECT_EQUAL(amble_host_get_object(r->host, (amble_body_id){0}, &object),
                 AMBLE_ERROR_STALE_HANDLE);

    EXPECT_OK(amble_world_hash(r->world, &after));
    EXPECT(before == after);
    EXPECT_OK(amble_host_step(r->host, 0));
    EXPECT_EQUAL(state_of(r, r->hero).position.x, 0);
}

static void count_refusals(void *context, const amble_tick *tick) {
    rig *r = context;
    int *refusals = r->data;
    *refusals += amble_host_step(r->host, tick->dt) == AMBLE_ERROR_BUSY;
    *refusals += amble_host_forget(r->host, object_of(r, 0)) == AMBLE_ERROR_BUSY;
    *refusals += amble_host_remove_character(r->host, r->hero) == AMBLE_ERROR_BUSY;
    *refusals += amble_host_destroy(r->host) == AMBLE_ERROR_BUSY;
}

static void hooks_cannot_change_the_host(rig *r) {
    static int refusals;
    add_floor(r);
    amble_character_def def;
    EXPECT_OK(amble_character_get_def(r->world, spawn(r, ZERO), &def, sizeof def));
    def.context = r;
    def.after_update = count_refusals;
    r->data = &refusals;
    EXPECT_OK(amble_character_set_def(r->world, r->hero, &def));
    step(r);
    EXPECT_EQUAL(refusals, 4);
}

const rig_test misuse_tests[] = {
    PLAIN(bad_defs_are_refused, 1),
    PLAIN(larger_structs_are_taken_as_the_core_takes_them, 1),
    PLAIN(bad_calls_are_refused, 1),
    PLAIN(hooks_cannot_change_the_host, 1),
    {0},
};
