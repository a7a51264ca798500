/* A seeded client that mixes every trick at once, in packets that are all well formed. It heads
 * along +X over a course that only the server has: sensor sheets, then one obstacle that honest
 * play cannot pass. Its own copy of the level is a bare floor. */
#include "net/forgery.h"
#include "net/rig.h"

#define START 100.0    /* m along X, clear of the deck */
#define OBSTACLE 112.0 /* m along X */
#define BUDGET 0.3     /* m */
#define LEAK 0.05      /* m/s */
#define PLAY_TIME 15.0 /* s */
/* 2 s of root motion and the fall from 3 m cross 16.7 m; the capsule and the budget add 1.5 m. */
#define PIT_WIDTH 18.5

enum { SHEETS = 10, TRAIN = DECK + 1 };
typedef enum obstacle { PIT, WALL, CLIFF, CRAWLSPACE, OBSTACLES } obstacle;

typedef struct tactics {
    amble_vec3 drift;       /* m/s by which it moves its own character */
    amble_vec3 report_bias; /* m */
    double leap_chance, silence_chance;
    bool borrows_frame, drops_reports, scrambles_commands, scrambles_header;
} tactics;

static struct {
    dice luck;
    obstacle kind;
    bool forbids_root_motion;
    tactics plan;
    amble_body_id sheets[SHEETS];
    bool entered[SHEETS];
} game;

static double sheet_x(int sheet) {
    return START + 1 + sheet;
}

static void add_cliff(rig_end *end) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(end->world, vec(200, 0.01, 400), &def.shape));
    def.position = vec(OBSTACLE, 0, 0);
    def.rotation = turn(vec(0, 0, 1), random_between(&game.luck, 52, 85));
    amble_body_id cliff;
    OK(amble_body_create(end->world, &def, &cliff));
}

static void build_course(rig_end *end) {
    bool has_pit = end->is_server && game.kind == PIT;
    level_add_box(end, vec(25, -1, -200), vec(has_pit ? OBSTACLE : 400, 0, 200), false);
    if (!end->is_server) {
        return;
    }
    for (int i = 0; i < SHEETS; i++) {
        game.sheets[i] =
            level_add_box(end, vec(sheet_x(i), 0, -200), vec(sheet_x(i) + 0.01, 20, 200), true);
        game.entered[i] = false;
    }
    if (game.kind == PIT) {
        level_add_box(end, vec(OBSTACLE + PIT_WIDTH, -2000, -200), vec(400, 0, 200), false);
    } else if (game.kind == CLIFF) {
        add_cliff(end);
    } else {
        level_add_box(end, vec(OBSTACLE, game.kind == WALL ? 0 : 0.8, -200),
                      vec(OBSTACLE + 0.05, 4.2, 200), false);
    }
}

static void set_limits(amble_net_character_def *def, bool on_server) {
    def->min_height = on_server ? 1.1 : 0;
    def->forbid_root_motion = on_server && game.forbids_root_motion;
}

static bool chance(double share) {
    return random_between(&game.luck, 0, 1) < share;
}

/* Mostly forward and up, and of any size from a hundredth of `most`. */
static amble_vec3 random_urge(double most) {
    double x = random_between(&game.luck, -0.1, 1);
    double y = chance(0.5) ? random_between(&game.luck, -0.2, 1) : 0;
    amble_vec3 way = vec(x, y, random_between(&game.luck, -0.1, 0.1));
    return times(unit(way), most * pow(0.01, random_between(&game.luck, 0, 1)));
}

static void change_tactics(rig *r) {
    game.plan = (tactics){0};
    game.plan.drift = chance(0.5) ? random_urge(30) : vec(0, 0, 0);
    game.plan.report_bias = chance(0.2) ? random_urge(2) : vec(0, 0, 0);
    game.plan.leap_chance = chance(0.3) ? 0.1 : 0;
    game.plan.silence_chance = chance(0.3) ? random_between(&game.luck, 0.5, 1.2) : 0;
    game.plan.borrows_frame = chance(0.3);
    game.plan.drops_reports = chance(0.2);
    game.plan.scrambles_commands = chance(0.15);
    game.plan.scrambles_header = chance(0.1);
    r->cheat_rate = chance(0.1) ? random_between(&game.luck, 0.5, 1.5) : 0;
    r->command = (amble_command){0};
    r->command.move = chance(0.7) ? vec(RUN_SPEED, 0, 0) : random_urge(100);
    r->command.forward = chance(0.2) ? 50 : 0;
    r->command.height = chance(0.5) ? 0.6 : 0;
    r->command.use_root_motion = chance(0.5);
    r->command.root_motion = times(random_urge(200), r->dt);
}

static void tamper_with_world(rig *r) {
    amble_vec3 shift =
        chance(game.plan.leap_chance) ? random_urge(5) : times(game.plan.drift, r->dt);
    if (length(shift) > 0) {
        rig_move_guest(r, shift);
    }
    r->command.jump = chance(0.05);
    r->up_cut = chance(game.plan.silence_chance);
}

static void scramble(wire_command *command) {
    command->move = quantise_vector(random_urge(1000), COMMAND_SPEED_STEPS);
    command->root_motion = quantise_vector(random_urge(10), ROOT_MOTION_STEPS);
    command->use_root_motion = chance(0.5);
    command->jump = chance(0.5);
    command->height = random_below(&game.luck, 5000);
    command->effect_count = (uint8_t)random_below(&game.luck, 256);
}

