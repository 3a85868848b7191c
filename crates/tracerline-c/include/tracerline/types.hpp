// Part of tracerline.hpp: the values that its calls take and give, and the interfaces that a game implements.
#ifndef TRACERLINE_TYPES_HPP
#define TRACERLINE_TYPES_HPP

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "../tracerline.h"

namespace tracerline {

// The same as tl_name, at compile time, so that a cue can be the label of a case.
constexpr uint32_t name(std::string_view text) {
    uint32_t hash = 0x811c9dc5U;
    for (const char letter : text) {
        hash = (hash ^ static_cast<uint8_t>(letter)) * 0x01000193U;
    }
    return hash;
}

inline constexpr TlSpace unreal_space{sizeof(TlSpace), TL_AXIS_PLUS_Y, TL_AXIS_PLUS_Z, TL_AXIS_PLUS_X, 100.0};

// A view of an array. It owns nothing.
template <typename T> class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* first, size_t count) : first_(first), count_(count) {}
    template <typename Container, typename First = decltype(std::data(std::declval<const Container&>())),
              typename = std::enable_if_t<std::is_convertible_v<First, T*>>>
    constexpr Span(const Container& all) : first_(std::data(all)), count_(std::size(all)) {}

    constexpr T* data() const { return first_; }
    constexpr size_t size() const { return count_; }
    constexpr bool empty() const { return count_ == 0; }
    constexpr T* begin() const { return first_; }
    constexpr T* end() const { return first_ + count_; }
    constexpr T& operator[](size_t index) const { return first_[index]; }

private:
    T* first_ = nullptr;
    size_t count_ = 0;
};

using Bytes = Span<const uint8_t>;

// The bytes of a TlPacket, a TlShot, a TlChecked or a TlEnding.
template <typename T> constexpr Bytes bytes_of(const T& carrier) { return {carrier.bytes, carrier.length}; }

// True if the call worked.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(TlStatus code, const char* message) : code_(code), message_(message) {}

    explicit operator bool() const { return code_ == TL_STATUS_OK; }
    TlStatus code() const { return code_; }
    const char* message() const { return message_.c_str(); }

private:
    TlStatus code_ = TL_STATUS_OK;
    std::string message_;
};

// A status and a value. After a failure the value is empty, and safe to use: an empty object's calls all fail.
template <typename T> class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    T value_;
};

// The engine's answer to rays. Where a call takes one, null is open space.
class Level {
public:
    virtual ~Level() = default;
    virtual void cast(Span<const TlRay> rays, Span<TlRayHit> hits) = 0;
    // A box that holds all cover, or all zeros if the game knows none.
    virtual TlBounds bounds() const { return {}; }
};

// The game's say in a step, or in the checks.
class Rules {
public:
    virtual ~Rules() = default;
    virtual void judge(const TlShot& /*shot*/, TlVerdict& /*verdict*/, TlTerms& /*terms*/) {}
    virtual bool shows(const TlShot& /*shot*/, uint32_t /*viewer*/) { return true; }
    virtual void meet(const TlEncounter& /*encounter*/, TlDecision& /*decision*/, TlChange& /*change*/) {}
};

struct Poses {
    Span<const TlTarget> targets;
    Span<const TlHitbox> hitboxes;
};

struct ViewTime {
    double time = 0;
    bool jumped = false;
};

// The times of the first and the last record.
struct RecordedTimes {
    double oldest = 0;
    double newest = 0;
};

} // namespace tracerline

#endif
