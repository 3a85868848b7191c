#pragma once

#include "GameFramework/Actor.h"
#include "Templates/SubclassOf.h"
#include "TracerlineLibrary.h"

#include "TracerlinePoolManager.generated.h"

class ATracerlineTracer;
class UNiagaraComponent;
class UTracerlineSubsystem;

/** Draws tracers, with pooled actors or with one Niagara system. Place one in the level for each look. */
UCLASS(Blueprintable)
class TRACERLINE_API ATracerlinePoolManager : public AActor {
    GENERATED_BODY()

public:
    ATracerlinePoolManager();

    /** The weapons that it draws. With none it draws them all. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    TArray<FName> Weapons;

    /** Spawned when play begins, and never after. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline", meta = (ExposeOnSpawn = true))
    TSubclassOf<ATracerlineTracer> TracerClass;

    /** When all are in use, a new tracer takes the oldest. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline", meta = (ClampMin = 0, ExposeOnSpawn = true))
    int32 PoolSize = 128;

    /** If it has a system, that gets two arrays of positions in each frame: the user parameters Heads and Tails. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<UNiagaraComponent> Niagara;

    UFUNCTION(BlueprintPure, Category = "Tracerline")
    int32 GetActiveCount() const { return static_cast<int32>(Pool.active()); }

    /** How many tracers have lost their actor, or never got one. Raise the pool's size if this grows. */
    UFUNCTION(BlueprintPure, Category = "Tracerline")
    int64 GetEvictedCount() const { return static_cast<int64>(Pool.evicted()); }

protected:
    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
    void Show(tracerline::Span<const TlTracer> All, const FVector& Origin);

    UPROPERTY(Transient)
    TArray<TObjectPtr<ATracerlineTracer>> Tracers;

    TWeakObjectPtr<UTracerlineSubsystem> Subsystem;
    tracerline::unreal::ActorPool Pool;
    std::vector<TlTracer> Shown;
    TArray<FVector> Heads;
    TArray<FVector> Tails;
};
