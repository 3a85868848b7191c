// A shot's way through the subsystem: from an aim to the library, and from its events and effects to the delegates.
#include "Components/PrimitiveComponent.h"
#include "GameFramework/DamageType.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/PlayerController.h"
#include "Kismet/GameplayStatics.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "TracerlinePlayerComponent.h"
#include "TracerlineSettings.h"
#include "TracerlineSubsystem.h"
#include "TracerlineTargetComponent.h"

namespace Tracerline {

static std::optional<ETracerlineEffectKind> KindOf(const TlEffect& Effect) {
    switch (Effect.kind) {
    case TL_EFFECT_KIND_MUZZLE: return ETracerlineEffectKind::Muzzle;
    case TL_EFFECT_KIND_IMPACT: return ETracerlineEffectKind::Impact;
    case TL_EFFECT_KIND_RETRACT: return ETracerlineEffectKind::Retract;
    case TL_EFFECT_KIND_BLAST: return ETracerlineEffectKind::Blast;
    case TL_EFFECT_KIND_NEAR_MISS: return ETracerlineEffectKind::NearMiss;
    case TL_EFFECT_KIND_CONFIRM: return ETracerlineEffectKind::Confirm;
    case TL_EFFECT_KIND_REFUSE: return ETracerlineEffectKind::Refuse;
    default: return std::nullopt;
    }
}

static FName NameOf(TlReason Reason) {
    switch (Reason) {
    case TL_REASON_RATE: return TEXT("Rate");
    case TL_REASON_ORIGIN: return TEXT("Origin");
    case TL_REASON_FUTURE: return TEXT("Future");
    case TL_REASON_STALE: return TEXT("Stale");
    case TL_REASON_DEAD: return TEXT("Dead");
    case TL_REASON_GAME: return TEXT("Game");
    case TL_REASON_WEAPON: return TEXT("Weapon");
    case TL_REASON_OVERLOAD: return TEXT("Overload");
    case TL_REASON_REPEAT: return TEXT("Repeat");
    default: return TEXT("Other");
    }
}

} // namespace Tracerline

bool UTracerlineSubsystem::FiresHere(const UTracerlineTargetComponent& Shooter) {
    const UTracerlinePlayerComponent* Player = Shooter.FindPlayer();
    if (Player != nullptr ? Player == FindLocalPlayer() : Match->settings().has_authority) {
        return true;
    }
    return Report({TL_STATUS_INVALID, "a player fires on its own machine, where its controller needs a Tracerline "
                                      "Player component, and any other actor fires on the server"});
}

void UTracerlineSubsystem::Detonate(const UTracerlineTargetComponent& Shooter, FName WeaponName) {
    const std::optional<uint32> Weapon = FindWeapon(WeaponName);
    if (Match != nullptr && Weapon && Shooter.IsAlive() && FiresHere(Shooter)) {
        Report(Shooter.FindPlayer() != nullptr ? Match->detonate_predicted(*Weapon)
                                               : Match->detonate_trusted(Shooter.GetId(), *Weapon));
    }
}

