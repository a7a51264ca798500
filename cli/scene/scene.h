/* A scene file, read and checked. Nothing here changes while the scene runs. */
#ifndef TOOL_SCENE_H
#define TOOL_SCENE_H

#include "amble/body.h"
#include "amble/character.h"
#include "amble/walker.h"
#include "levels/level.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SCENE_MAX_FILE_SIZE (64L * 1024 * 1024) /* bytes */
#define SCENE_MAX_NESTING 16                    /* arrays and objects within one another */
#define SCENE_MAX_TICKS 10000000
#define SCENE_MAX_BODIES 100000
#define SCENE_MAX_CHARACTERS 100000
#define SCENE_MAX_INPUTS 1000000 /* for one character */
#define SCENE_MAX_STEPS 1e10     /* ticks times characters and moving bodies */
#define SCENE_MAX_NAME 255       /* bytes */

typedef enum scene_shape_kind {
    SCENE_BOX,
    SCENE_SPHERE,
    SCENE_CAPSULE,
    SCENE_CYLINDER,
    SCENE_HULL,
    SCENE_MESH
} scene_shape_kind;

typedef struct scene_shape {
    scene_shape_kind kind;
    amble_vec3 size;       /* m; a box's, in full */
    double radius, height; /* m; along Y, and a capsule's height includes its caps */
    amble_vec3 *points;    /* m; a hull's */
    uint32_t point_count;
    const level *mesh;   /* from `triangles` or `mesh`; bodies may share one */
    uint32_t first_user; /* the first body with this very shape, which is usually its own */
    bool one_sided;
    bool from_file;
} scene_shape;

/* Joins a dynamic body to the world. */
typedef struct scene_hinge {
    amble_vec3 point; /* m in the world */
    amble_vec3 axis;  /* unit, in world axes; zero for no hinge */
    bool limited;
    double least, most; /* rad from the start, right-handed about the axis */
} scene_hinge;

typedef struct scene_body {
    char *name;
    amble_body_kind kind; /* dynamic with a mass, else kinematic with a velocity or spin */
    scene_shape shape;
    amble_body_motion start;     /* a unit rotation; the spin is in rad/s */
    amble_vec3 surface_velocity; /* m/s in the body's own axes */
    double reverse_every;        /* s; 0 is never */
    double mass;                 /* kg; 0 unless dynamic */
    double friction;             /* against other bodies */
    double grip;                 /* for feet, 0 to 1 */
    scene_hinge hinge;
    uint64_t layers;
    uint64_t key;      /* for an engine's traits; scene files give none */
    uint32_t material; /* one for each grip in the scene; 0 for full grip */
    amble_volume volume;
    bool sensor; /* every volume is one */
    bool one_way;
    bool named; /* by the file, and not by default */
} scene_body;

typedef struct scene_gravity {
    bool towards_point;
    amble_vec3 vector; /* m/s^2, or the point in m */
    double strength;   /* m/s^2 towards the point */
} scene_gravity;

/* All that a character is told in one tick. */
typedef struct scene_input {
    uint32_t tick;          /* the tick that starts at tick / tick_rate seconds */
    amble_command command;  /* complete: it repeats whatever still holds */
    amble_vec3 force;       /* N; also repeated */
    amble_vec3 root_motion; /* m/s; also repeated */
    bool has_root_motion;

    /* These act once. */
    amble_vec3 impulse;  /* N s; zero for none */
    amble_vec3 teleport; /* m */
    amble_vec3 up;       /* zero follows gravity again */
    amble_vec3 launch;   /* m/s */
    scene_gravity gravity;
    amble_mode mode;
    bool has_teleport, has_up, has_gravity, has_launch, has_mode;
    bool drop_through;
} scene_input;

typedef struct scene_character {
    char *name;
    amble_character_def def;
    scene_input *inputs; /* by rising tick, at most one to a tick */
    uint32_t input_count;
} scene_character;

typedef struct scene {
    double tick_rate; /* Hz */
    uint32_t tick_count;
    scene_gravity gravity;
    scene_body *bodies;
    scene_character *characters;
    uint32_t body_count, character_count;
    uint32_t dynamic_body_count;
    struct scene_mesh *meshes; /* owns the bodies' meshes */
} scene;

/* A failure leaves `result` empty, and names the file and the line or key. */
bool scene_load(const char *path, scene *result, problem *error);

/* The same from memory. Level files are looked for beside `path`, or refused if that is null. */
bool scene_parse(const char *text, size_t size, const char *path, scene *result, problem *error);
void scene_free(scene *script);

/* What the character is told in a tick, counted from 0. */
scene_input scene_input_at(const scene_character *character, uint32_t tick);

amble_pose scene_body_start_pose(const scene_body *body);

/* A body that is not dynamic: its pose as the tick starts, and its mean velocity during it. */
amble_body_motion scene_body_motion_at(const scene *script, const scene_body *body, uint32_t tick);

#ifdef __cplusplus
}
#endif

#endif
