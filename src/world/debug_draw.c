#include "base/trig.h"
#include "character/tick.h"

enum {
    ARC_SEGMENTS = 8,
    COLOR_VELOCITY = 0x3aa0ff,
    COLOR_CONTACT = 0xff4fd8,
    COLOR_NORMAL = 0xffffff
};

/* A velocity is drawn as this many seconds of travel. */
#define VELOCITY_SECONDS 0.25

typedef struct pen {
    amble_draw_line_fn draw_line;
    void *context;
    uint32_t color;
    double size;
} pen;

/* Half a circle, from `from` through `through`. */
static void draw_arc(const pen *ink, vec3 center, vec3 from, vec3 through) {
    vec3 last = vec3_add(center, from);
    for (int i = 1; i <= ARC_SEGMENTS; i++) {
        double angle = PI * i / ARC_SEGMENTS;
        vec3 next = vec3_add_scaled(vec3_add_scaled(center, from, amble_cos(angle)), through,
                                    amble_sin(angle));
        ink->draw_line(ink->context, last, next, ink->color);
        last = next;
    }
}

static void draw_capsule(const pen *ink, const capsule_shape *capsule, vec3 facing) {
    const vec3 spokes[2] = {vec3_scale(facing, capsule->radius),
                            vec3_scale(vec3_cross(capsule->axis, facing), capsule->radius)};
    for (int i = 0; i < 2; i++) {
        double sign = i ? -1.0 : 1.0;
        vec3 end = vec3_add_scaled(capsule->center, capsule->axis, sign * capsule->half_length);
        for (int j = 0; j < 2; j++) {
            vec3 side = vec3_add_scaled(capsule->center, spokes[j], sign);
            draw_arc(ink, end, spokes[j], vec3_scale(capsule->axis, sign * capsule->radius));
            draw_arc(ink, end, spokes[0], vec3_scale(spokes[1], j ? -1.0 : 1.0));
            ink->draw_line(ink->context,
                           vec3_add_scaled(side, capsule->axis, -capsule->half_length),
                           vec3_add_scaled(side, capsule->axis, capsule->half_length), ink->color);
        }
    }
}

static void draw_flat(const pen *ink, const capsule_shape *flat, vec3 facing) {
    vec3 top = vec3_scale(flat->axis, flat->half_length + flat->radius);
    vec3 ahead = vec3_scale(facing, flat->radius);
    vec3 aside = vec3_cross(flat->axis, ahead);
    for (int corner = 0; corner < 4; corner++) {
        vec3 from = vec3_add(flat->center, flat->form == FORM_BOX ? vec3_add(ahead, aside) : ahead);
        ink->draw_line(ink->context, vec3_sub(from, top), vec3_add(from, top), ink->color);
        for (int end = -1; end <= 1; end += 2) {
            vec3 corner_point = vec3_add_scaled(from, top, end);
            if (flat->form == FORM_BOX) {
                ink->draw_line(ink->context, corner_point,
                               vec3_add_scaled(corner_point, ahead, -2.0), ink->color);
            } else if (corner % 2 == 0) {
                draw_arc(ink, vec3_add_scaled(flat->center, top, end), ahead, aside);
            }
        }
        vec3 turned = vec3_negate(ahead);
        ahead = aside;
        aside = turned;
    }
}

static void draw_contact(void *context, const contact *found) {
    const pen *ink = context;
    ink->draw_line(ink->context, found->point,
                   vec3_add_scaled(found->point, found->normal, ink->size), ink->color);
}

amble_result amble_character_debug_draw(const amble_world *world, amble_character_id id,
                                        uint32_t flags, amble_draw_line_fn draw_line,
                                        void *context) {
    static const uint32_t ground_colors[] = {0xff6a5a, 0xffc53d, 0x4cd964};
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(draw_line ? check_range(flags, 0, AMBLE_DRAW_ALL) : AMBLE_ERROR_NULL_ARGUMENT);
    stance at = self->state.stance;
    capsule_shape capsule = stance_capsule(&at);
    if (flags & AMBLE_DRAW_CAPSULE) {
        (is_flat(&capsule) ? draw_flat : draw_capsule)(
            &(pen){draw_line, context, ground_colors[at.ground.state], 0.0}, &capsule,
            at.form == STANCE_LYING ? at.up : self->state.facing);
    }
    if ((flags & AMBLE_DRAW_GROUND) && at.ground.state != AMBLE_GROUND_AIR) {
        draw_line(context, at.ground.point,
                  vec3_add_scaled(at.ground.point, at.ground.normal, 0.5 * at.height),
                  COLOR_NORMAL);
    }
    if (flags & AMBLE_DRAW_VELOCITY) {
        draw_line(context, capsule.center,
                  vec3_add_scaled(capsule.center, world_velocity(&self->state), VELOCITY_SECONDS),
                  COLOR_VELOCITY);
    }
    if (flags & AMBLE_DRAW_CONTACTS) {
        capsule_motor motor;
        prepare_motor(&motor, world, id.index, &at);
        exception_list itself;
        search_scope search = search_with_exceptions(&motor.search, &itself);
        ignore_collider(&itself, COLLIDER_CHARACTER | id.index);
        search.flags |= self->def.solid ? SEARCH_CHARACTERS : 0;
        amble_touch(&search, &capsule, TOUCHING_SKINS * self->def.skin, draw_contact,
                    &(pen){draw_line, context, COLOR_CONTACT, at.radius});
    }
    return AMBLE_OK;
}
