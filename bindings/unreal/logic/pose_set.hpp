// One tick's targets. Lengths are in centimetres.
#pragma once

#include <algorithm>
#include <vector>

#include "vectors.hpp"

namespace tracerline::unreal {

class PoseSet {
public:
    void begin(double time) {
        std::swap(targets_, earlier_);
        targets_.clear();
        hitboxes_.clear();
        elapsed_ = time - time_;
        time_ = time;
    }

    // A target that has gone much further than its `speed` explains is taken as teleported.
    void add(TlTarget target, double speed, Span<const TlHitbox> hitboxes) {
        constexpr double longest_correction = 200;
        const auto earlier = place_of(earlier_, target.id);
        if (earlier != earlier_.end() && earlier->id == target.id &&
            length(target.position - earlier->position) > longest_correction + 2 * speed * elapsed_) {
            target.flags |= TL_TARGET_FLAG_TELEPORTED;
        }
        target.first_hitbox = static_cast<uint32_t>(hitboxes_.size());
        target.hitbox_count = static_cast<uint32_t>(hitboxes.size());
        hitboxes_.insert(hitboxes_.end(), hitboxes.begin(), hitboxes.end());

        // A client can hear of a player's new pawn before it hears that the old one has given up the id.
        const auto place = place_of(targets_, target.id);
        if (place == targets_.end() || place->id != target.id) {
            targets_.insert(place, target);
        } else if (target.life > place->life) {
            *place = target;
        }
    }

    Poses poses() const { return {targets_, hitboxes_}; }

private:
    static std::vector<TlTarget>::iterator place_of(std::vector<TlTarget>& targets, uint32_t id) {
        const auto precedes = [](const TlTarget& target, uint32_t wanted) { return target.id < wanted; };
        return std::lower_bound(targets.begin(), targets.end(), id, precedes);
    }

    // Both by rising id.
    std::vector<TlTarget> targets_;
    std::vector<TlTarget> earlier_;
    std::vector<TlHitbox> hitboxes_;
    double time_ = 0;
    double elapsed_ = 0;
};

} // namespace tracerline::unreal
