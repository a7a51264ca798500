#include "levels/assimp/fbx.h"

#include <string.h>

#include "algebra/vector.h"

#define CENTIMETRE 0.01 /* m; FBX gives its unit as a multiple of this */

static double get_setting(const struct aiScene *source, const char *key, double otherwise) {
    const struct aiMetadata *settings = source->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) == 0) {
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : otherwise;
        }
    }
    return otherwise;
}

/* Zero if it is none of the three. */
static amble_vec3 get_axis(const struct aiScene *source, const char *key, const char *sign_key,
                           int otherwise) {
    const double axis = get_setting(source, key, otherwise);
    const double sign = get_setting(source, sign_key, 1) < 0 ? -1 : 1;
    return vector_scale(vector_make(axis == 0, axis == 1, axis == 2), sign);
}

bool fbx_place_root(const struct aiScene *source, level_units units, placement *root,
                    problem *error) {
    if (units.scale == 0) {
        units.scale = CENTIMETRE * get_setting(source, "UnitScaleFactor", 1);
    }
    if (!(units.scale > 0 && isfinite(units.scale))) {
        return PROBLEM(error, "its UnitScaleFactor is not a positive number; give it a scale");
    }
    if (units.up != LEVEL_UP_DECLARED) {
        *root = placement_from_units(units);
        return true;
    }
    const amble_vec3 right = get_axis(source, "CoordAxis", "CoordAxisSign", 0);
    const amble_vec3 up = get_axis(source, "UpAxis", "UpAxisSign", 1);
    amble_vec3 front = vector_cross(right, up);
    if (vector_length(front) == 0) {
        return PROBLEM(error, "its UpAxis and CoordAxis are not two axes; say which is up");
    }
    /* A left-handed file is mirrored. */
    if (vector_dot(front, get_axis(source, "FrontAxis", "FrontAxisSign", 2)) < 0) {
        front = vector_scale(front, -1);
    }
    *root = (placement){{vector_scale(vector_make(right.x, up.x, front.x), units.scale),
                         vector_scale(vector_make(right.y, up.y, front.y), units.scale),
                         vector_scale(vector_make(right.z, up.z, front.z), units.scale)},
                        {0, 0, 0}};
    return true;
}
