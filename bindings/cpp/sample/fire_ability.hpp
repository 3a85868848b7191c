// The fire ability: it predicts on the owning client, and is checked and launched on the server.
#pragma once

#include <limits>
#include <map>

#include "projectile_subsystem.hpp"

using PredictionKey = uint16_t;

// Stands for the target data that an ability sends to the server.
struct FireRequest {
    PredictionKey key;
    ByteArray shot;
};

class FireAbility {
public:
    FireAbility(ProjectileSubsystem& subsystem, uint32_t owner)
        : subsystem_(subsystem), owner_(owner), shooter_(required(subsystem.context.create_shooter(owner))),
          rifle_(required(subsystem.context.find_weapon("rifle"))) {}

    // On the owning client. The camera is behind the shoulder, so the eye aims at what is under its crosshair.
    std::optional<FireRequest> activate(PredictionKey key, double view_time, Vector camera_forward) {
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
            return std::nullopt;
        }
        const TlShot& shot = shooter_.shots()[0];
        require(subsystem_.pool.predict(tl::bytes_of(shot), key));
        predicted_[key] = shot.number;
        return FireRequest{key, copy_of(tl::bytes_of(shot))};
    }

    // On the server. A resolver trusts what it is given, so with no link these checks are the game's.
    bool server_activate(const FireRequest& request, double now) {
        const auto shot = subsystem_.context.read_shot(request.shot);
        Character& self = subsystem_.world.character(owner_);
        if (!shot || !is_honest(*shot, self, now) || self.ammo == 0 ||
            !subsystem_.fire(request.shot, DamageEffect::Bullet)) {
            return false;
        }
        self.ammo--;
        last_time_ = shot->time;
        next_number_ = shot->number + 1;
        return true;
    }

    // On the owning client, when the server has caught up with a prediction key or rejected it.
    void resolve(PredictionKey key, bool accepted) {
        const auto prediction = predicted_.extract(key);
        if (prediction && !accepted) {
            require(subsystem_.pool.cancel(owner_, prediction.mapped()));
        }
    }

private:
    static uint32_t style_of(const Character& character) { return character.riptide ? tl::name("riptide") : 0; }

    bool is_honest(const TlShot& shot, const Character& self, double now) const {
        const TlWeapon rifle = required(subsystem_.context.weapon_info(rifle_));
        const double rounding = 0.001;
        const Vector eye = self.location(shot.time) + Character::eye_offset;
        const Vector offset = shot.origin - eye;
        const bool at_the_eye = length(offset) < 1 || (length(offset) < 100 &&
                                                       !subsystem_.world.line_trace(eye, unit(offset), length(offset)));
        return shot.shooter == owner_ && shot.number >= next_number_ && shot.weapon == rifle_ &&
               shot.style == style_of(self) && shot.spread >= rifle.spread - rounding && at_the_eye &&
               shot.time <= now + rounding && shot.time >= now - rifle.max_rewind &&
               shot.time >= last_time_ + rifle.interval - rounding;
    }

    ProjectileSubsystem& subsystem_;
    uint32_t owner_;
    tl::Shooter shooter_;
    uint32_t rifle_;
    std::map<PredictionKey, uint32_t> predicted_;
    double last_time_ = -std::numeric_limits<double>::infinity();
    uint32_t next_number_ = 0;
};
