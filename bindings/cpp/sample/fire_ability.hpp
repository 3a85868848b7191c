// The fire ability: it predicts on the owning client, and is checked and launched on the server.
#pragma once

#include <limits>
#include <map>

#include "projectile_subsystem.hpp"

using PredictionKey = uint16_t;

// Stands for the target data that an ability sends to the server, reliably and in order.
struct TargetData {
    PredictionKey key = 0;
    // Empty while the ability only follows its shots in flight.
    ByteArray shot;
    // What the shooter's screen has shown since the last target data.
    ByteArray claims;
};

class FireAbility final : public tl::Rules {
public:
    FireAbility(ProjectileSubsystem& subsystem, uint32_t owner)
        : subsystem_(subsystem), owner_(owner), shooter_(required(subsystem.context.create_shooter(owner))),
          rifle_(required(subsystem.context.find_weapon("rifle"))) {}

    // On the server, when the ability is granted. A game also renews the round trip as it measures it.
    void grant(double now, double round_trip) {
        tl::Checks& checks = subsystem_.checks;
        require(checks.join(owner_, now));
        require(checks.give(owner_, {&rifle_, 1}));
        require(checks.set_round_trip(owner_, round_trip));
    }

    // On the owning client. The camera is behind the shoulder, so the eye aims at what is under its crosshair.
    void activate(PredictionKey key, double view_time, Vector camera_forward) {
        const Character& self = subsystem_.world.character(owner_);
        const Vector camera = self.location(view_time) + Character::camera_offset;
        const double distance = subsystem_.world.crosshair_distance(camera, camera_forward, view_time, owner_);
        TlFire fire{};
        fire.weapon = rifle_;
        fire.time = view_time;
        fire.origin = self.location(view_time) + Character::eye_offset;
        fire.direction = camera + camera_forward * distance - fire.origin;
        fire.style = style_of(self);
        if (required(shooter_.fire(fire)) == 0) {
            return;
        }
        const TlShot& shot = shooter_.shots()[0];
        require(subsystem_.pool.predict(tl::bytes_of(shot), key));
        predicted_[key] = shot.number;
        unsent_ = {key, copy_of(tl::bytes_of(shot)), {}};
        last_shot_time_ = view_time;
    }

    // On the owning client, after each frame is drawn. A shot goes at once, and claims at each network update until
    // they have covered the horizon.
    std::optional<TargetData> take_target_data(double view_time, bool is_network_update) {
        const bool owes_claims = claimed_until_ < last_shot_time_ + subsystem_.claims.horizon;
        if (unsent_.shot.empty() && !(owes_claims && is_network_update)) {
            return std::nullopt;
        }
        unsent_.claims = copy_of(required(subsystem_.pool.take_claims()));
        claimed_until_ = view_time;
        return std::exchange(unsent_, {});
    }

    // On the server. Gives whether a shot was fired. Bad bytes are the client's doing, so they stop nothing.
    bool server_receive(const TargetData& data, double now) {
        const bool fired = !data.shot.empty() && subsystem_.fire(owner_, data.shot, now, *this);
        if (fired) {
            subsystem_.world.character(owner_).ammo--;
        }
        (void)subsystem_.resolver.receive_claims(owner_, data.claims);
        return fired;
    }

    // On the server, for a shot that has passed the library's checks. What is left is the game's own.
    void judge(const TlShot& /*shot*/, TlVerdict& verdict, TlTerms& terms) override {
        const Character& self = subsystem_.world.character(owner_);
        verdict.refuse = self.ammo == 0 ? 1 : 0;
        verdict.style = style_of(self);
        terms.tag = static_cast<uint64_t>(DamageEffect::Bullet);
    }

    // On the owning client, from a client RPC of the game's own: refusing target data rejects no prediction key.
    void resolve(PredictionKey key, bool accepted) {
        const auto prediction = predicted_.extract(key);
        if (prediction && !accepted) {
            require(subsystem_.pool.cancel(owner_, prediction.mapped()));
        }
    }

private:
    static uint32_t style_of(const Character& character) { return character.riptide ? tl::name("riptide") : 0; }

    ProjectileSubsystem& subsystem_;
    uint32_t owner_;
    tl::Shooter shooter_;
    uint32_t rifle_;
    std::map<PredictionKey, uint32_t> predicted_;
    TargetData unsent_;
    double last_shot_time_ = -std::numeric_limits<double>::infinity();
    double claimed_until_ = -std::numeric_limits<double>::infinity();
};
