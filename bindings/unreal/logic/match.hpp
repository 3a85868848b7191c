// One machine's side of a match, by either route over the network. Lengths are in centimetres.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "proxy_clock.hpp"

namespace tracerline::unreal {

enum class Channel { Unreliable, Reliable };

// The four RPCs of a player's component. On a listen server they may call straight back into the match.
class Transport {
public:
    virtual ~Transport() = default;
    virtual void to_client(uint32_t client, Channel channel, Bytes message) = 0;
    virtual void to_server(Channel channel, Bytes message) = 0;
};

// One pull of a trigger, or the state of an automatic weapon's in this frame.
enum class Pull { Once, Held, Released };

struct MatchSettings {
    // Iris keeps only the newest 10 unreliable RPCs of an object.
    static constexpr uint32_t most_packets_per_send = 8;

    explicit MatchSettings(const Context& context)
        : environment(context.environment_defaults()), server(context.server_defaults()),
          client(context.client_defaults()) {
        server.claims.enabled = 1;
        // A view that runs on with its frames is as new as the server's clock, which an RPC finds up to a tick old.
        server.future_tolerance = 0.1;
    }

    uint32_t packets_per_send() const {
        const double packets = bytes_per_second / sends_per_second / server.max_packet_bytes;
        return static_cast<uint32_t>(std::clamp(packets, 1.0, double{most_packets_per_send}));
    }

    bool has_authority = true;
    bool has_view = true;
    TlEnvironment environment;
    // Its `max_packets_out` is replaced by `packets_per_send`, and the client takes its `claims`.
    TlServerSettings server;
    TlClientSettings client;
    double sends_per_second = 30;
    // The most for each client. Unreal drops unreliable RPCs on a connection that is over its rate.
    double bytes_per_second = 54000;
};

// Falls due at a steady rate, on ticks of any length.
class Cadence {
public:
    bool is_due(double now, double rate) {
        constexpr double rounding = 1e-4;
        if (now + rounding < next_) {
            return false;
        }
        next_ = std::max(next_ + 1 / rate, now);
        return true;
    }

private:
    double next_ = -std::numeric_limits<double>::infinity();
};

class Match {
public:
    Match(Context context, const MatchSettings& settings) : context_(std::move(context)), settings_(settings) {}
    virtual ~Match() = default;

    // Makes the library's objects. After a failure every other call fails too.
    Status start() {
        if (!(settings_.sends_per_second >= 1 && settings_.bytes_per_second >= 0)) {
            return {TL_STATUS_INVALID, "there must be at least 1 send a second, and no less than 0 bytes"};
        }
        settings_.server.max_packets_out = settings_.packets_per_send();
        settings_.client.claims = settings_.server.claims;
        return create();
    }

    Context& context() { return context_; }
    const MatchSettings& settings() const { return settings_; }
    // Each is empty on a machine without that half.
    virtual Authority& authority() = 0;
    virtual Viewer& viewer() = 0;

    // Calls `log` with the message of each kind of the library's warnings that it has not been called with before.
    template <typename Log> void take_warnings(const Log& log) {
        const auto take = [&](Span<const TlWarning> warnings) {
            for (const TlWarning& warning : warnings) {
                if (std::find(warned_of_.begin(), warned_of_.end(), warning.kind) == warned_of_.end()) {
                    warned_of_.push_back(warning.kind);
                    log(warning.message);
                }
            }
        };
        if (settings_.has_authority) {
            take(authority().warnings());
            take(warnings_of_checks());
        }
        if (settings_.has_view) {
            take(viewer().warnings());
        }
    }

    // The server's half.

    // Ids start at 1, and none is given twice.
    uint32_t new_id() { return ++last_id_; }
    uint32_t next_life(uint32_t actor) { return ++lives_[actor]; }
    // For an actor that is gone. Its shots in flight live on.
    void forget(uint32_t actor) {
        lives_.erase(actor);
        shooters_.erase(actor);
    }

    virtual Status join(uint32_t client, double now) = 0;
    virtual Status leave(uint32_t client) = 0;
    virtual Status give(uint32_t client, Span<const uint32_t> weapons) = 0;
    // Call it each tick for each client.
    virtual Status describe(uint32_t client, bool alive, double round_trip, double now) = 0;
    virtual Status receive_from_client(uint32_t client, Bytes message) = 0;

    // For the server's own shooters. It sets the time, and gives the number of shots.
    Result<uint32_t> fire_trusted(uint32_t actor, Pull pull, TlFire fire, const TlTerms& terms) {
        if (!recorded_) {
            return {Status(), 0};
        }
        Shooter& shooter = shooters_[actor];
        if (shooter.handle() == 0) {
            shooter = *context_.create_shooter(actor);
        }
        fire.time = *recorded_;
        Result<uint32_t> fired = pull_trigger(shooter, pull, fire);
        for (const TlShot& shot : shooter.shots()) {
            if (Status launched = launch(bytes_of(shot), terms); !launched) {
                return {std::move(launched), 0};
            }
        }
        return fired;
    }

    // Bursts the pellets of a `remote` weapon that one of the server's own shooters has in flight.
    Status detonate_trusted(uint32_t actor, uint32_t weapon) {
        TlChange burst{};
        burst.kind = TL_CHANGE_KIND_BURST;
        const double now = recorded_.value_or(0);
        Status status = check_remote(weapon);
        for (const TlProjectile& pellet : *authority().projectiles_at(now)) {
            const TlSource& source = pellet.source;
            if (status && source.shooter == actor && pellet.owner == actor && source.weapon == weapon) {
                status = authority().change(actor, source.number, source.pellet, now, burst);
            }
        }
        return status;
    }

