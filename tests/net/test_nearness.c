/* The index by which a server finds who is near a client, against measuring every distance. */
#include "net/rig.h"
#include "net/server/nearness.h"

enum { POINTS = 1000, WORDS = POINTS / POINTS_IN_A_WORD + 1 };

/* Searches from every point. Returns how many a search finds, on average. */
static double check_searches(const amble_vec3 *points, uint32_t count, double reach) {
    allocator memory = {0};
    nearness_index index = {0};
    assert_true(amble_nearness_build(&index, &memory, points, count, reach));
    double total = 0;
    for (uint32_t from = 0; from < count; from++) {
        uint32_t found[WORDS] = {0};
        amble_nearness_search(&index, points[from], found);
        for (uint32_t i = 0; i < WORDS * POINTS_IN_A_WORD; i++) {
            bool is_found = found[i / POINTS_IN_A_WORD] >> i % POINTS_IN_A_WORD & 1U;
            assert_true(i < count ? is_found || distance(points[from], points[i]) > reach
                                  : !is_found);
            total += is_found;
        }
    }
    amble_memory_free(&memory, index.sets.items);
    return total / count;
}

static void all_within_reach_are_found_at_any_scale_and_place(void **state) {
    (void)state;
    static const double reaches[] = {1e-300, 1e-3, 0.7, 30, 1e5, 1e100};
    static const uint32_t counts[] = {1, 31, 32, 33, 300};
    dice luck = {1};
    amble_vec3 points[POINTS];
    for (int run = 0; run < 6 * 5 * 4; run++) {
        double reach = reaches[run % 6];
        uint32_t count = counts[run / 6 % 5];
        double spread = fmin(reach * (run / 30 % 2 ? 12 : 2), AMBLE_MAX_COORDINATE / 2);
        amble_vec3 middle = random_within(&luck, run < 60 ? 0 : AMBLE_MAX_COORDINATE / 2);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = plus(middle, random_within(&luck, spread));
        }
        check_searches(points, count, reach);
    }
}

/* In a row along each axis, one reach apart, and long enough for the slabs to wrap round. A search
 * spans two reaches and a slab, and the slabs repeat just over every 16 reaches. */
static void those_at_the_very_reach_are_found_and_most_others_are_not(void **state) {
    (void)state;
    const amble_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    amble_vec3 points[POINTS];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < POINTS; i++) {
            points[i] = times(axes[axis], 10.0 * i - 5000);
        }
        AT_MOST(check_searches(points, POINTS, 10), POINTS * 3.0 / 16 + 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_within_reach_are_found_at_any_scale_and_place),
        cmocka_unit_test(those_at_the_very_reach_are_found_and_most_others_are_not),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
