// Part of tracerline.hpp: the way to the C API, and the methods that several of its classes share.
#ifndef TRACERLINE_DETAIL_HPP
#define TRACERLINE_DETAIL_HPP

#include <memory>
#include <type_traits>
#include <utility>

#include "types.hpp"

namespace tracerline::detail {

template <typename T> T sized(T value) {
    value.size = sizeof(T);
    return value;
}

// A struct that may be left out, as the C API takes it.
template <typename T> class Optional {
public:
    Optional() = default;
    Optional(const T& value) : value_(sized(value)) {}
    const T* get() const { return value_.size == 0 ? nullptr : &value_; }

private:
    T value_{};
};

inline Optional<TlLevel> to_c(Level* level) {
    const auto cast = [](void* user, const TlRay* rays, TlRayHit* hits, size_t count) noexcept {
        static_cast<Level*>(user)->cast({rays, count}, {hits, count});
    };
    if (level == nullptr) {
        return {};
    }
    return TlLevel{0, sizeof(TlRay), sizeof(TlRayHit), cast, level, level->bounds()};
}

inline Optional<TlRules> to_c(Rules* rules) {
    const auto judge = [](void* user, const TlShot* shot, TlVerdict* verdict, TlTerms* terms) noexcept {
        static_cast<Rules*>(user)->judge(*shot, *verdict, *terms);
    };
    const auto shows = [](void* user, const TlShot* shot, uint32_t viewer) noexcept -> uint32_t {
        return static_cast<Rules*>(user)->shows(*shot, viewer) ? 1 : 0;
    };
    const auto meet = [](void* user, const TlEncounter* encounter, TlDecision* decision, TlChange* change) noexcept {
        static_cast<Rules*>(user)->meet(*encounter, *decision, *change);
    };
    return rules == nullptr ? Optional<TlRules>() : TlRules{0, 0, judge, shows, rules, meet};
}

inline Optional<TlPoses> to_c(const Poses& poses) {
    return TlPoses{0,
                   sizeof(TlTarget),
                   sizeof(TlHitbox),
                   static_cast<uint32_t>(poses.targets.size()),
                   static_cast<uint32_t>(poses.hitboxes.size()),
                   poses.targets.data(),
                   poses.hitboxes.data()};
}

struct AcceptAll {
    bool operator()(const TlPose& /*pose*/) const { return true; }
};

template <typename Accepts> Optional<TlFilter> filter_of(Accepts& accepts) {
    const auto ask = [](void* user, const TlPose* pose) noexcept -> uint32_t {
        return (*static_cast<Accepts*>(user))(*pose) ? 1 : 0;
    };
    return TlFilter{0, 0, ask, &accepts};
}

// Owns one handle. It can be moved, which leaves it empty, but not copied.
class Object {
public:
    Object() = default;
    Object(std::shared_ptr<TlContext> context, TlHandle handle) : context_(std::move(context)), handle_(handle) {}
    Object(const Object&) = delete;
    Object(Object&& other) noexcept : context_(std::move(other.context_)), handle_(std::exchange(other.handle_, 0)) {}
    Object& operator=(Object other) noexcept {
        std::swap(context_, other.context_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Object() {
        if (handle_ != 0) {
            tl_destroy(context_.get(), handle_);
        }
    }

    // For calls to the C API.
    TlHandle handle() const { return handle_; }

protected:
    template <typename Function, typename... Arguments> Status call(Function function, Arguments... arguments) const {
        const TlStatus code = function(context_.get(), handle_, arguments...);
        return code == TL_STATUS_OK ? Status() : Status(code, tl_message(context_.get(), handle_));
    }

    // For a function whose last argument is its result.
    template <typename T, typename... Arguments> Result<T> ask(Arguments... arguments) const {
        T value{};
        if constexpr (std::is_class_v<T>) {
            value = sized(value);
        }
        Status status = call(arguments..., &value);
        return {std::move(status), value};
    }

    template <typename T, typename... Arguments> Result<Span<const T>> list(Arguments... arguments) const {
        const T* first = nullptr;
        size_t count = 0;
        Status status = call(arguments..., sizeof(T), &first, &count);
        return {std::move(status), {first, count}};
    }

    // For a function that gives a new handle of the same context.
    template <typename T, typename... Arguments> Result<T> make(Arguments... arguments) const {
        TlHandle made = 0;
        Status status = call(arguments..., &made);
        return {std::move(status), T(context_, made)};
    }

    template <typename Function> Result<Bytes> take_bytes(Function function) const {
        const uint8_t* bytes = nullptr;
        size_t length = 0;
        Status status = call(function, &bytes, &length);
        return {std::move(status), {bytes, length}};
    }

private:
    std::shared_ptr<TlContext> context_;
    TlHandle handle_ = 0;
};

// What a server, a resolver, a client and a pool can all do.
class Flights : public Object {
public:
    using Object::Object;

    Status level_changed(const TlBounds& bounds) { return call(tl_level_changed, bounds); }
    Span<const TlWarning> warnings() { return *list<TlWarning>(tl_warnings); }
    Result<TlEnvironment> environment() const { return ask<TlEnvironment>(tl_environment); }
    Result<Span<const TlArcPoint>> arc(const TlFire& fire, Level* level) {
        return list<TlArcPoint>(tl_arc, Optional(fire).get(), to_c(level).get());
    }
    Result<TlArcPoint> down_range(const TlFire& fire, double distance) const {
        return ask<TlArcPoint>(tl_down_range, Optional(fire).get(), distance);
    }
    Result<TlSolution> aim(const TlFire& fire, TlVec3 target, TlVec3 velocity = {}, bool lob = false) const {
        return ask<TlSolution>(tl_aim, Optional(fire).get(), target, velocity, lob);
    }
};

// Adds what a client and a shooter can both do.
template <typename Base> class Firing : public Base {
public:
    using Base::Base;

    // Both give the number of shots that were fired.
    Result<uint32_t> fire(const TlFire& aim) { return this->template ask<uint32_t>(tl_fire, Optional(aim).get()); }
    Result<uint32_t> trigger(bool down, const TlFire& aim) {
        return this->template ask<uint32_t>(tl_trigger, down, Optional(aim).get());
    }
    Span<const TlShot> shots() { return *this->template list<TlShot>(tl_shots); }
    Result<double> ready_at(uint32_t weapon) const { return this->template ask<double>(tl_ready_at, weapon); }
};

// Adds what a server, a resolver and a history can all do. `accepts` takes a TlPose, and is false to leave it out.
template <typename Base> class Rewinding : public Base {
public:
    using Base::Base;

    Status record(double time, const Poses& poses) { return this->call(tl_record, time, to_c(poses).get()); }
    Result<RecordedTimes> recorded_times() const {
        RecordedTimes times;
        Status status = this->call(tl_recorded_times, &times.oldest, &times.newest);
        return {std::move(status), times};
    }
    Result<TlPose> pose_at(uint32_t target, double time) const {
        Result<TlPose> pose = this->template ask<TlPose>(tl_pose_at, target, time);
        pose->id = pose ? pose->id : TL_NO_ACTOR;
        return pose;
    }
    Result<Span<const TlPose>> poses_at(double time) { return this->template list<TlPose>(tl_poses_at, time); }
    Result<Span<const TlHitbox>> hitboxes_at(uint32_t target, double time) {
        return this->template list<TlHitbox>(tl_hitboxes_at, target, time);
    }
    // After a miss or a failure, the `target` is TL_NO_ACTOR.
    template <typename Accepts = AcceptAll>
    Result<TlTargetHit> cast_ray(const TlRay& ray, double radius, double time, Accepts accepts = {}) const {
        Result<TlTargetHit> hit = this->template ask<TlTargetHit>(tl_cast_ray, ray.origin, ray.direction, ray.length,
                                                                  radius, time, filter_of(accepts).get());
        hit->target = hit ? hit->target : TL_NO_ACTOR;
        return hit;
    }
    template <typename Accepts = AcceptAll>
    Result<Span<const TlNearTarget>> targets_near(TlVec3 point, double radius, double time, Accepts accepts = {}) {
        return this->template list<TlNearTarget>(tl_targets_near, point, radius, time, filter_of(accepts).get());
    }
};

} // namespace tracerline::detail

#endif
