/* Restores damaged states into a busy world. The input is a list of edits to a real state, whose
 * checksum is then put right, so that the damage reaches the fields. A refused state changes
 * nothing; an accepted one can be stepped. */
#include "fuzz/input_reader.h"
#include "support/busy_scene.h"

enum { CAPACITY = 1 << 15, CHECKSUM_SIZE = 8 };

#define FIRST_CHECKSUM 0xcbf29ce484222325U

typedef struct saved {
    uint8_t bytes[CAPACITY];
    size_t size;
} saved;

static scene *yard;
static saved whole_world, one_character;

/* Stands in for the runner's, which the fixture calls on a failure. */
void fail_at(source_place place, const char *format, ...) {
    (void)fprintf(stderr, "%s:%d: %s %s\n", place.file, place.line, place.expression, format);
    abort();
}

static void set_up(void) {
    yard = scene_create((variant){.geometry = BOX, .rate = 30}, 0);
    scene_open(yard);
    busy_scene_run(busy_scene_create(yard), 50);
    EXPECT_OK(
        amble_world_save(yard->world, "game", 4, whole_world.bytes, CAPACITY, &whole_world.size));
    EXPECT_OK(amble_character_save(yard->world, yard->actors[0].id, "game", 4, one_character.bytes,
                                   CAPACITY, &one_character.size));
}

static void edit(saved *state, input_reader *input) {
    size_t at = read_byte(input);
    at = (at * 256 + read_byte(input)) % state->size;
    int kind = read_byte(input) % 16;
    if (kind == 15) {
        state->size = at + 1;
    } else if (kind < 6) {
        state->bytes[at] = read_byte(input);
    } else {
        double number = read_number(input);
        memcpy(state->bytes + at / 4 * 4, &number, sizeof number);
    }
}

static void seal(saved *state) {
    if (state->size >= CHECKSUM_SIZE) {
        size_t end = state->size - CHECKSUM_SIZE;
        uint64_t checksum = digest(FIRST_CHECKSUM, state->bytes, end);
        for (size_t i = 0; i < CHECKSUM_SIZE; i++) {
            state->bytes[end + i] = (uint8_t)(checksum >> (8 * i));
        }
    }
}

/* From a block of the exact size, so that the sanitizer sees a read past the end. */
static amble_result restore(const saved *state, bool is_world) {
    void *copy = malloc(state->size);
    REQUIRE(copy);
    memcpy(copy, state->bytes, state->size);
    const void *extra = NULL;
    size_t extra_size = 0;
    if (amble_state_get_extra(copy, state->size, &extra, &extra_size) == AMBLE_OK) {
        REQUIRE((const char *)extra + extra_size <= (const char *)copy + state->size);
    }
    amble_result result =
        is_world ? amble_world_restore(yard->world, copy, state->size)
                 : amble_character_restore(yard->world, yard->actors[0].id, copy, state->size);
    free(copy);
    return result;
}

static void play_on(void) {
    for (int tick = 0; tick < 2; tick++) {
        EXPECT_OK(amble_world_step(yard->world, yard->dt));
        for (int i = 0; i < yard->actor_count; i++) {
            actor *a = &yard->actors[i];
            refresh(a);
            REQUIRE(is_finite(a->now.position) && is_finite(a->now.velocity));
            REQUIRE(is_finite(a->now.up) && is_finite(a->now.facing));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static saved state;
    if (!yard) {
        set_up();
    }
    EXPECT_OK(restore(&whole_world, true));
    uint64_t before = world_hash(yard);

    input_reader input = {data, size};
    bool is_world = read_byte(&input) % 2 == 0;
    state = is_world ? whole_world : one_character;
    bool is_edited = input.left > 0;
    while (input.left > 0) {
        edit(&state, &input);
    }
    seal(&state);
    if (restore(&state, is_world) == AMBLE_OK) {
        play_on();
    } else {
        REQUIRE(is_edited && world_hash(yard) == before);
    }
    return 0;
}
