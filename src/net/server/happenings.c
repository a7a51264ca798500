#include "net/server/happenings.h"

#include "net/endpoint/field_transfer.h"
#include "net/server/input.h"

enum { SNAPSHOTS_THAT_TELL = 4 };

void amble_happenings_see_event(void *context, const amble_event *event) {
    const endpoint *end = &((const amble_net_server *)context)->end;
    int kind = event->type == AMBLE_EVENT_JUMPED         ? HAPPENED_JUMP
               : event->type == AMBLE_EVENT_LANDED       ? HAPPENED_LANDING
               : event->type == AMBLE_EVENT_KNOCKED_BACK ? HAPPENED_KNOCK
                                                         : HAPPENING_KINDS;
    server_character *subject = (server_character *)amble_roster_find_handle(
        &end->characters, event->character.index, event->character.generation);
    if (subject && kind != HAPPENING_KINDS) {
        double speed = clamp(event->closing_speed, 0.0, AMBLE_MAX_SPEED);
        subject->happenings[kind] =
            (happening){end->tick, (uint32_t)quantise(speed, HAPPENING_SPEED_STEPS)};
    }
}

void amble_happenings_see_input(const endpoint *end, server_character *subject) {
    const field_layout *layout = input_layout(subject);
    unsigned char *values = declared_values(
        &subject->declared, endpoint_character(end, &subject->member), AMBLE_OWN_INPUT);
    kept_bits room;
    if (!values || amble_fields_write(end, layout, FIELDS_PRESSED, values, &room).count == 0) {
        return;
    }
    /* Presses between two snapshots are told as one. */
    happening *press = &subject->happenings[HAPPENED_PRESS];
    uint32_t interval = end->timing.snapshot_interval;
    if (press->tick == 0 || (press->tick - 1) / interval != (end->tick - 1) / interval) {
        fields_reset(layout, input_values(subject, VALUES_PRESSED), 0);
    }
    amble_fields_merge(layout, input_values(subject, VALUES_PRESSED), values);
    press->tick = end->tick;
}

void amble_happenings_tell(const endpoint *end, const server_character *subject, wire_pose *pose,
                           kept_bits *room) {
    for (int kind = 0; kind < (room ? HAPPENING_KINDS : HAPPENED_PRESS); kind++) {
        const happening *latest = &subject->happenings[kind];
        uint32_t age = end->tick - latest->tick;
        if (latest->tick != 0 && age < SNAPSHOTS_THAT_TELL * end->timing.snapshot_interval) {
            pose->happenings[kind] = (wire_happening){true, age, latest->speed};
        }
    }
    if (room && pose->happenings[HAPPENED_PRESS].is_recent) {
        pose->presses = amble_fields_write(end, input_layout(subject), FIELDS_PRESSED,
                                           input_values(subject, VALUES_PRESSED), room);
    }
}
