// A third-person match in the shape of a Gameplay Ability System game, with shots carried by its own replication.
//
// The shooter fires at a wall, at a window, at the running host, and at the wall again with a power-up. Its fifth shot
// is one more than the server's ammunition allows. The program prints what each machine showed, and checks it. Further
// matches try a mesh that is drawn in the wrong place, and a client that sends its shot twice.
#include <array>
#include <functional>

#include "fire_ability.hpp"

namespace {

enum Player : uint32_t { Shooter = 1, Watcher, Host };

constexpr double tick_length = 1.0 / 60;
// In ticks: the way to or from the server, and how far a client's view is behind it.
constexpr int latency = 3;
constexpr int view_lag = latency + 6;

World level() {
    World world;
    world.walls = {{2000, -900, -300, "concrete"}, {1500, 600, 1000, "glass"}};
    world.characters = {{Shooter, {0, 0, 88}}, {Watcher, {-500, 900, 88}}, {Host, {1000, -600, 88}, {0, 400, 0}}};
    world.character(Shooter).ammo = 4;
    return world;
}

struct Match {
    ProjectileSubsystem shooter{level(), false};
    ProjectileSubsystem watcher{level(), false};
    ProjectileSubsystem host{level(), true};
    FireAbility predicted_ability{shooter, Shooter};
    FireAbility server_ability{host, Shooter};
    // Stands for RPCs: each runs on the other machine when its tick comes.
    std::multimap<int, std::function<void()>> in_transit;
    int tick = 0;
    // What a changed client might do to its target data.
    int copies_sent = 1;
    bool sends_claims = true;

    Match() { server_ability.grant(0, 2 * latency * tick_length); }

    void send(std::function<void()> call) { in_transit.emplace(tick + latency, std::move(call)); }
    double view_time() const { return (tick - view_lag) * tick_length; }

    void fire_at(PredictionKey key, Vector point) {
        const Vector camera = shooter.world.character(Shooter).location(view_time()) + Character::camera_offset;
        predicted_ability.activate(key, view_time(), unit(point - camera));
    }

    void send_target_data(TargetData data) {
        if (!sends_claims) {
            data.claims.clear();
        }
        for (int copy = 0; copy < copies_sent; copy++) {
            send([this, data] {
                const bool accepted = server_ability.server_receive(data, tick * tick_length);
                if (!data.shot.empty()) {
                    send([this, key = data.key, accepted] { predicted_ability.resolve(key, accepted); });
                }
            });
        }
    }

    void five_shots() {
        const Vector wall{2000, -600, 150};
        switch (tick) {
        case 30: fire_at(101, wall); break;
        case 60: fire_at(102, {1500, 800, 150}); break;
        // At what is on screen. By the time that the server hears of it, the host has run 80 cm further.
        case 90: fire_at(103, shooter.world.character(Host).location(view_time())); break;
        case 110: shooter.world.character(Shooter).riptide = host.world.character(Shooter).riptide = true; break;
        case 120: fire_at(104, wall); break;
        case 150: fire_at(105, {1500, 800, 150}); break;
        default: break;
        }
    }

    // At the back of the running host, as it is drawn. It runs 13 cm more while the bullet flies.
    void graze_the_host() {
        if (tick == 90) {
            const Vector behind{0, -12, 0};
            fire_at(101, shooter.world.character(Host).location(view_time()) + behind);
        }
    }

    void play(void (Match::*script)()) {
        for (; tick < 210; tick++) {
            play_tick(script);
        }
    }

    void play_tick(void (Match::*script)()) {
        const bool is_network_update = tick % 2 == 0;
        while (!in_transit.empty() && in_transit.begin()->first <= tick) {
            in_transit.extract(in_transit.begin()).mapped()();
        }
        host.tick_server(tick * tick_length);
        if (is_network_update) {
            const ShotBatch batch = host.flush_batch();
            batch.execute(host.pool);
            send([this, batch] {
                batch.execute(shooter.pool);
                batch.execute(watcher.pool);
            });
        }
        (this->*script)();
        shooter.tick_view(view_time());
        if (const auto data = predicted_ability.take_target_data(view_time(), is_network_update)) {
            send_target_data(*data);
        }
        watcher.tick_view(view_time());
        host.tick_view(tick * tick_length);
    }
};

std::string summary(ProjectileSubsystem& machine) {
    const PoolManager& bullets = machine.bullets;
    std::string text = std::to_string(bullets.flashes) + " flashes, " + std::to_string(bullets.activations) +
                       " bullets, " + std::to_string(bullets.active()) + " still active, host's health " +
                       std::to_string(std::lround(machine.world.character(Host).health)) + ";";
    for (const auto& [cue, key] : bullets.played) {
        text += " " + cue.substr(cue.rfind('.') + 1) + (key == 0 ? "" : "#" + std::to_string(key));
    }
    return text;
}

bool shows(const char* who, ProjectileSubsystem& machine, const char* expected) {
    const std::string seen = summary(machine);
    std::printf("%-8s %s\n", who, seen.c_str());
    if (seen != expected) {
        std::printf("expected %s\n", expected);
    }
    return seen == expected;
}

bool graze_leaves(const char* what, Match& match, double health) {
    // The shooter's screen has the host 20 cm behind where the server had it.
    match.shooter.world.character(Host).mesh_error = {0, -20, 0};
    match.play(&Match::graze_the_host);
    const double left = match.host.world.character(Host).health;
    std::printf("a graze, %s: host's health %g, expected %g\n", what, left, health);
    return left == health && match.host.world.character(Shooter).ammo == 3;
}

bool a_graze_counts_once_and_only_if_it_is_claimed() {
    Match honest;
    Match silent;
    Match repeating;
    silent.sends_claims = false;
    repeating.copies_sent = 2;
    return graze_leaves("claimed", honest, 75) && graze_leaves("not claimed", silent, 100) &&
           graze_leaves("sent twice", repeating, 75);
}

} // namespace

int main() {
    Match match;
    match.play(&Match::five_shots);
    // Health is not replicated here, which shows that only the server deals damage.
    const std::array<bool, 4> right{
        shows("shooter", match.shooter,
              "5 flashes, 5 bullets, 0 still active, host's health 100; "
              "Default#101 Glass#102 Player#103 Riptide#104 Riptide#105 retracted#105"),
        shows("watcher", match.watcher,
              "4 flashes, 4 bullets, 0 still active, host's health 100; Default Glass Player Riptide"),
        shows("host", match.host,
              "4 flashes, 4 bullets, 0 still active, host's health 75; Default Glass Player Riptide"),
        a_graze_counts_once_and_only_if_it_is_claimed(),
    };
    return std::find(right.begin(), right.end(), false) == right.end() ? EXIT_SUCCESS : EXIT_FAILURE;
}
