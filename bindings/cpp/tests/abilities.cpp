// Changes to flights over the link, in Unreal's units and axes. Player 1 stands at the origin, and actor 2 is 20 m
// ahead.
#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include <tracerline.hpp>

#include "../../c/check.h"

namespace tl = tracerline;

namespace {

enum Weapon : uint32_t { Missile, Bolt, Bomb, Mine };

bool same(TlVec3 a, TlVec3 b) { return close_to(a.x, b.x, 2) && close_to(a.y, b.y, 2) && close_to(a.z, b.z, 2); }

struct Game final : tl::Rules {
    Game() {
        EXPECT(context.set_space(tl::unreal_space));
        EXPECT(context.load_weapons(R"(
        weapon.missile = { speed = 20, damage = 60, homing = { turn = 180 } }
        weapon.bolt = { speed = 20, damage = 30, lifetime = 3 }
        [weapon.bomb]
        speed = 20
        damage = 0
        on_target = "stick"
        remote = true
        splash = { radius = 3, damage = 9 }
        [weapon.mine]
        speed = 1
        damage = 0
        proximity = { radius = 2 })"));
        server = *context.create_server();
        TlClientSettings settings = context.client_defaults();
        settings.kill_cam = 5;
        client = *context.create_client(settings);
        const uint32_t held[] = {Missile, Bolt, Bomb};
        EXPECT(server.join(1) && server.give(1, held));
        for (uint32_t id = 1; id <= 3; id++) {
            targets[id - 1].id = id;
            targets[id - 1].hitbox_count = id < 3 ? 1 : 0;
        }
        targets[1].position.x = 2000;
        targets[2].position.x = 1000;
        play(3);
    }

    void judge(const TlShot& shot, TlVerdict& /*verdict*/, TlTerms& terms) override {
        judged = shot;
        terms.team = team;
    }

    void meet(const TlEncounter& encounter, TlDecision& decision, TlChange& change) override {
        if (on_meet) {
            on_meet(encounter, decision, change);
        }
    }

    void play(int ticks) {
        TlHitbox body{};
        body.radius = 50;
        const tl::Poses poses{targets, {&body, 1}};
        for (; ticks > 0; ticks--) {
            TlFrame frame{};
            frame.view_time = now += 0.02;
            for (const TlPacket& packet : client.send()) {
                EXPECT(server.receive(1, tl::bytes_of(packet)));
            }
            EXPECT(server.record(now, poses) && server.step(now, nullptr, this));
            for (const TlEvent& event : server.events()) {
                events.push_back(event);
            }
            for (const TlPacket& packet : server.send()) {
                EXPECT(client.receive(tl::bytes_of(packet)));
            }
            EXPECT(client.trace(now, nullptr) && client.update(frame, poses));
            for (const TlEffect& effect : client.effects()) {
                effects.push_back(effect);
            }
        }
    }

    void shoot(Weapon weapon, TlVec3 direction = {1, 0, 0}, TlFire fire = {}) {
        fire.weapon = weapon;
        fire.time = now;
        fire.direction = direction;
        EXPECT(*client.fire(fire) == 1);
    }

    template <typename T, typename Kind> static T only(const std::vector<T>& all, Kind kind) {
        const auto matches = [&](const T& one) { return one.kind == kind; };
        EXPECT(std::count_if(all.begin(), all.end(), matches) == 1);
        return *std::find_if(all.begin(), all.end(), matches);
    }
    TlEvent only(TlEventKind kind) const { return only(events, kind); }
    TlEffect only(TlEffectKind kind) const { return only(effects, kind); }

    tl::Context context;
    tl::Server server;
    tl::Client client;
    std::array<TlTarget, 3> targets{};
    std::function<void(const TlEncounter&, TlDecision&, TlChange&)> on_meet;
    std::vector<TlEvent> events;
    std::vector<TlEffect> effects;
    TlShot judged{};
    uint32_t team = 0;
    double now = 0;
};

void a_missile_homes_by_each_kind_of_lock() {
    for (const TlLock lock : {TL_LOCK_TARGET, TL_LOCK_STEERED, TL_LOCK_NONE}) {
        Game game;
        TlFire fire{};
        fire.lock = lock;
        fire.lock_target = 2;
        game.shoot(Missile, {1, 0, 0.5}, fire);
        if (lock == TL_LOCK_STEERED) {
            EXPECT(game.client.steer(1, 0, {2000, 0, 0}));
        }
        game.play(5);
        if (lock == TL_LOCK_NONE) {
            TlChange steer{};
            steer.kind = TL_CHANGE_KIND_STEER;
            steer.point = {2000, 0, 0};
            EXPECT(game.server.change(1, 0, TL_ALL_PELLETS, game.now, steer));
        }
        game.play(90);
        EXPECT(game.judged.lock == lock && game.only(TL_EVENT_KIND_HIT).target == 2);
        EXPECT(game.only(TL_EFFECT_KIND_ACTIVATE).owner == 1 && game.only(TL_EFFECT_KIND_CONFIRM).damage == 60);
    }
}

void a_bomb_sticks_and_is_detonated() {
    Game game;
    game.shoot(Bomb);
    game.play(60);
    game.targets[1].position.y = 100;
    game.play(5);
    const TlProjectile bomb = (*game.server.projectiles_at(game.now))[0];
    EXPECT(bomb.carrier == 2 && same(bomb.position, {1950, 100, 0}));
    EXPECT(game.server.projectiles_near({1950, 100, 40}, 50, game.now)->size() == 1);
    EXPECT(game.server.projectiles_near({1950, 100, 60}, 50, game.now)->empty());
    EXPECT(game.server.projectiles_within({{1900, 90, -10}, {2000, 110, 10}}, game.now)->size() == 1);
    EXPECT(game.server.projectiles_within({{1900, -10, 90}, {2000, 10, 110}}, game.now)->empty());
    EXPECT(game.client.detonate(1, 0, game.now));
    game.play(20);
    EXPECT(same(game.only(TL_EVENT_KIND_BLAST).at, bomb.position));
    EXPECT(same(game.only(TL_EFFECT_KIND_BLAST).at, bomb.position));
    EXPECT(game.server.projectiles_of(1, 0, game.now)->empty());
}

void a_fuse_shortens_a_flight() {
    Game game;
    TlFire fire{};
    fire.fuse = 0.5;
    game.shoot(Bomb, {0, 1, 0}, fire);
    game.play(40);
    EXPECT(close_to(game.judged.fuse, 0.5, 1e-3) && same(game.only(TL_EVENT_KIND_BLAST).at, {0, 1000, 0}));
    EXPECT(game.context.weapon_info(Bomb)->remote == 1 && game.context.weapon_info(Missile)->homing_turn == 180);
    EXPECT(game.context.weapon_info(Mine)->proximity_radius == 200);
}

void a_deflect_takes_the_credit() {
    Game game;
    game.on_meet = [](const TlEncounter& encounter, TlDecision& /*decision*/, TlChange& change) {
        if (encounter.target == 2) {
            EXPECT(same(encounter.at, {1950, 0, 0}) && same(encounter.velocity, {2000, 0, 0}));
            change.kind = TL_CHANGE_KIND_RELAUNCH;
            change.velocity = {-3000, 0, 0};
            change.has_owner = change.has_weapon = 1;
            change.owner_id = 2;
            change.weapon_id = Missile;
        }
    };
    game.shoot(Bolt);
    game.play(120);
    const TlEvent changed = game.only(TL_EVENT_KIND_CHANGED);
    const TlEvent hit = game.only(TL_EVENT_KIND_HIT);
    EXPECT(changed.changed == TL_CHANGE_OUTCOME_RELAUNCHED && same(changed.velocity, {-3000, 0, 0}));
    EXPECT(hit.target == 1 && hit.owner == 2 && hit.damage == 60);
}

void a_barrier_passes_its_own_team() {
    Game game;
    game.targets[2].material = tl::name("barrier");
    game.targets[2].hitbox_count = 1;
    game.on_meet = [](const TlEncounter& encounter, TlDecision& decision, TlChange& /*change*/) {
        decision.pass = encounter.material == tl::name("barrier") && encounter.team == 5 ? 1 : 0;
    };
    for (const uint32_t team : {4U, 5U}) {
        game.team = team;
        game.shoot(Bolt);
        game.play(60);
    }
    EXPECT(game.only(TL_EVENT_KIND_STRIKE).source.number == 0 && game.only(TL_EVENT_KIND_HIT).source.number == 1);
}

void a_kill_cam_shows_a_hit_again() {
    Game game;
    game.shoot(Bolt);
    game.play(100);
    tl::TracerPool again = *game.client.kill_cam(0);
    std::vector<TlEffect> shown;
    for (TlFrame frame{}; frame.view_time < 2; frame.view_time += 0.02) {
        EXPECT(again.trace(frame.view_time, nullptr) && again.update(frame, {}));
        const tl::Span<const TlEffect> effects = again.effects();
        shown.insert(shown.end(), effects.begin(), effects.end());
    }
    EXPECT(same(Game::only(shown, TL_EFFECT_KIND_IMPACT).at, {1950, 0, 0}));
    EXPECT(game.context.create_client()->kill_cam(0).code() == TL_STATUS_NOT_ALLOWED);
}

} // namespace

int main() {
    a_kill_cam_shows_a_hit_again();
    a_missile_homes_by_each_kind_of_lock();
    a_bomb_sticks_and_is_detonated();
    a_fuse_shortens_a_flight();
    a_deflect_takes_the_credit();
    a_barrier_passes_its_own_team();
}
