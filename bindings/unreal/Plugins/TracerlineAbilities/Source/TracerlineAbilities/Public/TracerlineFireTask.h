#pragma once

#include "Abilities/Tasks/AbilityTask.h"
#include "Templates/SubclassOf.h"
#include "TracerlineLibrary.h"
#include "TracerlineTypes.h"

#include "TracerlineFireTask.generated.h"

class UGameplayEffect;
class UTracerlineAbilitySubsystem;
class UTracerlineSubsystem;
class UTracerlineTargetComponent;
struct FGameplayAbilityTargetDataHandle;

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FTracerlineFireTaskDelegate);

/** Fires from a locally predicted ability, or from the server's own. Each shot commits the ability's cost. */
UCLASS()
class TRACERLINEABILITIES_API UTracerlineFireTask : public UAbilityTask {
    GENERATED_BODY()

public:
    UTracerlineFireTask(const FObjectInitializer& ObjectInitializer);

    /** For each shot: on the shooter at once, and on the server when it has passed the checks. */
    UPROPERTY(BlueprintAssignable)
    FTracerlineFireTaskDelegate OnFired;

    /** The single shot is over, the cost cannot be met, or the task could not start. */
    UPROPERTY(BlueprintAssignable)
    FTracerlineFireTaskDelegate OnFinished;

    /**
     * Fires once, or if automatic at the weapon's rate until the ability ends. The aim's style is replaced by the one
     * that the shooter's tags give.
     */
    UFUNCTION(BlueprintCallable, Category = "Ability|Tasks",
              meta = (HidePin = "OwningAbility", DefaultToSelf = "OwningAbility", BlueprintInternalUseOnly = "TRUE"))
    static UTracerlineFireTask* FireProjectiles(UGameplayAbility* OwningAbility, const FTracerlineAim& Aim,
                                                TSubclassOf<UGameplayEffect> HitEffect, bool bAutomatic);

    virtual void TickTask(float DeltaTime) override;

protected:
    virtual void Activate() override;
    virtual void OnDestroy(bool bInOwnerFinished) override;

private:
    bool IsReady() const;
    bool CanPay() const;
    void Pay(int32 Shots);
    FName GetStyle() const;
    int64 NewTag();
    void AttachEffect(int64 Tag);
    void PullTrigger();
    void SendShots(const TArray<uint8>& Shots, int32 Count);
    void ReceiveTargetData(const FGameplayAbilityTargetDataHandle& Data, FGameplayTag ApplicationTag);
    int32 JudgeShots(const TArray<uint8>& Shots);
    void Announce(int32 Shots, bool bIsOver);

    UPROPERTY()
    TSubclassOf<UGameplayEffect> EffectClass;

    FTracerlineAim Aiming;
    bool bIsAutomatic = false;
    bool bHoldsTrigger = false;
    TWeakObjectPtr<UTracerlineSubsystem> Subsystem;
    TWeakObjectPtr<UTracerlineAbilitySubsystem> AbilitySubsystem;
    TWeakObjectPtr<UTracerlineTargetComponent> Shooter;
};
