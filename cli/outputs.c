#include "outputs.h"

option trace_option(outputs *out) {
    return (option){"--trace", "FILE", "write every tick as CSV; - is standard output",
                    .text = &out->trace_path};
}

option picture_option(outputs *out) {
    return (option){"--picture", "FILE.png", "draw what happened", .text = &out->picture_path};
}

option json_option(bool *json) {
    return (option){"--json", NULL, "print one JSON object", .flag = json};
}

bool outputs_open(outputs *out, const char *input_path, trace_name_fn name_other,
                  const void *context, problem *error) {
    const bool taken = trace_takes_stdout(out->trace_path) || trace_takes_stdout(out->picture_path);
    out->results = taken ? stderr : stdout;
    return output_file_check_distinct(out->trace_path, input_path, error) &&
           output_file_check_distinct(out->picture_path, input_path, error) &&
           output_file_check_distinct(out->picture_path, out->trace_path, error) &&
           output_file_open(&out->picture, out->picture_path, error) &&
           trace_open(&out->csv, out->trace_path, name_other, context, error);
}

void outputs_discard(outputs *out) {
    trace_discard(&out->csv);
    output_file_discard(&out->picture);
}
