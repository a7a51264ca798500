/* Members, frames, and the calls into the core that both ends make alike. */
#include "net/endpoint/endpoint.h"

#include "character/tick.h"
#include "net/wire/packet.h"

/* m beside or under a body, and over it, within which one in the air is told in its frame. */
#define FRAME_MARGIN 1.0
#define FRAME_HEIGHT 10.0

void amble_endpoint_free(endpoint *end) {
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        amble_endpoint_let_go(end, end->characters.by_id.items[i]);
    }
    amble_roster_free(&end->characters, end->memory);
    amble_roster_free(&end->bodies, end->memory);
    amble_memory_free(end->memory, end->aliases.items);
}

amble_result amble_endpoint_refuse_packet(const endpoint *end, const void *packet, size_t size,
                                          amble_result if_older) {
    uint32_t version = amble_packet_version(packet, size);
    if (version == 0 || version == AMBLE_NET_VERSION) {
        return world_blame(end->world, AMBLE_ERROR_CORRUPT_DATA, "packet");
    }
    return world_blame(end->world,
                       version > AMBLE_NET_VERSION ? AMBLE_ERROR_NEWER_VERSION : if_older,
                       "packet version");
}

amble_result amble_endpoint_enter(const endpoint *end) {
    RETURN_IF_FAILED(world_check_idle(end->world));
    return world_blame(end->world, end->ticking ? AMBLE_ERROR_BUSY : AMBLE_OK, "callback");
}

amble_result amble_endpoint_add_body(endpoint *end, uint32_t id, amble_body_id handle,
                                     amble_net_body_mode mode, size_t size, net_member **added) {
    amble_world *world = end->world;
    net_member member = {id, handle.index, handle.generation};
    CHECK_ARGUMENT(world, check_new_id(&end->bodies, id), "id");
    CHECK_ARGUMENT(world, world_find_body(world, handle) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "body");
    CHECK_ARGUMENT(world, check_new_handle(&end->bodies, member), "body");
    CHECK_ARGUMENT(world, check_range(mode, 0, AMBLE_NET_BODY_REPLICATED), "mode");
    *added = amble_roster_add(&end->bodies, end->memory, member, size);
    return *added ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY;
}

amble_result amble_endpoint_add_alias(endpoint *end, uint32_t id, amble_body_id alias) {
    amble_world *world = end->world;
    CHECK_ARGUMENT(world, amble_roster_find(&end->bodies, id) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "id");
    CHECK_ARGUMENT(world, world_find_body(world, alias) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "alias");
    if (!LIST_RESERVE(end->memory, end->aliases, alias.index + 1)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    while (end->aliases.count <= alias.index) {
        end->aliases.items[end->aliases.count++] = (net_member){0};
    }
    end->aliases.items[alias.index] = (net_member){id, alias.index, alias.generation};
    return AMBLE_OK;
}

amble_result amble_endpoint_remove_body(endpoint *end, uint32_t id) {
    net_member *member = amble_roster_find(&end->bodies, id);
    CHECK_ARGUMENT(end->world, member ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE, "id");
    amble_roster_remove(&end->bodies, end->memory, member);
    for (uint32_t i = 0; i < end->aliases.count; i++) {
        if (end->aliases.items[i].id == id) {
            end->aliases.items[i] = (net_member){0};
        }
    }
    return AMBLE_OK;
}

void amble_endpoint_make_manual(const endpoint *end, amble_character_id handle) {
    amble_character_def def;
    if (amble_character_get_def(end->world, handle, &def, sizeof def) == AMBLE_OK && !def.manual) {
        def.manual = true;
        amble_character_set_def(end->world, handle, &def);
    }
    character_at(end->world, handle.index)->is_networked = true;
}

void amble_endpoint_let_go(const endpoint *end, const net_member *member) {
    if (world_find_character(end->world, member_character(member))) {
        character_at(end->world, member->index)->is_networked = false;
    }
}

amble_result amble_endpoint_check_members(const endpoint *end) {
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        if (!world_find_character(end->world, member_character(end->characters.by_id.items[i]))) {
            return world_blame(end->world, AMBLE_ERROR_STALE_HANDLE, "character");
        }
    }
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        if (!world_find_body(end->world, member_body(end->bodies.by_id.items[i]))) {
            return world_blame(end->world, AMBLE_ERROR_STALE_HANDLE, "body");
        }
    }
    return AMBLE_OK;
}

amble_result amble_endpoint_begin_tick(endpoint *end) {
    RETURN_IF_FAILED(amble_endpoint_enter(end));
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    CHECK_ARGUMENT(end->world, end->tick < MAX_TICK_NUMBER ? AMBLE_OK : AMBLE_ERROR_LIMIT, "tick");
    end->tick++;
    end->ticking = true;
    end->tick_result = AMBLE_OK;
    return AMBLE_OK;
}

amble_result amble_endpoint_finish_tick(endpoint *end) {
    end->ticking = false;
    return end->tick_result;
}

