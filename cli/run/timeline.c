#include "run/timeline.h"

#include <inttypes.h>
#include <string.h>

#include "algebra/vector.h"
#include "amble/mode.h"
#include "support/array.h"
#include "trace.h"

#define FOLD_SECONDS 1.0 /* a repeat within this time joins the earlier line */
#define LEAST_SPEED 0.05 /* m/s that are worth a mention */
enum { FOLD_LINES = 24, MAX_ENDINGS = 24 };

static const struct wording {
    const char *alone, *with_other;
    bool striking;
} wordings[] = {
    [AMBLE_EVENT_JUMPED] = {"jumps", "jumps from", true},
    [AMBLE_EVENT_LEFT_GROUND] = {"leaves the ground", "leaves", false},
    [AMBLE_EVENT_LANDED] = {"lands", "lands on", false},
    [AMBLE_EVENT_STEPPED] = {"steps up", "steps up onto", false},
    [AMBLE_EVENT_CONTACT_BEGAN] = {"touches something", "touches", false},
    [AMBLE_EVENT_KNOCKED_BACK] = {"is knocked back", "is knocked back by", true},
    [AMBLE_EVENT_CRUSHED] = {"is crushed", "is crushed by", true},
    [AMBLE_EVENT_TELEPORTED] = {"teleports", "teleports", true},
    [AMBLE_EVENT_SENSOR_ENTERED] = {"enters a sensor", "enters", false},
    [AMBLE_EVENT_SENSOR_EXITED] = {"exits a sensor", "exits", false},
    [AMBLE_EVENT_MODE_CHANGED] = {"changes mode", "starts to", true},
    [AMBLE_EVENT_IMPACT] = {"has an impact", "has an impact with", true},
};

bool timeline_create(timeline *story, const scene *script, problem *error) {
    *story = (timeline){.lines = array_create(TIMELINE_MAX_LINES, sizeof *story->lines),
                        .footings = array_create(script->character_count, sizeof(footing)),
                        .hardest_impacts = array_create(script->character_count, sizeof(impact))};
    return (story->lines && story->footings && story->hardest_impacts) || OUT_OF_MEMORY(error);
}

