// The rest of the wrapper, and of the C API under it, in Unreal's units and axes.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include <tracerline.hpp>

#include "../../c/check.h"

namespace tl = tracerline;

namespace {

enum Weapon : uint32_t { Rifle, Rocket, Rail };

tl::Context unreal() {
    tl::Context context;
    EXPECT(context.set_space(tl::unreal_space));
    EXPECT(context.load_weapons(R"(
        weapon.rifle = { speed = 100, damage = 25, spread = 0.2, falloff = [[100, 1], [200, 0.5]] }
        weapon.rocket = { speed = 20, min_speed = 5, damage = 9, gravity_scale = 1, splash = { radius = 4, damage = 80 } }
        weapon.rail = { speed = "instant", damage = 90 })"));
    return context;
}

TlFire forward(uint32_t weapon, double time = 0) {
    TlFire fire{};
    fire.weapon = weapon;
    fire.time = time;
    fire.direction = {1, 0, 0};
    return fire;
}

// The plane z = -490.5: a second's fall.
struct Floor final : tl::Level {
    bool solid = true;
    TlBounds box{};

    TlBounds bounds() const override { return box; }

    void cast(tl::Span<const TlRay> rays, tl::Span<TlRayHit> hits) override {
        for (size_t index = 0; solid && index < rays.size(); index++) {
            const double distance = (-490.5 - rays[index].origin.z) / rays[index].direction.z;
            hits[index] = {distance >= 0 && distance <= rays[index].length ? 1U : 0U, 0, distance, {0, 0, 1}, 0};
        }
    }
};

// A server, a shooter (1) and a target (2) 10 m ahead, with a spectator (3) 1 m to the side of the line between them.
struct Match {
    tl::Context context = unreal();
    tl::Server server = *context.create_server();
    std::array<tl::Client, 3> clients;
    std::array<TlTarget, 2> targets{};
    TlHitbox body{};
    std::vector<TlEvent> events;
    std::array<std::vector<TlEffect>, 3> effects;
    double now = 0;

    Match() {
        const std::array<uint32_t, 3> all{Rifle, Rocket, Rail};
        for (uint32_t id = 1; id <= 3; id++) {
            clients[id - 1] = *context.create_client();
            EXPECT(server.join(id) && server.give(id, all));
        }
        body.radius = 50;
        targets[0].id = 1;
        targets[0].muzzle_offset = {40, 20, -10};
        targets[1].id = 2;
        targets[1].life = 6;
        targets[1].position = {1000, 0, 0};
        targets[1].hitbox_count = 1;
        play(5);
    }

    void play(int ticks, tl::Rules* rules = nullptr) {
        const tl::Poses poses{targets, {&body, 1}};
        for (int tick = 0; tick < ticks; tick++) {
            now += 0.02;
            EXPECT(server.record(now, poses) && server.step(now, nullptr, rules));
            const auto found = server.events();
            events.insert(events.end(), found.begin(), found.end());
            for (const TlPacket& packet : server.send()) {
                EXPECT(clients[packet.client - 1].receive(tl::bytes_of(packet)));
            }
            for (size_t index = 0; index < 3; index++) {
                tl::Client& client = clients[index];
                const TlFrame frame{0, index == 2 ? 1U : 0U, now, 0, {700, 100, 0}, {}};
                EXPECT(client.trace(now, nullptr) && client.update(frame, poses));
                const auto shown = client.effects();
                effects[index].insert(effects[index].end(), shown.begin(), shown.end());
                for (const TlPacket& packet : client.send()) {
                    EXPECT(server.receive(packet.client, tl::bytes_of(packet)));
                }
            }
        }
    }

    void shoot(tl::Rules* rules = nullptr, uint32_t weapon = Rifle) {
        TlFire fire = forward(weapon, now);
        fire.tag = 41;
        events.clear();
        effects = {};
        EXPECT(*clients[0].fire(fire) == 1);
        play(25, rules);
    }
};

template <typename T, typename Kind> T only(const std::vector<T>& all, Kind kind) {
    const auto matches = [&](const T& one) { return one.kind == kind; };
    EXPECT(std::count_if(all.begin(), all.end(), matches) == 1);
    return *std::find_if(all.begin(), all.end(), matches);
}

void objects_own_their_handles() {
    static_assert(!std::is_copy_constructible_v<tl::Client> && std::is_nothrow_move_constructible_v<tl::Client>);
    static_assert(tl::name("a") == 0xe40c292c);
    EXPECT(tl::name("gl\xc3\xa4ss") == tl_name("gl\xc3\xa4ss") && std::strlen(tl_version()) >= 5);
    tl::Context context;
    tl::ViewClock first = *context.create_clock(0.1);
    const TlHandle replaced = first.handle();
    first = *context.create_clock(0.2);
    EXPECT(tl_clock_observe(context.get(), replaced, 0, 0) == TL_STATUS_HANDLE);

    tl::ViewClock outlives = *tl::Context().create_clock(0.1);
    EXPECT(outlives.observe(3, 500) && close_to(outlives.advance(3)->time, 499.9, 1e-9));
    EXPECT(outlives.observe(3.1, 600) && outlives.advance(3.1)->jumped);

    auto failed = context.create_clock(-1);
    EXPECT(failed.code() == TL_STATUS_INVALID && std::strstr(failed.message(), "the delay is -1") != nullptr);
    EXPECT(failed->observe(0, 0).code() == TL_STATUS_HANDLE && tl::Client().tracers().empty());
    EXPECT(context.create_client(TlClientSettings{})->environment().code() == TL_STATUS_HANDLE);
}

void defaults_are_in_the_games_units() {
    tl::Context context = unreal();
    TlEnvironment environment = context.environment_defaults();
    EXPECT(close_to(environment.gravity.z, -981, 1e-9) && environment.gravity.y == 0);
    EXPECT(context.server_defaults().origin_tolerance == 100 && context.client_defaults().near_miss == 300);
    const TlWeapon rocket = *context.weapon_info(*context.find_weapon("rocket"));
    EXPECT(rocket.speed == 2000 && rocket.min_speed == 500 && rocket.splash_radius == 400 && rocket.interval == 0.1);
    EXPECT(context.find_weapon("bow").code() == TL_STATUS_NOT_FOUND);

    environment.wind = {100, 200, 300};
    environment.seed = 9;
    TlClientSettings settings = context.client_defaults();
    settings.capacity = 8;
    tl::Server server = *context.create_server(environment, context.server_defaults());
    tl::Client client = *context.create_client(settings);
    EXPECT(client.connection()->id == TL_NO_ACTOR && client.pool_counts()->capacity == 8);
    EXPECT(server.join(0) && server.record(5, {}) && server.step(5, nullptr));
    EXPECT(client.receive(tl::bytes_of(server.send()[0])));
    EXPECT(client.connection()->id == 0 && client.connection()->server_time == 5 && client.check_weapons());
    EXPECT(client.environment()->wind.x == 100 && client.environment()->wind.z == 300 &&
           client.environment()->seed == 9);
}

void aiming_aids() {
    tl::Resolver resolver = *unreal().create_resolver();
    Floor floor;
    const auto arc = *resolver.arc(forward(Rocket), &floor);
    const TlArcPoint& landing = arc[arc.size() - 1];
    EXPECT(landing.outcome == TL_OUTCOME_STOPPED && close_to(landing.position.x, 2000, 3));
    EXPECT(close_to(landing.velocity.z, -981, 3));

    TlFire gentle = forward(Rocket);
    gentle.speed = 1000;
    EXPECT(close_to(resolver.down_range(gentle, 1000)->position.z, -490.5, 0.1));
    EXPECT(close_to(resolver.down_range(forward(Rifle), 15000)->damage, 18.75, 1e-6));
    const TlSolution lead = *resolver.aim(forward(Rifle), {8000, 0, 0}, {0, 6000, 0});
    EXPECT(close_to(lead.time, 1, 1e-4) && close_to(lead.direction.y, 0.6, 1e-4));
    EXPECT(resolver.aim(forward(Rocket), {2000, 0, 0}, {}, true)->direction.z > 0.9);
    EXPECT(resolver.aim(forward(Rocket), {9000, 0, 0}).code() == TL_STATUS_OUT_OF_REACH);
}

struct Referee final : tl::Rules {
    uint32_t refuse = 0;
    uint32_t ignore_count = 0;

    void judge(const TlShot& shot, TlVerdict& verdict, TlTerms& terms) override {
        EXPECT(shot.shooter == 1 && shot.direction.x == 1 && shot.spread == 0.2);
        verdict.refuse = refuse;
        verdict.style = tl::name("riptide");
        terms.extra_damage = 1;
        terms.tag = 77;
        terms.ignore[0] = 2;
        terms.ignore_count = ignore_count;
    }
    bool shows(const TlShot& /*shot*/, uint32_t viewer) override { return viewer != 3; }
};

void the_rules_have_their_say() {
    Match match;
    Referee referee;
    match.shoot(&referee);
    const TlEvent hit = only(match.events, TL_EVENT_KIND_HIT);
    EXPECT(hit.damage == 50 && hit.life == 6 && hit.source.tag == 77 && hit.source.style == tl::name("riptide"));
    EXPECT(only(match.effects[0], TL_EFFECT_KIND_CONFIRM).source.tag == 41 && match.effects[2].empty());
    EXPECT(close_to(only(match.effects[1], TL_EFFECT_KIND_MUZZLE).at.y, 20, 1e-9));

    referee.ignore_count = 1;
    match.shoot(&referee);
    EXPECT(match.events.size() == 1 && match.server.flight_counts()->in_flight == 1);
    EXPECT(only(match.effects[0], TL_EFFECT_KIND_RETRACT).source.tag == 41);

    referee.refuse = 1;
    match.shoot(&referee);
    EXPECT(only(match.events, TL_EVENT_KIND_REFUSED).reason == TL_REASON_GAME);
    EXPECT(only(match.effects[0], TL_EFFECT_KIND_REFUSE).source.tag == 41);
    EXPECT(match.server.client_counts(1)->accepted == 2 && match.server.client_counts(1)->refused == 1);
}

void lives_teams_and_movers() {
    Match match;
    EXPECT(match.server.died(1, match.now - 0.01));
    match.shoot();
    EXPECT(only(match.effects[0], TL_EFFECT_KIND_REFUSE).reason == TL_REASON_DEAD);
    EXPECT(match.server.respawned(1, match.now - 0.01));
    match.shoot();
    EXPECT(close_to(only(match.effects[2], TL_EFFECT_KIND_NEAR_MISS).at.x, 700, 5));

    match.targets[0].team = match.targets[1].team = 4;
    match.play(2);
    match.shoot(nullptr, Rail);
    EXPECT(match.events.size() == 1);

    match.targets[1].team = 0;
    match.targets[1].material = tl::name("steel");
    match.play(2);
    match.shoot();
    const TlEvent strike = only(match.events, TL_EVENT_KIND_STRIKE);
    EXPECT(strike.target == 2 && strike.material == tl::name("steel") && strike.normal.x < -0.99);

    match.targets[0].flags = TL_TARGET_FLAG_RIDING;
    match.targets[0].rides = 2;
    match.play(2);
    match.shoot(nullptr, Rail);
    EXPECT(match.events.size() == 1);
    EXPECT(match.server.leave(3) && match.server.client_counts(3).code() == TL_STATUS_NOT_FOUND);
}

void one_clients_rewind_is_capped() {
    Match match;
    const auto is_clamped = [&](double cap) {
        EXPECT(match.server.limit_rewind(1, cap));
        match.shoot();
        return only(match.events, TL_EVENT_KIND_SHOT).clamped == 1;
    };
    EXPECT(is_clamped(0) && !is_clamped(INFINITY));
    tl::Client& client = match.clients[0];
    EXPECT(client.connection()->unanswered == 0 && *client.trigger(true, forward(Rifle, match.now)) == 1);
    EXPECT(client.connection()->unanswered == 1 && client.shots()[0].number == 2);
}

void a_late_shot_catches_up() {
    tl::Context context = unreal();
    tl::Shooter shooter = *context.create_shooter(7);
    EXPECT(shooter.fire(forward(Rifle)));
    const auto first_head = [&](double catch_up) {
        tl::TracerPool pool = *context.create_pool();
        EXPECT(pool.set_catch_up(catch_up) && pool.show(tl::bytes_of(shooter.shots()[0])));
        EXPECT(pool.trace(0.2, nullptr) && pool.update(TlFrame{0, 0, 0.2, 0, {}, {}}, {}));
        return pool.tracers()[0].head.x;
    };
    EXPECT(close_to(first_head(0.1), 0, 1) && close_to(first_head(0), 2000, 1));
}

void weapons_reload_in_mid_match() {
    Match match;
    EXPECT(match.context.load_weapons("weapon.rifle = { speed = 100, damage = 40 }"));
    const uint32_t stronger = *match.context.find_weapon("rifle");
    EXPECT(stronger == 3 && match.server.give(1, {&stronger, 1}));
    match.play(5);
    match.shoot(nullptr, stronger);
    EXPECT(only(match.events, TL_EVENT_KIND_HIT).damage == 40);
    EXPECT(only(match.effects[1], TL_EFFECT_KIND_IMPACT).source.weapon == stronger);
}

void a_floor_vanishes_under_one_of_two_rockets() {
    tl::Context context = unreal();
    tl::Shooter shooter = *context.create_shooter(7, 100);
    EXPECT(*shooter.trigger(true, forward(Rocket)) == 1 && *shooter.ready_at(Rocket) == 0.1);
    const tl::Bytes shot = tl::bytes_of(shooter.shots()[0]);
    EXPECT(context.read_shot(shot)->number == 100);
    for (const bool vanishes : {false, true}) {
        Floor floor;
        tl::Resolver resolver = *context.create_resolver();
        EXPECT(resolver.record(0, {}) && resolver.fire(shot));
        EXPECT(resolver.record(0.98, {}) && resolver.step(&floor) && resolver.shooter_left(7));
        floor.solid = !vanishes;
        EXPECT(!vanishes || resolver.level_changed({{2100, 50, -480}, {1900, -50, -500}}));
        EXPECT(resolver.record(1.5, {}) && resolver.step(&floor));
        const auto events = resolver.events();
        EXPECT(vanishes ? events.empty() : events.size() == 2 && events[0].material == tl::name("default"));
        EXPECT(vanishes || (events[1].kind == TL_EVENT_KIND_BLAST && resolver.endings()[0].number == 100));
    }
}

void bounds_save_rays_and_change_no_strike() {
    tl::Context context = unreal();
    tl::Shooter shooter = *context.create_shooter(7);
    EXPECT(shooter.fire(forward(Rocket)));
    const auto rays_to_land = [&](TlBounds box) {
        Floor floor;
        floor.box = box;
        tl::Resolver resolver = *context.create_resolver();
        EXPECT(resolver.record(0, {}) && resolver.fire(tl::bytes_of(shooter.shots()[0])));
        EXPECT(resolver.record(1.5, {}) && resolver.step(&floor) && resolver.events().size() == 2);
        EXPECT(close_to(resolver.events()[0].at.x, 2000, 3));
        return resolver.flight_counts()->rays_cast;
    };
    const double endless = INFINITY;
    const uint64_t all = rays_to_land({});
    const uint64_t under_a_ceiling = rays_to_land({{-endless, -endless, -endless}, {endless, endless, -490.5}});
    // Unreal's X is one of the library's axes, flipped.
    EXPECT(under_a_ceiling < all && rays_to_land({{1900, -100, -500}, {2100, 100, -490.5}}) <= under_a_ceiling);
}

void tracers_are_in_the_games_units() {
    tl::Context context = unreal();
    tl::Shooter shooter = *context.create_shooter(7);
    tl::TracerPool pool = *context.create_pool();
    const auto draw = [&](double time) {
        EXPECT(pool.trace(time, nullptr) && pool.update(TlFrame{0, 0, time, 0, {}, {0, 0, 500}}, {}));
        return pool.tracers();
    };
    EXPECT(shooter.fire(forward(Rifle)) && pool.predict(tl::bytes_of(shooter.shots()[0]), 5) && draw(0).size() == 1);
    const TlTracer bullet = draw(0.1)[0];
    EXPECT(close_to(bullet.head.x, 1000, 0.1) && close_to(bullet.head.z, -500, 4) && close_to(bullet.tail.x, 750, 0.1));
    EXPECT(close_to(bullet.velocity.x, 10000, 1) && bullet.own == 1 && bullet.source.tag == 5);
    EXPECT(pool.release(bullet.slot, bullet.generation) && draw(0.2).empty());
    EXPECT(pool.effects()[0].cause == TL_RELEASE_CAUSE_CANCELLED && pool.jump_to(0.1));
    EXPECT(shooter.fire(forward(Rail, 0.1)) && pool.show(tl::bytes_of(shooter.shots()[0])));
    EXPECT(draw(0.1)[0].velocity.x == 1);
}

void a_recorder_gives_its_bytes_once() {
    Match match;
    tl::Recorder recorder = *match.context.create_recorder();
    const std::array<TlVec3, 3> corners{};
    EXPECT(match.server.set_recorder(recorder) && match.clients[0].set_recorder(recorder));
    EXPECT(recorder.name_actor(1, "Ann") && recorder.add_name("visor") && recorder.set_level(0, corners));
    EXPECT(recorder.finish());
    const tl::Bytes bytes = *recorder.take();
    EXPECT(bytes.size() > 16 && std::memcmp(&bytes[1], "Tracerline", 10) == 0 && recorder.take()->empty());
}

// The sample has claims, and a shot that passes.
void the_checks_stand_alone() {
    Match match;
    TlServerSettings settings = match.context.server_defaults();
    settings.max_pellets = 2;
    tl::Resolver resolver = *match.context.create_resolver({}, settings);
    tl::Checks checks = *match.context.create_checks(settings);
    tl::Shooter shooter = *match.context.create_shooter(1);
    EXPECT(match.context.load_weapons("weapon.dart = { speed = 1, damage = 1, max_rewind = 1 }"));
    const uint32_t dart = *match.context.find_weapon("dart");
    EXPECT(checks.join(1, 0) && checks.give(1, {&dart, 1}));
    double now = 1;
    const auto fire_late = [&](double lateness) {
        now += 1;
        EXPECT(resolver.record(now, {match.targets, {&match.body, 1}}) && shooter.fire(forward(dart, now - lateness)));
        const auto checked = checks.fire(resolver, 1, tl::bytes_of(shooter.shots()[0]), now, nullptr);
        EXPECT(checked);
        return *checked;
    };
    EXPECT(fire_late(settings.max_interpolation + 0.3).clamped == 1);
    EXPECT(checks.set_round_trip(1, 0.35));
    const TlChecked explained = fire_late(settings.max_interpolation + 0.3);
    EXPECT(explained.reason == TL_REASON_NONE && explained.clamped == 0);
    EXPECT(checks.died(1, now) && fire_late(0).reason == TL_REASON_DEAD);
    EXPECT(checks.respawned(1, now) && checks.limit_rewind(1, 0.1) && fire_late(0).reason == TL_REASON_OVERLOAD);
    EXPECT(checks.leave(1) && checks.leave(1).code() == TL_STATUS_NOT_FOUND);
    EXPECT(resolver.claim_counts(1) && resolver.claim_counts(1)->made == 0);
}

void a_mistake_is_counted_and_named() {
    Match match;
    match.shoot();
    EXPECT(match.server.warnings().size() == 0 && match.clients[0].warnings().size() == 0);
    match.targets[0].position.z = -170;
    match.play(25);
    match.shoot();
    match.shoot();
    const auto warnings = match.server.warnings();
    EXPECT(warnings.size() == 1 && warnings[0].kind == TL_WARNING_KIND_ORIGIN && warnings[0].count == 2);
    EXPECT(std::strstr(warnings[0].message, "1.70 m") && std::strlen(warnings[0].message) == warnings[0].length);
}

} // namespace

int main() {
    objects_own_their_handles();
    defaults_are_in_the_games_units();
    aiming_aids();
    the_rules_have_their_say();
    lives_teams_and_movers();
    one_clients_rewind_is_capped();
    a_late_shot_catches_up();
    weapons_reload_in_mid_match();
    a_floor_vanishes_under_one_of_two_rockets();
    bounds_save_rays_and_change_no_strike();
    tracers_are_in_the_games_units();
    a_recorder_gives_its_bytes_once();
    the_checks_stand_alone();
    a_mistake_is_counted_and_named();
}
