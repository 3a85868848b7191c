#include "TracerlineFireTask.h"

#include "Abilities/GameplayAbility.h"
#include "AbilitySystemComponent.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "GameplayEffect.h"
#include "TracerlineAbilitySettings.h"
#include "TracerlineAbilitySubsystem.h"
#include "TracerlinePlayerComponent.h"
#include "TracerlineSubsystem.h"
#include "TracerlineTargetComponent.h"
#include "TracerlineTargetData.h"

namespace Tracerline {

template <typename Function> class TJudge final : public tracerline::Rules {
public:
    explicit TJudge(const Function& InJudge) : Judge(InJudge) {}
    virtual void judge(const TlShot& Shot, TlVerdict& Verdict, TlTerms& Terms) override { Judge(Shot, Verdict, Terms); }

private:
    Function Judge;
};

} // namespace Tracerline

UTracerlineFireTask::UTracerlineFireTask(const FObjectInitializer& ObjectInitializer) : Super(ObjectInitializer) {
    bTickingTask = true;
}

UTracerlineFireTask* UTracerlineFireTask::FireProjectiles(UGameplayAbility* OwningAbility, const FTracerlineAim& Aim,
                                                          TSubclassOf<UGameplayEffect> HitEffect, bool bAutomatic) {
    UTracerlineFireTask* Task = NewAbilityTask<UTracerlineFireTask>(OwningAbility);
    Task->Aiming = Aim;
    Task->EffectClass = HitEffect;
    Task->bIsAutomatic = bAutomatic;
    return Task;
}

// Anything that calls into the game may end the ability, or destroy the pawn.
bool UTracerlineFireTask::IsReady() const {
    return !IsFinished() && Ability != nullptr && AbilitySystemComponent.IsValid() && Shooter.IsValid() &&
           AbilitySubsystem.IsValid() && Subsystem.IsValid() && Subsystem->GetAbilityMatch() != nullptr;
}

void UTracerlineFireTask::Activate() {
    const AActor* Avatar = GetAvatarActor();
    Shooter = Avatar != nullptr ? Avatar->FindComponentByClass<UTracerlineTargetComponent>() : nullptr;
    Subsystem = UWorld::GetSubsystem<UTracerlineSubsystem>(GetWorld());
    AbilitySubsystem = UWorld::GetSubsystem<UTracerlineAbilitySubsystem>(GetWorld());
    if (!IsReady()) {
        UE_LOG(LogTracerline, Error,
               TEXT("Fire Projectiles needs a Tracerline Target component on the avatar, and the Abilities route."));
        Announce(0, true);
        return;
    }
    UTracerlinePlayerComponent* Player = Shooter->FindPlayer();
    if (Player != nullptr && Shooter->GetOwner()->HasAuthority()) {
        Player->AddWeapon(Aiming.Weapon);
    }

    FPredictionKey Key = GetActivationPredictionKey();
    if (IsForRemoteClient()) {
        AbilitySystemComponent->AbilityTargetDataSetDelegate(GetAbilitySpecHandle(), Key)
            .AddUObject(this, &UTracerlineFireTask::ReceiveTargetData);
        if (!AbilitySystemComponent->CallReplicatedTargetDataDelegatesIfSet(GetAbilitySpecHandle(), Key)) {
            SetWaitingOnRemotePlayerData();
        }
        return;
    }
    if (IsPredictingClient()) {
        // If the server will not activate the ability, it never looks at the shots. The task may be gone by then.
        Key.NewRejectedDelegate().BindWeakLambda(Subsystem.Get(), [World = Subsystem.Get(), Tag = Key.Current] {
            if (World->GetAbilityMatch() != nullptr) {
                World->GetAbilityMatch()->reject(static_cast<uint64>(Tag));
            }
        });
    }
    bHoldsTrigger = bIsAutomatic;
    PullTrigger();
}

void UTracerlineFireTask::TickTask(float DeltaTime) {
    Super::TickTask(DeltaTime);
    if (bHoldsTrigger) {
        PullTrigger();
    }
}

void UTracerlineFireTask::OnDestroy(bool bInOwnerFinished) {
    if (bHoldsTrigger && Subsystem.IsValid() && Shooter.IsValid()) {
        Subsystem->Fire(*Shooter.Get(), tracerline::unreal::Pull::Released, Aiming, 0);
    }
    if (Ability != nullptr && AbilitySystemComponent.IsValid() && IsForRemoteClient()) {
        AbilitySystemComponent->AbilityTargetDataSetDelegate(GetAbilitySpecHandle(), GetActivationPredictionKey())
            .RemoveAll(this);
    }
    Super::OnDestroy(bInOwnerFinished);
}

bool UTracerlineFireTask::CanPay() const {
    return IsReady() && Ability->CheckCost(GetAbilitySpecHandle(), Ability->GetCurrentActorInfo());
}

void UTracerlineFireTask::Pay(int32 Shots) {
    for (int32 Shot = 0; Shot < Shots && IsReady(); Shot++) {
        Ability->CommitAbilityCost(GetAbilitySpecHandle(), Ability->GetCurrentActorInfo(),
                                   Ability->GetCurrentActivationInfo());
    }
}

FName UTracerlineFireTask::GetStyle() const {
    for (const auto& Style : GetDefault<UTracerlineAbilitySettings>()->Styles) {
        if (AbilitySystemComponent->HasMatchingGameplayTag(Style.Key)) {
            return Style.Value;
        }
    }
    return FName();
}

