/* The sets of things that a character touches and of sensors that it is in, and their events. */
#include "character/tick.h"

bool amble_was_touching(const character_state *state, uint32_t party) {
    for (uint32_t i = 0; i < state->contact_count; i++) {
        if (state->contacts[i].party == party) {
            return true;
        }
    }
    return false;
}

/* The face that it slides on is ground too. */
static bool is_contact(const tick *now, const motor_hit *hit) {
    const stance *at = &now->state->stance;
    bool slide = at->ground.state == AMBLE_GROUND_SLIDING && hit->at.party == at->ground.party &&
                 vec3_dot(hit->at.normal, at->up) > 0.02;
    return hit->role != HIT_GROUND && !slide;
}

static bool was_hit(const tick *now, uint32_t party) {
    for (uint32_t i = 0; i < now->motor.hit_count; i++) {
        if (now->motor.hits[i].at.party == party && is_contact(now, &now->motor.hits[i])) {
            return true;
        }
    }
    return false;
}

typedef struct side_search {
    const tick *now;
    bool found;
} side_search;

static void note_side(void *context, const contact *found) {
    side_search *finding = context;
    const stance *at = &finding->now->state->stance;
    bool underfoot = found->party == at->ground.party &&
                     vec3_dot(found->normal, at->ground.contact_normal) > 0.9;
    finding->found |= !underfoot && vec3_dot(found->normal, at->up) <
                                        finding->now->self->settings.walkable_cosine;
}

static bool still_touches(tick *now, uint32_t party) {
    if (party_is_character(party) && now->others == COMPANY_CROWD) {
        return amble_crowd_is_touching(now->world, now->index, party_index(party));
    }
    side_search finding = {now, false};
    capsule_shape capsule = stance_capsule(&now->state->stance);
    now->motor.how.only_party = party;
    amble_touch(&now->motor.how, &capsule, TOUCHING_SKINS * now->self->settings.skin, note_side,
                &finding);
    now->motor.how.only_party = NO_PARTY;
    return finding.found;
}

void amble_update_contacts(tick *now, bool moved) {
    character_state *state = now->state;
    bool known = !moved && (state->flags & STATE_CONTACTS_CHECKED);
    bool checked = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        party_id other = state->contacts[i];
        bool alive = party_is_alive(now->world, other);
        bool hit = alive && was_hit(now, other.party);
        checked &= !hit;
        if (hit ||
            (alive && ((known && party_is_body(other.party)) || still_touches(now, other.party)))) {
            state->contacts[kept++] = other;
        } else {
            amble_raise_event(now, AMBLE_EVENT_CONTACT_ENDED, other, NULL);
        }
    }
    state->contact_count = kept;
    for (uint32_t i = 0; i < now->motor.hit_count && state->contact_count < MAX_TOUCHED_PARTIES;
         i++) {
        const motor_hit *hit = &now->motor.hits[i];
        if (is_contact(now, hit) && !amble_was_touching(state, hit->at.party)) {
            party_id other = party_identify(now->world, hit->at.party);
            state->contacts[state->contact_count++] = other;
            checked = false;
            amble_event *event = amble_raise_event(now, AMBLE_EVENT_CONTACT_BEGAN, other, &hit->at);
            if (event) {
                event->closing_speed = now->closing_speeds[i];
            }
        }
    }
    state->flags =
        (state->flags & ~(uint32_t)STATE_CONTACTS_CHECKED) | (checked ? STATE_CONTACTS_CHECKED : 0);
}

static bool is_in_sensor(search *how, const stance *at, uint32_t sensor, contact *where) {
    capsule_shape capsule = stance_capsule(at);
    how->only_party = sensor;
    return amble_touch_deepest(how, &capsule, 0.0, where);
}

/* Whether the capsule went through on its way, as the sensor saw it. */
static bool crossed_sensor(search *how, const character_state *state, uint32_t sensor,
                           contact *where) {
    const body *thing = &how->world->bodies[sensor];
    vec3 from = body_travelled(thing) ? body_carry_point(thing, state->previous_foot)
                                      : state->previous_foot;
    capsule_shape capsule = stance_capsule_at(&state->stance, from);
    how->only_party = sensor;
    return amble_sweep_far(
        how, &capsule, vec3_limit(vec3_sub(state->stance.foot, from), AMBLE_MAX_DISTANCE), where);
}

static bool holds_party(const party_id *parties, uint32_t count, uint32_t party) {
    for (uint32_t i = 0; i < count; i++) {
        if (parties[i].party == party) {
            return true;
        }
    }
    return false;
}

static void enter_sensors(tick *now, search *how, const bounds *path, bool movers,
                          const party_id *left, uint32_t left_count) {
    character_state *state = now->state;
    uint32_t sensors[MAX_TOUCHED_PARTIES];
    for (uint32_t first = 0, count = MAX_TOUCHED_PARTIES; count == MAX_TOUCHED_PARTIES;) {
        count = amble_search_bodies(how, path, movers, first, sensors, MAX_TOUCHED_PARTIES);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t sensor = sensors[i];
            first = sensor + 1;
            if (body_travelled(&now->world->bodies[sensor]) != movers ||
                state->sensor_count == MAX_TOUCHED_PARTIES ||
                holds_party(state->sensors, state->sensor_count, sensor) ||
                holds_party(left, left_count, sensor)) {
                continue;
            }
            contact where;
            party_id id = party_identify(now->world, sensor);
            if (is_in_sensor(how, &state->stance, sensor, &where)) {
                state->sensors[state->sensor_count++] = id;
                amble_raise_event(now, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
            } else if (crossed_sensor(how, state, sensor, &where)) {
                amble_raise_event(now, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
                amble_raise_event(now, AMBLE_EVENT_SENSOR_EXITED, id, NULL);
            }
        }
    }
}

void amble_update_sensors(tick *now) {
    character_state *state = now->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds path = bounds_sweep(
        bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length, capsule.radius),
        vec3_sub(state->previous_foot, state->stance.foot));
    surroundings *near = now->motor.how.near;
    search_cover(&now->motor.how, &path);
    if (!(near->kinds & NEAR_SENSOR) && state->sensor_count == 0) {
        return;
    }
    search how = now->motor.how;
    how.flags = SEARCH_SENSORS | SEARCH_SKIP_CAPSULES;
    how.find_capsules = NULL;
    party_id left[MAX_TOUCHED_PARTIES];
    uint32_t left_count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->sensor_count; i++) {
        party_id sensor = state->sensors[i];
        contact where;
        bool alive = party_is_body(sensor.party) && party_is_alive(now->world, sensor);
        if (alive && is_in_sensor(&how, &state->stance, sensor.party, &where)) {
            state->sensors[kept++] = sensor;
            continue;
        }
        left[left_count] = sensor;
        left_count += alive;
        amble_raise_event(now, AMBLE_EVENT_SENSOR_EXITED, sensor, NULL);
    }
    state->sensor_count = kept;
    enter_sensors(now, &how, &path, false, left, left_count);
    enter_sensors(now, &how, &path, true, left, left_count);
}
