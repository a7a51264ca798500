#include "support/input_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/array.h"

static bool refuse_size(size_t limit, problem *error) {
    return PROBLEM(error, "the file is larger than the limit of %zu MiB", limit >> 20U);
}

static bool read_stream(FILE *stream, size_t expected, size_t limit, input_file *file,
                        problem *error) {
    /* One spare byte shows the end of a file whose size was known; a pipe's is not. */
    for (size_t room = expected + 1;; room = room > limit / 2 ? limit + 1 : 2 * room + 4096) {
        char *bytes = realloc(file->bytes, room + 1);
        if (!bytes) {
            return OUT_OF_MEMORY(error);
        }
        file->bytes = bytes;
        file->size += fread(bytes + file->size, 1, room - file->size, stream);
        bytes[file->size] = '\0';
        if (file->size > limit) {
            return refuse_size(limit, error);
        }
        if (file->size < room) {
            return !ferror(stream) || PROBLEM(error, "cannot read it: %s", strerror(errno));
        }
    }
}

bool input_file_read(const char *path, size_t limit, input_file *file, problem *error) {
    *file = (input_file){0};
    struct stat status;
    if (stat(path, &status) != 0) {
        return PROBLEM(error, "cannot open it: %s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
        return PROBLEM(error, "it is a %s, not a file",
                       S_ISDIR(status.st_mode) ? "folder" : "device");
    }
    if ((uintmax_t)status.st_size > limit) {
        return refuse_size(limit, error);
    }
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return PROBLEM(error, "cannot open it: %s", strerror(errno));
    }
    const bool done = read_stream(stream, (size_t)status.st_size, limit, file, error);
    (void)fclose(stream);
    if (!done) {
        free(file->bytes);
        *file = (input_file){0};
    }
    return done;
}

static bool starts_with(const input_file *file, const char *mark) {
    return file->size >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
}

static bool is_utf16(const input_file *file) {
    return starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff");
}

bool input_file_has_byte_order_mark(const input_file *file) {
    return starts_with(file, "\xef\xbb\xbf") || is_utf16(file);
}

static bool convert_utf16(input_file *file, problem *error) {
    /* An odd last byte is a line break that some other tool has added. */
    size_t unread = file->size / 2 * 2;
    size_t room = unread / 2 * 3;
    char *text = array_create(room + 1, 1);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    char *from = file->bytes;
    char *to = text;
    const bool opened = converter != (iconv_t)-1;
    const bool done =
        (text && opened && iconv(converter, &from, &unread, &to, &room) != (size_t)-1) ||
        PROBLEM(error, "cannot read its UTF-16 at byte %td: %s", from - file->bytes,
                strerror(errno));
    if (opened) {
        iconv_close(converter);
    }
    free(file->bytes);
    *file = (input_file){text, (size_t)(to - text)};
    return done;
}

bool input_file_make_utf8(input_file *file, problem *error) {
    if (is_utf16(file)) {
        return convert_utf16(file, error);
    }
    if (input_file_has_byte_order_mark(file)) {
        file->size -= 3;
        memmove(file->bytes, file->bytes + 3, file->size + 1);
    }
    return true;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

char *path_resolve(const char *beside, const char *name) {
    const char *slash = strrchr(beside, '/');
    const size_t folder_size = slash && name[0] != '/' ? (size_t)(slash - beside) + 1 : 0;
    const size_t name_size = strlen(name) + 1;
    char *path = malloc(folder_size + name_size);
    if (!path) {
        return NULL;
    }
    memcpy(path, beside, folder_size);
    memcpy(path + folder_size, name, name_size);
    for (char *at = strchr(path + folder_size, '\\'); at; at = strchr(at, '\\')) {
        *at = '/';
    }
    return path;
}
