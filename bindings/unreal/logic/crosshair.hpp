// Aims from the eye at what is under a third-person camera's crosshair. Lengths are in centimetres.
#pragma once

#include <algorithm>

#include "vectors.hpp"

namespace tracerline::unreal {

class Crosshair {
public:
    Crosshair() = default;
    explicit Crosshair(Context& context) : history_(*context.create_history(0)) {}

    // The direction to fire in. `forward` is a unit vector, and `poses` are as they are drawn.
    TlVec3 aim(uint32_t shooter, TlVec3 eye, TlVec3 camera, TlVec3 forward, const Poses& poses, Level& level) {
        constexpr double reach = 100000;
        // Aiming at anything nearer would swing the shot far aside.
        constexpr double nearest = 100;
        if (length(eye - camera) < 1) {
            return forward;
        }
        // What is between the camera and the pawn is behind the gun.
        TlRay ray{camera + forward * (dot(eye - camera, forward) + nearest), forward, reach};
        TlRayHit cover{};
        level.cast({&ray, 1}, {&cover, 1});
        if (cover.hit != 0) {
            ray.length = cover.distance;
        }
        records_++;
        if (history_.record(records_, poses)) {
            const auto others = [&](const TlPose& pose) { return pose.id != shooter; };
            const TlTargetHit hit = *history_.cast_ray(ray, 0, records_, others);
            ray.length = hit.target == TL_NO_ACTOR ? ray.length : hit.distance;
        }
        return ray.origin + forward * ray.length - eye;
    }

private:
    History history_;
    // Stands for the time, since a frame may aim twice.
    double records_ = 0;
};

} // namespace tracerline::unreal
