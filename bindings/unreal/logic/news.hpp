// The shots and endings that a server without the link has yet to send to all viewers.
#pragma once

#include <algorithm>
#include <vector>

#include "message.hpp"

namespace tracerline::unreal {

// Nothing is acknowledged. Each item is sent once, and once more in the next send if there is room.
class News {
public:
    // A viewer would no longer show an item that has waited for this many seconds.
    static constexpr double too_late = 1.25;

    // `after` is a time up to which nothing has been left out before this item.
    void add(ItemKind kind, Bytes bytes, double after) {
        append(waiting_, kind, bytes);
        entries_.push_back({item_header_bytes + bytes.size(), after});
    }

    // Fills up to `most` messages of `room` bytes, and at least one. They are valid until the next call.
    Span<const Message> take(double now, size_t most, size_t room) {
        while (first_ < entries_.size() && entries_[first_].after < now - too_late) {
            first_byte_ += entries_[first_++].size;
            dropped_++;
        }
        messages_.resize(most);
        std::for_each(messages_.begin(), messages_.end(), [](Message& message) { message.clear(); });
        used_ = 1;

        std::swap(sent_, sent_before_);
        sent_.clear();
        while (first_ < entries_.size() && place({waiting_.data() + first_byte_, entries_[first_].size}, room)) {
            const auto start = waiting_.begin() + static_cast<std::ptrdiff_t>(first_byte_);
            sent_.insert(sent_.end(), start, start + static_cast<std::ptrdiff_t>(entries_[first_].size));
            first_byte_ += entries_[first_++].size;
        }
        (void)for_each_item(sent_before_, [&](const Item& item) {
            place({item.bytes.data() - item_header_bytes, item.bytes.size() + item_header_bytes}, room);
            return Status();
        });

        waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_byte_, 0)));
        entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
        sent_until_ = entries_.empty() ? now : entries_.front().after;
        return {messages_.data(), used_};
    }

    // Everything up to this time has been sent, or dropped.
    double sent_until() const { return sent_until_; }
    // Items that found no room in time.
    uint64_t dropped() const { return dropped_; }

private:
    struct Entry {
        size_t size;
        double after;
    };

    // An empty message takes any item, so that a large one cannot block the rest.
    bool place(Bytes item, size_t room) {
        const Message& last = messages_[used_ - 1];
        if (!last.empty() && last.size() + item.size() > room) {
            if (used_ == messages_.size()) {
                return false;
            }
            used_++;
        }
        Message& message = messages_[used_ - 1];
        message.insert(message.end(), item.begin(), item.end());
        return true;
    }

    Message waiting_;
    std::vector<Entry> entries_;
    // Within `take`: the first entry that is still waiting, and where its bytes start.
    size_t first_ = 0;
    size_t first_byte_ = 0;
    // What went for the first time in the last send, and in the one before.
    Message sent_;
    Message sent_before_;
    std::vector<Message> messages_;
    size_t used_ = 0;
    double sent_until_ = 0;
    uint64_t dropped_ = 0;
};

} // namespace tracerline::unreal
