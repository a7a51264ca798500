/* amble net: plays a scene through a simulated network and says how well the ends agreed. */
#include <inttypes.h>

#include "commands.h"
#include "net/session.h"
#include "outputs.h"
#include "support/json_output.h"

typedef struct net_arguments {
    const char *scene_path;
    session_options session;
    outputs out;
} net_arguments;

static bool parse_arguments(int argc, char **argv, net_arguments *arguments, int *status) {
    session_options *settings = &arguments->session;
    const option options[] = {
        {"--mode", "follow-client|follow-server|predict", "who has authority (default predict)",
         .choice = &settings->mode},
        {"--switch-every", "S", "change the mode this often, in seconds (default 0: never)",
         .number = &settings->switch_every, .max = 1e6},
        {"--rtt", "MS", "the round trip (default 100)", .number = &settings->round_trip_ms,
         .max = 5000},
        {"--jitter", "MS", "each packet is up to this much early or late (default 0)",
         .number = &settings->jitter_ms, .max = 2000},
        {"--loss", "PERCENT", "packets lost, each way (default 0)",
         .number = &settings->loss_percent, .max = 100},
        {"--seed", "N", "of the link's chances (default 1)", .whole = &settings->seed,
         .max = 9007199254740992.0},
        {"--engine", ENGINE_NAMES, "runs the server's bodies with a mass (default ode)",
         .text = &settings->stage.engine},
        trace_option(&arguments->out),
        json_option(&arguments->out.json),
    };
    const command_line line = {
        "net",
        "SCENE.json",
        "Plays a scene through a simulated network. Each of the first eight characters gets a\n"
        "client, which sends its commands. Impulses and teleports come from the server.\n",
        "  amble net scene.json --rtt 150 --jitter 20 --loss 5\n"
        "  amble net scene.json --switch-every 1 --trace net.csv\n",
        options,
        sizeof options / sizeof options[0]};
    arguments->scene_path = options_parse(&line, argc, argv, status);
    return arguments->scene_path != NULL;
}

static bool print_json(FILE *out, const session_result *result, problem *error) {
    json_t *object = json_pack(
        "{sI so sI so so si si sI sI}", "corrections", (json_int_t)result->corrections, "max_error",
        json_output_number(result->max_error), "rejected", (json_int_t)result->rejections,
        "bytes_up_per_second", json_output_number(result->bytes_up_per_second),
        "bytes_down_per_second", json_output_number(result->bytes_down_per_second), "clients",
        (int)result->clients, "switches", (int)result->switches, "missed_commands",
        (json_int_t)result->missed_commands, "stale_packets", (json_int_t)result->stale_packets);
    return json_output_print(out, object, error);
}

static void print_summary(FILE *out, const session_options *settings,
                          const session_result *result) {
    fprintf(out, "%s with %u client%s: round trip %g ms, jitter %g ms, loss %g%%\n",
            amble_net_mode_name((amble_net_mode)settings->mode), result->clients,
            result->clients == 1 ? "" : "s", settings->round_trip_ms, settings->jitter_ms,
            settings->loss_percent);
    fprintf(out, "  switches         %u\n", result->switches);
    fprintf(out, "  corrections      %" PRIu64 "\n", result->corrections);
    fprintf(out, "  rejected         %" PRIu64 "\n", result->rejections);
    fprintf(out, "  largest error    %.3f m\n", result->max_error);
    fprintf(out, "  missed commands  %" PRIu64 "\n", result->missed_commands);
    fprintf(out, "  stale packets    %" PRIu64 "\n", result->stale_packets);
    fprintf(out, "  a client sends   %.0f B/s\n", result->bytes_up_per_second);
    fprintf(out, "  and receives     %.0f B/s\n", result->bytes_down_per_second);
}

static bool report(const net_arguments *arguments, const session_result *result, problem *error) {
    FILE *out = arguments->out.results;
    if (arguments->out.json)
        return print_json(out, result, error);
    print_summary(out, &arguments->session, result);
    return true;
}

static bool play(const scene *script, net_arguments *arguments, problem *error) {
    session game;
    if (!session_create(script, &arguments->session, &game, error))
        return false;
    outputs *out = &arguments->out;
    session_result result;
    bool played =
        outputs_open(out, arguments->scene_path, stage_name_other, &game.host.live, error) &&
        session_play(&game, &out->csv, &result, error) && trace_finish(&out->csv, error) &&
        report(arguments, &result, error);
    outputs_discard(out);
    session_destroy(&game);
    return played;
}

int net_command(int argc, char **argv) {
    net_arguments arguments = {
        .session = {.mode = AMBLE_NET_PREDICT, .round_trip_ms = 100, .seed = 1}};
    int status;
    if (!parse_arguments(argc, argv, &arguments, &status))
        return status;

    problem error;
    scene script;
    if (!options_read_simd(&arguments.session.stage.simd, &error) ||
        !scene_load(arguments.scene_path, &script, &error))
        return report_problem(&error);
    bool played = play(&script, &arguments, &error);
    scene_free(&script);
    return played ? STATUS_DONE : report_problem(&error);
}
