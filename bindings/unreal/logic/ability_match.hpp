// A match without the link, for the Gameplay Ability System.
//
//   shots                to the server   in an ability's target data, which is reliable
//   claims, commands     to the server   reliable, since they go on after the ability has ended
//   shots and endings    to all          unreliable
//   refusals, confirms   to the owner    reliable, since refusing target data rejects no prediction key
#pragma once

#include <map>

#include "match.hpp"
#include "news.hpp"

namespace tracerline::unreal {

class AbilityMatch final : public Match {
public:
    using Match::Match;

    Resolver& resolver() { return resolver_; }
    Checks& shot_checks() { return checks_; }
    TracerPool& pool() { return pool_; }
    const News& news() const { return news_; }
    Authority& authority() override { return resolver_; }
    Viewer& viewer() override { return pool_; }

    // The server's half.

    Status join(uint32_t client, double now) override {
        Status status = checks_.join(client, now);
        if (status) {
            verdicts_[client].clear();
        }
        return status;
    }

    Status leave(uint32_t client) override {
        verdicts_.erase(client);
        Status status = checks_.leave(client);
        return status ? resolver_.shooter_left(client) : status;
    }

    Status give(uint32_t client, Span<const uint32_t> weapons) override { return checks_.give(client, weapons); }

    Status describe(uint32_t client, bool alive, double round_trip, double now) override {
        Status status = alive ? checks_.respawned(client, now) : checks_.died(client, now);
        if (status && !alive) {
            status = resolver_.died(client, now);
        }
        return status ? checks_.set_round_trip(client, round_trip) : status;
    }

    // Judges the bytes of `shots`. `on_fired` is called after each shot that passes, and before the next is judged.
    template <typename OnFired>
    Status receive_shots(uint32_t client, Bytes message, double now, Level* level, Rules* rules,
                         const OnFired& on_fired) {
        return for_each_item(message, [&](const Item& item) -> Status {
            if (item.kind != ItemKind::Shot) {
                return malformed();
            }
            const Result<TlChecked> checked = checks_.fire(resolver_, client, item.bytes, now, level, rules);
            if (!checked) {
                return {checked.code(), checked.message()};
            }
            if (checked->reason == TL_REASON_NONE) {
                news_.add(ItemKind::Shot, bytes_of(*checked), resolved_until_);
                on_fired();
            } else {
                const Refusal refusal{context().read_shot(item.bytes)->number, checked->reason};
                append_value(verdicts_[client], ItemKind::Refusal, refusal);
            }
            return {};
        });
    }

    // Shots are not taken here: they would get around the ability's cost.
    Status receive_from_client(uint32_t client, Bytes message) override {
        return for_each_item(message, [&](const Item& item) {
            if (verdicts_.count(client) == 0) {
                return malformed();
            }
            switch (item.kind) {
            case ItemKind::Claims: return resolver_.receive_claims(client, item.bytes);
            case ItemKind::Commands: return resolver_.receive_commands(client, item.bytes);
            default: return malformed();
            }
        });
    }

    // The player's half.

    uint32_t local_id() const override { return local_id_; }

    // The shots of the last `fire_predicted`, for target data.
    Bytes shots() const { return shots_; }

    // Withdraws the shots with this tag, as when the server would not activate their ability.
    void reject(uint64_t tag) {
        for (Predicted& shot : predicted_) {
            if (shot.tag == tag) {
                refuse(shot, TL_REASON_GAME);
            }
        }
    }

    Status receive_from_server(Bytes message) override {
        std::optional<Stamp> stamp;
        Status status = for_each_item(message, [&](const Item& item) -> Status {
            switch (item.kind) {
            case ItemKind::Stamp: stamp = value_of<Stamp>(item); return stamp ? Status() : malformed();
            case ItemKind::Shot: return pool_.show(item.bytes);
            case ItemKind::Ending: return pool_.end(item.bytes);
            case ItemKind::Refusal: return take_refusal(value_of<Refusal>(item));
            case ItemKind::Confirm: return take_confirm(value_of<Confirm>(item));
            default: return malformed();
            }
        });
        Status stamped = stamp ? take_stamp(*stamp) : Status();
        return status ? stamped : status;
    }

private:
    // This player's shot, for as long as a verdict can come.
    struct Predicted {
        uint32_t number;
        uint64_t tag;
        double forget_at;
        bool refused;
    };

    Status create() override {
        Status status;
        if (settings().has_authority) {
            status = keep(context().create_resolver(settings().environment, settings().server), resolver_);
        }
        if (status && settings().has_authority) {
            status = keep(context().create_checks(settings().server), checks_);
        }
        if (status && settings().has_view) {
            status = keep(context().create_pool(settings().environment, settings().client), pool_);
        }
        return status;
    }

