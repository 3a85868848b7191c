// Tracerline for C++17: owning types over tracerline.h, with no exceptions and no RTTI.
//
// Each method calls one C function, which tracerline.h documents. Start any struct as `TlFire fire{};`: sizes and
// strides are set here. A context lives until the last object that was made from it is gone.
#ifndef TRACERLINE_HPP
#define TRACERLINE_HPP

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tracerline.h"

namespace tracerline {

// The same as tl_name, at compile time, so that a cue can be the label of a case.
constexpr uint32_t name(std::string_view text) {
    uint32_t hash = 0x811c9dc5U;
    for (const char letter : text) {
        hash = (hash ^ static_cast<uint8_t>(letter)) * 0x01000193U;
    }
    return hash;
}

inline constexpr TlSpace unreal_space{sizeof(TlSpace), TL_AXIS_PLUS_Y, TL_AXIS_PLUS_Z, TL_AXIS_PLUS_X, 100.0};

// A view of an array. It owns nothing.
template <typename T> class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* first, size_t count) : first_(first), count_(count) {}
    template <typename Container, typename First = decltype(std::data(std::declval<const Container&>())),
              typename = std::enable_if_t<std::is_convertible_v<First, T*>>>
    constexpr Span(const Container& all) : first_(std::data(all)), count_(std::size(all)) {}

    constexpr T* data() const { return first_; }
    constexpr size_t size() const { return count_; }
    constexpr bool empty() const { return count_ == 0; }
    constexpr T* begin() const { return first_; }
    constexpr T* end() const { return first_ + count_; }
    constexpr T& operator[](size_t index) const { return first_[index]; }

private:
    T* first_ = nullptr;
    size_t count_ = 0;
};

using Bytes = Span<const uint8_t>;

// The bytes of a TlPacket, a TlShot, a TlChecked or a TlEnding.
template <typename T> constexpr Bytes bytes_of(const T& carrier) { return {carrier.bytes, carrier.length}; }

// True if the call worked.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(TlStatus code, const char* message) : code_(code), message_(message) {}

    explicit operator bool() const { return code_ == TL_STATUS_OK; }
    TlStatus code() const { return code_; }
    const char* message() const { return message_.c_str(); }

private:
    TlStatus code_ = TL_STATUS_OK;
    std::string message_;
};

// A status and a value. After a failure the value is empty, and safe to use: an empty object's calls all fail.
template <typename T> class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    T value_;
};

// The engine's answer to rays. Where a call takes one, null is open space.
class Level {
public:
    virtual ~Level() = default;
    virtual void cast(Span<const TlRay> rays, Span<TlRayHit> hits) = 0;
    // A box that holds all cover, or all zeros if the game knows none.
    virtual TlBounds bounds() const { return {}; }
};

// The game's say in a server's step, or in the checks.
class Rules {
public:
    virtual ~Rules() = default;
    virtual void judge(const TlShot& /*shot*/, TlVerdict& /*verdict*/, TlTerms& /*terms*/) {}
    virtual bool shows(const TlShot& /*shot*/, uint32_t /*viewer*/) { return true; }
};

struct Poses {
    Span<const TlTarget> targets;
    Span<const TlHitbox> hitboxes;
};

struct ViewTime {
    double time = 0;
    bool jumped = false;
};

namespace detail {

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
    return rules == nullptr ? Optional<TlRules>() : TlRules{0, 0, judge, shows, rules};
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

} // namespace detail

class Recorder : public detail::Object {
public:
    using Object::Object;

    Status name_actor(uint32_t actor, const char* name) { return call(tl_recorder_name_actor, actor, name); }
    Status add_name(const char* name) { return call(tl_recorder_add_name, name); }
    Status set_level(uint32_t part, Span<const TlVec3> corners) {
        return call(tl_recorder_set_level, part, corners.data(), corners.size());
    }
    Status finish() { return call(tl_recorder_finish); }
    Result<Bytes> take() { return take_bytes(tl_recorder_take); }
};

// What a server and a resolver can both do. A method that gives a bare Span gives an empty one on an empty object.
class Authority : public detail::Flights {
public:
    using Flights::Flights;

    Status record(double time, const Poses& poses) { return call(tl_record, time, detail::to_c(poses).get()); }
    Status fire(Bytes shot, detail::Optional<TlTerms> terms = {}) {
        return call(tl_fire_shot, shot.data(), shot.size(), terms.get());
    }
    Span<const TlEvent> events() { return *list<TlEvent>(tl_events); }
    Result<TlFlightCounts> flight_counts() const { return ask<TlFlightCounts>(tl_flight_counts); }
    Result<TlClaimCounts> claim_counts(uint32_t shooter) const { return ask<TlClaimCounts>(tl_claim_counts, shooter); }
};

