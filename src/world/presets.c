/* Games are tuned from these values, so they never change. Another feel is another preset. */
#include "amble/preset.h"

#include "character/character.h"
#include "world/settings.h"

typedef struct preset_row {
    uint32_t offset; /* into amble_character_def */
    double values[AMBLE_PRESET_PHYSICAL];
} preset_row;

#define ROW(field, ...)                                                                            \
    {                                                                                              \
        offsetof(amble_character_def, field), {                                                    \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* Platformer, shooter, physical. */
static const preset_row preset_rows[] = {
    ROW(ground_response, 0.04, 0.08, 0.25),
    ROW(air_acceleration, 40, 8, 0),
    ROW(air_braking, 20, 0, 0),
    ROW(gravity_scale, 2.5, 1.6, 1),
    ROW(jump_height, 2, 1, 0.5),
    ROW(max_jumps, 2, 1, 1),
    ROW(jump_release_scale, 0.4, 1, 1),
    ROW(coyote_time, 0.15, 0.05, 0.05),
    ROW(jump_buffer, 0.15, 0.05, 0.1),
    ROW(face_mode, AMBLE_FACE_MOTION, AMBLE_FACE_LOOK, AMBLE_FACE_MOTION),
    ROW(face_turn_rate, 1080, 0, 270),
    ROW(mantle_height, 1.2, 0, 1.5),
    ROW(mantle_speed, 5, 3, 1.5),
    ROW(resize_anchor, AMBLE_ANCHOR_FOOT, AMBLE_ANCHOR_HEAD, AMBLE_ANCHOR_FOOT),
    ROW(knockback_speed, 6, 5, 2.5),
    ROW(knockback_recovery, 0.3, 0.5, 1.5),
    ROW(ground_hold, ENDLESS_HOLD, ENDLESS_HOLD, 2),
    ROW(min_step_mass, 0, 10, 10),
};

static void apply_to_setting(amble_character_def *def, const amble_setting *setting,
                             amble_preset preset) {
    for (size_t i = 0; i < COUNT_OF(preset_rows); i++) {
        if (preset_rows[i].offset == setting->offset) {
            amble_setting_write(def, setting,
                                preset == AMBLE_PRESET_DEFAULT ? setting->default_value
                                                               : preset_rows[i].values[preset - 1]);
        }
    }
}

amble_result amble_character_def_apply_preset(amble_character_def *def, amble_preset preset) {
    RETURN_IF_FAILED(check_struct(def, def ? def->struct_size : 0, FIRST_CHARACTER_DEF_SIZE));
    if (preset > COUNT_OF(preset_rows[0].values)) {
        return AMBLE_ERROR_VALUE_OUT_OF_RANGE;
    }
    /* In a copy, since the caller's def may be older and end sooner. */
    amble_character_def whole = {0};
    size_t size = def->struct_size < sizeof whole ? def->struct_size : sizeof whole;
    memcpy(&whole, def, size);
    const amble_setting *setting;
    for (uint32_t i = 0; (setting = amble_character_def_setting(i, size)); i++) {
        apply_to_setting(&whole, setting, preset);
    }
    memcpy(def, &whole, size);
    return AMBLE_OK;
}
