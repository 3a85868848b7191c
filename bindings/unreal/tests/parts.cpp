// Bodies, poses, names, the crosshair and the pool of actors.
#include <cstring>
#include <map>
#include <random>

#include <tracerline/unreal/actor_pool.hpp>
#include <tracerline/unreal/body.hpp>
#include <tracerline/unreal/crosshair.hpp>
#include <tracerline/unreal/names.hpp>
#include <tracerline/unreal/pose_set.hpp>
#include <tracerline/unreal/rest_pose.hpp>

#include "../../c/check.h"

namespace tl = tracerline;
using namespace tracerline::unreal;

namespace {

constexpr double half_root = 0.70710678118654752;
// One takes +X to +Y, and the other +Z to +X.
constexpr TlQuat yaw{0, 0, half_root, half_root};
constexpr TlQuat pitch{0, half_root, 0, half_root};

bool same(TlVec3 a, TlVec3 b) { return length(a - b) < 1e-6; }

tl::Context unreal_context() {
    tl::Context context;
    EXPECT(context.set_space(tl::unreal_space));
    return context;
}

TlTarget target_at(uint32_t id, TlVec3 position, uint32_t life = 0) {
    TlTarget target{};
    target.id = id;
    target.position = position;
    target.life = life;
    return target;
}

void shapes_follow_their_bones_and_the_scale() {
    Body body;
    body.add_sphere({0, 7, {10, 0, 0}}, 5);
    body.add_capsule({1, 8, {10, 0, 0}, pitch}, 4, 30);
    body.add_box({0, 9, {}, yaw}, {2, 4, 6});
    const auto bones = [](int32_t bone) { return bone == 0 ? Transform{} : Transform{{0, 0, 100}, yaw, {2, 2, 2}}; };
    body.pose({1, 3, 1}, bones);
    const auto hitboxes = body.hitboxes();
    EXPECT(hitboxes.size() == 3 && hitboxes[0].zone == 7 && same(hitboxes[0].center, {10, 0, 0}));
    EXPECT(close_to(hitboxes[0].radius, 5, 1e-9));
    EXPECT(same(hitboxes[1].center, {0, 60, 100}) && close_to(hitboxes[1].radius, 8, 1e-9));
    EXPECT(same(rotate(hitboxes[1].rotation, hitboxes[1].half), {0, 90, 0}));
    EXPECT(hitboxes[2].shape == TL_SHAPE_CUBOID && same(hitboxes[2].half, {3, 2, 3}));

    for (int extra = 0; extra < 300; extra++) {
        body.add_sphere({}, 1);
    }
    body.pose({1, 1, 1}, bones);
    EXPECT(body.hitboxes().size() == 256 && body.left_out() == 47);
}

// A tapered capsule is every ball between its two caps. The library measures the distance to what stands for it.
void a_tapered_capsule_is_within_a_centimetre() {
    std::mt19937 random(5);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / 4294967296.0;
    };
    for (int round = 0; round < 40; round++) {
        const double top = between(2, 18);
        const double bottom = between(2, 18);
        const double span = between(0, 50);
        Body body;
        body.add_tapered_capsule({0, 0, {3, 4, 5}, pitch}, top, bottom, span);
        body.pose({1, 1, 1}, [](int32_t) { return Transform{}; });
        PoseSet set;
        set.add(target_at(1, {}), 0, body.hitboxes());
        tl::History history = *unreal_context().create_history(0);
        EXPECT(history.record(0, set.poses()));
        for (int sample = 0; sample < 50; sample++) {
            const TlVec3 point{between(-60, 60), between(-30, 30), between(-30, 30)};
            double exact = HUGE_VAL;
            for (int step = 0; step <= 400; step++) {
                const double along = step / 400.0;
                const TlVec3 center{3 + (along - 0.5) * span, 4, 5};
                exact = std::min(exact, length(point - center) - (bottom + (top - bottom) * along));
            }
            EXPECT(close_to((*history.targets_near(point, 1000, 0))[0].distance, exact, 1.01));
        }
    }
}

