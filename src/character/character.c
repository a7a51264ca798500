#include "character/character.h"

#include "base/trig.h"

void amble_character_apply_def(character *self, const amble_character_def *def) {
    self->def = *def;
    /* A slope of exactly the limit is walkable despite its normal's rounding; a wall never is. */
    double walkable_cosine = max_of(amble_cos(def->slope_limit * RADIANS_PER_DEGREE) - 1e-6, 0.03);
    vec3 plane_normal = vec3_normalize_or(def->plane_normal, VEC3_ZERO);
    self->settings = (motor_settings){gap_limits_for(def->skin),
                                      def->slide_uphill != 0,
                                      def->project_on_landing != 0,
                                      !vec3_is_zero(plane_normal),
                                      def->skin,
                                      def->step_height,
                                      def->snap_distance,
                                      walkable_cosine,
                                      def->ledge_overhang,
                                      def->ground_contact_height + 1e-6,
                                      def->min_step_mass,
                                      plane_normal};
    self->only_walks = def->update_rotation == amble_walker_update_rotation &&
                       def->update_velocity == amble_walker_update_velocity &&
                       def->mantle_height == 0.0;
    self->is_confined = def->guard_ledges || self->settings.has_plane;
    self->rates.dt = -1.0;
    self->memo.checked_revision = 0;
}

void amble_character_update_rates(character *self, double dt) {
    const amble_character_def *def = &self->def;
    double turn =
        def->face_turn_rate > 0.0 ? min_of(def->face_turn_rate * RADIANS_PER_DEGREE * dt, PI) : PI;
    self->rates = (tick_rates){
        dt, def->ground_response > 0.0 ? 1.0 - amble_decay(dt / def->ground_response) : 1.0,
        def->step_smoothing > 0.0 ? amble_decay(dt / def->step_smoothing) : 0.0, amble_cos(turn),
        amble_sin(turn)};
}
