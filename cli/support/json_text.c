#include "support/json_text.h"

#include <string.h>

static bool check_nesting(const char *text, size_t size, int max_nesting, problem *error) {
    int depth = 0;
    size_t line = 1;
    bool quoted = false;
    for (size_t at = 0; at < size; at++) {
        const char letter = text[at];
        line += letter == '\n';
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += letter == '\\';
        } else if (letter == ']' || letter == '}') {
            depth--;
        } else if ((letter == '[' || letter == '{') && ++depth > max_nesting) {
            return PROBLEM(error, "line %zu: nested deeper than the limit of %d", line,
                           max_nesting);
        }
    }
    return true;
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

json_t *json_text_parse(const char *text, size_t size, size_t flags, int max_nesting,
                        problem *error) {
    if (!check_nesting(text, size, max_nesting, error)) {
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
