// One for each world: it owns the library's objects, answers their rays, and applies damage on the server.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "pool_manager.hpp"
#include "shot_batch.hpp"

inline void require(const tl::Status& status) {
    if (!status) {
        (void)std::fprintf(stderr, "Tracerline: %s\n", status.message());
        std::exit(EXIT_FAILURE);
    }
}

template <typename T> T required(tl::Result<T> result) {
    require(result);
    return *std::move(result);
}

// The server's tag on a shot: the gameplay effect that its hits apply.
enum class DamageEffect : uint64_t { Bullet = 1 };

class ProjectileSubsystem final : public tl::Level {
public:
    static constexpr uint32_t pool_capacity = 64;

    ProjectileSubsystem(World level, bool has_authority) : world(std::move(level)) {
        require(context.set_space(tl::unreal_space));
        require(context.load_weapons(R"(
            [weapon.rifle]
            speed = 300
            damage = 25
            impacts = { glass = "glass", target = "player" }
            styles.riptide = { default = "riptide" })"));
        TlServerSettings server = context.server_defaults();
        server.claims.enabled = 1;
        claims = server.claims;
        TlClientSettings client = context.client_defaults();
        client.capacity = pool_capacity;
        client.claims = claims;
        pool = required(context.create_pool({}, client));
        if (has_authority) {
            resolver = required(context.create_resolver({}, server));
            checks = required(context.create_checks(server));
        }
    }

    void cast(tl::Span<const TlRay> rays, tl::Span<TlRayHit> hits) override {
        for (size_t index = 0; index < rays.size(); index++) {
            if (const auto hit = world.line_trace(rays[index].origin, rays[index].direction, rays[index].length)) {
                hits[index] = {1, tl::name(hit->physical_material), hit->distance, hit->normal, 0};
            }
        }
    }

    // On the server: starts a client's shot, if it passes the checks and the ability's rules.
    bool fire(uint32_t client, tl::Bytes shot, double now, tl::Rules& rules) {
        const auto checked = checks.fire(resolver, client, shot, now, this, &rules);
        if (!checked || checked->reason != TL_REASON_NONE) {
            return false;
        }
        // Viewers get it as it is flown, which may not be as it came.
        next_batch_.shots.push_back(copy_of(tl::bytes_of(*checked)));
        return true;
    }

    void tick_server(double now) {
        require(resolver.record(now, poses(now)));
        require(resolver.step(this));
        for (const TlEvent& event : resolver.events()) {
            if (event.kind == TL_EVENT_KIND_HIT && event.source.tag == static_cast<uint64_t>(DamageEffect::Bullet)) {
                world.character(event.target).health -= event.damage;
            }
        }
        for (const TlEnding& ending : resolver.endings()) {
            next_batch_.endings.push_back(copy_of(tl::bytes_of(ending)));
        }
        next_batch_.resolved_until = now;
    }

    // On the server, once for each network update.
    ShotBatch flush_batch() { return std::exchange(next_batch_, {}); }

    void tick_view(double view_time) {
        TlFrame frame{};
        frame.view_time = view_time;
        require(pool.trace(view_time, this));
        require(pool.update(frame, poses(view_time)));
        bullets.apply(pool.effects(), pool.tracers());
    }

    World world;
    tl::Context context;
    tl::TracerPool pool;
    tl::Resolver resolver;
    tl::Checks checks;
    TlClaimSettings claims{};
    PoolManager bullets{pool_capacity};

private:
    tl::Poses poses(double time) {
        targets_.clear();
        for (const Character& character : world.characters) {
            TlTarget& target = targets_.emplace_back();
            target.id = character.id;
            target.position = character.location(time);
            target.eye_offset = Character::eye_offset;
            target.muzzle_offset = Character::muzzle_offset;
            target.hitbox_count = 1;
        }
        return {targets_, {&body, 1}};
    }

    // A game lists the bodies of its physics asset here.
    static constexpr TlHitbox body{
        TL_SHAPE_CAPSULE, tl::name("body"), {}, {0, 0, Character::half_height - Character::radius}, {},
        Character::radius};

    std::vector<TlTarget> targets_;
    ShotBatch next_batch_;
};