void a_server_works_out_bones_only_around_a_change_of_stance() {
    RestPose pose;
    int tick = 0;
    const auto due_in = [&](int ticks, double stance, bool moving) {
        int due = 0;
        for (; ticks > 0; ticks--) {
            due += pose.is_due(tick++ / 32.0, stance, moving) ? 1 : 0;
        }
        return due;
    };
    EXPECT(due_in(100, 88, false) == 17 && due_in(100, 88, true) == 0 && due_in(100, 88, false) == 0);
    EXPECT(due_in(100, 40, true) == 17 && due_in(10, 40, false) == 0 && due_in(100, 40, false) == 1);
    pose.restart();
    EXPECT(due_in(100, 40, false) == 17);
}

void poses_have_each_id_once_and_note_teleports() {
    const TlHitbox ball{TL_SHAPE_SPHERE, 0, {}, {}, {}, 10};
    PoseSet set;
    set.begin(1);
    set.add(target_at(5, {}, 1), 0, {&ball, 1});
    set.add(target_at(2, {}), 0, {});
    set.add(target_at(5, {100, 0, 0}, 3), 0, {&ball, 1});
    set.add(target_at(5, {}, 2), 0, {&ball, 1});
    const auto targets = set.poses().targets;
    EXPECT(targets.size() == 2 && targets[1].life == 3 && targets[1].first_hitbox == 1 && targets[1].flags == 0);
    EXPECT(unreal_context().create_history(1)->record(1, set.poses()));

    set.begin(1.1);
    set.add(target_at(2, {1000, 0, 0}), 10000, {});
    set.add(target_at(4, {9000, 0, 0}), 0, {});
    set.add(target_at(5, {1000, 0, 0}, 3), 600, {});
    const auto later = set.poses().targets;
    EXPECT(later[0].flags == 0 && later[1].flags == 0 && later[2].flags == TL_TARGET_FLAG_TELEPORTED);
}

void names_are_spelt_as_the_file_spells_them() {
    Names names;
    names.learn("[weapon.BigGun] # not bigGUN\nimpacts = { glass = \"Glass Shards\", 'Wet.Wood' = 'x' }\nzones.head=2");
    EXPECT(names.spell("BIGGUN") == "BigGun" && names.id("Head") == tl::name("head"));
    EXPECT(names.id("wet.wood") == tl::name("Wet.Wood") && names.id("Legs") == tl::name("legs"));
    EXPECT(std::strcmp(names.text(tl::name("Glass Shards")), "Glass Shards") == 0);
    EXPECT(std::strcmp(names.text(tl::name("legs")), "legs") == 0 && names.text(tl::name("default")) != nullptr);
    EXPECT(names.text(tl::name("not")) == nullptr);
    names.learn("cut = \"short");
    EXPECT(names.text(tl::name("short")) != nullptr);
}

// Walls across the world at x = -1.5 m, between the camera and the pawn, and at x = 20 m.
struct Walls final : tl::Level {
    void cast(tl::Span<const TlRay> rays, tl::Span<TlRayHit> hits) override {
        const double start = rays[0].origin.x;
        hits[0] = {1, 0, (start < -150 ? -150 : 2000) - start, {-1, 0, 0}, 0};
    }
};

void the_eye_aims_at_what_is_under_the_crosshair() {
    tl::Context context = unreal_context();
    Crosshair crosshair(context);
    Walls walls;
    const TlHitbox ball{TL_SHAPE_SPHERE, 0, {}, {}, {}, 30};
    const TlVec3 camera{-300, 60, 0};
    PoseSet set;
    set.add(target_at(1, {150, 60, 0}), 0, {&ball, 1});
    set.add(target_at(3, {2500, 60, 0}), 0, {&ball, 1});
    EXPECT(same(crosshair.aim(1, {}, camera, {1, 0, 0}, set.poses(), walls), {2000, 60, 0}));
    set.add(target_at(2, {500, 60, 0}), 0, {&ball, 1});
    EXPECT(length(crosshair.aim(1, {}, camera, {1, 0, 0}, set.poses(), walls) - TlVec3{470, 60, 0}) < 0.01);
    EXPECT(same(crosshair.aim(1, camera, camera, {1, 0, 0}, set.poses(), walls), {1, 0, 0}));
}

