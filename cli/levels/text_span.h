/* Lines and words of a file that must stay as it is. The bytes after a span end in a zero. */
#ifndef TOOL_TEXT_SPAN_H
#define TOOL_TEXT_SPAN_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct text_span {
    const char *at, *end;
} text_span;

/* Control codes count, since files end in zeros and in the end-of-file mark of DOS. */
static inline bool span_skip_blanks(text_span *text) {
    while (text->at < text->end && (unsigned char)*text->at <= ' ') {
        text->at++;
    }
    return text->at < text->end;
}

/* The next line that is not blank. `text` is left at its line break. */
static inline bool span_take_line(text_span *text, text_span *line) {
    if (!span_skip_blanks(text)) {
        return false;
    }
    line->at = text->at;
    line->end = text->at += strcspn(text->at, "\r\n");
    return true;
}

static inline bool span_take_word(text_span *line, text_span *word) {
    const bool found = span_skip_blanks(line);
    word->at = line->at;
    while (line->at < line->end && (unsigned char)*line->at > ' ') {
        line->at++;
    }
    word->end = line->at;
    return found;
}

static inline bool span_is(text_span word, const char *text) {
    return (size_t)(word.end - word.at) == strlen(text) && memcmp(word.at, text, strlen(text)) == 0;
}

/* The whole number that the word starts with, or 0. */
static inline double span_number(text_span word) {
    return word.at < word.end ? (double)strtoull(word.at, NULL, 10) : 0;
}

/* For "%.*s" in a message. */
static inline int span_shown_length(text_span word) {
    return word.end - word.at < 40 ? (int)(word.end - word.at) : 40;
}

#endif