static net_frame frame_of_member(const endpoint *end, const net_member *member) {
    const body_object *body = member ? world_find_body(end->world, member_body(member)) : NULL;
    if (!body) {
        return WORLD_FRAME;
    }
    bool moves = body->in_motion;
    return (net_frame){.id = member->id,
                       .body = member_body(member),
                       .pose = body->pose,
                       .center_of_mass = body->center_of_mass,
                       .linear = moves ? body->travel.linear_velocity : VEC3_ZERO,
                       .angular = moves ? body->travel.angular_velocity : VEC3_ZERO};
}

net_frame amble_endpoint_frame(const endpoint *end, uint32_t id) {
    return frame_of_member(end, amble_roster_find(&end->bodies, id));
}

static const net_member *find_body(const endpoint *end, collider_id handle) {
    if (handle.collider < end->aliases.count &&
        end->aliases.items[handle.collider].generation == handle.generation) {
        return amble_roster_find(&end->bodies, end->aliases.items[handle.collider].id);
    }
    return collider_is_body(handle.collider)
               ? amble_roster_find_handle(&end->bodies, handle.collider, handle.generation)
               : NULL;
}

uint32_t amble_endpoint_body_id(const endpoint *end, collider_id handle) {
    const net_member *member = find_body(end, handle);
    return member ? member->id : 0;
}

/* One who has fallen from an aircraft has no more to do with how that banks. */
static bool has_left_its_frame(const endpoint *end, const character_state *state) {
    if (!is_flying(state) || !collider_is_body(state->frame_body.collider) ||
        !collider_is_alive(end->world, state->frame_body)) {
        return false;
    }
    const stance *at = &state->stance;
    bounds below = bounds_sweep(bounds_around(at->foot, vec3_splat(FRAME_MARGIN)),
                                vec3_scale(at->up, -FRAME_HEIGHT));
    return !bounds_overlap(&below, &end->world->bodies[state->frame_body.collider].box);
}

net_frame amble_endpoint_frame_of(const endpoint *end, const character_state *state) {
    return frame_of_member(end, has_left_its_frame(end, state) ? NULL
                                                               : find_body(end, state->frame_body));
}

bool amble_endpoint_can_meet(const endpoint *end, const net_member *one, const net_member *other) {
    const amble_character_def *a = &endpoint_character(end, one)->def;
    const amble_character_def *b = &endpoint_character(end, other)->def;
    return a->solid && b->solid && (a->mask & b->layers) != 0 && (b->mask & a->layers) != 0;
}

amble_command amble_endpoint_limit_command(const endpoint *end, const net_member *member,
                                           const wire_command *command,
                                           const command_limits *limits) {
    const amble_character_def *def = &endpoint_character(end, member)->def;
    amble_command limited = amble_command_restore(command, limits->max_move_speed, end->timing.dt);
    if (limited.height > 0.0) {
        double lowest = max_of(limits->min_height, 2.0 * def->radius);
        limited.height = min_of(max_of(limited.height, lowest), def->height);
    }
    if (limits->forbid_root_motion) {
        limited.use_root_motion = false;
        limited.root_motion = VEC3_ZERO;
    }
    return limited;
}

static amble_command parts_that_act_once(const wire_command *command) {
    return (amble_command){
        .root_motion =
            vec3_limit(restore_vector(command->root_motion, ROOT_MOTION_STEPS), AMBLE_MAX_DISTANCE),
        .use_root_motion = command->use_root_motion,
        .jump = command->jump,
        .release_jump = command->release_jump};
}

/* The rule is the walker's own: the character's command is borrowed to ask it. */
wire_command amble_endpoint_merge_commands(const endpoint *end, const net_member *member,
                                           const wire_command *waiting, const wire_command *next) {
    character *self = world_find_character(end->world, member_character(member));
    if (!self) {
        return *next;
    }
    amble_command in_force = self->state.command;
    self->state.command = parts_that_act_once(waiting);
    amble_command given = parts_that_act_once(next);
    amble_walker_set_command(end->world, member_character(member), &given, sizeof given);
    wire_command merged = amble_command_quantise(&self->state.command);
    self->state.command = in_force;

    wire_command result = *next;
    result.root_motion = merged.root_motion;
    result.use_root_motion = merged.use_root_motion;
    result.jump = merged.jump;
    result.release_jump = merged.release_jump;
    return result;
}

void amble_endpoint_apply_effect(const endpoint *end, const net_member *member,
                                 const effect *record) {
    vec3 amount = restore_vector(record->amount, EFFECT_STEPS);
    if (record->teleport) {
        amble_character_teleport(end->world, member_character(member), amount);
    } else {
        amble_character_add_force(end->world, member_character(member), amount,
                                  AMBLE_VELOCITY_CHANGE);
    }
}

void amble_endpoint_choose(endpoint *end, const net_member *member, uint32_t tick_number,
                           uint32_t flags) {
    if (end->def.before_tick) {
        /* As from a hook, the game may steer, but not create, destroy or step. */
        end->world->activity = WORLD_TICKING;
        end->def.before_tick(end->def.context, member->id, member_character(member), tick_number);
        end->world->activity = WORLD_IDLE;
    }
    choose_for_step(character_at(end->world, member->index), flags);
}

void amble_endpoint_step(endpoint *end, const step_observer *observer) {
    endpoint_note_result(end, amble_step_chosen(end->world, end->timing.dt, observer));
}
