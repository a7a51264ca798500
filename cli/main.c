#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "options.h"
#include "support/array.h"
#include "support/suggest.h"

typedef struct command {
    const char *name, *operand, *summary;
    int (*run)(int argc, char **argv);
} command;

static const command commands[] = {
    {"run", "SCENE.json", "play a scene and tell what happened", run_command},
    {"roam", "LEVEL", "let a crowd wander a level, check every step and time it", roam_command},
    {"info", "LEVEL", "count a level's triangles and measure it", info_command},
    {"net", "SCENE.json", "play a scene through a simulated network", net_command},
};

static void print_help(FILE *out) {
    fputs("Amble is a physical character controller. This tool runs it without a game.\n\n"
          "Usage:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(out, "  amble %-4s %-11s %s\n", commands[i].name, commands[i].operand,
                commands[i].summary);
    }
    fputs("  amble COMMAND --help   list a command's options\n"
          "  amble --version\n\n"
          "Examples:\n"
          "  amble run scenes/course.json --picture course.png\n"
          "  amble roam castle.glb --seconds 20 --picture map.png\n"
          "  amble info terrain.obj --scale 0.01 --up z\n\n"
          "Units are metres, seconds, kilograms and degrees.\n"
          "AMBLE_SIMD=scalar, sse2, avx2 or neon picks the vector path; all give the same bits.\n"
          "Exit status: 0 done, 1 roam found an overlap or a crossing, 2 bad usage or input.\n",
          out);
}

static int dispatch(int argc, char **argv) {
    const char *word = argv[0];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        printf("amble %s\n", amble_version());
        return STATUS_DONE;
    }
    suggestion best = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0) {
            return commands[i].run(argc, argv);
        }
        suggestion_offer(&best, commands[i].name);
    }
    suggestion_offer(&best, "--help");
    suggestion_offer(&best, "--version");
    problem error;
    problem_write(&error, "unknown command \"%s\"; did you mean \"%s\"? See `amble --help`.", word,
                  best.nearest);
    return report_problem(&error);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    const int status = dispatch(argc - 1, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_BAD_INPUT) {
        problem error;
        problem_write(&error, "standard output: cannot write it: %s", strerror(errno));
        return report_problem(&error);
    }
    return status;
}
