#include "net/server/changes.h"

#include "net/endpoint/field_transfer.h"
#include "net/endpoint/hashing.h"
#include "net/server/correction.h"
#include "net/server/input.h"

amble_result amble_changes_take_declarations(const endpoint *end, server_character *subject) {
    const character *self = endpoint_character(end, &subject->member);
    if (declarations_are_current(&subject->declared, self)) {
        return AMBLE_OK;
    }
    declarations declared;
    RETURN_IF_FAILED(amble_declarations_read(end->world, self, &declared));
    if (!amble_input_reserve(end, subject, declared.layouts[AMBLE_OWN_INPUT])) {
        return world_blame(end->world, AMBLE_ERROR_OUT_OF_MEMORY, "fields");
    }
    subject->declared = declared;
    subject->traits_changed = true;
    request_correction(subject, AMBLE_NET_REASON_SWITCH);
    return AMBLE_OK;
}

/* Of all that the game's calls can change, but for its input and its settings. */
static uint64_t stamp_of(const character *self) {
    const character_state *state = &self->state;
    const uint32_t steered = STATE_LEAVING_GROUND | STATE_TELEPORTED | STATE_OWN_UP |
                             STATE_HOLDS_ON | STATE_DROPS | STATE_JUMP_RISING;
    const double numbers[] = {state->flags & steered,
                              state->stance.radius,
                              state->stance.height,
                              state->own_gravity.kind,
                              state->own_gravity.strength,
                              state->wanted_mode,
                              state->jumps_used,
                              state->control,
                              state->air_time,
                              state->move_count};
    const vec3 vectors[] = {state->stance.foot,
                            state->velocity,
                            state->facing,
                            state->own_up,
                            state->own_gravity.vector,
                            state->pending_impulse,
                            state->pending_acceleration};
    uint64_t hash = mix_words(mix_words(0, numbers, sizeof numbers), vectors, sizeof vectors);
    for (uint32_t i = 0; i < state->move_count; i++) {
        hash = mix_words(hash, &state->moves[i], offsetof(timed_move, has_goal));
    }
    const own_block *own = self->own[AMBLE_OWN_STATE];
    return own ? mix_words(hash, own->bytes, own->layout->size) : hash;
}

static setting_set take_settings(const endpoint *end, server_character *subject) {
    const amble_character_def *def = &endpoint_character(end, &subject->member)->def;
    setting_set changed = amble_settings_differing(&subject->seen_def, def);
    if (changed != 0) {
        subject->seen_def = *def;
        subject->changed_settings |= changed;
        subject->traits_changed = true;
    }
    return changed;
}

static bool client_moves_it(const server_character *subject) {
    return subject->mode != AMBLE_NET_FOLLOW_SERVER && subject->state_tick != 0;
}

void amble_changes_notice(endpoint *end, server_character *subject) {
    endpoint_note_result(end, amble_changes_take_declarations(end, subject));
    uint32_t modes = amble_modes_signature(end->world);
    if (subject->anchor.traits.signature.modes != modes) {
        subject->traits_changed = true;
    }
    if (subject->state_tick != 0 && subject->state.belongings.traits.signature.modes != modes) {
        request_correction(subject, AMBLE_NET_REASON_SWITCH);
    }
    bool changed = take_settings(end, subject) != 0;
    if (subject->owner != 0 && client_moves_it(subject) &&
        (changed || subject->stamp != stamp_of(endpoint_character(end, &subject->member)))) {
        request_correction(subject, AMBLE_NET_REASON_TOUCHED);
    }
}

/* The owner's hooks have made the same change. It is told once that the setting is now compared. */
void amble_changes_notice_settings(const endpoint *end, server_character *subject) {
    setting_set before = subject->changed_settings;
    take_settings(end, subject);
    if (subject->changed_settings != before && client_moves_it(subject)) {
        request_correction(subject, AMBLE_NET_REASON_SWITCH);
    }
}

void amble_changes_remember(const endpoint *end, server_character *subject) {
    subject->stamp = stamp_of(endpoint_character(end, &subject->member));
}

wire_belongings amble_changes_belongings(const endpoint *end, const server_character *subject,
                                         kept_bits *settings, kept_bits *fields) {
    const character *self = endpoint_character(end, &subject->member);
    const declarations *declared = &subject->declared;
    setting_set changed =
        subject->changed_settings | amble_settings_differing(&subject->seen_def, &self->def);
    return (wire_belongings){
        {{declared->signature, amble_modes_signature(end->world)},
         amble_settings_write(&self->def, changed, settings)},
        amble_fields_write(end, declared->layouts[AMBLE_OWN_STATE], FIELDS_EXACT,
                           declared_values(declared, self, AMBLE_OWN_STATE), fields)};
}