void UTracerlineFireTask::AttachEffect(int64 Tag) {
    const std::optional<uint32> Weapon = Subsystem->FindWeapon(Aiming.Weapon);
    if (Weapon && EffectClass.Get() != nullptr) {
        const float Level = static_cast<float>(Ability->GetAbilityLevel());
        const double Lifetime = Subsystem->GetMatch()->context().weapon_info(*Weapon)->lifetime;
        AbilitySubsystem->Attach(Tag, Ability->MakeOutgoingGameplayEffectSpec(EffectClass, Level), Lifetime);
    }
}

// On the machine that controls the avatar.
void UTracerlineFireTask::PullTrigger() {
    if (!CanPay()) {
        // A single shot's task on the server waits for some target data.
        if (IsReady() && IsPredictingClient() && !bIsAutomatic) {
            SendShots({}, 0);
        }
        Announce(0, true);
        return;
    }
    const auto Pull = bIsAutomatic ? tracerline::unreal::Pull::Held : tracerline::unreal::Pull::Once;
    const bool bIsPlayer = Shooter->FindPlayer() != nullptr;
    const int64 Tag = bIsPlayer ? GetActivationPredictionKey().Current : NewTag();
    Aiming.Style = GetStyle();
    int32 Count = Subsystem->Fire(*Shooter.Get(), Pull, Aiming, static_cast<uint64>(Tag));

    const TArray<uint8> Shots =
        Tracerline::ToEngine(bIsPlayer && Count > 0 ? Subsystem->GetAbilityMatch()->shots() : tracerline::Bytes());
    if (IsPredictingClient()) {
        if (Count > 0 || !bIsAutomatic) {
            SendShots(Shots, Count);
        }
    } else if (bIsPlayer) {
        Count = JudgeShots(Shots);
    } else if (Count > 0) {
        AttachEffect(Tag);
        Pay(Count);
    }
    Announce(Count, !bIsAutomatic);
}

// With no effect the tag is 0, which leaves the hits to ApplyPointDamage.
int64 UTracerlineFireTask::NewTag() { return EffectClass.Get() != nullptr ? AbilitySubsystem->NewTag() : 0; }

void UTracerlineFireTask::SendShots(const TArray<uint8>& Shots, int32 Count) {
    UAbilitySystemComponent* System = AbilitySystemComponent.Get();
    const FScopedPredictionWindow Window(System, true);
    // The handle owns it.
    FTracerlineTargetData* Data = new FTracerlineTargetData();
    Data->Shots = Shots;
    System->CallServerSetReplicatedTargetData(GetAbilitySpecHandle(), GetActivationPredictionKey(),
                                              FGameplayAbilityTargetDataHandle(Data), FGameplayTag(),
                                              System->ScopedPredictionKey);
    Pay(Count);
}

void UTracerlineFireTask::ReceiveTargetData(const FGameplayAbilityTargetDataHandle& Data,
                                            FGameplayTag /*ApplicationTag*/) {
    if (!IsReady()) {
        return;
    }
    // Copied first, since consuming it clears the handle. A client may have sent any type.
    TArray<uint8> Shots;
    const FGameplayAbilityTargetData* First = Data.Get(0);
    if (First != nullptr && First->GetScriptStruct() == FTracerlineTargetData::StaticStruct()) {
        Shots = static_cast<const FTracerlineTargetData*>(First)->Shots;
    }
    AbilitySystemComponent->ConsumeClientReplicatedTargetData(GetAbilitySpecHandle(), GetActivationPredictionKey());
    Announce(JudgeShots(Shots), !bIsAutomatic);
}

// On the server. The match tells the shooter of each refusal. Gives the number that were fired.
int32 UTracerlineFireTask::JudgeShots(const TArray<uint8>& Shots) {
    const uint32 Player = Subsystem->FindPlayerId(Shooter->FindPlayer());
    const std::optional<uint32> Weapon = Subsystem->FindWeapon(Aiming.Weapon);
    int32 Count = 0;
    int64 Tag = 0;
    Tracerline::TJudge Judge([&](const TlShot& Shot, TlVerdict& Verdict, TlTerms& Terms) {
        // Any client can set a fuse, so it counts only where the server's own aim has one too.
        const bool bHasFalseFuse = Shot.fuse != 0 && Aiming.Fuse == 0;
        if (Weapon != Shot.weapon || bHasFalseFuse || (Count > 0 && !bIsAutomatic) || !CanPay()) {
            Verdict.refuse = 1;
            return;
        }
        Verdict.style = Subsystem->GetNames().ToId(GetStyle());
        Verdict.least_extra_spread = Aiming.ExtraSpread;
        Tag = NewTag();
        Terms.tag = static_cast<uint64>(Tag);
    });
    const auto OnPassed = [&] {
        Count++;
        AttachEffect(Tag);
        Pay(1);
    };
    const tracerline::Status Status = Subsystem->GetAbilityMatch()->receive_shots(
        Player, Tracerline::ToLibrary(Shots), GetWorld()->GetTimeSeconds(), &Subsystem->GetCover(), &Judge, OnPassed);
    if (!Status) {
        UE_LOG(LogTracerline, Verbose, TEXT("From player %u: %s"), Player, UTF8_TO_TCHAR(Status.message()));
    }
    return Count;
}

void UTracerlineFireTask::Announce(int32 Shots, bool bIsOver) {
    for (int32 Shot = 0; Shot < Shots && ShouldBroadcastAbilityTaskDelegates(); Shot++) {
        OnFired.Broadcast();
    }
    if (bIsOver && ShouldBroadcastAbilityTaskDelegates()) {
        OnFinished.Broadcast();
    }
    if (bIsOver) {
        EndTask();
    }
}