class Server : public Authority {
public:
    using Authority::Authority;

    Status set_recorder(const Recorder& recorder) { return call(tl_set_recorder, recorder.handle()); }
    Status join(uint32_t client) { return call(tl_server_join, client); }
    Status leave(uint32_t client) { return call(tl_server_leave, client); }
    Status give(uint32_t client, Span<const uint32_t> weapons) {
        return call(tl_server_give, client, weapons.data(), weapons.size());
    }
    Status died(uint32_t client, double time) { return call(tl_server_died, client, time); }
    Status respawned(uint32_t client, double time) { return call(tl_server_respawned, client, time); }
    Status limit_rewind(uint32_t client, double seconds) { return call(tl_server_limit_rewind, client, seconds); }
    Status receive(uint32_t client, Bytes packet) {
        return call(tl_server_receive, client, packet.data(), packet.size());
    }
    Status step(double now, Level* level, Rules* rules = nullptr) {
        return call(tl_server_step, now, detail::to_c(level).get(), detail::to_c(rules).get());
    }
    Span<const TlPacket> send() { return *list<TlPacket>(tl_server_send); }
    Result<TlClientCounts> client_counts(uint32_t client) const {
        return ask<TlClientCounts>(tl_server_client_counts, client);
    }
};

class Resolver : public Authority {
public:
    using Authority::Authority;

    Status receive_claims(uint32_t shooter, Bytes claims) {
        return call(tl_resolver_receive_claims, shooter, claims.data(), claims.size());
    }
    Status step(Level* level) { return call(tl_resolver_step, detail::to_c(level).get()); }
    Span<const TlEnding> endings() { return *list<TlEnding>(tl_resolver_endings); }
    Status shooter_left(uint32_t shooter) { return call(tl_resolver_shooter_left, shooter); }
};

class Checks : public detail::Object {
public:
    using Object::Object;

    Status join(uint32_t client, double now) { return call(tl_checks_join, client, now); }
    Status leave(uint32_t client) { return call(tl_checks_leave, client); }
    Status give(uint32_t client, Span<const uint32_t> weapons) {
        return call(tl_checks_give, client, weapons.data(), weapons.size());
    }
    Status died(uint32_t client, double time) { return call(tl_checks_died, client, time); }
    Status respawned(uint32_t client, double time) { return call(tl_checks_respawned, client, time); }
    Status limit_rewind(uint32_t client, double seconds) { return call(tl_checks_limit_rewind, client, seconds); }
    Status set_round_trip(uint32_t client, double seconds) { return call(tl_checks_set_round_trip, client, seconds); }
    // The shot was fired if the result is true and its `reason` is TL_REASON_NONE.
    Result<TlChecked> fire(Resolver& resolver, uint32_t client, Bytes shot, double now, Level* level,
                           Rules* rules = nullptr) {
        return ask<TlChecked>(tl_checks_fire, resolver.handle(), client, shot.data(), shot.size(), now,
                              detail::to_c(level).get(), detail::to_c(rules).get());
    }
};

// What a client and a pool can both do.
class Viewer : public detail::Flights {
public:
    using Flights::Flights;

    Status trace(double view_time, Level* level) { return call(tl_trace, view_time, detail::to_c(level).get()); }
    Status update(const TlFrame& frame, const Poses& poses) {
        return call(tl_update, detail::Optional(frame).get(), detail::to_c(poses).get());
    }
    Span<const TlTracer> tracers() { return *list<TlTracer>(tl_tracers); }
    Span<const TlEffect> effects() { return *list<TlEffect>(tl_effects); }
    Status release(uint32_t slot, uint32_t generation) { return call(tl_release, slot, generation); }
    Status jump_to(double view_time) { return call(tl_jump_to, view_time); }
    Status set_catch_up(double seconds) { return call(tl_set_catch_up, seconds); }
    Result<TlPoolCounts> pool_counts() const { return ask<TlPoolCounts>(tl_pool_counts); }
};

class Client : public detail::Firing<Viewer> {
public:
    using Firing::Firing;

    Status set_recorder(const Recorder& recorder) { return call(tl_set_recorder, recorder.handle()); }
    Status receive(Bytes packet) { return call(tl_client_receive, packet.data(), packet.size()); }
    Span<const TlPacket> send() { return *list<TlPacket>(tl_client_send); }
    Result<TlConnection> connection() const { return ask<TlConnection>(tl_client_connection); }
    Status check_weapons() const { return call(tl_client_check_weapons); }
};

class TracerPool : public Viewer {
public:
    using Viewer::Viewer;