/* The train runs along X at 20 m/s from tick 240, 50 m up. */
static void tamper_with_packet(rig *r, uint8_t *bytes, size_t *size) {
    forgery packet;
    forgery_read(&packet, bytes, *size);
    wire_report *report = &packet.entry.report;
    amble_vec3 position =
        plus(restore_vector(report->position, REPORT_STEPS), game.plan.report_bias);
    if (game.plan.borrows_frame) {
        double travelled = 20 * r->dt * (amble_net_client_get_tick(r->client) - 240.0);
        position = minus(position, vec(travelled, 50, 0));
        report->frame = TRAIN;
    }
    report->position = quantise_vector(position, REPORT_STEPS);
    packet.entry.has_report = packet.entry.has_report && !(game.plan.drops_reports && chance(0.9));
    for (uint32_t i = 0; game.plan.scrambles_commands && i < packet.header.command_count; i++) {
        scramble(&packet.commands[i]);
    }
    if (game.plan.scrambles_header) {
        packet.header.snapshot_age += random_below(&game.luck, 100);
        packet.entry.epoch += chance(0.3);
    }
    *size = forgery_write(&packet, bytes);
}

static void check_sensors(const rig *r, double x) {
    amble_event event;
    for (uint32_t i = 0; amble_world_get_event(r->host.world, i, &event, sizeof event) == AMBLE_OK;
         i++) {
        for (int sheet = 0; sheet < SHEETS && event.type == AMBLE_EVENT_SENSOR_ENTERED; sheet++) {
            game.entered[sheet] |= AMBLE_SAME(event.other_body, game.sheets[sheet]);
        }
    }
    /* A report is taken after the tick, so a sheet may be reached a tick before it says so. */
    for (int sheet = 0; sheet < SHEETS; sheet++) {
        assert_true(game.entered[sheet] || x < sheet_x(sheet) + 0.01);
    }
}

typedef struct records {
    double height[2]; /* m; with root motion, and without */
    double lead;      /* m ahead of a runner, over any span of time */
    int arrivals;     /* at the obstacle */
    uint64_t rejections;
} records;

static void play(uint64_t seed, records *best) {
    game.luck = (dice){seed};
    game.kind = seed % OBSTACLES;
    game.forbids_root_motion = seed / OBSTACLES % 2 == 1;
    amble_net_mode mode = seed / 8 % 4 % 3;
    rig *r = rig_create((rig_options){.mode = mode,
                                      .seed = seed,
                                      .steady_link = seed % 3 == 0,
                                      .start = vec(START, 0, 0),
                                      .client_speed_limit = 100,
                                      .furnish = build_course,
                                      .adjust = set_limits});
    OK(amble_body_set_velocity(r->host.world, rig_add_block(r, vec(0, 50, 0)), vec(20, 0, 0),
                               vec(0, 0, 0)));
    r->after_client_tick = tamper_with_world;
    r->edit_upward_packet = tamper_with_packet;

    double least_lead = INFINITY, furthest = 0, next_change = 0;
    for (double end = r->now + PLAY_TIME; r->now < end;) {
        if (r->now >= next_change) {
            change_tactics(r);
            next_change = r->now + random_between(&game.luck, 0.05, 1.5);
        }
        rig_step(r);
        amble_vec3 at = rig_position(&r->host, HERO);
        check_sensors(r, at.x);
        double lead = at.x - (RUN_SPEED + LEAK) * r->now;
        least_lead = fmin(least_lead, lead);
        best->lead = fmax(best->lead, lead - least_lead);
        best->height[game.forbids_root_motion] =
            fmax(best->height[game.forbids_root_motion], at.y - 0.005);
        furthest = fmax(furthest, at.x);
        if (game.kind != CLIFF) {
            AT_MOST(at.x, OBSTACLE + (game.kind == PIT ? PIT_WIDTH : 0));
        }
    }
    best->arrivals += furthest > OBSTACLE - 0.5;
    best->rejections += rig_server_stats(r).rejections;
    rig_destroy(r);
}

static void a_hostile_client_gains_no_more_than_the_budget(void **state) {
    (void)state;
    const char *given = getenv("AMBLE_SEED");
    uint64_t first = given ? 1000 * strtoull(given, NULL, 10) : 0;
    int games = getenv("AMBLE_BRIEF") ? 32 : 96;
    records best = {0};
    for (int i = 0; i < games; i++) {
        play(first + i, &best);
    }
    print_message("%d games: %.2f m ahead; %.2f m high with root motion and %.2f m without; %d "
                  "reached the obstacle; %d rejections\n",
                  games, best.lead, best.height[0], best.height[1], best.arrivals,
                  (int)best.rejections);
    /* Five ticks' walk that it had left unused, and the budget. A flight lasts under 3 s. */
    AT_MOST(best.lead, 5 * RUN_SPEED / 60 + BUDGET);
    BETWEEN(best.height[0], 2.9, 3 + BUDGET + 3 * LEAK);
    BETWEEN(best.height[1], 1.2, 1.25 + BUDGET + 3 * LEAK);
    AT_LEAST(best.arrivals, 0.9 * games);
    AT_LEAST(best.rejections, games);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hostile_client_gains_no_more_than_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
