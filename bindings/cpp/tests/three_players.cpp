// The three-player case as an Unreal game would hold it: centimetres, X forward, Y right, Z up.
// Each machine has a context of its own, as in an editor that plays several clients.
#include <array>
#include <deque>
#include <fstream>
#include <vector>

#include <tracerline.hpp>

#include "../../c/check.h"

namespace tl = tracerline;

namespace {

const Axes axes{[](TlVec3 at) {
                    return TlVec3{at.y / 100, at.z / 100, -at.x / 100};
                },
                [](TlVec3 along) {
                    return TlVec3{along.y, along.z, -along.x};
                }};

// A glass wall, 20 m ahead.
struct Wall final : tl::Level {
    void cast(tl::Span<const TlRay> rays, tl::Span<TlRayHit> hits) override {
        for (size_t index = 0; index < rays.size(); index++) {
            const double distance = (2000 - rays[index].origin.x) / rays[index].direction.x;
            if (distance >= 0 && distance <= rays[index].length) {
                hits[index] = {1, tl::name("glass"), distance, {-1, 0, 0}, 7};
            }
        }
    }
};

class Wire {
public:
    void post(int due, const TlPacket& packet) {
        letters_.push_back({due, {packet.bytes, packet.bytes + packet.length}});
    }

    template <typename Receive> void deliver(int tick, Receive receive) {
        for (; !letters_.empty() && letters_.front().first <= tick; letters_.pop_front()) {
            EXPECT(receive(letters_.front().second));
        }
    }

private:
    std::deque<std::pair<int, std::vector<uint8_t>>> letters_;
};

struct Player {
    uint32_t id;
    // Ticks that a packet takes each way, and that the view is behind the server.
    int delay;
    int behind;
    tl::Client client{};
    Wire up{};
    Wire down{};
};

tl::Context machine(const std::string& weapons) {
    tl::Context context;
    EXPECT(context.set_space(tl::unreal_space));
    EXPECT(context.load_weapons(weapons));
    return context;
}

void client_frame(Player& player, int tick, uint32_t rifle, const tl::Poses& poses) {
    Wall wall;
    tl::Client& client = player.client;
    const int viewer = static_cast<int>(player.id);
    const int number = tick - player.behind;
    TlFrame frame{};
    frame.view_time = number / 60.0;
    player.down.deliver(tick, [&](tl::Bytes packet) { return client.receive(packet); });
    if (player.id == 1 && (number == 30 || number == 150)) {
        TlFire fire{};
        fire.weapon = rifle;
        fire.time = frame.view_time;
        fire.direction = number == 30 ? TlVec3{0, 3000, 0} : TlVec3{2000, 300, 200};
        fire.tag = static_cast<uint64_t>(number);
        EXPECT(*client.fire(fire) == 1);
    }
    EXPECT(client.trace(frame.view_time, &wall));
    EXPECT(client.update(frame, poses));
    for (const TlEffect& effect : client.effects()) {
        print_effect(viewer, number, &effect, axes);
    }
    for (const TlTracer& tracer : client.tracers()) {
        print_tracer(viewer, number, &tracer, axes);
    }
    if (tick == 130 || tick == 180) {
        const TlPoolCounts counts = *client.pool_counts();
        print_pool(viewer, number, &counts);
    }
    for (const TlPacket& packet : client.send()) {
        player.up.post(tick + player.delay, packet);
    }
}

} // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 2);
    std::ifstream file(argv[1]);
    std::string weapons;
    std::getline(file, weapons, '\0');

    TlHitbox body{};
    body.zone = tl::name("body");
    body.radius = 50;
    std::array<TlTarget, 3> targets{};
    targets[1].position = {-1000, 1000, 0};
    targets[2].position = {0, 3000, 0};
    const tl::Poses poses{targets, {&body, 1}};

    tl::Context host = machine(weapons);
    const uint32_t rifle = *host.find_weapon("rifle");
    tl::Server server = *host.create_server();
    std::array<Player, 3> players{Player{1, 3, 9}, Player{2, 2, 8}, Player{3, 0, 0}};
    for (Player& player : players) {
        targets[player.id - 1].id = player.id;
        targets[player.id - 1].hitbox_count = 1;
        player.client = *(player.id == 3 ? host : machine(weapons)).create_client();
        EXPECT(server.join(player.id) && server.give(player.id, {&rifle, 1}));
    }

    Wall wall;
    for (int tick = -60; tick <= 180; tick++) {
        for (Player& player : players) {
            player.up.deliver(tick, [&](tl::Bytes packet) { return server.receive(player.id, packet); });
        }
        EXPECT(server.record(tick / 60.0, poses) && server.step(tick / 60.0, &wall));
        for (const TlEvent& event : server.events()) {
            print_event(&event, axes);
        }
        for (const TlPacket& packet : server.send()) {
            Player& player = players[packet.client - 1];
            player.down.post(tick + player.delay, packet);
        }
        for (Player& player : players) {
            client_frame(player, tick, rifle, poses);
        }
    }
}
