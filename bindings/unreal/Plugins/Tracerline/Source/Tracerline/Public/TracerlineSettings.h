#pragma once

#include "Engine/DeveloperSettings.h"
#include "Engine/EngineTypes.h"

#include "TracerlineSettings.generated.h"

class UTracerlineWeapons;

UENUM()
enum class ETracerlineRoute : uint8 {
    /** Shots go in the library's own packets, and what is lost is sent again. */
    Link,
    /** Players' shots go in the target data of abilities. It needs the Tracerline Abilities plugin. */
    Abilities,
};

/** Read when a world begins play. The server and its clients must have the same. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Tracerline"))
class TRACERLINE_API UTracerlineSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    UPROPERTY(Config, EditAnywhere, Category = "Match")
    TSoftObjectPtr<UTracerlineWeapons> Weapons;

    UPROPERTY(Config, EditAnywhere, Category = "Match")
    FVector Gravity = FVector(0, 0, -980);

    UPROPERTY(Config, EditAnywhere, Category = "Match")
    bool bFriendlyFire = false;

    /** Calls ApplyPointDamage for each hit that carries no gameplay effect. */
    UPROPERTY(Config, EditAnywhere, Category = "Match")
    bool bApplyPointDamage = true;

    /** The most tracers that are drawn at once. */
    UPROPERTY(Config, EditAnywhere, Category = "Match", meta = (ClampMin = 1))
    int32 MaxTracers = 4096;

    /** What blocks this channel is cover, unless its actor is a target. */
    UPROPERTY(Config, EditAnywhere, Category = "Cover")
    TEnumAsByte<ECollisionChannel> CoverChannel = ECC_Visibility;

    UPROPERTY(Config, EditAnywhere, Category = "Cover")
    bool bTraceComplex = true;

    /** Each shooter says what its screen showed. Without that, smoothing and local animation lose hits. */
    UPROPERTY(Config, EditAnywhere, Category = "Claims")
    bool bClaims = true;

    /** How far a claimed hit may lie from the server's hitbox. */
    UPROPERTY(Config, EditAnywhere, Category = "Claims", meta = (ClampMin = 0, Units = "cm"))
    double ClaimSlack = 15;

    /** How far, either way, the server's pose may be taken from the hit's time. */
    UPROPERTY(Config, EditAnywhere, Category = "Claims", meta = (ClampMin = 0, ClampMax = 1, Units = "s"))
    double ClaimWindow = 0.12;

    UPROPERTY(Config, EditAnywhere, Category = "Network")
    ETracerlineRoute Route = ETracerlineRoute::Link;

    UPROPERTY(Config, EditAnywhere, Category = "Network", meta = (ClampMin = 1))
    double SendsPerSecond = 30;

    /** The most for each client. Keep it well under the net driver's MaxClientRate. */
    UPROPERTY(Config, EditAnywhere, Category = "Network", meta = (ClampMin = 0))
    double BytesPerSecond = 54000;
};
