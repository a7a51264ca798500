// Amble's full default tick: the walker, and every event raised and fetched.
#include "algebra/vector.h"
#include "controllers/amble_world.h"

namespace {

class AmbleController final : public Controller {
public:
    AmbleController(const World &source, const AmbleOptions &options, std::unique_ptr<Stage> engine)
        : world(options), stage(std::move(engine)), changes(source.changes),
          announces(options.announces), def(source.character) {
        if (stage) {
            amble_host_def settings;
            amble_host_def_init(&settings, sizeof settings);
            settings.announces_changes = announces;
            amble_host *made = nullptr;
            require(stage->create_host(world.get(), settings, &made));
            host.reset(made);
        } else {
            create_bodies(source);
        }
        def.solid = options.collide;
        if (source.filtered)
            def.filter = [](void *, const amble_filter_query *) -> amble_bool { return true; };
    }

    void add(amble_vec3 foot) override {
        def.position = foot;
        Walker walker{};
        require(amble_character_create(world.get(), &def, &walker.id));
        if (host)
            require(amble_host_add_character(host.get(), walker.id));
        if (walker.id.index >= number_of_index.size())
            number_of_index.resize(walker.id.index + 1);
        number_of_index[walker.id.index] = static_cast<uint32_t>(walkers.size());
        walkers.push_back(walker);
    }

    void teleport(uint32_t character, amble_vec3 foot) override {
        require(amble_character_teleport(world.get(), walkers[character].id, foot));
        require(amble_character_set_velocity(world.get(), walkers[character].id, {0, 0, 0}));
    }

    void step_engine(const amble_pose &frame) override {
        next_frame = frame;
        if (stage)
            stage->step(frame);
    }

    void step(const std::vector<workload_input> &inputs) override {
        for (size_t i = 0; i < walkers.size(); i++)
            steer(walkers[i], inputs[i]);
        if (host) {
            announce_changes();
            require(amble_host_step(host.get(), tick_seconds));
        } else {
            change_bodies();
            require(amble_world_step(world.get(), tick_seconds));
        }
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

    void create_bodies(const World &source) {
        std::vector<amble_shape_id> shapes;
        shapes.reserve(source.shapes.size());
        for (const WorldShape &shape : source.shapes)
            shapes.push_back(world.create_shape(shape));
        for (const WorldBody &body : source.bodies)
            ship = world.create_body(shapes[body.shape], body.pose);
        if (changes.churns) {
            require(amble_shape_create_box(world.get(), churn_size, &churned_shape));
            churned = world.create_body(churned_shape, churn_pose);
        }
    }

    // With no engine to do it, this is part of Amble's time.
    void change_bodies() {
        if (changes.sails)
            require(amble_body_move(world.get(), ship, next_frame.position, next_frame.rotation));
        if (changes.churns) {
            require(amble_body_destroy(world.get(), churned));
            churned = world.create_body(churned_shape, churn_pose);
        }
    }

    void announce_changes() {
        if (announces && changes.churns) {
            const amble_bounds center = {churn_pose.position, churn_pose.position};
            const amble_bounds bounds = aabb_grow(&center, vector_length(churn_size) / 2);
            require(amble_host_announce(host.get(), &bounds));
        }
    }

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
    std::unique_ptr<Stage> stage;
    std::unique_ptr<amble_host, decltype(&amble_host_destroy)> host{nullptr, amble_host_destroy};
    WorldChanges changes;
    bool announces;
    amble_pose next_frame{};
    amble_body_id ship{}, churned{};
    amble_shape_id churned_shape{};
    amble_character_def def;
    std::vector<Walker> walkers;
    std::vector<uint32_t> number_of_index;
    std::vector<amble_event> events;
};

} // namespace

std::unique_ptr<Controller> make_amble_controller(const World &world, const AmbleOptions &options,
                                                  std::unique_ptr<Stage> stage) {
    return std::make_unique<AmbleController>(world, options, std::move(stage));
}
