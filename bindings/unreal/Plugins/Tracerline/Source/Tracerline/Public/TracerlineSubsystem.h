#pragma once

#include "Subsystems/WorldSubsystem.h"
#include "TracerlineLevel.h"
#include "TracerlineNames.h"
#include "TracerlineTypes.h"

#include "TracerlineSubsystem.generated.h"

class UTracerlinePlayerComponent;
class UTracerlineTargetComponent;
class UTracerlineWeapons;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTracerlineHitDelegate, const FTracerlineHit&, Hit);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTracerlineEffectDelegate, const FTracerlineEffect&, Effect);
DECLARE_MULTICAST_DELEGATE_TwoParams(FTracerlineFrameDelegate, tracerline::Span<const TlTracer>, const FVector&);
DECLARE_MULTICAST_DELEGATE_OneParam(FTracerlineConfigureDelegate, tracerline::unreal::MatchSettings&);

/** One world's projectiles. It ticks after movement and animation. */
UCLASS()
class TRACERLINE_API UTracerlineSubsystem : public UTickableWorldSubsystem {
    GENERATED_BODY()

public:
    /** On the server: a pellet has done damage. Nothing else should. */
    UPROPERTY(BlueprintAssignable, Category = "Tracerline")
    FTracerlineHitDelegate OnHit;

    /** On the server: a pellet has met cover. */
    UPROPERTY(BlueprintAssignable, Category = "Tracerline")
    FTracerlineHitDelegate OnStrike;

    /** On each screen. */
    UPROPERTY(BlueprintAssignable, Category = "Tracerline")
    FTracerlineEffectDelegate OnEffect;

    /** Each frame's tracers, and the point that they are relative to. */
    FTracerlineFrameDelegate OnFrame;

    /** Lets C++ change any of the library's settings before the world begins play. */
    FTracerlineConfigureDelegate OnConfigure;

    /** Adds weapons in mid-match. Call it on every machine, in the same order. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    bool LoadWeapons(UTracerlineWeapons* Weapons);

    /** Call it on every machine when cover inside the box has broken, moved or streamed in. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    void CoverChanged(const FBox& Box);

    /** A box that holds all cover. Flights ask for no traces outside it. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    void SetCoverBounds(const FBox& Box) { Level.SetBounds(Box); }

    /** The library's objects are behind these. Each is null before play, and the last two on the other route. */
    tracerline::unreal::Match* GetMatch() const { return Match; }
    tracerline::unreal::LinkMatch* GetLinkMatch() const { return LinkMatch.Get(); }
    tracerline::unreal::AbilityMatch* GetAbilityMatch() const { return AbilityMatch.Get(); }
    FTracerlineLevel& GetCover() { return Level; }
    FTracerlineNames& GetNames() { return Names; }

    /** Logs a failure, unless it is the same as the last. Gives whether the call worked. */
    bool Report(const tracerline::Status& Status);

    /** Logs a name that is in no weapons asset. */
    std::optional<uint32> FindWeapon(FName Weapon);
    FName GetWeaponName(uint32 Weapon);
    UTracerlineTargetComponent* FindTarget(uint32 Id) const;
    /** On the server; 0 until the player has joined. */
    uint32 FindPlayerId(const UTracerlinePlayerComponent* Player) const;
    UTracerlinePlayerComponent* FindPlayer(uint32 Id) const;
    UTracerlinePlayerComponent* FindLocalPlayer() const;
    /** With TL_NO_ACTOR as the owner, the shooter has the credit. */
    FTracerlineSource Describe(const TlSource& Source, uint32 OwnerId = TL_NO_ACTOR);

    /** Predicts the local player's shots, and trusts those of the server's own actors. Gives their number. */
    int32 Fire(UTracerlineTargetComponent& Shooter, tracerline::unreal::Pull Pull, const FTracerlineAim& Aim,
               uint64 Tag);

    /** Bursts the shots of a remote weapon, on the machine that fired them. */
    void Detonate(const UTracerlineTargetComponent& Shooter, FName WeaponName);

    // For the components.
    void AddTarget(UTracerlineTargetComponent& Target);
    void RemoveTarget(UTracerlineTargetComponent& Target);
    void GiveWeapons(const UTracerlinePlayerComponent& Player);

    virtual void OnWorldBeginPlay(UWorld& InWorld) override;
    virtual void Deinitialize() override;
    virtual void Tick(float DeltaTime) override;
    virtual TStatId GetStatId() const override;

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
    struct FJoinedPlayer {
        TWeakObjectPtr<UTracerlinePlayerComponent> Component;
        uint32 Id = 0;
    };

    bool FiresHere(const UTracerlineTargetComponent& Shooter);
    void Stop();
    void UpdatePlayers();
    void GatherPoses(bool bReadLimbs);
    void Step();
    void Draw();
    FVector AimAtCrosshair(const UTracerlinePlayerComponent& Player, uint32 Id, const FVector& Eye);
    void BroadcastEvent(const TlEvent& Event);
    void BroadcastEffect(const TlEffect& Effect);

    UPROPERTY()
    TArray<TObjectPtr<UTracerlineWeapons>> LoadedWeapons;

    TUniquePtr<tracerline::unreal::LinkMatch> LinkMatch;
    TUniquePtr<tracerline::unreal::AbilityMatch> AbilityMatch;
    tracerline::unreal::Match* Match = nullptr;
    tracerline::unreal::PoseSet Poses;
    tracerline::unreal::Crosshair Crosshair;
    FTracerlineLevel Level;
    FTracerlineNames Names;
    TMap<FName, uint32> WeaponIds;
    TArray<FName> WeaponNames;
    TArray<FJoinedPlayer> Players;
    TArray<TWeakObjectPtr<UTracerlineTargetComponent>> Targets;
    TMap<uint32, TWeakObjectPtr<UTracerlineTargetComponent>> TargetsById;
    bool bTargetsChanged = false;
    std::string LastFailure;
};
