// Amble's full default tick: the walker, and every event raised and fetched.
#include "controllers/amble_world.h"

namespace {

class AmbleController final : public Controller {
public:
    AmbleController(const level &mesh, const AmbleOptions &options) : world(options) {
        amble_body_def body;
        amble_body_def_init(&body, sizeof body);
        body.shape = world.create_shape(mesh);
        amble_body_id id;
        require(amble_body_create(world.get(), &body, &id));
        def.solid = options.collide;
    }

    void add(amble_vec3 foot) override {
        def.position = foot;
        Walker walker{};
        require(amble_character_create(world.get(), &def, &walker.id));
        if (walker.id.index >= number_of_index.size())
            number_of_index.resize(walker.id.index + 1);
        number_of_index[walker.id.index] = static_cast<uint32_t>(walkers.size());
        walkers.push_back(walker);
    }

    void teleport(uint32_t character, amble_vec3 foot) override {
        require(amble_character_teleport(world.get(), walkers[character].id, foot));
        require(amble_character_set_velocity(world.get(), walkers[character].id, {0, 0, 0}));
    }

    void step(const std::vector<workload_input> &inputs) override {
        for (size_t i = 0; i < walkers.size(); i++)
            steer(walkers[i], inputs[i]);
        require(amble_world_step(world.get(), tick_seconds));
        fetch_events();
    }

    void read(std::vector<workload_outcome> &outcomes) const override {
        for (size_t i = 0; i < walkers.size(); i++) {
            amble_character_state state;
            require(amble_character_get_state(world.get(), walkers[i].id, &state, sizeof state));
            outcomes[i] = {state.position, state.ground != AMBLE_GROUND_AIR, false};
        }
        for (const amble_event &event : events)
            if (event.type == AMBLE_EVENT_JUMPED)
                outcomes[number_of_index[event.character.index]].jumped = true;
    }

private:
    struct Walker {
        amble_character_id id;
        amble_vec3 move;
    };

    // A command holds until the next, so only changes are sent.
    void steer(Walker &walker, const workload_input &input) {
        if (!input.jump && input.move.x == walker.move.x && input.move.z == walker.move.z)
            return;
        amble_command command{};
        command.move = walker.move = input.move;
        command.jump = input.jump;
        require(amble_walker_set_command(world.get(), walker.id, &command, sizeof command));
    }

    void fetch_events() {
        uint32_t count = 0;
        require(amble_world_get_events(world.get(), nullptr, sizeof(amble_event), 0, &count));
        events.resize(count);
        require(
            amble_world_get_events(world.get(), events.data(), sizeof(amble_event), count, &count));
    }

    AmbleWorld world;
    amble_character_def def = default_character();
    std::vector<Walker> walkers;
    std::vector<uint32_t> number_of_index;
    std::vector<amble_event> events;
};

} // namespace

std::unique_ptr<Controller> make_amble_controller(const level &mesh, const AmbleOptions &options) {
    return std::make_unique<AmbleController>(mesh, options);
}
