#pragma once

#include "GameFramework/Actor.h"
#include "TracerlineTypes.h"

#include "TracerlineTracer.generated.h"

/** The picture of a bullet, which a pool manager moves and reuses. Give a subclass a mesh or a trail, facing +X. */
UCLASS(Blueprintable)
class TRACERLINE_API ATracerlineTracer : public AActor {
    GENERATED_BODY()

public:
    ATracerlineTracer();

    /** The end of its streak, which never reaches behind the muzzle or the last bounce. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FVector Tail = FVector::ZeroVector;

    /** It is in place and visible. Reset its trail here. */
    UFUNCTION(BlueprintNativeEvent, Category = "Tracerline")
    void ActivateTracer(const FTracerlineSource& Source);
    virtual void ActivateTracer_Implementation(const FTracerlineSource& Source);

    /** It is hidden, and may be activated again in the same frame. */
    UFUNCTION(BlueprintNativeEvent, Category = "Tracerline")
    void DeactivateTracer();
    virtual void DeactivateTracer_Implementation();
};
