// Stand-ins for the Gameplay Ability System. See core.h.

// File: GameplayTagContainer.h
struct FGameplayTag {
    bool IsValid() const;
};

// File: GameplayPrediction.h
#include "UObject/Object.h"

class UAbilitySystemComponent;

struct FPredictionKeyEvent {
    template <typename Function> void BindWeakLambda(UObject* /*Object*/, Function Lambda) { Lambda(); }
};

struct FPredictionKey {
    int16 Current;
    FPredictionKeyEvent& NewRejectedDelegate();
};

struct FScopedPredictionWindow {
    FScopedPredictionWindow(UAbilitySystemComponent* AbilitySystemComponent, bool CanGenerateNewKey);
    ~FScopedPredictionWindow();
};

// File: GameplayEffectTypes.h
#include "Engine/HitResult.h"
#include "GameplayTagContainer.h"

struct FGameplayEffectSpec;

struct FGameplayEffectContextHandle {
    void AddHitResult(const FHitResult& InHitResult, bool bReset);
};

struct FGameplayEffectSpecHandle {
    TSharedPtr<FGameplayEffectSpec> Data;
    bool IsValid() const;
};

struct FGameplayCueParameters {
    FVector Location, Normal;
    TWeakObjectPtr<AActor> Instigator, EffectCauser;
    TWeakObjectPtr<const UPhysicalMaterial> PhysicalMaterial;
};

// File: GameplayEffect.h
#include "GameplayEffectTypes.h"

class UGameplayEffect : public UObject {};

struct FGameplayEffectSpec {
    void DuplicateEffectContext();
    FGameplayEffectContextHandle GetContext() const;
    void SetSetByCallerMagnitude(FGameplayTag DataTag, float Magnitude);
};

// File: GameplayCueManager.h
#include "GameplayEffectTypes.h"

struct UGameplayCueManager {
    static void ExecuteGameplayCue_NonReplicated(AActor* Target, const FGameplayTag GameplayCueTag,
                                                 const FGameplayCueParameters& Parameters);
};

// File: Abilities/GameplayAbilityTargetTypes.h
#include "CoreMinimal.h"

class UScriptStruct;

struct FGameplayAbilityTargetData {
    virtual ~FGameplayAbilityTargetData();
    virtual UScriptStruct* GetScriptStruct() const;
};

struct FGameplayAbilityTargetDataHandle {
    FGameplayAbilityTargetDataHandle(FGameplayAbilityTargetData* DataPtr);
    const FGameplayAbilityTargetData* Get(int32 Index) const;
};

// File: Abilities/GameplayAbility.h
#include "GameplayEffectTypes.h"
#include "GameplayPrediction.h"
#include "Templates/SubclassOf.h"

class UGameplayEffect;
struct FGameplayAbilityActorInfo;
struct FGameplayAbilityActivationInfo {};
struct FGameplayAbilitySpecHandle {};

class UGameplayAbility : public UObject {
public:
    const FGameplayAbilityActorInfo* GetCurrentActorInfo() const;
    FGameplayAbilityActivationInfo GetCurrentActivationInfo() const;
    int32 GetAbilityLevel() const;
    virtual bool CheckCost(const FGameplayAbilitySpecHandle Handle, const FGameplayAbilityActorInfo* ActorInfo) const;
    virtual bool CommitAbilityCost(const FGameplayAbilitySpecHandle Handle, const FGameplayAbilityActorInfo* ActorInfo,
                                   const FGameplayAbilityActivationInfo ActivationInfo);
    FGameplayEffectSpecHandle MakeOutgoingGameplayEffectSpec(TSubclassOf<UGameplayEffect> GameplayEffectClass,
                                                             float Level) const;
};

// File: AbilitySystemComponent.h
#include "Abilities/GameplayAbility.h"
#include "Abilities/GameplayAbilityTargetTypes.h"
#include "Components/ActorComponent.h"

class UAbilitySystemComponent : public UActorComponent {
public:
    FPredictionKey ScopedPredictionKey;
    bool HasMatchingGameplayTag(FGameplayTag TagToCheck) const;
    void ApplyGameplayEffectSpecToSelf(const FGameplayEffectSpec& GameplayEffect);
    TMulticastDelegate<const FGameplayAbilityTargetDataHandle&, FGameplayTag>&
    AbilityTargetDataSetDelegate(FGameplayAbilitySpecHandle AbilityHandle, FPredictionKey AbilityOriginalPredictionKey);
    bool CallReplicatedTargetDataDelegatesIfSet(FGameplayAbilitySpecHandle AbilityHandle,
                                                FPredictionKey AbilityOriginalPredictionKey);
    void ConsumeClientReplicatedTargetData(FGameplayAbilitySpecHandle AbilityHandle,
                                           FPredictionKey AbilityOriginalPredictionKey);
    void CallServerSetReplicatedTargetData(FGameplayAbilitySpecHandle AbilityHandle,
                                           FPredictionKey AbilityOriginalPredictionKey,
                                           const FGameplayAbilityTargetDataHandle& ReplicatedTargetDataHandle,
                                           FGameplayTag ApplicationTag, FPredictionKey CurrentPredictionKey);
};

// File: AbilitySystemGlobals.h
class AActor;
class UAbilitySystemComponent;

struct UAbilitySystemGlobals {
    static UAbilitySystemComponent* GetAbilitySystemComponentFromActor(const AActor* Actor);
};

// File: Abilities/Tasks/AbilityTask.h
#include "Abilities/GameplayAbility.h"

class UAbilityTask : public UObject {
public:
    using Super = UAbilityTask;
    explicit UAbilityTask(const FObjectInitializer& ObjectInitializer);
    template <typename T> static T* NewAbilityTask(UGameplayAbility* ThisAbility);
    TObjectPtr<UGameplayAbility> Ability;
    TWeakObjectPtr<UAbilitySystemComponent> AbilitySystemComponent;
    AActor* GetAvatarActor() const;
    FGameplayAbilitySpecHandle GetAbilitySpecHandle() const;
    FPredictionKey GetActivationPredictionKey() const;
    bool IsPredictingClient() const;
    bool IsForRemoteClient() const;
    bool IsFinished() const;
    bool ShouldBroadcastAbilityTaskDelegates() const;
    void SetWaitingOnRemotePlayerData();
    void EndTask();
    virtual void TickTask(float DeltaTime);

protected:
    virtual void Activate();
    virtual void OnDestroy(bool bInOwnerFinished);
    uint32 bTickingTask : 1;
};
