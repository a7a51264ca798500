#include "character/sensors.h"

#include "base/sorting.h"
#include "character/contacts.h"
#include "character/events.h"
#include "collision/long_cast.h"

/* The most that one tick enters or crosses. */
enum { MOST_NEW_SENSORS = 2 * MAX_TOUCHED_COLLIDERS };

static bool is_in_sensor(const search_scope *search, const stance *at, uint32_t sensor) {
    capsule_shape capsule = stance_capsule(at);
    search_scope only = search_only(search, sensor);
    return amble_overlaps(&only, &capsule);
}

/* Whether the capsule went through on its way, as the sensor saw it. */
static bool crossed_sensor(const search_scope *search, const character_state *state,
                           uint32_t sensor, contact *where) {
    vec3 from =
        vec3_add(state->previous_foot, amble_body_motion_of(&search->world->bodies[sensor],
                                                            state->previous_foot, 0.0, 1.0));
    vec3 motion = vec3_limit(vec3_sub(state->stance.foot, from), AMBLE_MAX_DISTANCE);
    capsule_shape capsule = stance_capsule_at(&state->stance, from);
    search_scope only = search_only(search, sensor);
    return vec3_largest(motion) >= SAME_MOTION && amble_sweep_far(&only, &capsule, motion, where);
}

typedef struct sensor_search {
    const character_state *state;
    const search_scope *search;
    const collider_id *left;
    uint32_t left_count, count;
    uint32_t met[MOST_NEW_SENSORS]; /* the lowest, in order */
} sensor_search;

static void consider_sensor(void *context, uint32_t sensor) {
    sensor_search *finding = context;
    const character_state *state = finding->state;
    contact where;
    if ((finding->count < MOST_NEW_SENSORS || sensor < finding->met[MOST_NEW_SENSORS - 1]) &&
        !holds_collider(state->sensors, state->sensor_count, sensor) &&
        !holds_collider(finding->left, finding->left_count, sensor) &&
        (is_in_sensor(finding->search, &state->stance, sensor) ||
         crossed_sensor(finding->search, state, sensor, &where))) {
        finding->count = insert_sorted(finding->met, finding->count, MOST_NEW_SENSORS, sensor);
    }
}

static void enter_sensors(tick_context *tick, const search_scope *search, const bounds *path,
                          const collider_id *left, uint32_t left_count) {
    character_state *state = tick->state;
    sensor_search finding = {
        .state = state, .search = search, .left = left, .left_count = left_count};
    if (state->sensor_count < MAX_TOUCHED_COLLIDERS) {
        amble_search_bodies(search, path, consider_sensor, &finding);
    }
    capsule_shape capsule = stance_capsule(&state->stance);
    for (uint32_t i = 0; i < finding.count && state->sensor_count < MAX_TOUCHED_COLLIDERS; i++) {
        collider_id id = collider_identify(tick->world, finding.met[i]);
        search_scope only = search_only(search, id.collider);
        contact where;
        if (amble_touch_deepest(&only, &capsule, 0.0, &where)) {
            state->sensors[state->sensor_count++] = id;
            amble_raise_event(tick, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
        } else if (crossed_sensor(search, state, id.collider, &where)) {
            amble_raise_event(tick, AMBLE_EVENT_SENSOR_ENTERED, id, &where);
            amble_raise_event(tick, AMBLE_EVENT_SENSOR_EXITED, id, NULL);
        }
    }
}

void amble_update_sensors(tick_context *tick) {
    character_state *state = tick->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds path = bounds_sweep(capsule_bounds(&capsule, 0.0),
                               vec3_sub(state->previous_foot, state->stance.foot));
    local_cache *cache = tick->motor.search.cache;
    search_cover(&tick->motor.search, &path);
    if (!(cache->kinds & NEAR_SENSOR) && state->sensor_count == 0) {
        return;
    }
    search_scope search = tick->motor.search;
    search.flags = SEARCH_SENSORS;
    collider_id left[MAX_TOUCHED_COLLIDERS];
    uint32_t left_count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->sensor_count; i++) {
        collider_id sensor = state->sensors[i];
        bool alive = collider_is_body(sensor.collider) && collider_is_alive(tick->world, sensor);
        if (alive && is_in_sensor(&search, &state->stance, sensor.collider)) {
            state->sensors[kept++] = sensor;
            continue;
        }
        left[left_count] = sensor;
        left_count += alive;
        amble_raise_event(tick, AMBLE_EVENT_SENSOR_EXITED, sensor, NULL);
    }
    state->sensor_count = kept;
    enter_sensors(tick, &search, &path, left, left_count);
}
