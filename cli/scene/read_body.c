#include "algebra/vector.h"
#include "scene/reader.h"

#define MAX_MASS 1e12     /* kg */
#define MAX_HINGE_ARM 1e4 /* m */
#define MAX_HINGE_LIMIT                                                                            \
    170                  /* degrees; engines take angles modulo a turn, so a stop needs slack      \
                          */
#define GRIP_STEPS 1000U /* each has a material of its own */

static bool read_rotation(field place, amble_quat *rotation) {
    if (json_is_object(place.value)) {
        static const char *const keys[] = {"axis", "degrees", NULL};
        const field axis_field = field_member(&place, "axis");
        const field degrees_field = field_member(&place, "degrees");
        amble_vec3 axis = {0};
        double degrees = 0;
        const bool done = field_check_keys(place, keys, false) && field_require(axis_field) &&
                          field_require(degrees_field) && field_read_direction(axis_field, &axis) &&
                          field_read_number(degrees_field, -1e9, 1e9, &degrees);
        *rotation = rotation_about(axis, degrees);
        return done;
    }
    double q[4] = {0, 0, 0, 1};
    if (!field_read_numbers(place, "[x, y, z, w] or {\"axis\": [x, y, z], \"degrees\": d}", 4, 1e9,
                            q)) {
        return false;
    }
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length < 1e-100) {
        return FIELD_PROBLEM(place, "a rotation must not be zero; [0, 0, 0, 1] is none");
    }
    *rotation = (amble_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    return true;
}

static bool read_motion(const field *object, scene_body *body) {
    amble_body_motion *start = &body->start;
    amble_vec3 spin = {0};
    amble_vec3 belt = {0};
    if (!field_read_vector(field_member(object, "position"), AMBLE_MAX_COORDINATE,
                           &start->position) ||
        !read_rotation(field_member(object, "rotation"), &start->rotation) ||
        !field_read_vector(field_member(object, "velocity"), AMBLE_MAX_SPEED,
                           &start->linear_velocity) ||
        !field_read_vector(field_member(object, "spin"), AMBLE_MAX_SPEED, &spin) ||
        !field_read_vector(field_member(object, "surface_velocity"), AMBLE_MAX_SPEED, &belt) ||
        !field_read_number(field_member(object, "reverse_every"), 0, 1e9, &body->reverse_every)) {
        return false;
    }
    start->angular_velocity = vector_scale(spin, RADIANS_PER_DEGREE);
    body->surface_velocity = rotation_apply(rotation_inverse(start->rotation), belt);
    return true;
}

static bool read_passability(const field *object, scene_body *body) {
    static const char *const words[] = {"water", "ladder", NULL};
    static const amble_volume volumes[] = {AMBLE_VOLUME_WATER, AMBLE_VOLUME_LADDER};
    const field volume = field_member(object, "volume");
    const field sensor = field_member(object, "sensor");
    const field one_way = field_member(object, "one_way");
    uint32_t word = 0;
    body->sensor = volume.value;
    if (!field_read_word(volume, words, &word) || !field_read_bool(sensor, &body->sensor) ||
        !field_read_bool(one_way, &body->one_way)) {
        return false;
    }
    body->volume = volume.value ? volumes[word] : AMBLE_VOLUME_NONE;
    if (volume.value && !body->sensor) {
        return FIELD_PROBLEM(sensor, "a volume is always a sensor");
    }
    return !body->one_way || !body->sensor ||
           FIELD_PROBLEM(one_way, "a sensor or a volume blocks from no side");
}

