#pragma once

#include "CollisionQueryParams.h"
#include "Engine/EngineTypes.h"
#include "TracerlineLibrary.h"
#include "UObject/WeakObjectPtrTemplates.h"

class AActor;
class UPhysicalMaterial;
class UPrimitiveComponent;
class UWorld;

/** Answers the library's rays with line traces. */
class TRACERLINE_API FTracerlineLevel final : public tracerline::Level {
public:
    void Start(UWorld& InWorld, ECollisionChannel InChannel, bool bInTraceComplex);
    void SetBounds(const FBox& Box) { Bounds = Box.IsValid != 0 ? Tracerline::ToLibrary(Box) : TlBounds{}; }
    void NameMaterial(UPhysicalMaterial* Material, uint32 Name);

    /** Targets are rewound, so the traces must pass through them. */
    void ClearIgnored();
    void Ignore(const AActor* Actor) { Params.AddIgnoredActor(Actor); }

    UPrimitiveComponent* FindComponent(uint64 Surface) const;
    UPhysicalMaterial* FindMaterial(uint32 Name) const;

    virtual void cast(tracerline::Span<const TlRay> Rays, tracerline::Span<TlRayHit> Hits) override;
    virtual TlBounds bounds() const override { return Bounds; }

private:
    /** It outlives the subsystem that owns this. */
    UWorld* World = nullptr;
    ECollisionChannel Channel = ECC_Visibility;
    bool bTraceComplex = false;
    FCollisionQueryParams Params;
    TlBounds Bounds{};
    TMap<TWeakObjectPtr<UPhysicalMaterial>, uint32> MaterialNames;
    TMap<uint32, TWeakObjectPtr<UPhysicalMaterial>> Materials;
    TMap<uint64, TWeakObjectPtr<UPrimitiveComponent>> Surfaces;
};
