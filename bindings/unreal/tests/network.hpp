// A server and its clients as Unreal would run them: RPCs that are late, lost or queued, and a runner to shoot at.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <random>
#include <vector>

#include <tracerline/unreal/ability_match.hpp>
#include <tracerline/unreal/link_match.hpp>
#include <tracerline/unreal/pose_set.hpp>

#include "../../c/check.h"

namespace tl = tracerline;
using namespace tracerline::unreal;

enum Weapon : uint32_t { Rifle, Rail, Shotgun, Shard, Bomb };

inline tl::Context unreal_context() {
    tl::Context context;
    EXPECT(context.set_space(tl::unreal_space));
    EXPECT(context.load_weapons(R"(
        [weapon.rifle]
        speed = 300
        damage = 25
        rate = 600
        impacts = { glass = "glass", target = "player" }
        styles.riptide = { default = "riptide" }
        [weapon.rail]
        speed = "instant"
        damage = 90
        [weapon.shotgun]
        speed = 300
        damage = 1
        rate = 1200
        pellets = 12
        spread = 0.1
        [weapon.shard]
        speed = 20
        damage = 0
        lifetime = 0.5
        splash = { radius = 100, damage = 10 }
        zones = { tail = 2.0 }
        [weapon.bomb]
        speed = 10
        damage = 0
        remote = true
        children = "shard")"));
    return context;
}

// A pane of glass across the world at x = 50 m.
struct Glass final : tl::Level {
    void cast(tl::Span<const TlRay> rays, tl::Span<TlRayHit> hits) override {
        for (size_t index = 0; index < rays.size(); index++) {
            const double distance = (5000 - rays[index].origin.x) / rays[index].direction.x;
            if (distance >= 0 && distance <= rays[index].length) {
                hits[index] = {1, tl::name("glass"), distance, {-1, 0, 0}, 0};
            }
        }
    }
};

// The game's say: each shot costs a round, and gets the server's own style and tag.
struct Ammunition final : tl::Rules {
    int rounds = 1000;
    uint32_t style = 0;

    void judge(const TlShot& /*shot*/, TlVerdict& verdict, TlTerms& terms) override {
        verdict.refuse = rounds == 0 ? 1 : 0;
        rounds = std::max(rounds - 1, 0);
        verdict.style = style;
        terms.tag = 77;
    }
};

struct Conditions {
    double one_way = 0.05;
    double loss = 0;
    // How many frames of 1/60 s a server's tick takes.
    int frames_per_tick = 2;
    // Whether player 1 is the server's own.
    bool listen = false;
    bool claims = true;
    // How far each client's smoothed and animated runner is from where the server has it.
    TlVec3 mesh_error{};
    // How much later target data comes than the component's RPCs, which are another actor's.
    double target_data_delay = 0;
};

// Players 1 and 2 stand at the origin and beside it. Actor 3 runs across their view at 30 m.
template <typename Route> class Network {
public:
    static constexpr uint32_t runner = 3;
    static constexpr double frame = 1.0 / 60;
    static constexpr bool has_link = std::is_same_v<Route, LinkMatch>;

    explicit Network(const Conditions& given) : conditions(given) {
        server = start(true, conditions.listen);
        for (uint32_t id = 1; id <= 2; id++) {
            const uint32_t all[] = {Rifle, Rail, Shotgun, Bomb};
            EXPECT(server->new_id() == id && server->join(id, server_time) && server->give(id, all));
            Player& player = players.emplace_back(*this, id);
            player.match = conditions.listen && id == 1 ? server : start(false, true);
        }
        play(1);
    }

    struct Player final : Transport {
        Player(Network& whole, uint32_t own_id) : network(whole), id(own_id) {}

        void to_client(uint32_t client, Channel channel, tl::Bytes message) override {
            network.post(client, Way::Down, channel, message);
        }
        void to_server(Channel channel, tl::Bytes message) override { network.post(id, Way::Up, channel, message); }

        template <typename Matches> int count(const Matches& matches) const {
            return static_cast<int>(std::count_if(effects.begin(), effects.end(), matches));
        }
        int count(TlEffectKind kind) const {
            return count([&](const TlEffect& effect) { return effect.kind == kind; });
        }
        int impacts(const char* cue) const {
            return count(
                [&](const TlEffect& one) { return one.kind == TL_EFFECT_KIND_IMPACT && one.cue == tl::name(cue); });
        }

        Network& network;
        uint32_t id;
        std::shared_ptr<Route> match;
        PoseSet drawn;
        std::vector<TlEffect> effects;
        bool alive = true;
    };

    static TlVec3 runner_at(double time) { return {3000, 600 * (time - 103), 0}; }

    // Player 1 fires at a point relative to where its screen will have the runner when the bullet gets there.
    uint32_t shoot(uint32_t weapon, TlVec3 offset = {}, uint64_t tag = 5, uint32_t style = 0) {
        Route& match = *players[0].match;
        const double flight = weapon == Rail ? 0 : 0.1;
        TlFire fire{};
        fire.weapon = weapon;
        fire.direction = runner_at(*match.view_time() + flight) + conditions.mesh_error + offset;
        fire.tag = tag;
        fire.style = style;
        const tl::Result<uint32_t> fired = match.fire_predicted(Pull::Once, fire);
        EXPECT(fired);
        if constexpr (!has_link) {
            if (*fired > 0 && !loses_target_data) {
                post(1, Way::TargetData, Channel::Reliable, match.shots());
            }
        }
        return *fired;
    }

    void play(double seconds) {
        for (long count = std::lround(seconds / frame); count > 0; count--) {
            now += frame;
            if (++frames_ % conditions.frames_per_tick == 0) {
                tick_server();
            }
            for (Player& player : players) {
                if (player.match != server || frames_ % conditions.frames_per_tick == 0) {
                    draw(player);
                }
            }
        }
    }

    int hits() const {
        const auto is_hit = [](const TlEvent& event) { return event.kind == TL_EVENT_KIND_HIT; };
        return static_cast<int>(std::count_if(events.begin(), events.end(), is_hit));
    }

    Conditions conditions;
    std::shared_ptr<Route> server;
    std::deque<Player> players;
    Ammunition rules;
    std::vector<TlEvent> events;
    double now = 100;
    // The world's time on the server, which is still the last tick's while RPCs are handled.
    double server_time = 100;
    bool is_cut = false;
    bool loses_target_data = false;
    int accepted = 0;
    int reliable_rpcs_up = 0;
    // To player 2.
    size_t bytes_down = 0;
    int most_rpcs_in_a_tick = 0;

private:
    enum class Way { Up, Down, TargetData };

    struct Rpc {
        double arrival;
        uint32_t client;
        Way way;
        Message bytes;
    };

    std::shared_ptr<Route> start(bool has_authority, bool has_view) const {
        const tl::Context context = unreal_context();
        MatchSettings settings(context);
        settings.has_authority = has_authority;
        settings.has_view = has_view;
        settings.server.claims.enabled = conditions.claims ? 1 : 0;
        auto match = std::make_shared<Route>(context, settings);
        EXPECT(match->start());
        return match;
    }

    void post(uint32_t client, Way way, Channel channel, tl::Bytes message) {
        EXPECT(message.size() <= 900);
        reliable_rpcs_up += way == Way::Up && channel == Channel::Reliable ? 1 : 0;
        if (client == 2 && way == Way::Down && channel == Channel::Unreliable) {
            bytes_down += message.size();
            rpcs_in_this_tick_++;
        }
        const double delay = conditions.one_way + (way == Way::TargetData ? conditions.target_data_delay : 0);
        const Rpc rpc{now + delay, client, way, {message.begin(), message.end()}};
        const bool is_lost = is_cut || static_cast<double>(random_() % 1000) < 1000 * conditions.loss;
        if (conditions.listen && client == 1) {
            deliver(rpc);
        } else if (channel == Channel::Reliable || !is_lost) {
            in_transit_.push_back(rpc);
        }
    }

    void deliver(const Rpc& rpc) {
        if (rpc.way == Way::Down) {
            EXPECT(players[rpc.client - 1].match->receive_from_server(rpc.bytes));
        } else if (rpc.way == Way::Up) {
            EXPECT(server->receive_from_client(rpc.client, rpc.bytes));
        } else if constexpr (!has_link) {
            EXPECT(server->receive_shots(rpc.client, rpc.bytes, server_time, &glass_, &rules, [&] { accepted++; }));
        }
    }

    template <typename Wanted> void deliver_due(const Wanted& wanted) {
        const auto waits = [&](const Rpc& rpc) { return rpc.arrival > now + 1e-9 || !wanted(rpc); };
        const auto due = std::stable_partition(in_transit_.begin(), in_transit_.end(), waits);
        std::for_each(due, in_transit_.end(), [&](const Rpc& rpc) { deliver(rpc); });
        in_transit_.erase(due, in_transit_.end());
    }

    static tl::Poses gather(PoseSet& set, double time, TlVec3 error) {
        const TlHitbox head{TL_SHAPE_SPHERE, tl::name("head"), {}, {}, {}, 10};
        set.begin(time);
        for (uint32_t id = 1; id <= 3; id++) {
            TlTarget target{};
            target.id = id;
            target.position = id == runner ? runner_at(time) + error : TlVec3{-200.0 * (id - 1), 0, 0};
            set.add(target, 600, {&head, 1});
        }
        return set.poses();
    }

    void tick_server() {
        deliver_due([](const Rpc& rpc) { return rpc.way != Way::Down; });
        server_time = now;
        for (const Player& player : players) {
            EXPECT(server->describe(player.id, player.alive, 2 * conditions.one_way, now));
        }
        rpcs_in_this_tick_ = 0;
        EXPECT(server->step(now, gather(recorded_, now, {}), &glass_, &rules, players[0]));
        most_rpcs_in_a_tick = std::max(most_rpcs_in_a_tick, rpcs_in_this_tick_);
        events.insert(events.end(), server->events().begin(), server->events().end());
    }

    void draw(Player& player) {
        deliver_due([&](const Rpc& rpc) { return rpc.way == Way::Down && rpc.client == player.id; });
        const bool is_host = player.match == server;
        // A client's world time starts when it has loaded the map.
        const double local_time = is_host ? now : now - 93;
        const double shown = is_host ? now : now - conditions.one_way;
        const tl::Poses poses = gather(player.drawn, shown, conditions.mesh_error);
        EXPECT(player.match->draw(local_time, {}, 0, poses, &glass_, player));
        player.effects.insert(player.effects.end(), player.match->effects().begin(), player.match->effects().end());
    }

    Glass glass_;
    PoseSet recorded_;
    std::vector<Rpc> in_transit_;
    std::mt19937 random_{7};
    int frames_ = 0;
    int rpcs_in_this_tick_ = 0;
};
