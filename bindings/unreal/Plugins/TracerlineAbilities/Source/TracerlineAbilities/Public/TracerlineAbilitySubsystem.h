#pragma once

#include "GameplayEffectTypes.h"
#include "Subsystems/WorldSubsystem.h"
#include "TracerlineTypes.h"

#include "TracerlineAbilitySubsystem.generated.h"

/** Turns the server's hits into gameplay effects, and each screen's effects into gameplay cues. */
UCLASS()
class TRACERLINEABILITIES_API UTracerlineAbilitySubsystem : public UWorldSubsystem {
    GENERATED_BODY()

public:
    /** A tag that no shot has had. */
    int64 NewTag() { return ++LastTag; }

    /** On the server: the hits of shots with this tag apply the effect, even after their ability has ended. */
    void Attach(int64 Tag, const FGameplayEffectSpecHandle& Effect, double Lifetime);

    virtual void OnWorldBeginPlay(UWorld& InWorld) override;

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
    struct FAttached {
        FGameplayEffectSpecHandle Effect;
        double ForgetAt = 0;
    };

    UFUNCTION()
    void ApplyEffect(const FTracerlineHit& Hit);

    UFUNCTION()
    void ExecuteCue(const FTracerlineEffect& Effect);

    TMap<int64, FAttached> Attached;
    int64 LastTag = 0;
    double NextSweep = 0;
};
