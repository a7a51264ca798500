#include "support/json_text.h"

#include <string.h>

#include "support/array.h"

/* An array or object that has not closed yet. */
typedef struct open_value {
    const json_list_limit *limit; /* null for most */
    size_t commas, line;
} open_value;

static const json_list_limit *find_limit(const json_list_limit *limits, const char *key,
                                         size_t length) {
    for (; limits && limits->key; limits++) {
        if (strlen(limits->key) == length && memcmp(limits->key, key, length) == 0) {
            return limits;
        }
    }
    return NULL;
}

static bool check_length(const open_value *list, problem *error) {
    return !list->limit || list->commas < list->limit->most ||
           PROBLEM(error, "line %zu: %s: %zu items are more than the limit of %zu", list->line,
                   list->limit->key, list->commas + 1, list->limit->most);
}

/* Before the tree is built, since that takes up to a hundred times the memory of the text. */
static bool check_limits(const char *text, size_t size, const json_limits *limits, open_value *open,
                         problem *error) {
    int depth = 0;
    size_t line = 1;
    const char *quoted = NULL;           /* where the string that has not closed yet starts */
    const json_list_limit *named = NULL; /* by the latest string */
    for (size_t at = 0; at < size; at++) {
        const char letter = text[at];
        line += letter == '\n';
        if (letter == '"') {
            named = quoted ? find_limit(limits->lists, quoted, (size_t)(text + at - quoted)) : NULL;
            quoted = quoted ? NULL : text + at + 1;
        } else if (quoted) {
            at += letter == '\\';
        } else if (letter == ',') {
            open[depth].commas++;
            named = NULL;
        } else if ((letter == ']' || letter == '}') && depth > 0) {
            if (!check_length(&open[depth--], error)) {
                return false;
            }
        } else if (letter == '[' || letter == '{') {
            if (depth == limits->nesting) {
                return PROBLEM(error, "line %zu: nested deeper than the limit of %d", line, depth);
            }
            open[++depth] = (open_value){letter == '[' ? named : NULL, 0, line};
            named = NULL;
        }
    }
    while (depth > 0 && check_length(&open[depth], error)) {
        depth--;
    }
    return depth == 0;
}

static bool follows_comma(const char *text, size_t at) {
    while (at > 0 && strchr(" \t\r\n", text[at - 1])) {
        at--;
    }
    return at > 0 && text[at - 1] == ',';
}

/* Advice for the habits that people bring from other formats. `end` is just past the fault. */
static const char *advise(const char *text, size_t size, size_t end) {
    if (end == 0 || end > size) {
        return "";
    }
    const char letter = text[end - 1];
    if (letter == '/' || letter == '#') {
        return "; JSON has no comments";
    }
    if (letter == '\'' || (end >= 3 && memcmp(text + end - 3, "\xe2\x80", 2) == 0)) {
        return "; JSON takes only straight double quotes";
    }
    if (end >= 2 && memcmp(text + end - 2, "\xc2\xa0", 2) == 0) {
        return "; that is a no-break space, so type an ordinary one";
    }
    if (end >= 3 &&
        (memcmp(text + end - 3, "NaN", 3) == 0 || memcmp(text + end - 3, "ity", 3) == 0)) {
        return "; every number must be finite";
    }
    if ((letter == ']' || letter == '}') && follows_comma(text, end - 1)) {
        return "; remove the comma before it";
    }
    return "";
}

json_t *json_text_parse(const char *text, size_t size, size_t flags, json_limits limits,
                        problem *error) {
    open_value *open = array_create((size_t)limits.nesting + 1, sizeof *open);
    const bool within =
        open ? check_limits(text, size, &limits, open, error) : OUT_OF_MEMORY(error);
    free(open);
    if (!within) {
        return NULL;
    }
    json_error_t fault = {0};
    json_t *root = json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, &fault);
    if (root) {
        return root;
    }
    if (size == 0) {
        problem_write(error, "the file is empty");
    } else if (fault.text[0] == '\0') {
        problem_write(error, "out of memory");
    } else if (json_error_code(&fault) == json_error_null_character) {
        problem_write(error, "line %d, column %d: text must not hold \\u0000", fault.line,
                      fault.column);
    } else {
        const bool encoding = json_error_code(&fault) == json_error_invalid_utf8;
        problem_write(error, "line %d, column %d: %s%s", fault.line, fault.column, fault.text,
                      encoding ? "; save the file as UTF-8"
                               : advise(text, size, (size_t)fault.position));
    }
    return NULL;
}
