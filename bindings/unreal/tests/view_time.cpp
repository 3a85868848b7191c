// Measures recipes for the view time against a model of how character movement draws a simulated proxy.
#include <algorithm>
#include <random>
#include <vector>

#include <tracerline/unreal/proxy_clock.hpp>

#include "../../c/check.h"

namespace tl = tracerline;
using tl::unreal::ProxyClock;

namespace {

constexpr double speed = 600;
constexpr double seconds = 60;

struct Update {
    double arrival;
    double server_time;
};

struct Conditions {
    int frames_per_second;
    double jitter;
    double loss;
};

// Sent 30 times a second, over 75 ms. One that is overtaken is dropped, as Unreal drops it.
std::vector<Update> updates(const Conditions& conditions, uint32_t seed) {
    std::mt19937 random(seed);
    const auto fraction = [&] { return static_cast<double>(random()) / 4294967296.0; };
    std::vector<Update> arrived;
    for (int tick = 0; tick < 30 * seconds; tick++) {
        const Update update{tick / 30.0 + 0.075 + conditions.jitter * fraction(), tick / 30.0};
        if (fraction() >= conditions.loss && (arrived.empty() || update.arrival > arrived.back().arrival)) {
            arrived.push_back(update);
        }
    }
    return arrived;
}

// The capsule jumps to each update, and otherwise runs on. The mesh stays put in a jump, and its offset then decays.
struct Proxy {
    double capsule = 0;
    double offset = 0;

    double draw(double frame, const Update* update) {
        capsule += speed * frame;
        if (update != nullptr) {
            offset += capsule - speed * update->server_time;
            capsule = speed * update->server_time;
        }
        offset *= std::exp(-frame / 0.1);
        return capsule + offset;
    }
};

// Gives the newest update that has arrived since the last call.
struct Inbox {
    std::vector<Update> all;
    size_t next = 0;

    const Update* take(double now) {
        const Update* newest = nullptr;
        while (next < all.size() && all[next].arrival <= now) {
            newest = &all[next++];
        }
        return newest;
    }
};

// The mean distance, in centimetres, from the drawn runner to where the server had it at each recipe's time.
struct Errors {
    double running_on = 0;
    double eased_whole = 0;
    double view_clock = 0;
};

// The stamps are in other packets than the movement, so each has its own jitter and loss.
Errors measure(const Conditions& conditions) {
    Inbox movement{updates(conditions, 1)};
    Inbox stamps{updates(conditions, 2)};
    Proxy proxy;
    ProxyClock clock;
    tl::ViewClock view_clock = *tl::Context().create_clock(0);
    double newest = 0;
    double eased = 0;
    Errors errors;
    const double frame = 1.0 / conditions.frames_per_second;
    const int warm_up = 2 * conditions.frames_per_second;
    const int counted = static_cast<int>(seconds - 3) * conditions.frames_per_second;
    for (int index = 0; index < warm_up + counted; index++) {
        const double now = index * frame;
        const double drawn = proxy.draw(frame, movement.take(now));
        if (const Update* stamp = stamps.take(now)) {
            newest = stamp->server_time;
            clock.observe(newest);
            EXPECT(view_clock.observe(now, newest));
        }
        eased += (newest - eased) * (1 - std::exp(-frame / 0.1));
        const auto running_on = clock.advance(now);
        const double waiting = view_clock.advance(now)->time;
        if (index >= warm_up) {
            EXPECT(running_on && !running_on->jumped);
            errors.running_on += std::abs(drawn - speed * running_on->time) / counted;
            errors.eased_whole += std::abs(drawn - speed * eased) / counted;
            errors.view_clock += std::abs(drawn - speed * waiting) / counted;
        }
    }
    return errors;
}

void the_clock_follows_a_runner() {
    puts("| frames a second | jitter | loss | eased whole | `ViewClock`, no delay | runs on, then eased |");
    for (const Conditions& conditions : {Conditions{60, 0, 0}, {60, 0.03, 0.05}, {144, 0, 0}, {144, 0.03, 0.05}}) {
        const Errors errors = measure(conditions);
        printf("| %d | %.0f ms | %.0f %% | %.1f cm | %.1f cm | %.1f cm |\n", conditions.frames_per_second,
               1000 * conditions.jitter, 100 * conditions.loss, errors.eased_whole, errors.view_clock,
               errors.running_on);
        EXPECT(errors.running_on < 4 && errors.running_on < errors.view_clock && errors.eased_whole > 40);
    }
}

void the_clock_waits_in_a_stall_and_then_jumps() {
    ProxyClock clock;
    EXPECT(!clock.advance(0));
    clock.observe(500);
    double time = clock.advance(1)->time;
    EXPECT(time == 500);
    for (int frame = 1; frame <= 180; frame++) {
        clock.observe(499);
        const tl::ViewTime view = *clock.advance(1 + frame / 60.0);
        EXPECT(view.time >= time && view.time < 500.36 && !view.jumped);
        time = view.time;
    }
    // The server had only hitched.
    clock.observe(500.1);
    EXPECT(clock.advance(4.02)->time == time);
    clock.observe(503);
    const tl::ViewTime view = *clock.advance(4.04);
    EXPECT(view.jumped && view.time == 503);
}

} // namespace

int main() {
    the_clock_follows_a_runner();
    the_clock_waits_in_a_stall_and_then_jumps();
}
