// Whole matches, by both routes.
#include <cstring>

#include "network.hpp"

namespace {

template <typename Route> void shoot_ten(Network<Route>& network, uint32_t weapon, TlVec3 offset = {}) {
    for (int shot = 0; shot < 10; shot++) {
        EXPECT(network.shoot(weapon, offset) == 1);
        network.play(0.2);
    }
    network.play(2);
}

template <typename Route> void every_hit_counts_and_is_seen_once(const Conditions& conditions, uint32_t weapon) {
    Network<Route> network(conditions);
    shoot_ten(network, weapon);
    EXPECT(network.hits() == 10 && network.events.back().source.tag == 77);
    for (const auto& player : network.players) {
        EXPECT(player.count(TL_EFFECT_KIND_MUZZLE) == 10 && player.count(TL_EFFECT_KIND_IMPACT) == 10);
        EXPECT(player.count(TL_EFFECT_KIND_RETRACT) == 0 && player.count(TL_EFFECT_KIND_REFUSE) == 0);
        EXPECT(player.match->viewer().tracers().empty() && player.match->local_id() == player.id);
    }
    const auto is_confirm = [](const TlEffect& effect) {
        return effect.kind == TL_EFFECT_KIND_CONFIRM && effect.source.tag == 5 && effect.target == 3 &&
               effect.zone == tl::name("head") && effect.damage >= 25;
    };
    EXPECT(network.players[0].count(is_confirm) == 10 && network.players[1].count(TL_EFFECT_KIND_CONFIRM) == 0);
}

template <typename Route> void hits_count_however_the_game_is_run() {
    Conditions lossy;
    lossy.loss = 0.05;
    Conditions listen;
    listen.listen = true;
    // As in Play In Editor, where a view is newer than the last tick of a slow server.
    Conditions local;
    local.one_way = 0;
    local.frames_per_tick = 4;
    Conditions overtaken;
    overtaken.target_data_delay = 0.1;
    for (const Conditions& conditions : {Conditions{}, lossy, listen, local, overtaken}) {
        every_hit_counts_and_is_seen_once<Route>(conditions, Rifle);
        every_hit_counts_and_is_seen_once<Route>(conditions, Rail);
    }
}

template <typename Route> void claims_keep_what_smoothing_would_lose() {
    Conditions conditions;
    conditions.mesh_error = {0, 40, 12};
    every_hit_counts_and_is_seen_once<Route>(conditions, Rifle);
    conditions.claims = false;
    Network<Route> unclaimed(conditions);
    shoot_ten(unclaimed, Rifle);
    EXPECT(unclaimed.hits() == 0 && unclaimed.players[0].impacts("glass") == 10);
}

template <typename Route> void cues_follow_the_material_and_the_servers_style() {
    Network<Route> network({});
    shoot_ten(network, Rifle, {0, 0, 200});
    network.rules.style = tl::name("riptide");
    shoot_ten(network, Rifle, {0, 0, 200});
    EXPECT(network.players[1].impacts("glass") == 10 && network.players[1].impacts("riptide") == 10);
}

template <typename Route> void a_refused_shot_is_withdrawn() {
    Network<Route> network({});
    const auto refused_for = [&](TlReason reason, uint64_t tag) {
        return network.players[0].count([&](const TlEffect& effect) {
            return effect.kind == TL_EFFECT_KIND_REFUSE && effect.reason == reason && effect.source.tag == tag;
        });
    };
    network.rules.rounds = 0;
    EXPECT(network.shoot(Rail, {}, 8) == 1);
    network.play(1);
    EXPECT(refused_for(TL_REASON_GAME, 8) == 1 && network.players[0].count(TL_EFFECT_KIND_RETRACT) == 1);

    network.rules.rounds = 5;
    network.players[0].alive = false;
    network.play(1);
    EXPECT(network.shoot(Rail, {}, 9) == 1);
    network.play(1);
    EXPECT(refused_for(TL_REASON_DEAD, 9) == 1 && network.hits() == 0 && network.players[1].effects.empty());

    network.players[0].alive = true;
    network.play(0.5);
    EXPECT(network.shoot(Rail) == 1);
    network.play(1);
    EXPECT(network.hits() == 1 && network.rules.rounds == 4);
}

// 64 bots with shotguns make more news than the connection's share has room for.
template <typename Route> void a_crowd_stays_within_the_connections_rate() {
    Network<Route> network({});
    network.bytes_down = 0;
    TlFire fire{};
    fire.weapon = Shotgun;
    uint32_t fired = 0;
    for (int tick = 0; tick < 60; tick++) {
        fire.origin = Network<Route>::runner_at(network.server_time) - TlVec3{100, 0, 0};
        fire.direction = {1, 0, 0};
        for (uint32_t bot = 10; bot < 74; bot++) {
            fired += *network.server->fire_trusted(bot, Pull::Held, fire, {});
        }
        network.play(1.0 / 30);
    }
    EXPECT(fired == 64 * 40 && network.hits() > 20000);
    EXPECT(network.most_rpcs_in_a_tick == 2 && network.bytes_down <= 2 * 54000 && network.bytes_down > 54000);
    EXPECT(network.players[1].count(TL_EFFECT_KIND_MUZZLE) > 100);

    network.play(4);
    network.players[1].effects.clear();
    EXPECT(network.shoot(Rail, {0, 0, 200}) == 1);
    network.play(1);
    EXPECT(network.players[1].count(TL_EFFECT_KIND_IMPACT) == 1);
}

template <typename Route> void limbs_are_needed_only_while_own_shots_may_fly() {
    Network<Route> network({});
    EXPECT(!network.players[0].match->needs_limbs() && network.shoot(Rifle) == 1 && network.shoot(Rifle) == 0);
    network.play(0.5);
    EXPECT(network.players[0].match->needs_limbs() && !network.players[1].match->needs_limbs());
    network.play(network.server->context().weapon_info(Rifle)->lifetime);
    EXPECT(!network.players[0].match->needs_limbs());
}

template <typename Route> void a_detonated_bombs_child_is_seen_and_credited() {
    Network<Route> network({});
    EXPECT(network.shoot(Bomb, {0, 0, 2000}) == 1);
    network.play(0.5);
    EXPECT(network.players[0].match->detonate_predicted(Rifle).code() == TL_STATUS_NOT_ALLOWED);
    EXPECT(network.players[0].match->detonate_predicted(Bomb));
    network.play(1.5);
    const auto is_childs = [](TlEffectKind kind, uint32_t owner) {
        return [=](const TlEffect& one) {
            return one.kind == kind && one.source.shooter == TL_CHILDREN && one.owner == owner;
        };
    };
    for (const auto& player : network.players) {
        EXPECT(player.count(is_childs(TL_EFFECT_KIND_BLAST, 1)) == 1 && player.count(TL_EFFECT_KIND_MUZZLE) == 1);
    }
    EXPECT(network.hits() > 0 && network.players[0].count(is_childs(TL_EFFECT_KIND_CONFIRM, TL_NO_ACTOR)) > 0);

    TlFire fire{};
    fire.weapon = Bomb;
    fire.direction = {0, 0, 1};
    EXPECT(*network.server->fire_trusted(9, Pull::Once, fire, {}) == 1);
    network.play(0.5);
    EXPECT(network.server->detonate_trusted(9, Bomb));
    network.play(1.5);
    EXPECT(network.players[1].count(is_childs(TL_EFFECT_KIND_BLAST, 9)) == 1);
}

template <typename Route> void a_warning_is_given_once() {
    Network<Route> network({});
    TlFire fire{};
    fire.weapon = Shard;
    fire.direction = {0, 0, 1};
    EXPECT(*network.server->fire_trusted(9, Pull::Once, fire, {}) == 1);
    int logged = 0;
    for (int tick = 0; tick < 3; tick++) {
        network.play(0.1);
        network.server->take_warnings(
            [&](const char* message) { logged += std::strstr(message, "tail") != nullptr ? 1 : 0; });
    }
    EXPECT(logged == 1);
}

template <typename Route> void bad_input_is_named() {
    const tl::Context context = unreal_context();
    MatchSettings settings(context);
    settings.sends_per_second = 0;
    EXPECT(std::strstr(Route(context, settings).start().message(), "send") != nullptr);
    settings.sends_per_second = 30;
    settings.client.capacity = 0;
    EXPECT(std::strstr(Route(context, settings).start().message(), "capacity") != nullptr);

    Route unconnected(context, MatchSettings(context));
    EXPECT(unconnected.start() && *unconnected.fire_predicted(Pull::Once, {}) == 0);
    EXPECT(*unconnected.fire_trusted(1, Pull::Once, {}, {}) == 0 && unconnected.local_id() == TL_NO_ACTOR);

    Network<Route> network({});
    EXPECT(network.server->fire_trusted(9, Pull::Once, {}, {}).code() == TL_STATUS_INVALID);
    EXPECT(network.server->leave(9).code() == TL_STATUS_NOT_FOUND);
    std::mt19937 random(3);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        Message noise(1 + random() % 40);
        std::generate(noise.begin(), noise.end(), [&] { return static_cast<uint8_t>(random()); });
        if (round % 2 == 0) {
            const Message body = std::exchange(noise, {});
            append(noise, static_cast<ItemKind>(random() % 8), body);
        }
        refused += network.server->receive_from_client(2, noise) ? 0 : 1;
        refused += network.players[1].match->receive_from_server(noise) ? 0 : 1;
    }
    EXPECT(refused > 2000 && network.server->leave(2));
}