int32 UTracerlineSubsystem::Fire(UTracerlineTargetComponent& Shooter, tracerline::unreal::Pull Pull,
                                 const FTracerlineAim& Aim, uint64 Tag) {
    const std::optional<uint32> Weapon = FindWeapon(Aim.Weapon);
    const bool bReleases = Pull == tracerline::unreal::Pull::Released;
    if (Match == nullptr || !Weapon || Shooter.GetId() == 0 || !(Shooter.IsAlive() || bReleases)) {
        return 0;
    }
    const UTracerlinePlayerComponent* Player = Shooter.FindPlayer();
    if (!FiresHere(Shooter)) {
        return 0;
    }

    FVector Eye;
    FRotator Facing;
    Shooter.GetOwner()->GetActorEyesViewPoint(Eye, Facing);
    FVector Direction = Aim.Direction;
    if (Direction.IsZero()) {
        Direction = Player != nullptr && !bReleases ? AimAtCrosshair(*Player, Shooter.GetId(), Eye) : Facing.Vector();
    }
    TlFire Shot{};
    Shot.weapon = *Weapon;
    Shot.origin = Tracerline::ToLibrary(Eye);
    Shot.direction = Tracerline::ToLibrary(Direction);
    Shot.velocity = Tracerline::ToLibrary(Shooter.GetOwner()->GetVelocity());
    Shot.speed = Aim.Speed;
    Shot.extra_spread = Aim.ExtraSpread;
    Shot.style = Names.ToId(Aim.Style);
    Shot.tag = Tag;
    Shot.fuse = Aim.Fuse;
    const auto* Locked = IsValid(Aim.Lock) ? Aim.Lock->FindComponentByClass<UTracerlineTargetComponent>() : nullptr;
    if (Locked != nullptr && Locked->GetId() != 0) {
        Shot.lock = TL_LOCK_TARGET;
        Shot.lock_target = Locked->GetId();
    }
    TlTerms Terms{};
    Terms.tag = Tag;
    const tracerline::Result<uint32> Fired =
        Player != nullptr ? Match->fire_predicted(Pull, Shot) : Match->fire_trusted(Shooter.GetId(), Pull, Shot, Terms);
    Report(Fired);
    return static_cast<int32>(*Fired);
}

FVector UTracerlineSubsystem::AimAtCrosshair(const UTracerlinePlayerComponent& Player, uint32 Id, const FVector& Eye) {
    if (!Match->settings().has_authority && !Match->needs_limbs()) {
        GatherPoses(true);
    }
    FVector Camera;
    FRotator Facing;
    Player.GetController()->GetPlayerViewPoint(Camera, Facing);
    const TlVec3 Forward = Tracerline::ToLibrary(Facing.Vector());
    return Tracerline::ToEngine(
        Crosshair.aim(Id, Tracerline::ToLibrary(Eye), Tracerline::ToLibrary(Camera), Forward, Poses.poses(), Level));
}

FTracerlineSource UTracerlineSubsystem::Describe(const TlSource& Source, uint32 OwnerId) {
    const uint32 Credited = OwnerId != TL_NO_ACTOR ? OwnerId : Source.shooter;
    FTracerlineSource Described;
    if (const UTracerlineTargetComponent* Shooter = FindTarget(Credited)) {
        Described.Shooter = Shooter->GetOwner();
        const APawn* Pawn = Cast<APawn>(Shooter->GetOwner());
        Described.Controller = Pawn != nullptr ? Pawn->GetController() : nullptr;
    }
    if (const UTracerlinePlayerComponent* Player = FindPlayer(Credited)) {
        Described.Controller = Player->GetController();
    }
    Described.Weapon = GetWeaponName(Source.weapon);
    Described.Style = Names.ToName(Source.style);
    Described.ShotNumber = Source.number;
    Described.Pellet = Source.pellet;
    Described.Tag = static_cast<int64>(Source.tag);
    return Described;
}

FName UTracerlineSubsystem::GetWeaponName(uint32 Weapon) {
    while (Match != nullptr && static_cast<uint32>(WeaponNames.Num()) < Match->context().weapon_count()) {
        WeaponNames.Add(Names.ToName(Match->context().weapon_info(static_cast<uint32>(WeaponNames.Num()))->name));
    }
    const int32 Index = static_cast<int32>(Weapon);
    return WeaponNames.IsValidIndex(Index) ? WeaponNames[Index] : FName();
}

