#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "amble/world.h"
#include "support/array.h"
#include "support/suggest.h"

int report_problem(const problem *error) {
    /* Messages quote files, whose bytes must not steer the terminal. */
    problem shown = *error;
    for (char *at = shown.message; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') {
            *at = '?';
        }
    }
    fprintf(stderr, "amble: %s\n", shown.message);
    return STATUS_BAD_INPUT;
}

static void print_help(const command_line *line) {
    printf("Usage: amble %s %s [OPTION]...\n\n%s\nOptions:\n", line->command, line->operand,
           line->summary);
    for (size_t i = 0; i < line->option_count; i++) {
        const option *entry = &line->options[i];
        const int column = 23;
        int width = printf("  %s %s", entry->name, entry->flag ? "" : entry->placeholder);
        if (width >= column) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", column - width, "", entry->help);
    }
    printf("\nExamples:\n%s", line->examples);
}

static bool read_choice(const option *entry, const char *text, problem *error) {
    const char *word = entry->placeholder;
    for (int index = 0; *word; index++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            *entry->choice = index;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return PROBLEM(error, "%s takes %s, not \"%s\"", entry->name, entry->placeholder, text);
}

static bool read_number(const option *entry, const char *text, problem *error) {
    char *end = NULL;
    errno = 0;
    const unsigned long long whole = entry->whole ? strtoull(text, &end, 10) : 0;
    const double number = entry->whole ? (double)whole : strtod(text, &end);
    const bool readable = end != text && *end == '\0' && errno == 0;
    if (!readable || (entry->whole && strchr(text, '-')) ||
        !(number >= entry->min && number <= entry->max)) {
        return PROBLEM(error, "%s takes a %snumber from %.15g to the limit of %.15g, not \"%s\"",
                       entry->name, entry->whole ? "whole " : "", entry->min, entry->max, text);
    }
    if (entry->whole) {
        *entry->whole = whole;
    } else {
        *entry->number = number;
    }
    return true;
}

static bool read_value(const option *entry, const char *text, problem *error) {
    if (entry->flag) {
        *entry->flag = true;
        return !text || PROBLEM(error, "%s takes no value", entry->name);
    }
    if (!text || !text[0]) {
        return PROBLEM(error, "%s needs a value: %s", entry->name, entry->placeholder);
    }
    if (entry->text) {
        *entry->text = text;
        return true;
    }
    return entry->choice ? read_choice(entry, text, error) : read_number(entry, text, error);
}

/* By its whole name. getopt_long would take any unique start of one, which the next new option
 * could make ambiguous. */
static bool read_option(const command_line *line, const char *word, const char *text,
                        problem *error) {
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    suggestion best = {.typed = name};
    for (size_t i = 0; i < line->option_count; i++) {
        if (strcmp(line->options[i].name, name) == 0) {
            return read_value(&line->options[i], text, error);
        }
        suggestion_offer(&best, line->options[i].name);
    }
    return PROBLEM(error, "unknown option %s; did you mean %s?", name, best.nearest);
}

static bool read_operand(const command_line *line, const char *word, const char **operand,
                         problem *error) {
    if (*operand) {
        return PROBLEM(error, "one %s is needed, but got \"%s\" and \"%s\"", line->operand,
                       *operand, word);
    }
    *operand = word;
    return true;
}

static bool read_words(const command_line *line, int argc, char **argv, const char **operand,
                       problem *error) {
    enum { OPERAND = 1 };
    struct option *known = array_create(line->option_count + 1, sizeof *known);
    bool done = known || OUT_OF_MEMORY(error);
    for (size_t i = 0; done && i < line->option_count; i++) {
        known[i].name = line->options[i].name + strlen("--");
        known[i].has_arg = line->options[i].flag ? optional_argument : required_argument;
    }
    /* "-:" keeps the words in their order, and leaves the messages to us. */
    for (int at = 1, found; done && (found = getopt_long(argc, argv, "-:", known, NULL)) != -1;
         at = optind) {
        const bool took_next_option = optind > at + 1 && strncmp(argv[at + 1], "--", 2) == 0;
        done = found == OPERAND
                   ? read_operand(line, optarg, operand, error)
                   : read_option(line, argv[at], found || took_next_option ? NULL : optarg, error);
    }
    free(known);
    for (int at = optind; done && at < argc; at++) {
        done = read_operand(line, argv[at], operand, error);
    }
    return done && (*operand || PROBLEM(error, "%s needs a %s", line->command, line->operand));
}

const char *options_parse(const command_line *line, int argc, char **argv, int *status) {
    *status = STATUS_DONE;
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help(line);
            return NULL;
        }
    }
    const char *operand = NULL;
    problem error;
    if (read_words(line, argc, argv, &operand, &error)) {
        return operand;
    }
    *status = report_problem(&error);
    fprintf(stderr, "See `amble %s --help` for its usage.\n", line->command);
    return NULL;
}

static bool simd_is_available(amble_simd simd) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = simd;
    amble_world *world = NULL;
    const amble_result result = amble_world_create(&def, &world);
    amble_world_destroy(world);
    return result != AMBLE_ERROR_UNSUPPORTED;
}

bool options_read_simd(amble_simd *simd, problem *error) {
    const char *name = getenv("AMBLE_SIMD");
    *simd = AMBLE_SIMD_BEST;
    if (!name || !name[0]) {
        return true;
    }
    for (; amble_simd_name(*simd); ++*simd) {
        if (strcasecmp(name, amble_simd_name(*simd)) == 0) {
            return simd_is_available(*simd) ||
                   PROBLEM(error, "AMBLE_SIMD: this processor or build has no %s path", name);
        }
    }
    return PROBLEM(error, "AMBLE_SIMD takes scalar, sse2, avx2 or neon, not \"%s\"", name);
}
