#include "geometry/shell.h"

#include "base/trig.h"
#include "geometry/flat.h"

uint32_t amble_shell_of_axis(const capsule_shape *capsule, triangle_block *blocks) {
    vec3 top = vec3_scale(capsule->axis, capsule->half_length);
    amble_block_clear(blocks);
    amble_block_set(blocks, 0, (vec3[]){vec3_negate(top), top, top}, 0);
    return 1;
}

static vec3 corner_of(const flat_frame *frame, uint32_t side) {
    if (!frame->round) {
        return (vec3){side % 4 < 2 ? frame->half.x : -frame->half.x, 0.0,
                      (side + 1) % 4 < 2 ? frame->half.z : -frame->half.z};
    }
    double angle = 2.0 * PI * (side % SHELL_SIDES) / SHELL_SIDES;
    return (vec3){frame->half.x * amble_sin(angle), 0.0, frame->half.x * amble_cos(angle)};
}

uint32_t amble_shell_of_flat(const capsule_shape *flat, triangle_block *blocks) {
    flat_frame frame = amble_flat_frame(flat);
    vec3 top = vec3_scale(flat->axis, frame.half.y);
    vec3 bottom = vec3_negate(top);
    uint32_t count = 0;
    vec3 from = out_of_flat(&frame, corner_of(&frame, 0));
    for (uint32_t side = 1; side <= (frame.round ? SHELL_SIDES : 4); side++) {
        vec3 to = out_of_flat(&frame, corner_of(&frame, side));
        const vec3 triangles[4][3] = {
            {top, vec3_add(top, from), vec3_add(top, to)},
            {bottom, vec3_add(bottom, to), vec3_add(bottom, from)},
            {vec3_add(bottom, from), vec3_add(bottom, to), vec3_add(top, to)},
            {vec3_add(bottom, from), vec3_add(top, to), vec3_add(top, from)}};
        for (size_t i = 0; i < COUNT_OF(triangles); i++, count++) {
            amble_block_set(&blocks[count / BLOCK_SIZE], count % BLOCK_SIZE, triangles[i], 0);
        }
        from = to;
    }
    return count / BLOCK_SIZE;
}