struct Stage final : ActorPool::Actors {
    // The number of the shot that each active actor shows.
    std::map<uint32_t, uint32_t> shown;
    int activations = 0;

    void activate(uint32_t actor, const TlTracer& tracer) override {
        EXPECT(shown.emplace(actor, tracer.source.number).second);
        activations++;
    }
    void move(uint32_t actor, const TlTracer& tracer) override { EXPECT(shown.at(actor) == tracer.source.number); }
    void deactivate(uint32_t actor) override { EXPECT(shown.erase(actor) == 1); }

    bool shows(uint32_t number) const {
        return std::any_of(shown.begin(), shown.end(), [&](const auto& actor) { return actor.second == number; });
    }
};

TlTracer tracer_in(uint32_t slot, uint32_t number, bool own = false) {
    TlTracer tracer{};
    tracer.slot = slot;
    tracer.generation = number;
    tracer.source.number = number;
    tracer.own = own ? 1 : 0;
    return tracer;
}

void a_full_pool_gives_up_its_oldest_but_keeps_the_players_own() {
    ActorPool pool(2);
    Stage stage;
    std::vector<TlTracer> tracers{tracer_in(9, 0, true), tracer_in(4, 1)};
    pool.show(tracers, stage);
    tracers.push_back(tracer_in(5, 2));
    pool.show(tracers, stage);
    pool.show(tracers, stage);
    EXPECT(stage.shows(0) && stage.shows(2) && stage.activations == 3 && pool.evicted() == 1);
    tracers.push_back(tracer_in(6, 3, true));
    tracers.push_back(tracer_in(7, 4));
    pool.show(tracers, stage);
    EXPECT(stage.shows(0) && stage.shows(3));
    tracers.push_back(tracer_in(8, 5, true));
    pool.show(tracers, stage);
    EXPECT(stage.shows(3) && stage.shows(5));
    pool.show({}, stage);
    EXPECT(stage.shown.empty() && pool.active() == 0);

    ActorPool none(0);
    none.show(tracers, stage);
    EXPECT(stage.shown.empty() && none.evicted() == tracers.size());
}

void each_tracer_is_activated_and_deactivated_once() {
    std::mt19937 random(9);
    ActorPool pool(16);
    Stage stage;
    std::map<uint32_t, uint32_t> flying;
    uint32_t fired = 0;
    for (int frame = 0; frame < 2000; frame++) {
        flying.erase(random() % 16);
        // A slot may change hands within a frame.
        flying[random() % 16] = fired++;
        std::vector<TlTracer> tracers;
        tracers.reserve(flying.size());
        for (const auto& [slot, number] : flying) {
            tracers.push_back(tracer_in(slot, number));
        }
        pool.show(tracers, stage);
        EXPECT(stage.shown.size() == flying.size() && stage.shows(fired - 1));
    }
    EXPECT(stage.activations == 2000 && pool.evicted() == 0);
}

} // namespace

int main() {
    shapes_follow_their_bones_and_the_scale();
    a_tapered_capsule_is_within_a_centimetre();
    a_server_works_out_bones_only_around_a_change_of_stance();
    poses_have_each_id_once_and_note_teleports();
    names_are_spelt_as_the_file_spells_them();
    the_eye_aims_at_what_is_under_the_crosshair();
    a_full_pool_gives_up_its_oldest_but_keeps_the_players_own();
    each_tracer_is_activated_and_deactivated_once();
}
