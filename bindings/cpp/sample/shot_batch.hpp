// Everything that viewers must hear of, batched into one GameplayCue or multicast for each network update.
#pragma once

#include "engine.hpp"

using ByteArray = std::vector<uint8_t>;

inline ByteArray copy_of(tl::Bytes bytes) { return {bytes.begin(), bytes.end()}; }

struct ShotBatch {
    std::vector<ByteArray> shots;
    std::vector<ByteArray> endings;
    // The server has resolved every flight up to this time.
    double resolved_until = 0;

    // Runs on every machine. The shooter's pool knows its own shots already, and does not show them again.
    bool execute(tl::TracerPool& pool) const {
        bool sound = true;
        for (const ByteArray& shot : shots) {
            sound = pool.show(shot) && sound;
        }
        for (const ByteArray& ending : endings) {
            sound = pool.end(ending) && sound;
        }
        return pool.settle(resolved_until) && sound;
    }
};