void a_rejected_ability_withdraws_its_shots() {
    Network<AbilityMatch> network({});
    auto& shooter = network.players[0];
    network.loses_target_data = true;
    EXPECT(network.shoot(Rail, {}, 8) == 1);
    network.play(0.05);
    shooter.match->reject(8);
    shooter.match->reject(8);
    network.play(0.5);
    EXPECT(shooter.count(TL_EFFECT_KIND_REFUSE) == 1 && shooter.count(TL_EFFECT_KIND_RETRACT) == 1);

    network.loses_target_data = false;
    shoot_ten(network, Rifle);
    EXPECT(network.accepted == 10 && network.hits() == 10);
}

void shots_are_taken_only_as_target_data() {
    Network<AbilityMatch> network({});
    network.loses_target_data = true;
    EXPECT(network.shoot(Rail) == 1);
    const tl::Bytes shots = network.players[0].match->shots();
    EXPECT(network.server->receive_from_client(1, shots).code() == TL_STATUS_MALFORMED);
    EXPECT(!network.server->receive_shots(2, shots, network.now, nullptr, nullptr, [] { EXPECT(false); }));
    network.play(1);
    EXPECT(network.hits() == 0);
}

void reliable_rpcs_stop_when_idle_and_in_a_stall() {
    Network<AbilityMatch> network({});
    EXPECT(network.reliable_rpcs_up == 0 && network.shoot(Rifle) == 1);
    network.play(5);
    EXPECT(network.reliable_rpcs_up >= 45 && network.reliable_rpcs_up <= 48);

    network.reliable_rpcs_up = 0;
    network.is_cut = true;
    EXPECT(network.shoot(Rifle) == 1);
    network.play(20);
    EXPECT(network.reliable_rpcs_up < 15);
}

