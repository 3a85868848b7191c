#include "TracerlinePoolManager.h"

#include "Engine/World.h"
#include "NiagaraComponent.h"
#include "NiagaraDataInterfaceArrayFunctionLibrary.h"
#include "TracerlineSubsystem.h"
#include "TracerlineTracer.h"

namespace Tracerline {

class FPooledActors final : public tracerline::unreal::ActorPool::Actors {
public:
    FPooledActors(const TArray<TObjectPtr<ATracerlineTracer>>& InAll, UTracerlineSubsystem& InSubsystem,
                  const FVector& InOrigin)
        : All(InAll), Subsystem(InSubsystem), Origin(InOrigin) {}

    static void SetShown(ATracerlineTracer& Actor, bool bShown) {
        Actor.SetActorHiddenInGame(!bShown);
        Actor.SetActorTickEnabled(bShown);
    }

    virtual void activate(uint32 Index, const TlTracer& Tracer) override {
        move(Index, Tracer);
        if (ATracerlineTracer* Actor = Find(Index)) {
            SetShown(*Actor, true);
            Actor->ActivateTracer(Subsystem.Describe(Tracer.source, Tracer.owner));
        }
    }

    virtual void move(uint32 Index, const TlTracer& Tracer) override {
        if (ATracerlineTracer* Actor = Find(Index)) {
            const FVector Velocity = ToEngine(Tracer.velocity);
            const FRotator Facing = Velocity.IsZero() ? Actor->GetActorRotation() : Velocity.Rotation();
            Actor->Tail = Origin + ToEngine(Tracer.tail);
            Actor->SetActorLocationAndRotation(Origin + ToEngine(Tracer.head), Facing);
        }
    }

    virtual void deactivate(uint32 Index) override {
        if (ATracerlineTracer* Actor = Find(Index)) {
            SetShown(*Actor, false);
            Actor->DeactivateTracer();
        }
    }

private:
    /** Null if the game has destroyed it. */
    ATracerlineTracer* Find(uint32 Index) const {
        ATracerlineTracer* Actor = All[static_cast<int32>(Index)];
        return IsValid(Actor) ? Actor : nullptr;
    }

    const TArray<TObjectPtr<ATracerlineTracer>>& All;
    UTracerlineSubsystem& Subsystem;
    FVector Origin;
};

} // namespace Tracerline

ATracerlinePoolManager::ATracerlinePoolManager() {
    Niagara = CreateDefaultSubobject<UNiagaraComponent>(TEXT("Niagara"));
    SetRootComponent(Niagara);
}

void ATracerlinePoolManager::BeginPlay() {
    Super::BeginPlay();
    Subsystem = GetWorld()->GetSubsystem<UTracerlineSubsystem>();
    if (!Subsystem.IsValid() || GetNetMode() == NM_DedicatedServer) {
        return;
    }
    FActorSpawnParameters Spawning;
    Spawning.Owner = this;
    Spawning.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
    Tracers.Reset();
    for (int32 Count = 0; TracerClass.Get() != nullptr && Count < PoolSize; Count++) {
        if (ATracerlineTracer* Actor = GetWorld()->SpawnActor<ATracerlineTracer>(TracerClass.Get(), Spawning)) {
            Tracerline::FPooledActors::SetShown(*Actor, false);
            Tracers.Add(Actor);
        }
    }
    Pool = tracerline::unreal::ActorPool(static_cast<uint32>(Tracers.Num()));
    Subsystem->OnFrame.AddUObject(this, &ATracerlinePoolManager::Show);
}

void ATracerlinePoolManager::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    if (Subsystem.IsValid()) {
        Subsystem->OnFrame.RemoveAll(this);
    }
    for (ATracerlineTracer* Actor : Tracers) {
        if (IsValid(Actor)) {
            Actor->Destroy();
        }
    }
    Super::EndPlay(EndPlayReason);
}

void ATracerlinePoolManager::Show(tracerline::Span<const TlTracer> All, const FVector& Origin) {
    Shown.clear();
    for (const TlTracer& Tracer : All) {
        if (Weapons.IsEmpty() || Weapons.Contains(Subsystem->GetWeaponName(Tracer.source.weapon))) {
            Shown.push_back(Tracer);
        }
    }
    if (!Tracers.IsEmpty()) {
        Tracerline::FPooledActors Actors(Tracers, *Subsystem.Get(), Origin);
        Pool.show(Shown, Actors);
    }
    if (Niagara->GetAsset() == nullptr || (Shown.empty() && Heads.IsEmpty())) {
        return;
    }
    Heads.Reset();
    Tails.Reset();
    for (const TlTracer& Tracer : Shown) {
        Heads.Add(Origin + Tracerline::ToEngine(Tracer.head));
        Tails.Add(Origin + Tracerline::ToEngine(Tracer.tail));
    }
    UNiagaraDataInterfaceArrayFunctionLibrary::SetNiagaraArrayPosition(Niagara, TEXT("Heads"), Heads);
    UNiagaraDataInterfaceArrayFunctionLibrary::SetNiagaraArrayPosition(Niagara, TEXT("Tails"), Tails);
}
