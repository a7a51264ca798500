#include "net/client/happenings.h"

#include "net/endpoint/field_transfer.h"

static void drop_oldest(happening_queue *queue) {
    memmove(queue->events, queue->events + 1, --queue->count * sizeof queue->events[0]);
}

static void enqueue(happening_queue *queue, amble_net_event event) {
    if (queue->count == MAX_WAITING_EVENTS) {
        drop_oldest(queue);
    }
    uint32_t at = queue->count++;
    for (; at > 0 && queue->events[at - 1].tick > event.tick; at--) {
        queue->events[at] = queue->events[at - 1];
    }
    queue->events[at] = event;
}

void amble_happenings_take(client_character *subject) {
    static const amble_event_type types[] = {[HAPPENED_JUMP] = AMBLE_EVENT_JUMPED,
                                             [HAPPENED_LANDING] = AMBLE_EVENT_LANDED,
                                             [HAPPENED_KNOCK] = AMBLE_EVENT_KNOCKED_BACK};
    happening_queue *queue = &subject->happenings;
    for (int kind = 0; kind < HAPPENING_KINDS; kind++) {
        const wire_happening *told = &subject->new_pose.pose.happenings[kind];
        int64_t tick = (int64_t)subject->new_pose_tick - told->age;
        if (!told->is_recent || tick <= queue->latest_ticks[kind]) {
            continue;
        }
        queue->latest_ticks[kind] = (uint32_t)tick;
        if (kind == HAPPENED_PRESS) {
            queue->press = subject->new_pose.presses;
            queue->press_waits = true;
        } else {
            enqueue(queue, (amble_net_event){.id = subject->member.id,
                                             .type = types[kind],
                                             .tick = (uint32_t)tick,
                                             .speed = told->speed / HAPPENING_SPEED_STEPS});
        }
    }
}

void amble_happenings_show(const endpoint *end, client_character *subject) {
    happening_queue *queue = &subject->happenings;
    if (is_driven(subject)) {
        /* The world has raised this tick's, so a switch of mode must not bring them again. */
        for (int kind = 0; kind < HAPPENING_KINDS; kind++) {
            queue->latest_ticks[kind] = end->tick;
        }
    } else if (queue->press_waits && !subject->owned && !subject->mismatched &&
               queue->latest_ticks[HAPPENED_PRESS] <= subject->display.current.tick) {
        bit_stream stream = amble_span_reader(kept_span(&queue->press));
        amble_fields_pack(&stream, end, subject->declared.layouts[AMBLE_OWN_INPUT], FIELDS_PRESSED,
                          declared_values(&subject->declared,
                                          endpoint_character(end, &subject->member),
                                          AMBLE_OWN_INPUT),
                          NULL);
        queue->press_waits = false;
    }
}

amble_result amble_net_client_next_event(amble_net_client *client, amble_net_event *event,
                                         size_t size) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&client->end));
    CHECK_ARGUMENT(client->end.world,
                   check_struct(event, size, SIZE_THROUGH(amble_net_event, speed)), "event");
    amble_net_event found = {0};
    for (uint32_t i = 0; i < client->end.characters.by_id.count && found.id == 0; i++) {
        client_character *subject = client_character_at(client, i);
        happening_queue *queue = &subject->happenings;
        if (queue->count > 0 && queue->events[0].tick <= subject->display.current.tick) {
            found = queue->events[0];
            drop_oldest(queue);
        }
    }
    copy_struct(event, size, &found, sizeof found);
    return AMBLE_OK;
}