void packets_follow_the_budget() {
    MatchSettings settings(unreal_context());
    EXPECT(settings.packets_per_send() == 2 && settings.server.claims.enabled == 1);
    settings.bytes_per_second = 1e7;
    EXPECT(settings.packets_per_send() == 8);
    settings.bytes_per_second = 0;
    EXPECT(settings.packets_per_send() == 1);

    for (const int ticks_per_second : {30, 45, 144}) {
        Cadence cadence;
        int sends = 0;
        for (int tick = 0; tick < 10 * ticks_per_second; tick++) {
            sends += cadence.is_due(static_cast<double>(tick) / ticks_per_second, 30) ? 1 : 0;
        }
        EXPECT(sends >= 300 && sends <= 301);
    }
}

template <typename Route> void both_routes() {
    hits_count_however_the_game_is_run<Route>();
    claims_keep_what_smoothing_would_lose<Route>();
    cues_follow_the_material_and_the_servers_style<Route>();
    a_refused_shot_is_withdrawn<Route>();
    a_crowd_stays_within_the_connections_rate<Route>();
    limbs_are_needed_only_while_own_shots_may_fly<Route>();
    a_detonated_bombs_child_is_seen_and_credited<Route>();
    a_warning_is_given_once<Route>();
    bad_input_is_named<Route>();
}

} // namespace

int main() {
    both_routes<LinkMatch>();
    both_routes<AbilityMatch>();
    a_rejected_ability_withdraws_its_shots();
    shots_are_taken_only_as_target_data();
    reliable_rpcs_stop_when_idle_and_in_a_stall();
    packets_follow_the_budget();
}