    Span<const TlWarning> warnings_of_checks() override { return checks_.warnings(); }

    Status launch(Bytes shot, const TlTerms& terms) override {
        Status status = resolver_.fire(shot, terms);
        if (status) {
            news_.add(ItemKind::Shot, shot, resolved_until_);
        }
        return status;
    }

    Status fly(double now, Level* level, Rules* rules) override {
        Status status = resolver_.step(level, rules);
        if (!status) {
            return status;
        }
        // Or the first step, and one after a hitch, would make news that is too late at once.
        resolved_until_ = std::max(resolved_until_, now - News::too_late / 2);
        for (const TlShot& child : resolver_.children()) {
            news_.add(ItemKind::Shot, bytes_of(child), resolved_until_);
        }
        for (const TlEnding& ending : resolver_.endings()) {
            news_.add(ItemKind::Ending, bytes_of(ending), resolved_until_);
        }
        for (const TlEvent& event : resolver_.events()) {
            const auto owner = verdicts_.find(event.owner);
            if (event.kind == TL_EVENT_KIND_HIT && owner != verdicts_.end()) {
                const TlSource& source = event.source;
                const auto damage = static_cast<float>(event.damage);
                const Confirm confirm{source.shooter, source.number, source.pellet, event.splash,
                                      event.target,   event.zone,    damage};
                append_value(owner->second, ItemKind::Confirm, confirm);
            }
        }
        resolved_until_ = now;
        return status;
    }

    void send_to_clients(double now, Transport& transport) override {
        const size_t packet_bytes = settings().server.max_packet_bytes;
        const double sent_before = news_.sent_until();
        const Span<const Message> parts =
            news_.take(now, settings().packets_per_send(), packet_bytes - item_header_bytes - sizeof(Stamp));
        for (const Message& part : parts) {
            const bool is_last = &part == parts.end() - 1;
            Stamp stamp{0, ++sequence_, now, is_last ? news_.sent_until() : sent_before};
            for (const auto& client : verdicts_) {
                stamp.client = client.first;
                outgoing_.clear();
                append_value(outgoing_, ItemKind::Stamp, stamp);
                outgoing_.insert(outgoing_.end(), part.begin(), part.end());
                transport.to_client(stamp.client, Channel::Unreliable, outgoing_);
            }
        }
        for (auto& client : verdicts_) {
            send_verdicts(client.first, client.second, transport);
        }
    }

    // One packet of them in each send, so that they cannot overflow the connection's reliable buffer.
    void send_verdicts(uint32_t client, Message& verdicts, Transport& transport) const {
        constexpr size_t most_waiting = 65536;
        size_t count = 0;
        (void)for_each_item(verdicts, [&](const Item& item) {
            const auto end = static_cast<size_t>(item.bytes.end() - verdicts.data());
            count = end <= settings().server.max_packet_bytes ? end : count;
            return Status();
        });
        if (count > 0) {
            transport.to_client(client, Channel::Reliable, {verdicts.data(), count});
        }
        // Only a client that floods the server can be this far behind.
        count = verdicts.size() > most_waiting ? verdicts.size() : count;
        verdicts.erase(verdicts.begin(), verdicts.begin() + static_cast<std::ptrdiff_t>(count));
    }

    Result<uint32_t> predict(Pull pull, const TlFire& fire) override {
        constexpr double longest_answer = 3;
        shots_.clear();
        Result<uint32_t> fired = pull_trigger(shooter_, pull, fire);
        for (const TlShot& shot : shooter_.shots()) {
            if (Status predicted = pool_.predict(bytes_of(shot), fire.tag); !predicted) {
                return {std::move(predicted), 0};
            }
            append(shots_, ItemKind::Shot, bytes_of(shot));
            const double lifetime = context().weapon_info(shot.weapon)->lifetime;
            predicted_.push_back({shot.number, fire.tag, shot.time + lifetime + longest_answer, false});
            claims_owed_until_ = shot.time + settings().server.claims.horizon;
        }
        return fired;
    }

