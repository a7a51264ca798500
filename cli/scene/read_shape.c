#include <limits.h>
#include <stdio.h>

#include "algebra/vector.h"
#include "scene/reader.h"
#include "support/array.h"
#include "support/input_file.h"

#define MAX_SIZE AMBLE_MAX_SHAPE_COORDINATE
#define FAR_FROM_ORIGIN 100.0 /* m; nearer than this, floats are good to 0.01 mm */

typedef struct shape_job {
    scene_reader *reader;
    const field *object; /* the body */
    field place;         /* the key that names the shape */
    scene_body *body;
} shape_job;

static bool read_sizes(field list, const char *shape, size_t count, double *sizes) {
    bool done = field_read_numbers(list, shape, count, HUGE_VAL, sizes);
    for (size_t i = 0; done && i < count; i++) {
        done = field_read_positive(field_item(&list, i), MAX_SIZE, &sizes[i]);
    }
    return done;
}

static bool read_box(const shape_job *job, scene_shape *shape) {
    double sizes[3] = {0};
    const bool done = read_sizes(job->place, "[x, y, z]", 3, sizes);
    shape->size = vector_make(sizes[0], sizes[1], sizes[2]);
    return done;
}

static bool read_sphere(const shape_job *job, scene_shape *shape) {
    return field_read_positive(job->place, MAX_SIZE, &shape->radius);
}

static bool read_radius_and_height(const shape_job *job, scene_shape *shape) {
    double sizes[2] = {0};
    if (!read_sizes(job->place, "[radius, height]", 2, sizes)) {
        return false;
    }
    shape->radius = sizes[0];
    shape->height = sizes[1];
    return shape->kind != SCENE_CAPSULE || shape->height >= 2 * shape->radius ||
           FIELD_PROBLEM(job->place, "the height includes the caps, so must be at least two radii");
}

/* Shapes are kept in floats, so a fixed one that is written far from its origin gets a new one. */
static void centre_points(scene_body *body, amble_vec3 *points, size_t count) {
    amble_bounds bounds = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        aabb_include(&bounds, points[i]);
    }
    const amble_vec3 middle = vector_mix(bounds.min, bounds.max, 0.5);
    if (body->kind != AMBLE_BODY_STATIC || vector_length(middle) < FAR_FROM_ORIGIN) {
        return;
    }
    const amble_vec3 origin = {round(middle.x), round(middle.y), round(middle.z)};
    for (size_t i = 0; i < count; i++) {
        points[i] = vector_subtract(points[i], origin);
    }
    body->start.position =
        vector_add(body->start.position, rotation_apply(body->start.rotation, origin));
}

static bool read_points(field list, uint32_t count, amble_vec3 *points) {
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        done = field_read_vector(field_item(&list, i), AMBLE_MAX_COORDINATE, &points[i]);
    }
    return done;
}

static bool read_hull(const shape_job *job, scene_shape *shape) {
    if (!field_read_list(job->place, AMBLE_MAX_HULL_POINTS, &shape->point_count)) {
        return false;
    }
    if (shape->point_count == 0) {
        return FIELD_PROBLEM(job->place, "a hull needs points");
    }
    shape->points = array_create(shape->point_count, sizeof *shape->points);
    if (!(shape->points || OUT_OF_MEMORY(job->place.error)) ||
        !read_points(job->place, shape->point_count, shape->points)) {
        return false;
    }
    centre_points(job->body, shape->points, shape->point_count);
    return true;
}

static level *add_mesh(const shape_job *job) {
    struct scene_mesh *mesh = array_create(1, sizeof *mesh);
    if (!mesh) {
        problem_write(job->place.error, "out of memory");
        return NULL;
    }
    mesh->next = job->reader->script->meshes;
    job->reader->script->meshes = mesh;
    job->body->shape.mesh = &mesh->triangles;
    return &mesh->triangles;
}

static bool count_mesh(const shape_job *job, const level *mesh) {
    job->reader->triangle_count += mesh->triangle_count;
    return job->reader->triangle_count <= LEVEL_MAX_TRIANGLES ||
           FIELD_PROBLEM(job->place, "the scene has more triangles than the limit of %d",
                         LEVEL_MAX_TRIANGLES);
}

static bool read_corners(field triangle, amble_vec3 *corners) {
    return json_array_size(triangle.value) == 3
               ? read_points(triangle, 3, corners)
               : FIELD_PROBLEM(triangle, "expected three corners, each [x, y, z]");
}

static bool build_triangles(const shape_job *job, uint32_t count, amble_vec3 *corners) {
    for (size_t i = 0; i < count; i++) {
        if (!read_corners(field_item(&job->place, i), corners + 3 * i)) {
            return false;
        }
    }
    centre_points(job->body, corners, 3 * (size_t)count);
    level *mesh = add_mesh(job);
    for (size_t i = 0; mesh && i < count; i++) {
        if (!level_add_triangle(mesh, corners + 3 * i, job->place.error)) {
            field_locate_problem(field_item(&job->place, i));
            return false;
        }
    }
    return mesh && count_mesh(job, mesh);
}

