// The view time of a client whose other characters are drawn by Unreal's character movement.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <tracerline.hpp>

namespace tracerline::unreal {

// A simulated proxy's capsule jumps to each update and then runs on, and only its mesh's offset is eased away. So this
// time runs on with each frame, and only its error is eased. A ViewClock would wait at the newest stamp instead.
class ProxyClock {
public:
    // The default of NetworkSimulatedSmoothLocationTime.
    static constexpr double smoothing = 0.1;
    // In a stall the time runs on for so long, and a greater lateness is jumped.
    static constexpr double longest_guess = 0.25;

    // Takes the server's time from a packet. Any order will do.
    void observe(double stamp) {
        if (!newest_ || stamp > *newest_) {
            newest_ = stamp;
            newest_shown_at_.reset();
        }
    }

    // Nothing until the first stamp. The time never goes back.
    std::optional<ViewTime> advance(double local_time) {
        if (!newest_) {
            return std::nullopt;
        }
        if (!newest_shown_at_) {
            newest_shown_at_ = local_time;
        }
        const double wanted = *newest_ + std::min(local_time - *newest_shown_at_, longest_guess);
        const double elapsed = std::max(local_time - local_time_, 0.0);
        local_time_ = local_time;
        if (!time_) {
            time_ = wanted;
            return ViewTime{wanted, false};
        }
        const double run_on = *time_ + elapsed;
        const bool jumped = wanted - run_on > longest_guess;
        const double eased = run_on + (wanted - run_on) * std::min(elapsed / smoothing, 1.0);
        time_ = jumped ? wanted : std::max(eased, *time_);
        return ViewTime{*time_, jumped};
    }

private:
    std::optional<double> newest_;
    std::optional<double> newest_shown_at_;
    std::optional<double> time_;
    double local_time_ = 0;
};

} // namespace tracerline::unreal
