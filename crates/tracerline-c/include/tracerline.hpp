// Tracerline for C++17: owning types over tracerline.h, with no exceptions and no RTTI.
//
// Each method calls one C function, which tracerline.h documents. Start any struct as `TlFire fire{};`: sizes and
// strides are set here. A context lives until the last object that was made from it is gone.
#ifndef TRACERLINE_HPP
#define TRACERLINE_HPP

#include <memory>
#include <string_view>
#include <utility>

#include "tracerline.h"
#include "tracerline/detail.hpp"
#include "tracerline/types.hpp"

namespace tracerline {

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

class History : public detail::Rewinding<detail::Object> {
public:
    using Rewinding::Rewinding;
};

// What a server and a resolver can both do. A method that gives a bare Span gives an empty one on an empty object.
class Authority : public detail::Rewinding<detail::Flights> {
public:
    using Rewinding::Rewinding;

    Status fire(Bytes shot, detail::Optional<TlTerms> terms = {}) {
        return call(tl_fire_shot, shot.data(), shot.size(), terms.get());
    }
    Status change(uint32_t shooter, uint32_t number, uint32_t pellet, double time, const TlChange& change) {
        return call(tl_change, shooter, number, pellet, time, detail::Optional(change).get());
    }
    Result<Span<const TlProjectile>> projectiles_at(double time) { return list<TlProjectile>(tl_projectiles_at, time); }
    Result<Span<const TlProjectile>> projectiles_of(uint32_t shooter, uint32_t number, double time) {
        return list<TlProjectile>(tl_projectiles_of, shooter, number, time);
    }
    Result<Span<const TlProjectile>> projectiles_near(TlVec3 center, double radius, double time) {
        return list<TlProjectile>(tl_projectiles_near, center, radius, time);
    }
    Result<Span<const TlProjectile>> projectiles_within(const TlBounds& bounds, double time) {
        return list<TlProjectile>(tl_projectiles_within, bounds, time);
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
    Result<uint64_t> refusals(uint32_t client, uint32_t reason) const {
        return ask<uint64_t>(tl_server_refusals, client, reason);
    }
};

class Resolver : public Authority {
public:
    using Authority::Authority;

    Status receive_claims(uint32_t shooter, Bytes claims) {
        return call(tl_resolver_receive_claims, shooter, claims.data(), claims.size());
    }
    Status step(Level* level) { return call(tl_resolver_step, detail::to_c(level).get()); }
    Status step(Level* level, Rules* rules) {
        return call(tl_resolver_step_with, detail::to_c(level).get(), detail::to_c(rules).get());
    }
    Status receive_commands(uint32_t shooter, Bytes commands) {
        return call(tl_resolver_receive_commands, shooter, commands.data(), commands.size());
    }
    Status died(uint32_t actor, double time) { return call(tl_resolver_died, actor, time); }
    Span<const TlShot> children() { return *list<TlShot>(tl_resolver_children); }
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
    Span<const TlWarning> warnings() { return *list<TlWarning>(tl_warnings); }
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
    // Null if that generation of the slot is not drawn.
    const TlTracer* tracer(uint32_t slot, uint32_t generation) {
        const Span<const TlTracer> found = *list<TlTracer>(tl_tracer, slot, generation);
        return found.empty() ? nullptr : found.data();
    }
    Span<const TlEffect> effects() { return *list<TlEffect>(tl_effects); }
    Status release(uint32_t slot, uint32_t generation) { return call(tl_release, slot, generation); }
    Status detonate(uint32_t shooter, uint32_t number, double view_time) {
        return call(tl_detonate, shooter, number, view_time);
    }
    Status steer(uint32_t shooter, uint32_t number, TlVec3 point) { return call(tl_steer, shooter, number, point); }
    Status jump_to(double view_time) { return call(tl_jump_to, view_time); }
    Status set_catch_up(double seconds) { return call(tl_set_catch_up, seconds); }
    Result<TlPoolCounts> pool_counts() const { return ask<TlPoolCounts>(tl_pool_counts); }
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
    Result<Bytes> take_commands() { return take_bytes(tl_pool_take_commands); }
};

class Client : public detail::Firing<Viewer> {
public:
    using Firing::Firing;

    Status set_recorder(const Recorder& recorder) { return call(tl_set_recorder, recorder.handle()); }
    Status receive(Bytes packet) { return call(tl_client_receive, packet.data(), packet.size()); }
    Span<const TlPacket> send() { return *list<TlPacket>(tl_client_send); }
    Result<TlConnection> connection() const { return ask<TlConnection>(tl_client_connection); }
    Status check_weapons() const { return call(tl_client_check_weapons); }
    Result<TracerPool> kill_cam(double from) const { return make<TracerPool>(tl_client_kill_cam, from); }
};

class Shooter : public detail::Firing<detail::Object> {
public:
    using Firing::Firing;

    Result<uint32_t> next_number() const { return ask<uint32_t>(tl_shooter_next_number); }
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
    uint32_t weapon_count() const {
        uint32_t count = 0;
        tl_weapon_count(get(), &count);
        return count;
    }
    Result<TlWeapon> weapon_info(uint32_t weapon) const { return ask<TlWeapon>(tl_weapon_info, weapon); }
    Result<TlShot> read_shot(Bytes shot) const { return ask<TlShot>(tl_shot_read, shot.data(), shot.size()); }
    Result<TlSource> read_ending(Bytes ending) const {
        TlSource source{};
        Status status = call(tl_ending_read, ending.data(), ending.size(), &source);
        return {std::move(status), source};
    }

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
    Result<History> create_history(double seconds) { return create<History>(tl_history_create, seconds); }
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
