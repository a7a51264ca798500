#include "net/client/presence.h"

/* Where the key is, or would go. */
static uint32_t place_of(const amble_net_client *client, uint32_t key) {
    uint32_t low = 0;
    uint32_t high = client->known.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (client->known.items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static known_member *find_known(const amble_net_client *client, uint32_t key) {
    uint32_t at = place_of(client, key);
    return at < client->known.count && client->known.items[at].key == key ? &client->known.items[at]
                                                                          : NULL;
}

static known_member *find_or_add(amble_net_client *client, uint32_t key) {
    uint32_t at = place_of(client, key);
    known_member *known = &client->known.items[at];
    if (at == client->known.count || known->key != key) {
        memmove(known + 1, known, (client->known.count++ - at) * sizeof *known);
        *known = (known_member){.key = key};
    }
    return known;
}

static void forget_if_gone(amble_net_client *client, known_member *known) {
    if (!known->relevant && !known->reported_relevant) {
        const known_member *last = &client->known.items[--client->known.count];
        memmove(known, known + 1, (size_t)(last - known) * sizeof *known);
    }
}

bool amble_presence_reserve(amble_net_client *client, uint32_t records) {
    return LIST_RESERVE(client->end.memory, client->known, client->known.count + records);
}

void amble_presence_greet_character(const amble_net_client *client, client_character *subject) {
    const known_member *known = find_known(client, subject->member.id);
    if (known && known->tick != 0) {
        subject->new_pose = known->as.pose;
        subject->new_pose_tick = known->tick;
        subject->has_new_pose = true;
    }
}

static void pass_on_motion(const known_member *known, client_body *subject) {
    if (known && subject && subject->mode == AMBLE_NET_BODY_REPLICATED && known->tick != 0 &&
        known->tick != subject->motion_tick) {
        subject->motion = known->as.motion;
        subject->motion_tick = known->tick;
        subject->has_new_motion = true;
    }
}

/* A pose in a frame that was missing could not be used. */
void amble_presence_greet_body(const amble_net_client *client, client_body *subject) {
    pass_on_motion(find_known(client, BODY_KEY + subject->member.id), subject);
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *rider = client_character_at(client, i);
        if (!rider->owned && rider->new_pose.anchor.frame == subject->member.id) {
            amble_presence_greet_character(client, rider);
        }
    }
}

static void take_pose(const amble_net_client *client, known_member *known,
                      const pose_record *record, uint32_t tick) {
    if (!record->has_anchor && known->tick == 0) {
        return;
    }
    told_pose *told = &known->as.pose;
    if (record->has_anchor) {
        told->anchor = record->anchor;
        amble_span_keep(&told->settings, record->anchor.traits.settings);
    }
    told->pose = record->pose;
    amble_span_keep(&told->fields, record->pose.fields);
    amble_span_keep(&told->presses, record->pose.presses);
    known->tick = tick;
    net_member *member = amble_roster_find(&client->end.characters, known->key);
    if (member) {
        amble_presence_greet_character(client, (client_character *)member);
    }
}

void amble_presence_take(amble_net_client *client, const snapshot_record *record, uint32_t tick) {
    bool is_body = record->kind == RECORD_BODY || record->kind == RECORD_BODY_LEFT;
    known_member *known = find_or_add(client, record->id + (is_body ? BODY_KEY : 0));
    if (record->kind == RECORD_CHARACTER_LEFT || record->kind == RECORD_BODY_LEFT) {
        known->relevant = false;
        known->tick = 0;
    } else if (record->kind != RECORD_RELEASE) {
        known->relevant = true;
        known->awaits_server = false;
    }
    if (record->kind == RECORD_POSE) {
        take_pose(client, known, &record->as.pose, tick);
    } else if (record->kind == RECORD_BODY) {
        known->as.motion = record->as.body.motion;
        known->tick = tick - record->as.body.age;
        pass_on_motion(known, (client_body *)amble_roster_find(&client->end.bodies, record->id));
    }
    forget_if_gone(client, known);
}

void amble_presence_drop_unconfirmed(amble_net_client *client) {
    for (uint32_t i = client->known.count; i > 0; i--) {
        known_member *known = &client->known.items[i - 1];
        if (known->awaits_server) {
            *known =
                (known_member){.key = known->key, .reported_relevant = known->reported_relevant};
            forget_if_gone(client, known);
        }
    }
}

static void set_character_absent(const endpoint *end, client_character *subject, bool absent) {
    amble_character_id handle = member_character(&subject->member);
    amble_character_def def;
    if (subject->absent != absent &&
        amble_character_get_def(end->world, handle, &def, sizeof def) == AMBLE_OK) {
        subject->absent = absent;
        subject->was_solid = absent ? def.solid != 0 : subject->was_solid;
        def.solid = !absent && subject->was_solid;
        amble_character_set_def(end->world, handle, &def);
    }
}

static void set_body_absent(const endpoint *end, client_body *subject, bool absent) {
    amble_body_id handle = member_body(&subject->member);
    amble_body_def def;
    if (subject->absent != absent &&
        amble_body_get_def(end->world, handle, &def, sizeof def) == AMBLE_OK) {
        subject->absent = absent;
        subject->layers = absent ? def.layers : subject->layers;
        def.layers = absent ? 0 : subject->layers;
        amble_body_set_def(end->world, handle, &def);
    }
}

void amble_presence_restore_character(const endpoint *end, client_character *subject) {
    set_character_absent(end, subject, false);
}

void amble_presence_restore_body(const endpoint *end, client_body *subject) {
    set_body_absent(end, subject, false);
}

static bool is_relevant(const amble_net_client *client, uint32_t key) {
    const known_member *known = find_known(client, key);
    return known && known->relevant;
}

void amble_presence_apply(amble_net_client *client) {
    const endpoint *end = &client->end;
    if (end->def.relevance_radius == 0.0) {
        return;
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        client_character *subject = client_character_at(client, i);
        /* Where it was last seen is no error to fade. */
        subject->display.snap_due = subject->display.snap_due || subject->absent;
        set_character_absent(end, subject,
                             !subject->owned && !is_relevant(client, subject->member.id));
    }
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        client_body *subject = client_body_at(client, i);
        subject->has_motion = subject->has_motion && !(subject->absent && subject->has_new_motion);
        set_body_absent(end, subject,
                        subject->mode == AMBLE_NET_BODY_REPLICATED &&
                            !is_relevant(client, BODY_KEY + subject->member.id));
    }
}

amble_result amble_net_client_next_change(amble_net_client *client, amble_net_change *change,
                                          size_t size) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&client->end));
    CHECK_ARGUMENT(client->end.world,
                   check_struct(change, size, SIZE_THROUGH(amble_net_change, reserved)), "change");
    amble_net_change found = {0};
    /* From the end, so that a body comes before its riders. */
    for (uint32_t i = client->known.count; i > 0 && found.id == 0; i--) {
        known_member *known = &client->known.items[i - 1];
        if (known->relevant != known->reported_relevant) {
            found =
                (amble_net_change){key_id(known->key), key_is_body(known->key), known->relevant, 0};
            known->reported_relevant = known->relevant;
            forget_if_gone(client, known);
        }
    }
    copy_struct(change, size, &found, sizeof found);
    return AMBLE_OK;
}
