// The library and the plugin's engine-free logic, and their values in Unreal's types. Both use centimetres and Z up.
#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#include <tracerline/unreal/ability_match.hpp>
#include <tracerline/unreal/actor_pool.hpp>
#include <tracerline/unreal/body.hpp>
#include <tracerline/unreal/crosshair.hpp>
#include <tracerline/unreal/link_match.hpp>
#include <tracerline/unreal/names.hpp>
#include <tracerline/unreal/pose_set.hpp>
#include <tracerline/unreal/rest_pose.hpp>
THIRD_PARTY_INCLUDES_END

TRACERLINE_API DECLARE_LOG_CATEGORY_EXTERN(LogTracerline, Log, All);

namespace Tracerline {

inline TlVec3 ToLibrary(const FVector& Vector) { return {Vector.X, Vector.Y, Vector.Z}; }
inline TlQuat ToLibrary(const FQuat& Quat) { return {Quat.X, Quat.Y, Quat.Z, Quat.W}; }
inline TlBounds ToLibrary(const FBox& Box) { return {ToLibrary(Box.Min), ToLibrary(Box.Max)}; }
inline tracerline::Bytes ToLibrary(const TArray<uint8>& Bytes) {
    return {Bytes.GetData(), static_cast<size_t>(Bytes.Num())};
}

inline FVector ToEngine(const TlVec3& Vector) { return FVector(Vector.x, Vector.y, Vector.z); }
inline FVector ToEngine(const TlVec3f& Vector) { return FVector(Vector.x, Vector.y, Vector.z); }
inline TArray<uint8> ToEngine(tracerline::Bytes Bytes) {
    return TArray<uint8>(Bytes.data(), static_cast<int32>(Bytes.size()));
}

} // namespace Tracerline