static bool read_triangles(const shape_job *job, scene_shape *shape) {
    uint32_t count = 0;
    if (!field_read_bool(field_member(job->object, "one_sided"), &shape->one_sided) ||
        !field_read_list(job->place, LEVEL_MAX_TRIANGLES, &count)) {
        return false;
    }
    if (count == 0) {
        return FIELD_PROBLEM(job->place, "a mesh needs triangles");
    }
    amble_vec3 *corners = array_create(count, 3 * sizeof *corners);
    const bool done =
        corners ? build_triangles(job, count, corners) : OUT_OF_MEMORY(job->place.error);
    free(corners);
    return done;
}

static bool load_level(const shape_job *job, const char *name, const level_units *units) {
    if (!job->reader->path) {
        return FIELD_PROBLEM(job->place, "a scene that is not in a file cannot name level files");
    }
    level *mesh = add_mesh(job);
    char *path = path_resolve(job->reader->path, name);
    const bool done = mesh && path ? level_load(path, units, mesh, job->place.error)
                                   : OUT_OF_MEMORY(job->place.error);
    free(path);
    if (!done) {
        field_locate_problem(job->place);
        return false;
    }
    job->body->shape.from_file = true;
    return count_mesh(job, mesh);
}

static bool read_level_file(const shape_job *job, scene_shape *shape) {
    static const char *const axes[] = {"y", "z", NULL};
    const char *name = "";
    const field up_place = field_member(job->object, "up");
    double scale = 0;
    uint32_t axis = 0;
    if (!field_read_text(job->place, &name) ||
        !field_read_positive(field_member(job->object, "scale"), 1e6, &scale) ||
        !field_read_word(up_place, axes, &axis) ||
        !field_read_bool(field_member(job->object, "one_sided"), &shape->one_sided)) {
        return false;
    }
    const level_up up = !up_place.value ? LEVEL_UP_DECLARED : axis == 1 ? LEVEL_UP_Z : LEVEL_UP_Y;
    char key[PATH_MAX + 64];
    (void)snprintf(key, sizeof key, "%a %u %d %s", scale, (unsigned)up, shape->one_sided, name);
    const json_t *first_user = json_object_get(job->reader->mesh_users, key);
    if (first_user) {
        *shape = job->reader->script->bodies[json_integer_value(first_user)].shape;
        return true;
    }
    const level_units units = {scale, up};
    return load_level(job, name, &units) &&
           (json_object_set_new_nocheck(job->reader->mesh_users, key,
                                        json_integer(shape->first_user)) == 0 ||
            OUT_OF_MEMORY(job->place.error));
}

static bool refuse_key(const field *object, const char *key, const char *shapes) {
    const field place = field_member(object, key);
    return !place.value || FIELD_PROBLEM(place, "only a body with %s can have this", shapes);
}

bool read_shape(scene_reader *reader, field object, scene_body *body) {
    static const struct shape_reader {
        const char *key;
        scene_shape_kind kind;
        bool (*read)(const shape_job *job, scene_shape *shape);
    } readers[] = {{"box", SCENE_BOX, read_box},
                   {"sphere", SCENE_SPHERE, read_sphere},
                   {"capsule", SCENE_CAPSULE, read_radius_and_height},
                   {"cylinder", SCENE_CYLINDER, read_radius_and_height},
                   {"hull", SCENE_HULL, read_hull},
                   {"triangles", SCENE_MESH, read_triangles},
                   {"mesh", SCENE_MESH, read_level_file}};
    const struct shape_reader *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (!json_object_get(object.value, readers[i].key)) {
            continue;
        }
        if (chosen) {
            return FIELD_PROBLEM(object,
                                 "has two shapes, \"%s\" and \"%s\"; give each its own body",
                                 chosen->key, readers[i].key);
        }
        chosen = &readers[i];
    }
    if (!chosen) {
        return FIELD_PROBLEM(object, "needs a shape: box, sphere, capsule, cylinder, hull, "
                                     "triangles or mesh");
    }
    body->shape.kind = chosen->kind;
    body->shape.first_user = (uint32_t)object.index;
    const shape_job job = {reader, &object, field_member(&object, chosen->key), body};
    return (chosen->read == read_level_file ||
            (refuse_key(&object, "scale", "\"mesh\"") && refuse_key(&object, "up", "\"mesh\""))) &&
           (chosen->kind == SCENE_MESH ||
            refuse_key(&object, "one_sided", "\"mesh\" or \"triangles\"")) &&
           chosen->read(&job, &body->shape);
}