    // Records, flies and sends. A tick in which the time has not moved only sends.
    Status step(double now, const Poses& poses, Level* level, Rules* rules, Transport& transport) {
        events_.clear();
        Status status;
        if (!recorded_ || now > *recorded_) {
            status = authority().record(now, poses);
            if (status) {
                recorded_ = now;
                status = fly(now, level, rules);
            }
            if (status) {
                const Span<const TlEvent> found = authority().events();
                events_.assign(found.begin(), found.end());
            }
        }
        if (recorded_ && server_sends_.is_due(now, settings_.sends_per_second)) {
            send_to_clients(*recorded_, transport);
        }
        return status;
    }

    // Of the last step. Skip a kind that you do not know.
    Span<const TlEvent> events() const { return events_; }

    // The player's half.

    // TL_NO_ACTOR until the server has been heard from.
    virtual uint32_t local_id() const = 0;
    virtual Status receive_from_server(Bytes message) = 0;

    // The server's time of the picture on screen; nothing before the first.
    std::optional<double> view_time() const { return view_time_; }

    // Fires at what the last frame showed. It fires nothing before the server has been heard from.
    Result<uint32_t> fire_predicted(Pull pull, TlFire fire) {
        if (!view_time_ || local_id() == TL_NO_ACTOR) {
            return {Status(), 0};
        }
        fire.time = *view_time_;
        Result<uint32_t> fired = predict(pull, fire);
        if (*fired > 0) {
            must_send_ = true;
            limbs_until_ = std::max(limbs_until_, fire.time + context_.weapon_info(fire.weapon)->lifetime);
        }
        return fired;
    }

    // Bursts this player's shots of a `remote` weapon that the last frame showed.
    Status detonate_predicted(uint32_t weapon) {
        Status status = check_remote(weapon);
        for (const TlTracer& tracer : viewer().tracers()) {
            const TlSource& source = tracer.source;
            if (status && source.shooter == local_id() && tracer.owner == local_id() && source.weapon == weapon) {
                const Status asked = viewer().detonate(source.shooter, source.number, view_time_.value_or(0));
                // A streak is still drawn for a moment after its pellet has ended.
                status = asked.code() == TL_STATUS_NOT_IN_FLIGHT ? Status() : asked;
                must_send_ = true;
            }
        }
        return status;
    }

    // Only this player's own shots meet the targets on its screen, so otherwise their limbs need not be read.
    bool needs_limbs() const { return view_time_ && *view_time_ <= limbs_until_; }

    // Draws a frame, and sends. The tracers are relative to `camera`.
    Status draw(double local_time, TlVec3 camera, double round_trip, const Poses& poses, Level* level,
                Transport& transport) {
        effects_.clear();
        std::optional<ViewTime> view;
        if (!settings_.has_authority) {
            view = clock_.advance(local_time);
        } else if (recorded_) {
            view = ViewTime{*recorded_, false};
        }
        if (!view) {
            return {};
        }
        Status status = view->jumped ? viewer().jump_to(view->time) : Status();
        if (status) {
            status = viewer().trace(view->time, level);
        }
        if (status) {
            status = viewer().update({0, 1, view->time, round_trip, camera, camera}, poses);
        }
        if (status) {
            view_time_ = view->time;
            const Span<const TlEffect> shown = viewer().effects();
            effects_.assign(shown.begin(), shown.end());
            add_effects(effects_);
        }
        const bool is_due = client_sends_.is_due(local_time, settings_.sends_per_second);
        if (std::exchange(must_send_, false) || is_due) {
            send_to_server(transport);
        }
        return status;
    }

    // Of the last frame. Skip a kind that you do not know.
    Span<const TlEffect> effects() const { return effects_; }

protected:
    template <typename Trigger> static Result<uint32_t> pull_trigger(Trigger& trigger, Pull pull, const TlFire& fire) {
        return pull == Pull::Once ? trigger.fire(fire) : trigger.trigger(pull == Pull::Held, fire);
    }

    // Keeps what was made, even if it is empty, and gives the status.
    template <typename T> static Status keep(Result<T> made, T& place) {
        place = std::move(*made);
        return {made.code(), made.message()};
    }

    void observe(double server_time) { clock_.observe(server_time); }

    virtual Span<const TlWarning> warnings_of_checks() { return {}; }
    virtual Status create() = 0;
    virtual Status launch(Bytes shot, const TlTerms& terms) = 0;
    virtual Status fly(double now, Level* level, Rules* rules) = 0;
    virtual void send_to_clients(double now, Transport& transport) = 0;
    virtual Result<uint32_t> predict(Pull pull, const TlFire& fire) = 0;
    virtual void add_effects(std::vector<TlEffect>& /*effects*/) {}
    virtual void send_to_server(Transport& transport) = 0;

private:
    Status check_remote(uint32_t weapon) const {
        const bool is_remote = context_.weapon_info(weapon)->remote != 0;
        return is_remote ? Status()
                         : Status(TL_STATUS_NOT_ALLOWED, "only a weapon with `remote = true` can be detonated");
    }

    Context context_;
    MatchSettings settings_;
    std::vector<TlWarningKind> warned_of_;

    uint32_t last_id_ = 0;
    std::unordered_map<uint32_t, uint32_t> lives_;
    std::unordered_map<uint32_t, Shooter> shooters_;
    std::optional<double> recorded_;
    std::vector<TlEvent> events_;
    Cadence server_sends_;

    ProxyClock clock_;
    std::optional<double> view_time_;
    std::vector<TlEffect> effects_;
    Cadence client_sends_;
    bool must_send_ = false;
    double limbs_until_ = -std::numeric_limits<double>::infinity();
};

} // namespace tracerline::unreal
