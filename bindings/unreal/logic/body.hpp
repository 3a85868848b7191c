// A physics asset's shapes as hitboxes. Lengths are in centimetres.
#pragma once

#include <algorithm>
#include <vector>

#include "vectors.hpp"

namespace tracerline::unreal {

// One element of a body setup. Capsules lie along their own Z.
struct Element {
    // The index that `Body::pose` passes to its callback.
    int32_t bone = 0;
    uint32_t zone = 0;
    TlVec3 center{};
    TlQuat rotation{0, 0, 0, 1};
};

class Body {
public:
    static constexpr size_t most_hitboxes = 256;

    void add_sphere(const Element& element, double radius) { add(element, TL_SHAPE_SPHERE, {}, radius); }

    // `span` is between the centres of the two caps.
    void add_capsule(const Element& element, double radius, double span) {
        add(element, TL_SHAPE_CAPSULE, {0, 0, span / 2}, radius);
    }

    // `size` is the whole of each side.
    void add_box(const Element& element, TlVec3 size) { add(element, TL_SHAPE_CUBOID, size * 0.5, 0); }

    // The library has no such shape, so it becomes a row of capsules. They are within 1 cm of it while its radii differ
    // by up to 16 cm.
    void add_tapered_capsule(const Element& element, double top_radius, double bottom_radius, double span) {
        constexpr double tolerance = 1;
        constexpr int most_pieces = 8;
        const double growth = top_radius - bottom_radius;
        int pieces = 1;
        while (pieces < most_pieces && std::abs(growth) / (2 * pieces) > tolerance) {
            pieces++;
        }
        for (int index = 0; index < pieces; index++) {
            const double middle = (index + 0.5) / pieces;
            Element piece = element;
            piece.center = element.center + rotate(element.rotation, {0, 0, (middle - 0.5) * span});
            add_capsule(piece, bottom_radius + growth * middle, span / pieces);
        }
    }

    // Shapes that were added beyond `most_hitboxes`.
    size_t left_out() const { return left_out_; }

    // Moves the hitboxes. `transform_of(bone)` is in the component's space, and `scale` is the component's own.
    template <typename TransformOf> void pose(TlVec3 scale, const TransformOf& transform_of) {
        hitboxes_.clear();
        for (const Part& part : parts_) {
            const Transform bone = transform_of(part.bone);
            TlHitbox hitbox = scaled(part.hitbox, bone.scale);
            hitbox.center = bone.position + rotate(bone.rotation, hitbox.center);
            hitbox.rotation = compose(bone.rotation, hitbox.rotation);
            hitboxes_.push_back(scaled(hitbox, scale));
        }
    }

    // As they were last posed, from the component's position and rotation.
    Span<const TlHitbox> hitboxes() const { return hitboxes_; }

private:
    struct Part {
        int32_t bone;
        TlHitbox hitbox;
    };

    void add(const Element& element, uint32_t shape, TlVec3 half, double radius) {
        if (parts_.size() == most_hitboxes) {
            left_out_++;
            return;
        }
        parts_.push_back({element.bone, {shape, element.zone, element.center, half, element.rotation, radius}});
    }

    // A shape keeps its kind under an uneven scale: a round one takes the least scale across it.
    static TlHitbox scaled(TlHitbox hitbox, TlVec3 scale) {
        if (scale.x == 1 && scale.y == 1 && scale.z == 1) {
            return hitbox;
        }
        const auto stretch = [&](TlVec3 axis) { return length(rotate(hitbox.rotation, axis) * scale); };
        const TlVec3 own{stretch({1, 0, 0}), stretch({0, 1, 0}), stretch({0, 0, 1})};
        const double across = std::min(own.x, own.y);
        hitbox.center = hitbox.center * scale;
        hitbox.half = hitbox.half * own;
        hitbox.radius *= hitbox.shape == TL_SHAPE_SPHERE ? std::min(across, own.z) : across;
        return hitbox;
    }

    std::vector<Part> parts_;
    std::vector<TlHitbox> hitboxes_;
    size_t left_out_ = 0;
};

} // namespace tracerline::unreal
