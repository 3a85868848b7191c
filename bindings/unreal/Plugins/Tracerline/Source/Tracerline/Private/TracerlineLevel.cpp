#include "TracerlineLevel.h"

#include "Components/PrimitiveComponent.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "PhysicalMaterials/PhysicalMaterial.h"

void FTracerlineLevel::Start(UWorld& InWorld, ECollisionChannel InChannel, bool bInTraceComplex) {
    World = &InWorld;
    Channel = InChannel;
    bTraceComplex = bInTraceComplex;
    ClearIgnored();
}

void FTracerlineLevel::NameMaterial(UPhysicalMaterial* Material, uint32 Name) {
    if (Material != nullptr) {
        MaterialNames.Add(Material, Name);
        Materials.Add(Name, Material);
    }
}

void FTracerlineLevel::ClearIgnored() {
    Params = FCollisionQueryParams(SCENE_QUERY_STAT(TracerlineCover), bTraceComplex);
    Params.bReturnPhysicalMaterial = true;
}

UPrimitiveComponent* FTracerlineLevel::FindComponent(uint64 Surface) const { return Surfaces.FindRef(Surface).Get(); }

UPhysicalMaterial* FTracerlineLevel::FindMaterial(uint32 Name) const { return Materials.FindRef(Name).Get(); }

void FTracerlineLevel::cast(tracerline::Span<const TlRay> Rays, tracerline::Span<TlRayHit> Hits) {
    for (size_t Index = 0; Index < Rays.size(); Index++) {
        const FVector From = Tracerline::ToEngine(Rays[Index].origin);
        const FVector To = From + Tracerline::ToEngine(Rays[Index].direction) * Rays[Index].length;
        FHitResult Hit;
        if (!World->LineTraceSingleByChannel(Hit, From, To, Channel, Params)) {
            continue;
        }
        UPrimitiveComponent* Component = Hit.GetComponent();
        const uint64 Surface = Component != nullptr ? Component->GetUniqueID() : 0;
        Surfaces.Add(Surface, Component);
        // The hit's own distance has only 32 bits, and may pass the ray's length.
        const double Distance = FMath::Min(FVector::Dist(From, Hit.Location), Rays[Index].length);
        const uint32 Material = MaterialNames.FindRef(Hit.PhysMaterial);
        Hits[Index] = {1, Material, Distance, Tracerline::ToLibrary(Hit.ImpactNormal), Surface};
    }
}
