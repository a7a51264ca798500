/* A character pushes a crate across a floor that ODE holds. */
#include "hero.h"

#include <amble/ode.h>
#include <ode/ode.h>

typedef struct game {
    dWorldID physics;
    dJointGroupID contacts;
} game;

static void add_contacts(void *context, dGeomID one, dGeomID other) {
    const game *state = context;
    dContact found[4] = {0};
    const int count = dCollide(one, other, 4, &found[0].geom, sizeof *found);
    for (int i = 0; i < count; i++) {
        found[i].surface.mode = dContactApprox1;
        found[i].surface.mu = 0.5;
        dJointAttach(dJointCreateContact(state->physics, state->contacts, &found[i]),
                     dGeomGetBody(one), dGeomGetBody(other));
    }
}

int main(void) {
    /* The game's own world. */
    dInitODE();
    game state = {dWorldCreate(), dJointGroupCreate(0)};
    dWorldSetGravity(state.physics, 0, -9.81, 0);
    dWorldSetContactSurfaceLayer(state.physics, 0.001); /* or resting contacts flicker */
    dSpaceID space = dHashSpaceCreate(NULL);
    dCreatePlane(space, 0, 1, 0, 0);
    dBodyID crate = dBodyCreate(state.physics);
    dMass mass;
    dMassSetBoxTotal(&mass, 20, 1, 1, 1);
    dBodySetMass(crate, &mass);
    dBodySetPosition(crate, CRATE_START, 0.5, 0);
    dGeomSetBody(dCreateBox(space, 1, 1, 1), crate);

    /* Amble joins it. */
    amble_world *world;
    check(amble_world_create(NULL, &world));
    amble_ode_def def;
    amble_ode_def_init(&def, sizeof def);
    def.spaces = &space;
    def.space_count = 1;
    amble_host *host;
    check(amble_ode_create(world, &def, NULL, &host));
    add_hero(world, host);

    for (int tick = 0; tick < TICK_COUNT; tick++) {
        dSpaceCollide(space, &state, add_contacts);
        dWorldQuickStep(state.physics, TICK);
        dJointGroupEmpty(state.contacts);
        check(amble_host_step(host, TICK));
    }
    const int status = report(dBodyGetPosition(crate)[0]);

    amble_host_destroy(host);
    amble_world_destroy(world);
    dJointGroupDestroy(state.contacts);
    dSpaceDestroy(space);
    dWorldDestroy(state.physics);
    dCloseODE();
    return status;
}
