/* The sets of things that a character touches and of sensors that it is in, and their events. */
#include "character/tick.h"

bool amble_was_touching(const character_state *state, uint32_t collider) {
    for (uint32_t i = 0; i < state->contact_count; i++) {
        if (state->contacts[i].collider == collider) {
            return true;
        }
    }
    return false;
}

/* The face that it slides on is ground too. */
static bool is_contact(const tick_context *tick, const motor_hit *hit) {
    const stance *at = &tick->state->stance;
    bool slide = at->ground.state == AMBLE_GROUND_SLIDING &&
                 hit->at.collider == at->ground.collider && vec3_dot(hit->at.normal, at->up) > 0.02;
    return hit->role != HIT_GROUND && !slide;
}

static bool was_hit(const tick_context *tick, uint32_t collider) {
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        if (tick->motor.hits[i].at.collider == collider && is_contact(tick, &tick->motor.hits[i])) {
            return true;
        }
    }
    return false;
}

typedef struct side_search {
    const tick_context *tick;
    bool found;
} side_search;

static void note_side(void *context, const contact *found) {
    side_search *finding = context;
    const stance *at = &finding->tick->state->stance;
    bool underfoot = found->collider == at->ground.collider &&
                     vec3_dot(found->normal, at->ground.contact_normal) > 0.9;
    finding->found |= !underfoot && vec3_dot(found->normal, at->up) <
                                        finding->tick->self->settings.walkable_cosine;
}

static bool still_touches(tick_context *tick, uint32_t collider) {
    if (collider_is_character(collider) && tick->others == COMPANY_CROWD) {
        return amble_crowd_is_touching(tick->world, tick->index, collider_index(collider));
    }
    side_search finding = {tick, false};
    capsule_shape capsule = stance_capsule(&tick->state->stance);
    tick->motor.search.only_collider = collider;
    amble_touch(&tick->motor.search, &capsule, TOUCHING_SKINS * tick->self->settings.skin,
                note_side, &finding);
    tick->motor.search.only_collider = NO_COLLIDER;
    return finding.found;
}

void amble_update_contacts(tick_context *tick, bool moved) {
    character_state *state = tick->state;
    bool known = !moved && (state->flags & STATE_CONTACTS_CHECKED);
    bool checked = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        collider_id other = state->contacts[i];
        bool alive = collider_is_alive(tick->world, other);
        bool hit = alive && was_hit(tick, other.collider);
        checked &= !hit;
        if (hit || (alive && ((known && collider_is_body(other.collider)) ||
                              still_touches(tick, other.collider)))) {
            state->contacts[kept++] = other;
        } else {
            amble_raise_event(tick, AMBLE_EVENT_CONTACT_ENDED, other, NULL);
        }
    }
    state->contact_count = kept;
    for (uint32_t i = 0; i < tick->motor.hit_count && state->contact_count < MAX_TOUCHED_COLLIDERS;
         i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        if (is_contact(tick, hit) && !amble_was_touching(state, hit->at.collider)) {
            collider_id other = collider_identify(tick->world, hit->at.collider);
            state->contacts[state->contact_count++] = other;
            checked = false;
            amble_event *event =
                amble_raise_event(tick, AMBLE_EVENT_CONTACT_BEGAN, other, &hit->at);
            if (event) {
                event->closing_speed = tick->closing_speeds[i];
            }
        }
    }
    state->flags =
        (state->flags & ~(uint32_t)STATE_CONTACTS_CHECKED) | (checked ? STATE_CONTACTS_CHECKED : 0);
}

static bool is_in_sensor(search_scope *search, const stance *at, uint32_t sensor, contact *where) {
    capsule_shape capsule = stance_capsule(at);
    search->only_collider = sensor;
    return amble_touch_deepest(search, &capsule, 0.0, where);
}

/* Whether the capsule went through on its way, as the sensor saw it. */
static bool crossed_sensor(search_scope *search, const character_state *state, uint32_t sensor,
                           contact *where) {
    const body_object *body = &search->world->bodies[sensor];
    vec3 from =
        body_travelled(body) ? body_carry_point(body, state->previous_foot) : state->previous_foot;
    capsule_shape capsule = stance_capsule_at(&state->stance, from);
    search->only_collider = sensor;
    return amble_sweep_far(search, &capsule,
                           vec3_limit(vec3_sub(state->stance.foot, from), AMBLE_MAX_DISTANCE),
                           where);
}

static bool holds_collider(const collider_id *colliders, uint32_t count, uint32_t collider) {
    for (uint32_t i = 0; i < count; i++) {
        if (colliders[i].collider == collider) {
            return true;
        }
    }
    return false;
}

static void enter_sensors(tick_context *tick, search_scope *search, const bounds *path, bool movers,
                          const collider_id *left, uint32_t left_count) {
    character_state *state = tick->state;
    uint32_t sensors[MAX_TOUCHED_COLLIDERS];
    for (uint32_t first = 0, count = MAX_TOUCHED_COLLIDERS; count == MAX_TOUCHED_COLLIDERS;) {
        count = amble_search_bodies(search, path, movers, first, sensors, MAX_TOUCHED_COLLIDERS);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t sensor = sensors[i];
            first = sensor + 1;
            if (body_travelled(&tick->world->bodies[sensor]) != movers ||
                state->sensor_count == MAX_TOUCHED_COLLIDERS ||
                holds_collider(state->sensors, state->sensor_count, sensor) ||
                holds_collider(left, left_count, sensor)) {
                continue;
            }
            contact where;
            collider_id id = collider_identify(tick->world, sensor);
            if (is_in_sensor(search, &state->stance, sensor, &where)) {
                state->sensors[state->sensor_count++] = id;
                amble_raise_event(tick, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
            } else if (crossed_sensor(search, state, sensor, &where)) {
                amble_raise_event(tick, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
                amble_raise_event(tick, AMBLE_EVENT_SENSOR_EXITED, id, NULL);
            }
        }
    }
}

void amble_update_sensors(tick_context *tick) {
    character_state *state = tick->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds path = bounds_sweep(
        bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length, capsule.radius),
        vec3_sub(state->previous_foot, state->stance.foot));
    local_cache *cache = tick->motor.search.cache;
    search_cover(&tick->motor.search, &path);
    if (!(cache->kinds & NEAR_SENSOR) && state->sensor_count == 0) {
        return;
    }
    search_scope search = tick->motor.search;
    search.flags = SEARCH_SENSORS | SEARCH_SKIP_CAPSULES;
    search.find_capsules = NULL;
    collider_id left[MAX_TOUCHED_COLLIDERS];
    uint32_t left_count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->sensor_count; i++) {
        collider_id sensor = state->sensors[i];
        contact where;
        bool alive = collider_is_body(sensor.collider) && collider_is_alive(tick->world, sensor);
        if (alive && is_in_sensor(&search, &state->stance, sensor.collider, &where)) {
            state->sensors[kept++] = sensor;
            continue;
        }
        left[left_count] = sensor;
        left_count += alive;
        amble_raise_event(tick, AMBLE_EVENT_SENSOR_EXITED, sensor, NULL);
    }
    state->sensor_count = kept;
    enter_sensors(tick, &search, &path, false, left, left_count);
    enter_sensors(tick, &search, &path, true, left, left_count);
}
