// The little arithmetic that the plugin's logic needs.
#pragma once

#include <cmath>

#include <tracerline.hpp>

namespace tracerline::unreal {

inline TlVec3 operator+(TlVec3 a, TlVec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline TlVec3 operator-(TlVec3 a, TlVec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline TlVec3 operator*(TlVec3 a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline TlVec3 operator*(TlVec3 a, TlVec3 scale) { return {a.x * scale.x, a.y * scale.y, a.z * scale.z}; }
inline double dot(TlVec3 a, TlVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(TlVec3 a) { return std::sqrt(dot(a, a)); }
inline TlVec3 cross(TlVec3 a, TlVec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline TlVec3 rotate(TlQuat turn, TlVec3 vector) {
    const TlVec3 axis{turn.x, turn.y, turn.z};
    const TlVec3 twice = cross(axis, vector) * 2;
    return vector + twice * turn.w + cross(axis, twice);
}

// Turns by `inner`, and then by `outer`.
inline TlQuat compose(TlQuat outer, TlQuat inner) {
    const TlVec3 a{outer.x, outer.y, outer.z};
    const TlVec3 b{inner.x, inner.y, inner.z};
    const TlVec3 axis = b * outer.w + a * inner.w + cross(a, b);
    return {axis.x, axis.y, axis.z, outer.w * inner.w - dot(a, b)};
}

// As an FTransform: it scales, then turns, then moves.
struct Transform {
    TlVec3 position{};
    TlQuat rotation{0, 0, 0, 1};
    TlVec3 scale{1, 1, 1};
};

} // namespace tracerline::unreal
