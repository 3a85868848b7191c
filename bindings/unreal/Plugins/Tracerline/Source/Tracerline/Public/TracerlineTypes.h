// What Blueprints pass to the plugin, and get from it. Names are those of the weapons file, in any case.
#pragma once

#include "CoreMinimal.h"
#include "Engine/HitResult.h"

#include "TracerlineTypes.generated.h"

class AActor;
class AController;
class UPhysicalMaterial;
class UPrimitiveComponent;

/** What to fire, and how. A shot starts at its actor's eyes. */
USTRUCT(BlueprintType)
struct TRACERLINE_API FTracerlineAim {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    FName Weapon;

    /** With zero, a player fires at what is under the crosshair, and any other actor where it is looking. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    FVector Direction = FVector::ZeroVector;

    /** Chooses among the weapon's impact cues. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    FName Style;

    /** The fraction by which the spread grows: -0.5 halves it. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    double ExtraSpread = 0;

    /** For a charged weapon; 0 is full speed. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    double Speed = 0;

    /** This shot's lifetime in seconds, as of a cooked grenade; 0 is the weapon's. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tracerline")
    double Fuse = 0;

    /** For a weapon with homing: an actor with a Tracerline Target component. */
    UPROPERTY(BlueprintReadWrite, Category = "Tracerline")
    TObjectPtr<AActor> Lock = nullptr;
};

/** What the server decides about a player's shot. */
USTRUCT(BlueprintType)
struct TRACERLINE_API FTracerlineTerms {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadWrite, Category = "Tracerline")
    double DamageScale = 1;

    /** It starts as the player's. */
    UPROPERTY(BlueprintReadWrite, Category = "Tracerline")
    FName Style;

    /** A shot with less extra spread is widened to this. Lower it for a player who aims down the sights. */
    UPROPERTY(BlueprintReadWrite, Category = "Tracerline")
    double LeastExtraSpread = 0;

    /** The fuse that the player set, or 0. Any client can set one, so refuse what the game does not allow. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    double Fuse = 0;

    /** What the player locked on. The same holds. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<AActor> Lock = nullptr;
};

/** The pellet that a hit, an effect or a tracer is about. */
USTRUCT(BlueprintType)
struct TRACERLINE_API FTracerlineSource {
    GENERATED_BODY()

    /** Who has the credit, also for a child or a deflected shot. Null if it is gone, or is not relevant here. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<AActor> Shooter = nullptr;

    /** On the server a player keeps the credit after its pawn is gone. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<AController> Controller = nullptr;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Weapon;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Style;

    /** Counts the shooter's shots. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    int64 ShotNumber = 0;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    int32 Pellet = 0;

    /** Set by the ability task: the prediction key on the shooter, and the gameplay effect on the server. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    int64 Tag = 0;
};

/** On the server: a pellet has done damage to a target, or has struck cover. */
USTRUCT(BlueprintType)
struct TRACERLINE_API FTracerlineHit {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FTracerlineSource Source;

    /** Has the actor, the component, the point, the normal and the physical material. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FHitResult HitResult;

    /** The way that the bullet or the blast was going; zero for cover. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FVector Direction = FVector::ZeroVector;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Zone;

    /** For cover, what it would have done to a target. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    double Damage = 0;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    bool bSplash = false;

    /** It is what the shooter claimed, and not the server's own finding. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    bool bClaimed = false;
};

UENUM(BlueprintType)
enum class ETracerlineEffectKind : uint8 {
    /** A shot leaves its gun. */
    Muzzle,
    /** A pellet meets something. */
    Impact,
    /** An impact that was shown did not happen. Remove its decal. */
    Retract,
    /** A pellet with splash bursts. */
    Blast,
    /** Another's pellet passes the camera. */
    NearMiss,
    /** The server found that this player's pellet did damage. */
    Confirm,
    /** The server refused this player's shot. */
    Refuse,
};

/** On a screen: something to show or play, once. */
USTRUCT(BlueprintType)
struct TRACERLINE_API FTracerlineEffect {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    ETracerlineEffectKind Kind = ETracerlineEffectKind::Muzzle;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FTracerlineSource Source;

    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FVector Location = FVector::ZeroVector;

    /** The way that a shot leaves, or an impact's normal. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FVector Direction = FVector::ZeroVector;

    /** For an impact: what the weapons file names for this material and style. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Cue;

    /** For an impact or a confirm: what was met. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<UPrimitiveComponent> Component = nullptr;

    /** For an impact: one that the weapons asset gives the name of the material. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    TObjectPtr<UPhysicalMaterial> PhysicalMaterial = nullptr;

    /** For a confirm. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Zone;

    /** For a confirm. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    double Damage = 0;

    /** For a refusal: Rate, Origin, Future, Stale, Dead, Game, Weapon, Overload, Repeat or Other. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    FName Reason;

    /** It is this player's own impact, and may yet be retracted. */
    UPROPERTY(BlueprintReadOnly, Category = "Tracerline")
    bool bPredicted = false;
};
