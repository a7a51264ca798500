#include "support/output_file.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/array.h"

/* What a signal must remove. A command writes at most a trace and a picture. */
static char *volatile unfinished[4];

static void remove_unfinished(int signal_number) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        if (unfinished[i]) {
            unlink(unfinished[i]);
        }
    }
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void replace_unfinished(const char *old_path, char *new_path) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        if (unfinished[i] == old_path) {
            unfinished[i] = new_path;
            return;
        }
    }
}

static void catch_signals(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        /* What the parent ignores, as nohup does, stays ignored. */
        if (signal(fatal[i], remove_unfinished) == SIG_IGN) {
            (void)signal(fatal[i], SIG_IGN);
        }
    }
    /* A write past the limit on file size then fails like any other. */
    (void)signal(SIGXFSZ, SIG_IGN);
}

static bool refuse(const output_file *file, problem *error) {
    return PROBLEM(error, "%s: cannot write it: %s",
                   file->stream == stdout ? "standard output" : file->path, strerror(errno));
}

static mode_t default_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(output_file *file, const struct stat *existing) {
    /* Writing through a link replaces what it leads to. */
    file->destination = existing ? realpath(file->path, NULL) : strdup(file->path);
    if (!file->destination || (existing && access(file->destination, W_OK) != 0)) {
        return NULL;
    }
    static const char name[] = ".amble-XXXXXX";
    const char *slash = strrchr(file->destination, '/');
    const size_t folder_size = slash ? (size_t)(slash - file->destination) + 1 : 0;
    char *temporary = malloc(folder_size + sizeof name);
    if (!temporary) {
        return NULL;
    }
    memcpy(temporary, file->destination, folder_size);
    memcpy(temporary + folder_size, name, sizeof name);
    catch_signals();
    replace_unfinished(NULL, temporary);
    file->temporary = temporary;
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        temporary[0] = '\0';
        return NULL;
    }
    /* Some file systems have no permissions, which is no reason to fail. */
    (void)fchmod(descriptor, existing ? existing->st_mode & 0777 : default_mode());
    return fdopen(descriptor, "wb");
}

bool output_file_open(output_file *file, const char *path, problem *error) {
    *file = (output_file){.path = path};
    if (!path) {
        return true;
    }
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (strcmp(path, "-") == 0) {
        file->stream = stdout;
    } else if (path[0] == '\0' || (exists && !S_ISREG(status.st_mode))) {
        file->stream = fopen(path, "wb");
    } else {
        file->stream = open_temporary(file, exists ? &status : NULL);
    }
    if (!file->stream) {
        refuse(file, error);
        output_file_discard(file);
        return false;
    }
    return true;
}

bool output_file_check(const output_file *file, problem *error) {
    return !file->stream || !ferror(file->stream) || refuse(file, error);
}

bool output_file_finish(output_file *file, problem *error) {
    if (!file->stream) {
        return true;
    }
    bool done = fflush(file->stream) == 0 && !ferror(file->stream);
    if (done && file->temporary) {
        done = fsync(fileno(file->stream)) == 0 && rename(file->temporary, file->destination) == 0;
    }
    done = done || refuse(file, error);
    output_file_discard(file);
    return done;
}

void output_file_discard(output_file *file) {
    if (file->stream && file->stream != stdout) {
        (void)fclose(file->stream);
    }
    if (file->temporary) {
        unlink(file->temporary);
        replace_unfinished(file->temporary, NULL);
    }
    free(file->temporary);
    free(file->destination);
    *file = (output_file){0};
}

bool output_file_check_distinct(const char *path, const char *other_path, problem *error) {
    if (!path || !other_path) {
        return true;
    }
    struct stat status;
    struct stat other;
    const bool same = stat(path, &status) == 0 && stat(other_path, &other) == 0
                          ? S_ISREG(status.st_mode) && status.st_dev == other.st_dev &&
                                status.st_ino == other.st_ino
                          : strcmp(path, other_path) == 0;
    return !same ||
           PROBLEM(error, "%s: writing it would replace %s; choose another name", path, other_path);
}
