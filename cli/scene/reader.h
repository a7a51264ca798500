/* What the parts of the scene reader share. */
#ifndef TOOL_SCENE_READER_H
#define TOOL_SCENE_READER_H

#include "scene/field.h"
#include "scene/scene.h"

#define MAX_ACCELERATION 1e5              /* m/s^2 */
#define MAX_LAYER_BITS 9007199254740991.0 /* all that a JSON number holds exactly */

struct scene_mesh {
    level triangles;
    struct scene_mesh *next;
};

typedef struct scene_reader {
    scene *script;
    const char *path;      /* null refuses level files */
    json_t *traced_names;  /* a set */
    json_t *mesh_users;    /* the first body to use each level file in each way */
    double triangle_count; /* of all meshes, each counted once */
} scene_reader;

/* `kind` and the index make the default name. A traced thing's name must be its own. */
bool read_name(scene_reader *reader, field owner, const char *kind, bool traced, char **name);
bool read_gravity(field place, scene_gravity *gravity);

/* The first tick that starts at or after that time. */
double tick_at(const scene *script, double seconds);

bool read_body(scene_reader *reader, field object, scene_body *body);

/* May shift a fixed body's position, to keep its mesh precise. */
bool read_shape(scene_reader *reader, field object, scene_body *body);
bool read_character(scene_reader *reader, field object, scene_character *character);
bool read_inputs(const scene *script, field list, scene_character *character);

#endif