void timeline_free(timeline *story) {
    free(story->lines);
    free(story->footings);
    free(story->hardest_impacts);
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static void add_line(timeline *story, const stage *live, timeline_line line) {
    for (uint32_t back = 1; back <= story->count && back <= FOLD_LINES; back++) {
        timeline_line *earlier = &story->lines[story->count - back];
        if (earlier->character == line.character && same_text(earlier->verb, line.verb) &&
            same_text(earlier->other, line.other) && !line.striking &&
            live->tick - earlier->last_tick < FOLD_SECONDS * live->script->tick_rate) {
            earlier->repeats++;
            earlier->last_tick = live->tick;
            return;
        }
    }
    if (story->count == TIMELINE_MAX_LINES) {
        story->left_out++;
        return;
    }
    line.tick = line.last_tick = live->tick;
    line.position = stage_character_state(live, line.character).position;
    story->lines[story->count++] = line;
}

static void add_event(timeline *story, const stage *live, uint32_t character,
                      const amble_event *event) {
    if (event->type >= COUNT_OF(wordings) || !wordings[event->type].alone) {
        return;
    }
    const struct wording *words = &wordings[event->type];
    const char *other = stage_name_other(live, event);
    timeline_line line = {.character = character,
                          .verb = other ? words->with_other : words->alone,
                          .other = other,
                          .striking = words->striking};
    if (event->type == AMBLE_EVENT_STEPPED) {
        line.amount = event->height;
        line.unit = "m";
    } else if (event->closing_speed >= LEAST_SPEED) {
        line.amount = event->closing_speed;
        line.unit = "m/s";
    }
    add_line(story, live, line);
}

static void add_footing(timeline *story, const stage *live, uint32_t character, bool told) {
    amble_ground ground = {0};
    amble_character_get_ground(live->world, live->characters[character], &ground, sizeof ground);
    const amble_event party = {.other_body = ground.body, .other_character = ground.character};
    const footing now = {stage_name_other(live, &party), ground.state};
    const footing before = story->footings[character];
    story->footings[character] = now;
    const bool changed = !same_text(now.name, before.name) || now.ground != before.ground;
    const bool slides = now.ground == AMBLE_GROUND_SLIDING;
    if (changed && now.name && (slides || !told)) {
        add_line(
            story, live,
            (timeline_line){character, .verb = slides ? "slides on" : "is on", .other = now.name});
    }
}

/* Those that raise no event of their own. */
static void add_inputs(timeline *story, const stage *live, uint32_t character) {
    const scene_input input = scene_input_at(&live->script->characters[character], live->tick - 1);
    if (input.has_gravity) {
        add_line(story, live,
                 (timeline_line){character, .verb = "feels gravity change", .striking = true});
    }
    if (input.has_launch) {
        add_line(story, live,
                 (timeline_line){character, .verb = "is launched",
                                 .amount = vector_length(input.launch), .unit = "m/s",
                                 .striking = true});
    }
}

static void note_impact(timeline *story, const stage *live, uint32_t character) {
    const double speed = stage_character_state(live, character).impact_speed;
    if (speed > story->hardest_impacts[character].speed) {
        story->hardest_impacts[character] = (impact){speed, live->tick};
    }
}

void timeline_record(timeline *story, const stage *live) {
    for (uint32_t character = 0; character < live->script->character_count; character++) {
        if (live->tick > 0) {
            add_inputs(story, live, character);
        }
        note_impact(story, live, character);
        const event_span events = event_list_find(&live->events, live->characters[character]);
        const bool launched = event_span_has(events, AMBLE_EVENT_JUMPED) ||
                              event_span_has(events, AMBLE_EVENT_KNOCKED_BACK);
        for (uint32_t i = 0; i < events.count; i++) {
            if (!launched || events.items[i].type != AMBLE_EVENT_LEFT_GROUND) {
                add_event(story, live, character, &events.items[i]);
            }
        }
        add_footing(story, live, character,
                    event_span_has(events, AMBLE_EVENT_LANDED) ||
                        event_span_has(events, AMBLE_EVENT_STEPPED));
    }
}

/* Rounded first, so that nothing shows as -0.00. */
static void print_position(FILE *out, amble_vec3 at) {
    fprintf(out, "(%.2f, %.2f, %.2f)", round(at.x * 100) / 100 + 0.0, round(at.y * 100) / 100 + 0.0,
            round(at.z * 100) / 100 + 0.0);
}

static void print_line(const timeline_line *line, const scene *script, FILE *out) {
    const int position_column = 66;
    int width = fprintf(out, "%7.2f s  %s %s%s%s", line->tick / script->tick_rate,
                        script->characters[line->character].name, line->verb,
                        line->other ? " " : "", line->other ? line->other : "");
    if (line->unit) {
        width += fprintf(out, ", %.2f %s", line->amount, line->unit);
    }
    if (line->repeats) {
        width += fprintf(out, ", %u times", line->repeats + 1);
    }
    fprintf(out, "%*s", width < position_column ? position_column - width : 2, "");
    print_position(out, line->position);
    putc('\n', out);
}

static void print_ending(FILE *out, const char *name, amble_vec3 position, amble_vec3 velocity) {
    fprintf(out, "  %s is at ", name);
    print_position(out, position);
    fprintf(out, ", going %.2f m/s", vector_length(velocity));
}

static void print_character_ending(const timeline *story, const stage *live, uint32_t character,
                                   FILE *out) {
    const amble_character_state state = stage_character_state(live, character);
    const impact *hardest = &story->hardest_impacts[character];
    print_ending(out, live->script->characters[character].name, state.position, state.velocity);
    fprintf(out, ", ground: %s", ground_name(state.ground));
    if (state.mode != AMBLE_MODE_WALK) {
        fprintf(out, ", mode: %s", amble_world_get_mode_name(live->world, state.mode));
    }
    if (hardest->speed >= LEAST_SPEED) {
        fprintf(out, "\n    its hardest impact took %.2f m/s, at %.2f s", hardest->speed,
                hardest->tick / live->script->tick_rate);
    }
}

void timeline_print(const timeline *story, const stage *live, FILE *out) {
    const scene *script = live->script;
    for (uint32_t i = 0; i < story->count; i++) {
        print_line(&story->lines[i], script, out);
    }
    if (story->left_out) {
        fprintf(out, "and %" PRIu64 " more; --trace has them all\n", story->left_out);
    }
    fprintf(out, "\nAfter %g s:\n", live->tick / script->tick_rate);
    const uint32_t count = script->character_count + live->mover_count;
    for (uint32_t i = 0; i < count && i < MAX_ENDINGS; i++) {
        if (i < script->character_count) {
            print_character_ending(story, live, i, out);
        } else {
            const uint32_t body = live->movers[i - script->character_count];
            const amble_body_motion motion = stage_body_motion(live, body);
            print_ending(out, script->bodies[body].name, motion.position, motion.linear_velocity);
        }
        putc('\n', out);
    }
    if (count > MAX_ENDINGS) {
        fprintf(out, "  and %u more\n", count - MAX_ENDINGS);
    }
}
