// Lends a fixed set of actors to the tracers of a frame.
#pragma once

#include <algorithm>
#include <vector>

#include <tracerline.hpp>

namespace tracerline::unreal {

// Actors are numbered from 0. When all are lent, a new tracer takes the one that was lent longest ago, and takes one of
// the player's own only if it is the player's own too.
class ActorPool {
public:
    class Actors {
    public:
        virtual ~Actors() = default;
        virtual void activate(uint32_t actor, const TlTracer& tracer) = 0;
        virtual void move(uint32_t actor, const TlTracer& tracer) = 0;
        virtual void deactivate(uint32_t actor) = 0;
    };

    explicit ActorPool(uint32_t count = 0) {
        lent_.reserve(count);
        for (uint32_t actor = count; actor > 0; actor--) {
            free_.push_back(actor - 1);
        }
    }

    // It goes by the tracers alone, so it can start in mid-flight and needs to know no kind of effect.
    void show(Span<const TlTracer> tracers, Actors& actors) {
        frame_++;
        for (const TlTracer& tracer : tracers) {
            slots_.resize(std::max<size_t>(slots_.size(), size_t{tracer.slot} + 1));
            if (slots_[tracer.slot].holds(tracer)) {
                slots_[tracer.slot].seen = frame_;
            }
        }
        const auto has_ended = [&](uint32_t slot) { return slots_[slot].seen != frame_; };
        for (const uint32_t slot : lent_) {
            if (has_ended(slot)) {
                take_back(slots_[slot], actors);
            }
        }
        lent_.erase(std::remove_if(lent_.begin(), lent_.end(), has_ended), lent_.end());

        for (const TlTracer& tracer : tracers) {
            const Slot& slot = slots_[tracer.slot];
            if (!slot.holds(tracer)) {
                lend(tracer, actors);
            } else if (slot.actor != no_actor) {
                actors.move(slot.actor, tracer);
            }
        }
    }

    size_t active() const { return lent_.size(); }
    // Tracers that lost their actor, or never got one.
    uint64_t evicted() const { return evicted_; }

private:
    static constexpr uint32_t no_actor = UINT32_MAX;

    struct Slot {
        // The last frame that had its tracer; 0 if it never had one.
        uint64_t seen = 0;
        uint32_t generation = 0;
        uint32_t actor = no_actor;
        bool own = false;

        bool holds(const TlTracer& tracer) const { return seen != 0 && generation == tracer.generation; }
    };

    void take_back(Slot& slot, Actors& actors) {
        actors.deactivate(slot.actor);
        free_.push_back(slot.actor);
        slot = Slot{};
    }

    void lend(const TlTracer& tracer, Actors& actors) {
        Slot& slot = slots_[tracer.slot];
        slot = {frame_, tracer.generation, no_actor, tracer.own != 0};
        if (free_.empty()) {
            evict_for(slot, actors);
        }
        if (!free_.empty()) {
            slot.actor = free_.back();
            free_.pop_back();
            lent_.push_back(tracer.slot);
            actors.activate(slot.actor, tracer);
        }
    }

    void evict_for(const Slot& newcomer, Actors& actors) {
        evicted_++;
        auto victim = std::find_if(lent_.begin(), lent_.end(), [&](uint32_t slot) { return !slots_[slot].own; });
        if (victim == lent_.end() && newcomer.own) {
            victim = lent_.begin();
        }
        if (victim != lent_.end()) {
            // The slot still knows its tracer, which therefore does not ask again.
            const uint32_t actor = std::exchange(slots_[*victim].actor, no_actor);
            actors.deactivate(actor);
            free_.push_back(actor);
            lent_.erase(victim);
        }
    }

    // By the tracer's slot.
    std::vector<Slot> slots_;
    // The slots that have an actor, oldest first.
    std::vector<uint32_t> lent_;
    std::vector<uint32_t> free_;
    uint64_t frame_ = 0;
    uint64_t evicted_ = 0;
};

} // namespace tracerline::unreal
