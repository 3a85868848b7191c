// The rewind queries, and the calls that say what is in a shot, an ending or a frame. In Unreal's units and axes.
#include <array>
#include <cstring>

#include <tracerline.hpp>

#include "../../c/check.h"

namespace tl = tracerline;

namespace {

bool same(TlVec3 a, TlVec3 b, double tolerance = 1e-3) {
    return close_to(a.x, b.x, tolerance) && close_to(a.y, b.y, tolerance) && close_to(a.z, b.z, tolerance);
}

bool same(TlQuat a, TlQuat b) { return close_to(fabs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1, 1e-6); }

tl::Context unreal() {
    tl::Context context;
    EXPECT(context.set_space(tl::unreal_space));
    EXPECT(context.load_weapons(R"([weapon.disc]
        speed = 50
        damage = 9
        rate = 1
        radius = 0.1
        gravity_scale = 0.25
        inherit_velocity = 0.5
        splash = { radius = 4, damage = 80 })"));
    return context;
}

// Takes +X to +Y.
constexpr TlQuat quarter_turn{0, 0, 0.70710678118654752, 0.70710678118654752};

// Actor 1 stands at the origin. Actor 2 crosses 10 m ahead of it, turned. Mover 3 is 20 m ahead.
template <typename Records> void record_a_second(Records& records) {
    const std::array<TlHitbox, 3> hitboxes{{{TL_SHAPE_SPHERE, tl::name("head"), {}, {}, {}, 20},
                                            {TL_SHAPE_CAPSULE, tl::name("arm"), {0, 0, -100}, {30, 0, 0}, {}, 10},
                                            {TL_SHAPE_CUBOID, tl::name("legs"), {50, 0, -300}, {10, 20, 30}, {}, 0}}};
    std::array<TlTarget, 3> targets{};
    targets[0] = {1, 0, 0, 0, 0, 0, 0, 1, {}, {}, {}, {}};
    targets[1] = {2, 6, 7, 0, 0, 0, 0, 3, {1000, -200, 0}, quarter_turn, {}, {}};
    targets[2] = {3, 0, 0, tl::name("steel"), 0, 0, 0, 1, {2000, 0, 0}, {}, {}, {}};
    EXPECT(records.record(1, {targets, hitboxes}));
    targets[1].position.y = 200;
    EXPECT(records.record(2, {targets, hitboxes}));
}

template <typename Records> void answers_rewind_queries(Records records) {
    const TlRay ahead{{0, 0, 0}, {5, 0, 0}, 3000};
    EXPECT(records.recorded_times()->newest == -HUGE_VAL && records.recorded_times()->oldest == HUGE_VAL);
    EXPECT(records.cast_ray(ahead, 0, 1) && records.cast_ray(ahead, 0, 1)->target == TL_NO_ACTOR);
    record_a_second(records);
    EXPECT(records.recorded_times()->oldest == 1 && records.recorded_times()->newest == 2);

    const TlPose pose = *records.pose_at(2, 1.75);
    EXPECT(pose.id == 2 && pose.life == 6 && pose.team == 7 && pose.material == 0);
    EXPECT(same(pose.position, {1000, 100, 0}) && same(pose.rotation, quarter_turn));
    EXPECT(records.pose_at(9, 1.75) && records.pose_at(9, 1.75)->id == TL_NO_ACTOR);
    const auto all = *records.poses_at(1.5);
    EXPECT(all.size() == 3 && all[2].id == 3 && all[2].material == tl::name("steel"));

    const auto boxes = *records.hitboxes_at(2, 1.5);
    EXPECT(boxes.size() == 3 && boxes[0].shape == TL_SHAPE_SPHERE && close_to(boxes[0].radius, 20, 1e-3));
    EXPECT(boxes[1].shape == TL_SHAPE_CAPSULE && same(boxes[1].center, {1000, 0, -100}));
    EXPECT(same(boxes[1].half, {0, 30, 0}) && boxes[1].zone == tl::name("arm"));
    EXPECT(boxes[2].shape == TL_SHAPE_CUBOID && same(boxes[2].center, {1000, 50, -300}));
    EXPECT(same(boxes[2].half, {10, 20, 30}) && same(boxes[2].rotation, quarter_turn));
    EXPECT(records.hitboxes_at(9, 1.5)->empty());

    const auto others = [](const TlPose& candidate) { return candidate.id != 1; };
    EXPECT(records.cast_ray(ahead, 0, 1.5)->target == 1 && records.cast_ray(ahead, 0, 1, others)->target == 3);
    const TlTargetHit hit = *records.cast_ray(ahead, 5, 1.5, others);
    EXPECT(hit.target == 2 && hit.life == 6 && hit.zone == tl::name("head") && close_to(hit.distance, 975, 1e-3));
    EXPECT(same(hit.at, {980, 0, 0}) && same(hit.normal, {-1, 0, 0}));

    EXPECT(records.targets_near({900, 0, -100}, 1000, 1.5)->size() == 2);
    const auto found = *records.targets_near({900, 0, -100}, 1000, 1.5, others);
    EXPECT(found.size() == 1 && found[0].target == 2 && found[0].hitbox == 1 && found[0].zone == tl::name("arm"));
    EXPECT(close_to(found[0].distance, 90, 1e-3) && same(found[0].at, {990, 0, -100}));

    const auto refused = records.cast_ray({{}, {}, 100}, 0, 1);
    EXPECT(refused.code() == TL_STATUS_INVALID && refused->target == TL_NO_ACTOR);
    EXPECT(std::strstr(refused.message(), "direction") != nullptr);
    EXPECT(records.targets_near({}, -1, 1).code() == TL_STATUS_INVALID && records.poses_at(NAN)->empty());
    const auto reenters = [&](const TlPose&) { return records.pose_at(1, 1).code() == TL_STATUS_BUSY; };
    EXPECT(records.cast_ray(ahead, 0, 1.5, reenters)->target == 1);
}

void other_handles_have_no_history() {
    tl::Context context;
    const tl::Client client = *context.create_client();
    double time = 0;
    EXPECT(tl_recorded_times(context.get(), client.handle(), &time, &time) == TL_STATUS_HANDLE);
    EXPECT(std::strstr(tl_message(context.get(), client.handle()), "a resolver or a history") != nullptr);
    EXPECT(context.create_history(-1).code() == TL_STATUS_INVALID);
}

void a_shot_says_what_is_in_it() {
    tl::Context context = unreal();
    const TlWeapon disc = *context.weapon_info(0);
    EXPECT(context.weapon_count() == 1 && disc.inherit_velocity == 0.5 && disc.gravity_scale == 0.25);
    EXPECT(close_to(disc.radius, 10, 1e-9) && disc.splash_damage == 80 && tl_protocol_version() >= 2);

    tl::Shooter shooter = *context.create_shooter(1, 40);
    TlFire fire{};
    fire.time = 1.3;
    fire.direction = {1, 0, 0};
    fire.velocity = {600, 0, 200};
    EXPECT(*shooter.fire(fire) == 1 && *shooter.next_number() == 41);
    const tl::Bytes shot = tl::bytes_of(shooter.shots()[0]);
    EXPECT(same(context.read_shot(shot)->shooter_velocity, fire.velocity, 5));

    tl::TracerPool pool = *context.create_pool();
    EXPECT(pool.show(shot) && pool.trace(1.4, nullptr) && pool.update({0, 0, 1.4, 0, {}, {}}, {}));
    const TlTracer drawn = pool.tracers()[0];
    EXPECT(pool.tracer(drawn.slot, drawn.generation)->head.x == drawn.head.x);
    EXPECT(pool.tracer(drawn.slot, drawn.generation + 1) == nullptr && pool.tracer(UINT32_MAX, 0) == nullptr);

    tl::Resolver resolver = *context.create_resolver();
    record_a_second(resolver);
    EXPECT(resolver.fire(shot) && resolver.step(nullptr) && !resolver.endings().empty());
    const TlSource ended = *context.read_ending(tl::bytes_of(resolver.endings()[0]));
    EXPECT(ended.shooter == 1 && ended.number == 40 && context.read_ending({}).code() == TL_STATUS_MALFORMED);
}

struct Witness final : tl::Rules {
    double as_fired = 0;
    double as_flown = 0;

    void judge(const TlShot& shot, TlVerdict& verdict, TlTerms& /*terms*/) override {
        as_fired = verdict.as_fired->shooter_velocity.x;
        as_flown = shot.shooter_velocity.x;
    }
};

void a_server_tells_of_false_shots() {
    tl::Context context = unreal();
    tl::Server server = *context.create_server();
    tl::Client client = *context.create_client();
    const uint32_t disc = 0;
    EXPECT(server.join(1) && server.give(1, {&disc, 1}));
    record_a_second(server);
    EXPECT(server.step(2, nullptr) && client.receive(tl::bytes_of(server.send()[0])));

    TlFire fire{};
    fire.time = 2;
    fire.direction = {1, 0, 0};
    fire.velocity = {3000, 0, 0};
    fire.ignore_rate = 1;
    Witness witness;
    EXPECT(client.fire(fire) && client.fire(fire) && server.receive(1, tl::bytes_of(client.send()[0])));
    EXPECT(server.step(2.02, nullptr, &witness));
    EXPECT(close_to(witness.as_fired, 3000, 5) && close_to(witness.as_flown, 500, 5));
    EXPECT(*server.refusals(1, TL_REASON_RATE) == 1 && *server.refusals(1, TL_REASON_STALE) == 0);
    EXPECT(server.refusals(1, TL_REASON_NONE).code() == TL_STATUS_INVALID);
    EXPECT(server.refusals(2, TL_REASON_RATE).code() == TL_STATUS_NOT_FOUND);
}

} // namespace

int main() {
    answers_rewind_queries(*unreal().create_history(2));
    answers_rewind_queries(*unreal().create_resolver());
    answers_rewind_queries(*unreal().create_server());
    other_handles_have_no_history();
    a_shot_says_what_is_in_it();
    a_server_tells_of_false_shots();
}
