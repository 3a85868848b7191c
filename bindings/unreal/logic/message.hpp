// The messages of a match without the link. Each is a run of items: a kind, a length, and that many bytes.
#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include <tracerline.hpp>

namespace tracerline::unreal {

using Message = std::vector<uint8_t>;

enum class ItemKind : uint8_t { Stamp, Shot, Ending, Claims, Refusal, Confirm, Commands };

struct Item {
    ItemKind kind;
    Bytes bytes;
};

// These three go as they lie in memory. They have no padding, and all of Unreal's platforms are little-endian.

// Starts each message of news.
struct Stamp {
    uint32_t client;
    // Counts the messages of news, so that a gap shows.
    uint32_t sequence;
    double time;
    // Every shot and ending up to this time has been sent.
    double sent_until;
};

struct Refusal {
    uint32_t number;
    uint32_t reason;
};

struct Confirm {
    // Not the player who is told, for a child or a shot that it has deflected.
    uint32_t shooter;
    uint32_t number;
    uint16_t pellet;
    uint16_t splash;
    uint32_t target;
    uint32_t zone;
    float damage;
};

// Three bits of kind, and thirteen of length. The longest item is a run of claims, of under 4,096 bytes.
constexpr size_t item_header_bytes = 2;

inline void append(Message& message, ItemKind kind, Bytes bytes) {
    const size_t header = bytes.size() << 3U | static_cast<size_t>(kind);
    message.push_back(static_cast<uint8_t>(header));
    message.push_back(static_cast<uint8_t>(header >> 8U));
    message.insert(message.end(), bytes.begin(), bytes.end());
}

template <typename T> void append_value(Message& message, ItemKind kind, const T& value) {
    append(message, kind, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

template <typename T> std::optional<T> value_of(const Item& item) {
    T value{};
    if (item.bytes.size() != sizeof value) {
        return std::nullopt;
    }
    std::memcpy(&value, item.bytes.data(), sizeof value);
    return value;
}

inline Status malformed() {
    return {TL_STATUS_MALFORMED, "a message is cut short, or has an item that is out of place"};
}

// Calls `take` for each item, and gives the first failure. An item that fails does not stop those after it.
template <typename Take> Status for_each_item(Bytes message, const Take& take) {
    Status first_failure;
    size_t start = 0;
    while (start < message.size()) {
        if (message.size() - start < item_header_bytes) {
            return malformed();
        }
        const size_t header = size_t{message[start]} | size_t{message[start + 1]} << 8U;
        const size_t count = header >> 3U;
        start += item_header_bytes;
        if (message.size() - start < count) {
            return malformed();
        }
        Status status = take(Item{static_cast<ItemKind>(header & 7U), {message.data() + start, count}});
        if (first_failure) {
            first_failure = std::move(status);
        }
        start += count;
    }
    return first_failure;
}

} // namespace tracerline::unreal
