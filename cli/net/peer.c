#include "net/peer.h"

#include <math.h>

#include "algebra/vector.h"
#include "net/replicas.h"

static bool check(const peer *machine, amble_result result, problem *error) {
    return problem_check(error, result, machine->live.world);
}

/* Forces, gravity and up are rules of the scene, which every machine applies for itself. */
static void apply_shared_input(void *context, uint32_t id, amble_character_id character,
                               uint32_t tick) {
    peer *machine = context;
    const peer_rules *rules = machine->rules;
    if (tick <= rules->start_tick || machine->callback_failed)
        return;
    scene_input input =
        scene_input_at(&rules->script->characters[id - 1], tick - rules->start_tick - 1);
    input.impulse = vector_make(0, 0, 0);
    input.has_teleport = false;
    bool played_by_server = machine->server != NULL && id > rules->client_count;
    if (!played_by_server)
        amble_walker_get_command(machine->live.world, character, &input.command,
                                 sizeof input.command);
    machine->callback_failed =
        !stage_apply_input(&machine->live, id - 1, &input, &machine->callback_error);
}

static amble_net_def make_def(peer *machine) {
    const peer_rules *rules = machine->rules;
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.tick_rate = rules->script->tick_rate;
    def.history = rules->history;
    def.context = machine;
    def.before_tick = apply_shared_input;
    return def;
}

bool peer_create_server(peer *host, const peer_rules *rules, problem *error) {
    host->rules = rules;
    amble_net_def def = make_def(host);
    if (!stage_create(rules->script, &rules->stage, &host->live, error) ||
        !replicas_create(&host->live, error) ||
        !check(host, amble_net_server_create(host->live.world, &def, &host->server), error))
        return false;
    for (uint32_t client = 1; client <= rules->client_count; client++)
        if (!check(host, amble_net_server_add_client(host->server, client), error))
            return false;
    return true;
}

bool peer_create_client(peer *guest, const peer *host, problem *error) {
    const scene *script = host->rules->script;
    guest->rules = host->rules;
    stage_options options = host->rules->stage;
    options.engine = NULL;
    options.without_dynamic_bodies = true;
    if (!stage_create(script, &options, &guest->live, error) ||
        !replicas_create(&guest->live, error))
        return false;

    amble_net_def def = make_def(guest);
    return check(guest, amble_net_client_create(guest->live.world, &def, &guest->client), error);
}

void peer_destroy(peer *machine) {
    amble_net_server_destroy(machine->server);
    amble_net_client_destroy(machine->client);
    if (machine->live.world != NULL)
        stage_destroy(&machine->live);
}

static double fastest_command(const scene_character *character) {
    double fastest = 0;
    for (uint32_t i = 0; i < character->input_count; i++) {
        const amble_command *command = &character->inputs[i].command;
        fastest = fmax(fastest, vector_length(command->move) + fabs(command->forward));
    }
    return fmin(fastest, AMBLE_MAX_SPEED);
}

static amble_result add_body(peer *machine, uint32_t index) {
    amble_body_kind kind = machine->rules->script->bodies[index].kind;
    if (kind == AMBLE_BODY_STATIC)
        return AMBLE_OK;
    amble_net_body_mode mode =
        kind == AMBLE_BODY_DYNAMIC ? AMBLE_NET_BODY_REPLICATED : AMBLE_NET_BODY_SCRIPTED;
    amble_body_id body = machine->live.bodies[index];
    return machine->server != NULL
               ? amble_net_server_add_body(machine->server, index + 1, body, mode)
               : amble_net_client_add_body(machine->client, index + 1, body, mode);
}

static amble_result add_character(peer *machine, uint32_t index, bool owned) {
    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.id = index + 1;
    def.character = machine->live.characters[index];
    def.owner = owned ? index + 1 : 0;
    def.mode = machine->rules->first_mode;
    def.max_move_speed = fastest_command(&machine->rules->script->characters[index]);
    return machine->server != NULL ? amble_net_server_add_character(machine->server, &def)
                                   : amble_net_client_add_character(machine->client, &def);
}

/* Characters from `first_owned` up to `end_owned` have an owner, as far as this machine cares. */
static bool start_scene(peer *machine, uint32_t first_owned, uint32_t end_owned, problem *error) {
    const scene *script = machine->rules->script;
    machine->scene_started = true;
    for (uint32_t i = 0; i < script->body_count; i++)
        if (!check(machine, add_body(machine, i), error))
            return false;
    for (uint32_t i = 0; i < script->character_count; i++)
        if (!check(machine, add_character(machine, i, i >= first_owned && i < end_owned), error))
            return false;
    return true;
}

static bool step_world(peer *machine, problem *error) {
    double dt = 1 / machine->rules->script->tick_rate;
    return stage_move_bodies(&machine->live, error) &&
           (machine->server == NULL ||
            replicas_follow_engine(&machine->live, machine->server, error)) &&
           check(machine, amble_world_step(machine->live.world, dt), error);
}

static bool finish_tick(peer *machine, amble_result ticked, problem *error) {
    if (machine->callback_failed) {
        *error = machine->callback_error;
        return false;
    }
    return check(machine, ticked, error) && stage_finish_tick(&machine->live, error);
}

static bool apply_server_input(peer *host, uint32_t index, problem *error) {
    const scene_character *character = &host->rules->script->characters[index];
    scene_input input = scene_input_at(character, host->live.tick);
    if (input.has_teleport &&
        !check(host, amble_net_server_teleport(host->server, index + 1, input.teleport), error))
        return false;
    amble_vec3 change = vector_scale(input.impulse, 1 / character->def.mass);
    return vector_length(change) == 0 ||
           check(host, amble_net_server_push(host->server, index + 1, change), error);
}

bool peer_start_server(peer *host, problem *error) {
    return start_scene(host, 0, host->rules->client_count, error);
}

bool peer_tick_server(peer *host, problem *error) {
    if (!host->scene_started)
        return check(host, amble_net_server_tick(host->server), error);

    for (uint32_t i = 0; i < host->rules->script->character_count; i++)
        if (!apply_server_input(host, i, error))
            return false;
    return step_world(host, error) && finish_tick(host, amble_net_server_tick(host->server), error);
}

bool peer_tick_client(peer *guest, uint32_t character, problem *error) {
    uint32_t ticks_run = amble_net_client_get_tick(guest->client);
    if (ticks_run < guest->rules->start_tick)
        return check(guest, amble_net_client_tick(guest->client), error);

    /* The client's clock may have leapt. */
    while (guest->live.tick < ticks_run - guest->rules->start_tick)
        if (!step_world(guest, error) || !stage_finish_tick(&guest->live, error))
            return false;
    if (!guest->scene_started && !start_scene(guest, character, character + 1, error))
        return false;

    amble_command command =
        scene_input_at(&guest->rules->script->characters[character], guest->live.tick).command;
    return check(
               guest,
               amble_net_client_set_command(guest->client, character + 1, &command, sizeof command),
               error) &&
           step_world(guest, error) &&
           finish_tick(guest, amble_net_client_tick(guest->client), error);
}
