/* Every kind of ODE space gives the right geoms while they are added, moved and destroyed. The
 * adapter keeps a grid of its own for two of them, which relies on the order of ODE's lists. */
#include "amble/amble.h"
#include "amble/ode.h"

#include <ode/ode.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

enum { SLOTS = 600, ROUNDS = 200, SPACE_KINDS = 4 };

int run_ode_space_tests(void);

static double random_within(double reach) {
    return (2 * dRandReal() - 1) * reach;
}

static dSpaceID create_space(int kind) {
    const dVector3 center = {0}, extents = {100, 100, 100};
    switch (kind) {
    case 0:
        return dSimpleSpaceCreate(NULL);
    case 1:
        return dHashSpaceCreate(NULL);
    case 2:
        return dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY);
    default:
        return dQuadTreeSpaceCreate(NULL, center, extents, 4);
    }
}

static void ignore_pair(void *context, dGeomID one, dGeomID other) {
    (void)context;
    (void)one;
    (void)other;
}

static void change_geom(dSpaceID space, dGeomID *geom) {
    const int change = *geom ? dRandInt(8) : 0;
    if (change <= 1 && *geom) {
        dGeomDestroy(*geom);
        *geom = NULL;
    }
    if (change == 0) {
        *geom = dCreateSphere(space, 0.1 + 30 * pow(dRandReal(), 12));
    }
    if (change == 2) {
        (dGeomIsEnabled(*geom) ? dGeomDisable : dGeomEnable)(*geom);
    } else if (*geom) {
        dGeomSetPosition(*geom, random_within(40), random_within(10), random_within(40));
    }
}

static bool touches(dGeomID geom, const amble_bounds *box) {
    dReal own[6];
    dGeomGetAABB(geom, own);
    return own[0] <= box->max.x && own[1] >= box->min.x && own[2] <= box->max.y &&
           own[3] >= box->min.y && own[4] <= box->max.z && own[5] >= box->min.z;
}

static int check_search(amble_host *host, dGeomID *geoms) {
    const amble_vec3 low = {random_within(40), random_within(10), random_within(40)};
    const amble_bounds box = {low, {low.x + 12, low.y + 12, low.z + 12}};
    assert_int_equal(amble_host_begin_tick(host, 0.01), AMBLE_OK);
    assert_int_equal(amble_host_include(host, (amble_character_id){0}, &box), AMBLE_OK);
    int found = 0;
    for (int i = 0; i < SLOTS; i++) {
        const bool near = geoms[i] && dGeomIsEnabled(geoms[i]) && touches(geoms[i], &box);
        assert_int_equal(amble_host_find_body(host, (uintptr_t)geoms[i]).generation != 0, near);
        found += near;
    }
    amble_host_counters counters;
    amble_host_get_counters(host, &counters, sizeof counters);
    assert_int_equal(counters.bodies, found);
    return found;
}

static amble_host *connect(amble_world *world, dSpaceID space) {
    amble_ode_def def;
    amble_ode_def_init(&def, sizeof def);
    def.spaces = &space;
    def.space_count = 1;
    amble_host *host = NULL;
    assert_int_equal(amble_ode_create(world, &def, NULL, &host), AMBLE_OK);
    return host;
}

/* Two hosts share the space, and each must cope with the other's marker. */
static void spaces_give_what_is_near(void **state) {
    (void)state;
    for (int kind = 0; kind < SPACE_KINDS; kind++) {
        dSpaceID space = create_space(kind);
        dGeomID geoms[SLOTS] = {0};
        amble_world *world;
        assert_int_equal(amble_world_create(NULL, &world), AMBLE_OK);
        amble_host *hosts[2] = {connect(world, space), connect(world, space)};
        int found = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int changes = round ? dRandInt(6) : SLOTS; changes > 0; changes--) {
                change_geom(space, &geoms[dRandInt(SLOTS)]);
            }
            if (round % 5 == 0) {
                dSpaceCollide(space, NULL, ignore_pair);
            }
            found += check_search(hosts[dRandInt(2)], geoms);
        }
        assert_true(found > ROUNDS);
        amble_host_destroy(hosts[0]);
        amble_host_destroy(hosts[1]);
        amble_world_destroy(world);
        dSpaceDestroy(space);
    }
}

int run_ode_space_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spaces_give_what_is_near)};
    dInitODE();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    dCloseODE();
    return failures;
}