void UTracerlineSubsystem::BroadcastEvent(const TlEvent& Event) {
    if (Event.kind == TL_EVENT_KIND_DROPPED) {
        UE_LOG(LogTracerline, Warning, TEXT("Player %u has stopped answering, and must reconnect."), Event.target);
    }
    const UTracerlineTargetComponent* Target = FindTarget(Event.target);
    const bool bIsSameLife = Target != nullptr && Target->IsAlive() && Target->GetLife() == Event.life;
    const bool bIsHit = Event.kind == TL_EVENT_KIND_HIT && bIsSameLife;
    if (!bIsHit && !(Event.kind == TL_EVENT_KIND_STRIKE && OnStrike.IsBound())) {
        return;
    }

    FTracerlineHit Hit;
    Hit.Source = Describe(Event.source, Event.owner);
    Hit.Direction = Tracerline::ToEngine(Event.direction);
    Hit.Zone = Names.ToName(Event.zone);
    Hit.Damage = Event.damage;
    Hit.bSplash = Event.splash != 0;
    Hit.bClaimed = Event.claimed != 0;
    UPrimitiveComponent* Component = Target != nullptr ? Target->GetShape() : Level.FindComponent(Event.surface);
    AActor* Actor = Component != nullptr ? Component->GetOwner() : nullptr;
    const FVector Normal = bIsHit ? -Hit.Direction : Tracerline::ToEngine(Event.normal);
    Hit.HitResult = FHitResult(Actor, Component, Tracerline::ToEngine(Event.at), Normal);
    Hit.HitResult.bBlockingHit = true;
    Hit.HitResult.PhysMaterial = Level.FindMaterial(Event.material);
    if (!bIsHit) {
        OnStrike.Broadcast(Hit);
        return;
    }
    OnHit.Broadcast(Hit);
    if (Hit.Source.Tag == 0 && IsValid(Actor) && GetDefault<UTracerlineSettings>()->bApplyPointDamage) {
        UGameplayStatics::ApplyPointDamage(Actor, static_cast<float>(Hit.Damage), Hit.Direction, Hit.HitResult,
                                           Hit.Source.Controller, Hit.Source.Shooter, UDamageType::StaticClass());
    }
}

void UTracerlineSubsystem::BroadcastEffect(const TlEffect& Effect) {
    if (Effect.kind == TL_EFFECT_KIND_MISSING_WEAPON) {
        Report({TL_STATUS_WEAPON_MISMATCH, "the server has a weapon that this machine has not loaded"});
    }
    if (Effect.kind == TL_EFFECT_KIND_REFUSE) {
        UE_LOG(LogTracerline, Log, TEXT("The server refused a shot: %s."),
               *Tracerline::NameOf(Effect.reason).ToString());
    }
    const std::optional<ETracerlineEffectKind> Kind = Tracerline::KindOf(Effect);
    if (!Kind || !OnEffect.IsBound()) {
        return;
    }

    FTracerlineEffect Shown;
    Shown.Kind = *Kind;
    Shown.Source = Describe(Effect.source, Kind == ETracerlineEffectKind::Confirm ? Match->local_id() : Effect.owner);
    if (Kind == ETracerlineEffectKind::Confirm || Kind == ETracerlineEffectKind::Refuse) {
        // A verdict does not say what was fired.
        Shown.Source.Weapon = FName();
    }
    Shown.Location = Tracerline::ToEngine(Effect.at);
    Shown.Direction = Tracerline::ToEngine(Kind == ETracerlineEffectKind::Muzzle ? Effect.direction : Effect.normal);
    Shown.Cue = Names.ToName(Effect.cue);
    const UTracerlineTargetComponent* Target = FindTarget(Effect.target);
    Shown.Component = Target != nullptr ? Target->GetShape() : Level.FindComponent(Effect.surface);
    Shown.PhysicalMaterial = Level.FindMaterial(Effect.material);
    Shown.Zone = Names.ToName(Effect.zone);
    Shown.Damage = Effect.damage;
    Shown.Reason = Kind == ETracerlineEffectKind::Refuse ? Tracerline::NameOf(Effect.reason) : FName();
    Shown.bPredicted = Effect.predicted != 0;
    OnEffect.Broadcast(Shown);
}
