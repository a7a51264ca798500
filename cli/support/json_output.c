#include "support/json_output.h"

#include <inttypes.h>
#include <math.h>

json_t *json_output_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_output_vector(amble_vec3 vector) {
    return json_pack("[ooo]", json_output_number(vector.x), json_output_number(vector.y),
                     json_output_number(vector.z));
}

json_t *json_output_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

bool json_output_print(FILE *out, json_t *object, problem *error) {
    if (!object) {
        return OUT_OF_MEMORY(error);
    }
    json_dumpf(object, out, JSON_REAL_PRECISION(15));
    json_decref(object);
    putc('\n', out);
    return true;
}
