// The game's own bullets and impact cues. They are only for show, and are never replicated or spawned in play.
#pragma once

#include <string>

#include "engine.hpp"

// Stands for an actor with a mesh and a trail.
struct BulletActor {
    bool visible = false;
    Vector location{};
};

class PoolManager {
public:
    explicit PoolManager(size_t capacity) : bullets_(capacity) {}

    // Effects first: they say which slots have changed hands.
    void apply(tl::Span<const TlEffect> effects, tl::Span<const TlTracer> tracers) {
        for (const TlEffect& effect : effects) {
            switch (effect.kind) {
            case TL_EFFECT_KIND_MUZZLE: flashes++; break;
            case TL_EFFECT_KIND_ACTIVATE: activate(effect.slot); break;
            case TL_EFFECT_KIND_RELEASE: deactivate(effect.slot); break;
            case TL_EFFECT_KIND_IMPACT: played.push_back({cue_tag(effect.cue), effect.source.tag}); break;
            case TL_EFFECT_KIND_RETRACT: played.push_back({"retracted", effect.source.tag}); break;
            default: break;
            }
        }
        for (const TlTracer& tracer : tracers) {
            bullets_[tracer.slot].location = {tracer.head.x, tracer.head.y, tracer.head.z};
        }
    }

    auto active() const {
        return std::count_if(bullets_.begin(), bullets_.end(), [](const BulletActor& one) { return one.visible; });
    }

    // What a player would have seen.
    struct Played {
        std::string cue;
        uint64_t prediction_key;
    };
    std::vector<Played> played;
    int flashes = 0;
    int activations = 0;

private:
    void activate(uint32_t slot) {
        bullets_[slot].visible = true;
        activations++;
    }

    void deactivate(uint32_t slot) { bullets_[slot].visible = false; }

    // The weapons file has chosen the cue, from the material and the shooter's state.
    static const char* cue_tag(uint32_t cue) {
        switch (cue) {
        case tl::name("glass"): return "GameplayCue.Impact.Glass";
        case tl::name("player"): return "GameplayCue.Impact.Player";
        case tl::name("riptide"): return "GameplayCue.Impact.Riptide";
        default: return "GameplayCue.Impact.Default";
        }
    }

    std::vector<BulletActor> bullets_;
};
