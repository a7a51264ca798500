#include "levels/assimp/isolation.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/array.h"
#include "support/input_file.h"

#define BASE_MEMORY (512U << 20U) /* bytes */
#define MEMORY_PER_BYTE 1000U     /* a compressed file can unpack to hundreds of times its size */
#define BASE_SECONDS 3U
#define BYTES_PER_SECOND 10000U

/* The mesh's vertices and indices follow it down the pipe. */
typedef struct reply {
    bool done;
    problem error;
    level mesh;
} reply;

static struct rlimit lower_limit(int resource, rlim_t most) {
    struct rlimit before = {RLIM_INFINITY, RLIM_INFINITY};
    if (getrlimit(resource, &before) == 0 && most < before.rlim_cur) {
        (void)setrlimit(resource, &(struct rlimit){most, before.rlim_max});
    }
    return before;
}

/* Zero where the system does not say. */
static rlim_t address_space_in_use(void) {
    input_file sizes;
    problem ignored;
    const rlim_t pages = input_file_read("/proc/self/statm", 4096, &sizes, &ignored)
                             ? strtoull(sizes.bytes, NULL, 10)
                             : 0;
    free(sizes.bytes);
    return pages * (rlim_t)sysconf(_SC_PAGESIZE);
}

process_limits isolation_tighten(size_t file_size) {
    const rlim_t in_use = address_space_in_use();
    const rlim_t memory = in_use + BASE_MEMORY + (rlim_t)file_size * MEMORY_PER_BYTE;
    return (process_limits){lower_limit(RLIMIT_AS, in_use ? memory : RLIM_INFINITY),
                            lower_limit(RLIMIT_CPU, BASE_SECONDS + file_size / BYTES_PER_SECOND)};
}

void isolation_relax(const process_limits *before) {
    (void)setrlimit(RLIMIT_AS, &before->memory);
    (void)setrlimit(RLIMIT_CPU, &before->time);
}

/* The other end notices a short write. */
_Noreturn static void read_and_reply(isolated_reader reader, const void *context, int pipe_end) {
    lower_limit(RLIMIT_CORE, 0);
    reply sent = {0};
    sent.done = reader(context, &sent.mesh, &sent.error);
    FILE *out = fdopen(pipe_end, "wb");
    if (out && fwrite(&sent, sizeof sent, 1, out) == 1 && sent.done && sent.mesh.vertices) {
        (void)fwrite(sent.mesh.vertices, 3 * sizeof(float), sent.mesh.vertex_count, out);
        (void)fwrite(sent.mesh.indices, 3 * sizeof(uint32_t), sent.mesh.triangle_count, out);
    }
    _exit(!out || fclose(out) != 0);
}

static bool receive(FILE *in, level *mesh, problem *error) {
    reply received;
    if (fread(&received, sizeof received, 1, in) != 1) {
        return PROBLEM(error, "Assimp crashed on it; is the file damaged or cut short?");
    }
    if (!received.done) {
        *error = received.error;
        return false;
    }
    *mesh = received.mesh;
    const size_t vertices = mesh->vertex_capacity = mesh->vertex_count;
    const size_t triangles = mesh->triangle_capacity = mesh->triangle_count;
    mesh->vertices = array_create(vertices, 3 * sizeof(float));
    mesh->indices = array_create(triangles, 3 * sizeof(uint32_t));
    return (mesh->vertices && mesh->indices &&
            fread(mesh->vertices, 3 * sizeof(float), vertices, in) == vertices &&
            fread(mesh->indices, 3 * sizeof(uint32_t), triangles, in) == triangles) ||
           OUT_OF_MEMORY(error);
}

bool isolation_read(isolated_reader reader, const void *context, level *mesh, problem *error) {
    int ends[2];
    if (pipe(ends) != 0) {
        return PROBLEM(error, "cannot start its reader: %s", strerror(errno));
    }
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        read_and_reply(reader, context, ends[1]);
    }
    FILE *in = child > 0 ? fdopen(ends[0], "rb") : NULL;
    bool done = in || PROBLEM(error, "cannot start its reader: %s", strerror(errno));
    close(ends[1]);
    done = done && receive(in, mesh, error);
    (void)(in ? fclose(in) : close(ends[0]));
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
        WTERMSIG(status) == SIGXCPU) {
        return PROBLEM(error, "Assimp did not finish it; is the file damaged or cut short?");
    }
    return done;
}