    Status predict(Bytes shot, uint64_t tag) { return call(tl_pool_predict, shot.data(), shot.size(), tag); }
    Status show(Bytes shot, bool in_air = false) { return call(tl_pool_show, shot.data(), shot.size(), in_air); }
    Status end(Bytes ending) { return call(tl_pool_end, ending.data(), ending.size()); }
    Status cancel(uint32_t shooter, uint32_t number) { return call(tl_pool_cancel, shooter, number); }
    Status settle(double time) { return call(tl_pool_settle, time); }
    Result<Bytes> take_claims() { return take_bytes(tl_pool_take_claims); }
};

class Shooter : public detail::Firing<detail::Object> {
public:
    using Firing::Firing;
};

class ViewClock : public detail::Object {
public:
    using Object::Object;

    Status observe(double local_time, double server_time) { return call(tl_clock_observe, local_time, server_time); }
    Result<ViewTime> advance(double local_time) {
        double time = 0;
        uint32_t jumped = 0;
        Status status = call(tl_clock_advance, local_time, &time, &jumped);
        return {std::move(status), {time, jumped != 0}};
    }
};

// Units and axes, and the weapon table. Copies share one context.
class Context {
public:
    Context() : context_(tl_context_create(), [](TlContext* context) { tl_context_destroy(&context); }) {}

    // For calls to the C API.
    TlContext* get() const { return context_.get(); }

    Status set_space(const TlSpace& space) { return call(tl_set_space, detail::Optional(space).get()); }
    Status load_weapons(Bytes file) { return call(tl_weapons_load, file.data(), file.size()); }
    Status load_weapons(std::string_view file) {
        return call(tl_weapons_load, reinterpret_cast<const uint8_t*>(file.data()), file.size());
    }
    Result<uint32_t> find_weapon(const char* weapon_name) const {
        uint32_t weapon = UINT32_MAX;
        Status status = call(tl_weapon_find, weapon_name, &weapon);
        return {std::move(status), weapon};
    }
    Result<TlWeapon> weapon_info(uint32_t weapon) const { return ask<TlWeapon>(tl_weapon_info, weapon); }
    Result<TlShot> read_shot(Bytes shot) const { return ask<TlShot>(tl_shot_read, shot.data(), shot.size()); }

    TlEnvironment environment_defaults() const { return *ask<TlEnvironment>(tl_environment_defaults); }
    TlServerSettings server_defaults() const { return *ask<TlServerSettings>(tl_server_defaults); }
    TlClientSettings client_defaults() const { return *ask<TlClientSettings>(tl_client_defaults); }

    // Pass {} for the default environment or settings.
    Result<Server> create_server(detail::Optional<TlEnvironment> environment = {},
                                 detail::Optional<TlServerSettings> settings = {}) {
        return create<Server>(tl_server_create, environment.get(), settings.get());
    }
    Result<Resolver> create_resolver(detail::Optional<TlEnvironment> environment = {},
                                     detail::Optional<TlServerSettings> settings = {}) {
        return create<Resolver>(tl_resolver_create, environment.get(), settings.get());
    }
    Result<Checks> create_checks(detail::Optional<TlServerSettings> settings = {}) {
        return create<Checks>(tl_checks_create, settings.get());
    }
    Result<Client> create_client(detail::Optional<TlClientSettings> settings = {}) {
        return create<Client>(tl_client_create, settings.get());
    }
    Result<TracerPool> create_pool(detail::Optional<TlEnvironment> environment = {},
                                   detail::Optional<TlClientSettings> settings = {}) {
        return create<TracerPool>(tl_pool_create, environment.get(), settings.get());
    }
    Result<Shooter> create_shooter(uint32_t actor, uint32_t first_number = 0) {
        return create<Shooter>(tl_shooter_create, actor, first_number);
    }
    Result<ViewClock> create_clock(double delay) { return create<ViewClock>(tl_clock_create, delay); }
    Result<Recorder> create_recorder() { return create<Recorder>(tl_recorder_create); }

private:
    template <typename Function, typename... Arguments> Status call(Function function, Arguments... arguments) const {
        const TlStatus code = function(get(), arguments...);
        return code == TL_STATUS_OK ? Status() : Status(code, tl_message(get(), 0));
    }

    template <typename T, typename... Arguments> Result<T> ask(Arguments... arguments) const {
        T value = detail::sized(T{});
        Status status = call(arguments..., &value);
        return {std::move(status), value};
    }

    template <typename T, typename... Arguments> Result<T> create(Arguments... arguments) {
        TlHandle handle = 0;
        Status status = call(arguments..., &handle);
        return {std::move(status), T(context_, handle)};
    }

    std::shared_ptr<TlContext> context_;
};

} // namespace tracerline

#endif
