#include "trace.h"

#include <math.h>
#include <string.h>

#define NEEDS_QUOTES ",;\""

bool trace_takes_stdout(const char *path) {
    return path && strcmp(path, "-") == 0;
}

const char *ground_name(amble_ground_state ground) {
    return ground == AMBLE_GROUND_STABLE    ? "stable"
           : ground == AMBLE_GROUND_SLIDING ? "sliding"
                                            : "air";
}

bool trace_open(trace *csv, const char *path, trace_name_fn name_other, const void *context,
                problem *error) {
    *csv = (trace){.name_other = name_other, .context = context};
    if (!output_file_open(&csv->file, path, error)) {
        return false;
    }
    if (csv->file.stream) {
        fputs("tick,name,x,y,z,vx,vy,vz,qx,qy,qz,qw,ground,events\n", csv->file.stream);
    }
    return true;
}

static void write_escaped(FILE *out, const char *text, char space) {
    for (; *text; text++) {
        if (*text == '"') {
            putc('"', out);
        }
        putc(*text == ' ' ? space : *text, out);
    }
}

/* A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe
 * comes first. */
static void write_name(FILE *out, const char *name) {
    const char *quote = strpbrk(name, NEEDS_QUOTES) ? "\"" : "";
    const char first = name[strspn(name, " ")];
    fprintf(out, "%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
    write_escaped(out, name, ' ');
    fputs(quote, out);
}

static void write_motion(FILE *out, uint32_t tick, const char *name, amble_vec3 position,
                         amble_vec3 velocity, amble_quat rotation) {
    const double numbers[] = {position.x, position.y, position.z, velocity.x, velocity.y,
                              velocity.z, rotation.x, rotation.y, rotation.z, rotation.w};
    fprintf(out, "%u,", tick);
    write_name(out, name);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        /* No "-0.000000". */
        fprintf(out, ",%.6f", fabs(numbers[i]) <= 5e-7 ? 0.0 : numbers[i]);
    }
}

static void write_events(const trace *csv, event_span events) {
    FILE *out = csv->file.stream;
    const char *quote = "";
    for (uint32_t i = 0; i < events.count; i++) {
        const char *other = csv->name_other(csv->context, &events.items[i]);
        quote = other && strpbrk(other, NEEDS_QUOTES) ? "\"" : quote;
    }
    fputs(quote, out);
    for (uint32_t i = 0; i < events.count; i++) {
        fprintf(out, "%s%s", i ? " " : "", amble_event_name(events.items[i].type));
        const char *other = csv->name_other(csv->context, &events.items[i]);
        if (other) {
            putc(':', out);
            write_escaped(out, other, '_');
        }
    }
    fputs(quote, out);
}

void trace_write_character(trace *csv, uint32_t tick, const char *name,
                           const amble_character_state *state, event_span events) {
    FILE *out = csv->file.stream;
    if (out) {
        write_motion(out, tick, name, state->position, state->velocity, state->rotation);
        fprintf(out, ",%s,", ground_name(state->ground));
        write_events(csv, events);
        putc('\n', out);
    }
}

void trace_write_body(trace *csv, uint32_t tick, const char *name,
                      const amble_body_motion *motion) {
    FILE *out = csv->file.stream;
    if (out) {
        write_motion(out, tick, name, motion->position, motion->linear_velocity, motion->rotation);
        fputs(",,\n", out);
    }
}

bool trace_write_stage(trace *csv, const stage *live, problem *error) {
    if (!csv->file.stream) {
        return true;
    }
    const scene *script = live->script;
    for (uint32_t i = 0; i < script->character_count; i++) {
        const amble_character_state state = stage_character_state(live, i);
        trace_write_character(csv, live->tick, script->characters[i].name, &state,
                              event_list_find(&live->events, live->characters[i]));
    }
    for (uint32_t i = 0; i < live->mover_count; i++) {
        const amble_body_motion motion = stage_body_motion(live, live->movers[i]);
        trace_write_body(csv, live->tick, script->bodies[live->movers[i]].name, &motion);
    }
    return output_file_check(&csv->file, error);
}

bool trace_finish(trace *csv, problem *error) {
    return output_file_finish(&csv->file, error);
}

void trace_discard(trace *csv) {
    output_file_discard(&csv->file);
}
