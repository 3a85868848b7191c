#include "TracerlineAbilitySubsystem.h"

#include "AbilitySystemComponent.h"
#include "AbilitySystemGlobals.h"
#include "Engine/World.h"
#include "GameFramework/WorldSettings.h"
#include "GameplayCueManager.h"
#include "GameplayEffect.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "TracerlineAbilitySettings.h"
#include "TracerlineSubsystem.h"

namespace Tracerline {

static const FGameplayTag* FindCue(const FTracerlineEffect& Effect) {
    const UTracerlineAbilitySettings& Settings = *GetDefault<UTracerlineAbilitySettings>();
    const FName Impact = Settings.ImpactCues.Contains(Effect.Cue) ? Effect.Cue : FName(TEXT("default"));
    switch (Effect.Kind) {
    case ETracerlineEffectKind::Muzzle: return Settings.FireCues.Find(Effect.Source.Weapon);
    case ETracerlineEffectKind::Impact: return Settings.ImpactCues.Find(Impact);
    case ETracerlineEffectKind::Blast: return Settings.BlastCues.Find(Effect.Source.Weapon);
    default: return nullptr;
    }
}

} // namespace Tracerline

bool UTracerlineAbilitySubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const {
    return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UTracerlineAbilitySubsystem::OnWorldBeginPlay(UWorld& InWorld) {
    Super::OnWorldBeginPlay(InWorld);
    if (UTracerlineSubsystem* Subsystem = InWorld.GetSubsystem<UTracerlineSubsystem>()) {
        Subsystem->OnHit.AddDynamic(this, &UTracerlineAbilitySubsystem::ApplyEffect);
        Subsystem->OnEffect.AddDynamic(this, &UTracerlineAbilitySubsystem::ExecuteCue);
    }
}

void UTracerlineAbilitySubsystem::Attach(int64 Tag, const FGameplayEffectSpecHandle& Effect, double Lifetime) {
    // For the wait on claims, and for what a flight sets off at its end.
    constexpr double Margin = 30;
    const double Now = GetWorld()->GetTimeSeconds();
    Attached.Add(Tag, {Effect, Now + Lifetime + Margin});
    if (Now < NextSweep) {
        return;
    }
    NextSweep = Now + 1;
    for (auto It = Attached.CreateIterator(); It; ++It) {
        if (It.Value().ForgetAt < Now) {
            It.RemoveCurrent();
        }
    }
}

void UTracerlineAbilitySubsystem::ApplyEffect(const FTracerlineHit& Hit) {
    const FAttached* Found = Attached.Find(Hit.Source.Tag);
    UAbilitySystemComponent* Victim =
        UAbilitySystemGlobals::GetAbilitySystemComponentFromActor(Hit.HitResult.GetActor());
    if (Found == nullptr || !Found->Effect.IsValid() || Victim == nullptr) {
        return;
    }
    // Each pellet needs a context of its own, for its hit result.
    FGameplayEffectSpec Spec(*Found->Effect.Data);
    Spec.DuplicateEffectContext();
    Spec.GetContext().AddHitResult(Hit.HitResult, true);
    const FGameplayTag Magnitude = GetDefault<UTracerlineAbilitySettings>()->DamageMagnitude;
    if (Magnitude.IsValid()) {
        Spec.SetSetByCallerMagnitude(Magnitude, static_cast<float>(Hit.Damage));
    }
    Victim->ApplyGameplayEffectSpecToSelf(Spec);
}

void UTracerlineAbilitySubsystem::ExecuteCue(const FTracerlineEffect& Effect) {
    const FGameplayTag* Cue = Tracerline::FindCue(Effect);
    if (Cue == nullptr) {
        return;
    }
    AActor* Shooter = Effect.Source.Shooter;
    FGameplayCueParameters Parameters;
    Parameters.Location = Effect.Location;
    Parameters.Normal = Effect.Direction;
    Parameters.Instigator = Shooter;
    Parameters.EffectCauser = Shooter;
    Parameters.PhysicalMaterial = Effect.PhysicalMaterial.Get();
    // A cue needs an actor, and the shooter may be out of this machine's sight.
    AActor* Host = Shooter != nullptr ? Shooter : GetWorld()->GetWorldSettings();
    UGameplayCueManager::ExecuteGameplayCue_NonReplicated(Host, *Cue, Parameters);
}
