/* One table gives each setting's default, range and unit. */
#include "world/settings.h"

#include "amble/walker.h"
#include "character/character.h"

#define SETTING(type, field, default_value, low, high, unit)                                       \
    { low, high, default_value, type, offsetof(amble_character_def, field), #field, unit }
#define NUMBER(field, default_value, low, high, unit)                                              \
    SETTING(AMBLE_SETTING_DOUBLE, field, default_value, low, high, unit)
#define COUNT(field, default_value, high)                                                          \
    SETTING(AMBLE_SETTING_UINT32, field, default_value, 0, high, "")
#define SWITCH(field, default_value) SETTING(AMBLE_SETTING_BOOL, field, default_value, 0, 1, "")

static const amble_setting settings[] = {
    NUMBER(radius, 0.3, 0.001, 0.5 * MAX_CAPSULE_SIZE, "m"),
    NUMBER(height, 1.8, 0.002, MAX_CAPSULE_SIZE, "m"),
    NUMBER(skin, 0.005, 0.0002, 10, "m"),
    NUMBER(step_height, 0.35, 0, MAX_CAPSULE_SIZE, "m"),
    NUMBER(snap_distance, 0.35, 0, MAX_CAPSULE_SIZE, "m"),
    NUMBER(slope_limit, 50, 0, 90, "degrees"),
    NUMBER(ledge_overhang, 0.2, 0, MAX_CAPSULE_SIZE, "m"),
    NUMBER(ground_contact_height, 1, 0, MAX_CAPSULE_SIZE, "m"),
    NUMBER(slide_friction, 0.1, 0, 100, ""),
    NUMBER(step_smoothing, 0.08, 0, 100, "s"),
    NUMBER(mass, 70, 1e-6, 1e9, "kg"),
    NUMBER(push_force, 500, 0, 1e12, "N"),
    NUMBER(knockback_speed, 3, 0, 1e9, "m/s"),
    NUMBER(knockback_lift, 2, 0, 1000, "m/s"),
    NUMBER(knockback_recovery, 1, 0, 1000, "s"),
    NUMBER(restitution, 0.2, 0, 1, ""),
    NUMBER(max_speed, 150, 0, AMBLE_MAX_SPEED, "m/s"),
    NUMBER(gravity_scale, 1, -1000, 1000, ""),
    NUMBER(up_turn_rate, 360, 0, 1e9, "degrees/s"),
    NUMBER(ground_response, 0.06, 0, 1000, "s"),
    NUMBER(air_acceleration, 12, 0, 1e9, "m/s^2"),
    NUMBER(slide_control_time, 0.5, 0, 1e9, "s"),
    NUMBER(jump_height, 1.25, 0, AMBLE_MAX_DISTANCE, "m"),
    NUMBER(jump_release_scale, 0.5, 0, 1, ""),
    NUMBER(coyote_time, 0.1, 0, 1000, "s"),
    NUMBER(jump_buffer, 0.1, 0, 1000, "s"),
    NUMBER(face_turn_rate, 720, 0, 1e9, "degrees/s"),
    COUNT(max_jumps, 1, 1000000),
    COUNT(face_mode, AMBLE_FACE_MOTION, AMBLE_FACE_NEITHER),
    SWITCH(slide_uphill, 0),
    SWITCH(fixed_push_force, 0),
    SWITCH(gravity_enabled, 1),
    SWITCH(turn_with_ground, 1),
    SWITCH(solid, 1),
    NUMBER(air_braking, 0, 0, 1e9, "m/s^2"),
    NUMBER(impact_threshold, 0, 0, 1e9, "m/s"),
    NUMBER(mantle_height, 0, 0, MAX_CAPSULE_SIZE, "m"),
    NUMBER(mantle_speed, 3, 0.01, AMBLE_MAX_SPEED, "m/s"),
    NUMBER(swim_response, 0.2, 0, 1000, "s"),
    NUMBER(float_depth, 0.75, 0.01, 0.99, ""),
    NUMBER(float_speed, 1, 0, AMBLE_MAX_SPEED, "m/s"),
    SWITCH(project_on_landing, 0),
    COUNT(shape, AMBLE_CHARACTER_CAPSULE, AMBLE_CHARACTER_BOX),
    NUMBER(length, 0, 0, MAX_CAPSULE_SIZE, "m"),
    COUNT(resize_anchor, AMBLE_ANCHOR_FOOT, AMBLE_ANCHOR_HEAD),
    SWITCH(guard_ledges, 0),
    NUMBER(ground_hold, ENDLESS_HOLD, 0, ENDLESS_HOLD, "m/s"),
    NUMBER(min_step_mass, 0, 0, 1e30, "kg"),
};

/* A program must never be told of a field that lies past the end of its own def. */
const amble_setting *amble_character_def_setting(uint32_t index, size_t size) {
    return index < COUNT_OF(settings) && settings[index].offset < size ? &settings[index] : NULL;
}

const amble_setting *amble_character_setting(uint32_t index) {
    return amble_character_def_setting(index, FIRST_CHARACTER_DEF_SIZE);
}

void amble_setting_write(amble_character_def *def, const amble_setting *setting, double value) {
    unsigned char *field = (unsigned char *)def + setting->offset;
    if (setting->type == AMBLE_SETTING_DOUBLE) {
        memcpy(field, &value, sizeof value);
    } else {
        memcpy(field, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    }
}

void amble_character_def_init(amble_character_def *def, size_t size) {
    amble_character_def defaults = {.facing = {0.0, 0.0, 1.0},
                                    .layers = 1,
                                    .mask = UINT64_MAX,
                                    .update_rotation = amble_walker_update_rotation,
                                    .update_velocity = amble_walker_update_velocity};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        amble_setting_write(&defaults, &settings[i], settings[i].default_value);
    }
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result check_setting(const amble_character_def *def, const amble_setting *setting) {
    const unsigned char *field = (const unsigned char *)def + setting->offset;
    if (setting->type != AMBLE_SETTING_DOUBLE) {
        uint32_t count;
        memcpy(&count, field, sizeof count);
        return setting->type == AMBLE_SETTING_BOOL ? AMBLE_OK
                                                   : check_range(count, setting->min, setting->max);
    }
    double value;
    memcpy(&value, field, sizeof value);
    amble_result result = check_range(value, setting->min, setting->max);
    bool is_size = strcmp(setting->unit, "m") == 0;
    return result == AMBLE_ERROR_VALUE_OUT_OF_RANGE && is_size && value <= 0.0
               ? AMBLE_ERROR_NEGATIVE_SIZE
               : result;
}

amble_result amble_settings_check(amble_world *world, const amble_character_def *def) {
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        CHECK_ARGUMENT(world, check_setting(def, &settings[i]), settings[i].name);
    }
    CHECK_ARGUMENT(world,
                   def->height >= 2.0 * def->radius || def->length > 0.0
                       ? AMBLE_OK
                       : AMBLE_ERROR_HEIGHT_TOO_SMALL,
                   "height");
    if (def->length > 0.0) {
        CHECK_ARGUMENT(world,
                       def->shape == AMBLE_CHARACTER_CAPSULE ? AMBLE_OK : AMBLE_ERROR_UNSUPPORTED,
                       "length");
        CHECK_ARGUMENT(world, check_range(def->length, 2.0 * def->radius, MAX_CAPSULE_SIZE),
                       "length");
    }
    CHECK_ARGUMENT(world, check_vector(def->plane_normal, 1e100), "plane_normal");
    return world_blame(world, check_vector(def->center_offset, MAX_CAPSULE_SIZE), "center_offset");
}

amble_result amble_settings_read(amble_world *world, const amble_character_def *given,
                                 amble_character_def *def) {
    CHECK_ARGUMENT(world, read_def(def, sizeof *def, given, FIRST_CHARACTER_DEF_SIZE), "def");
    return amble_settings_check(world, def);
}