static bool read_properties(const field *object, scene_body *body) {
    body->friction = 0.5;
    body->grip = 1;
    body->layers = 1;
    if (!field_read_positive(field_member(object, "mass"), MAX_MASS, &body->mass) ||
        !field_read_number(field_member(object, "friction"), 0, 1000, &body->friction) ||
        !field_read_number(field_member(object, "grip"), 0, 1, &body->grip) ||
        !field_read_whole(field_member(object, "layers"), 0, MAX_LAYER_BITS, &body->layers) ||
        !read_passability(object, body)) {
        return false;
    }
    const uint32_t steps = (uint32_t)round(body->grip * GRIP_STEPS);
    body->material = GRIP_STEPS - steps;
    body->grip = (double)steps / GRIP_STEPS;
    return true;
}

static bool read_hinge(field place, scene_body *body) {
    static const char *const keys[] = {"axis", "point", "limits", NULL};
    if (!place.value) {
        return true;
    }
    if (body->mass == 0) {
        return FIELD_PROBLEM(place, "only a body with a mass can have a hinge");
    }
    scene_hinge *hinge = &body->hinge;
    const field axis = field_member(&place, "axis");
    const field limits = field_member(&place, "limits");
    double degrees[2] = {0};
    hinge->point = body->start.position;
    if (!field_check_keys(place, keys, false) || !field_require(axis) ||
        !field_read_direction(axis, &hinge->axis) ||
        !field_read_vector(field_member(&place, "point"), AMBLE_MAX_COORDINATE, &hinge->point) ||
        !field_read_numbers(limits, "[least, most] in degrees", 2, MAX_HINGE_LIMIT, degrees)) {
        return false;
    }
    if (vector_distance(hinge->point, body->start.position) > MAX_HINGE_ARM) {
        return FIELD_PROBLEM(field_member(&place, "point"),
                             "it is in the world's frame, and over the limit of %g m from its body",
                             MAX_HINGE_ARM);
    }
    hinge->limited = limits.value;
    hinge->least = degrees[0] * RADIANS_PER_DEGREE;
    hinge->most = degrees[1] * RADIANS_PER_DEGREE;
    return !hinge->limited || (degrees[0] <= 0 && degrees[1] >= 0 && degrees[0] < degrees[1]) ||
           FIELD_PROBLEM(limits, "the body starts at 0 degrees, which must lie between two "
                                 "different limits, the least first");
}

static bool choose_kind(const field *object, scene_body *body) {
    if (body->mass == 0) {
        const bool moves = vector_length(body->start.linear_velocity) > 0 ||
                           vector_length(body->start.angular_velocity) > 0;
        body->kind = moves ? AMBLE_BODY_KINEMATIC : AMBLE_BODY_STATIC;
        return true;
    }
    body->kind = AMBLE_BODY_DYNAMIC;
    if (body->reverse_every > 0) {
        return FIELD_PROBLEM(
            field_member(object, "reverse_every"),
            "a body with a mass goes where the engine takes it, so cannot reverse");
    }
    const char *key = body->volume == AMBLE_VOLUME_NONE ? "sensor" : "volume";
    return !body->sensor ||
           FIELD_PROBLEM(field_member(object, key), "a %s cannot have a mass", key);
}

bool read_body(scene_reader *reader, field object, scene_body *body) {
    static const char *const keys[] = {"name",
                                       "box",
                                       "sphere",
                                       "capsule",
                                       "cylinder",
                                       "hull",
                                       "triangles",
                                       "mesh",
                                       "scale",
                                       "up",
                                       "one_sided",
                                       "position",
                                       "rotation",
                                       "velocity",
                                       "spin",
                                       "reverse_every",
                                       "mass",
                                       "friction",
                                       "grip",
                                       "layers",
                                       "surface_velocity",
                                       "sensor",
                                       "volume",
                                       "one_way",
                                       "hinge",
                                       NULL};
    body->named = json_object_get(object.value, "name");
    return field_check_keys(object, keys, false) && read_motion(&object, body) &&
           read_properties(&object, body) && choose_kind(&object, body) &&
           read_hinge(field_member(&object, "hinge"), body) &&
           read_name(reader, object, "body", body->kind != AMBLE_BODY_STATIC, &body->name) &&
           read_shape(reader, object, body);
}