    Status take_stamp(const Stamp& stamp) {
        constexpr double longest_time = 4e9;
        if (!(std::abs(stamp.time) <= longest_time)) {
            return malformed();
        }
        if (local_id_ == TL_NO_ACTOR) {
            if (Status made = keep(context().create_shooter(stamp.client), shooter_); !made) {
                return made;
            }
            local_id_ = stamp.client;
        }
        observe(stamp.time);
        heard_until_ = std::max(heard_until_, stamp.time);
        // Settling retracts the predicted hits that have no ending, so after a loss it waits for the second copies.
        if (stamp.sequence != last_sequence_ + 1) {
            unsettled_until_ = stamp.time + 1.5 / settings().sends_per_second;
        }
        last_sequence_ = stamp.sequence;
        // A new pellet may wait for its shooter's word this long with no ending to say so. Settling at once would put
        // an impact on the wall behind its victim.
        const double silent_wait = settings().server.claims.enabled != 0 ? 0.12 + 1.5 / settings().sends_per_second : 0;
        return stamp.time >= unsettled_until_ ? pool_.settle(stamp.sent_until - silent_wait) : Status();
    }

    Predicted* find_predicted(uint32_t number) {
        const auto matches = [&](const Predicted& shot) { return shot.number == number; };
        const auto found = std::find_if(predicted_.begin(), predicted_.end(), matches);
        return found == predicted_.end() ? nullptr : &*found;
    }

    TlEffect& add_verdict(TlEffectKind kind, uint32_t shooter, uint32_t number, uint64_t tag) {
        TlEffect& effect = verdict_effects_.emplace_back();
        effect.kind = kind;
        effect.target = TL_NO_ACTOR;
        effect.owner = TL_NO_ACTOR;
        effect.source = {shooter, number, 0, 0, 0, tag};
        return effect;
    }

    void refuse(Predicted& shot, uint32_t reason) {
        if (!std::exchange(shot.refused, true) && pool_.cancel(local_id_, shot.number)) {
            add_verdict(TL_EFFECT_KIND_REFUSE, local_id_, shot.number, shot.tag).reason = static_cast<TlReason>(reason);
        }
    }

    Status take_refusal(const std::optional<Refusal>& refusal) {
        if (!refusal) {
            return malformed();
        }
        if (Predicted* shot = find_predicted(refusal->number)) {
            refuse(*shot, refusal->reason);
        }
        return {};
    }

    Status take_confirm(const std::optional<Confirm>& confirm) {
        if (!confirm) {
            return malformed();
        }
        const Predicted* shot = confirm->shooter == local_id_ ? find_predicted(confirm->number) : nullptr;
        const uint64_t tag = shot != nullptr ? shot->tag : 0;
        TlEffect& effect = add_verdict(TL_EFFECT_KIND_CONFIRM, confirm->shooter, confirm->number, tag);
        effect.source.pellet = confirm->pellet;
        effect.target = confirm->target;
        effect.zone = confirm->zone;
        effect.damage = confirm->damage;
        effect.splash = confirm->splash;
        return {};
    }

    void add_effects(std::vector<TlEffect>& effects) override {
        effects.insert(effects.end(), verdict_effects_.begin(), verdict_effects_.end());
        verdict_effects_.clear();
        const auto is_over = [&](const Predicted& shot) { return shot.forget_at < heard_until_; };
        predicted_.erase(std::remove_if(predicted_.begin(), predicted_.end(), is_over), predicted_.end());
    }

    void send_to_server(Transport& transport) override {
        // Reliable RPCs would pile up through a stall, and a full buffer closes the connection.
        const bool is_stalled = view_time() > heard_until_ + ProxyClock::longest_guess;
        if (is_stalled) {
            return;
        }
        upward_.clear();
        if (settings().server.claims.enabled != 0 && claimed_until_ < claims_owed_until_) {
            if (const Result<Bytes> claims = pool_.take_claims()) {
                claimed_until_ = view_time().value_or(claimed_until_);
                append(upward_, ItemKind::Claims, *claims);
            }
        }
        if (const Bytes commands = *pool_.take_commands(); !commands.empty()) {
            append(upward_, ItemKind::Commands, commands);
        }
        if (!upward_.empty()) {
            transport.to_server(Channel::Reliable, upward_);
        }
    }

    static constexpr double never = -std::numeric_limits<double>::infinity();

    Resolver resolver_;
    Checks checks_;
    News news_;
    // What waits for each client that has joined.
    std::map<uint32_t, Message> verdicts_;
    Message outgoing_;
    uint32_t sequence_ = 0;
    double resolved_until_ = never;

    TracerPool pool_;
    Shooter shooter_;
    uint32_t local_id_ = TL_NO_ACTOR;
    std::vector<Predicted> predicted_;
    std::vector<TlEffect> verdict_effects_;
    Message shots_;
    Message upward_;
    uint32_t last_sequence_ = 0;
    double heard_until_ = never;
    double unsettled_until_ = never;
    double claimed_until_ = never;
    double claims_owed_until_ = never;
};

} // namespace tracerline::unreal
