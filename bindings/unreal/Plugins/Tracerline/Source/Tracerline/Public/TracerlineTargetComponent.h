#pragma once

#include "Components/ActorComponent.h"
#include "TracerlineLibrary.h"
#include "TracerlineTypes.h"

#include "TracerlineTargetComponent.generated.h"

class UPhysicsAsset;
class USceneComponent;
class USkeletalMeshComponent;
class UTracerlinePlayerComponent;
class UTracerlineSubsystem;

/** Lets a replicated actor be hit, and fire. Its hitboxes are its physics asset, or else its simple collision. */
UCLASS(ClassGroup = Tracerline, meta = (BlueprintSpawnableComponent))
class TRACERLINE_API UTracerlineTargetComponent : public UActorComponent {
    GENERATED_BODY()

public:
    UTracerlineTargetComponent();

    /** The zone of a bone, and of the bones under it. The rest are "body". */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline")
    TMap<FName, FName> Zones;

    /** 0 is no team. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Replicated, Category = "Tracerline", meta = (ClampMin = 0))
    int32 Team = 0;

    /** A material makes it cover that is rewound, such as a door or a lift. It then takes no damage. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline")
    FName CoverMaterial;

    /** By default it is a character's mesh, any skeletal mesh, or the root. Call it again after changing the mesh. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    void SetShape(UPrimitiveComponent* InShape);

    /** Where this machine draws the tracers from. By default it is the eyes. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    void SetMuzzle(USceneComponent* Component, FName Socket);

    /** A dead actor cannot be hit, and cannot fire. Shots at an earlier life do no damage. */
    UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Tracerline")
    void SetAlive(bool bInAlive);

    UFUNCTION(BlueprintPure, Category = "Tracerline")
    bool IsAlive() const { return bAlive; }

    /** The server takes the pose anew when the actor's height changes. Call this for any other change of stance. */
    UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Tracerline")
    void RetakeRestPose() { RestPose.restart(); }

    /** Pulls the trigger once: on a player's own machine, or on the server for any other actor. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    bool Fire(const FTracerlineAim& Aim);

    /** Automatic fire, exact at any frame rate. Call it in every frame. Gives the number of shots. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    int32 Trigger(bool bDown, const FTracerlineAim& Aim);

    /** Bursts its shots of a weapon with `remote`. Call it where Fire is called. */
    UFUNCTION(BlueprintCallable, Category = "Tracerline")
    void Detonate(FName Weapon);

    /** Its id in the library; 0 until the server has given it one. A player's pawn has the player's. */
    uint32 GetId() const { return Id; }
    uint32 GetLife() const { return Life; }
    UPrimitiveComponent* GetShape() const { return Shape.Get(); }
    /** Null unless it is a pawn, and this machine has its player's controller. */
    UTracerlinePlayerComponent* FindPlayer() const;

    // For the subsystem.
    void TakeId(tracerline::unreal::Match& Match, uint32 PlayerId);
    void AddPose(tracerline::unreal::PoseSet& Poses, bool bReadLimbs);

    virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

protected:
    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
    int32 PullTrigger(tracerline::unreal::Pull Pull, const FTracerlineAim& Aim);
    void ReadShapes();
    bool RefreshOnServer(USkeletalMeshComponent& Mesh);
    void ReadLimbs();

    UPROPERTY(Replicated)
    uint32 Id = 0;

    UPROPERTY(Replicated)
    uint32 Life = 0;

    UPROPERTY(Replicated)
    bool bAlive = true;

    TWeakObjectPtr<UTracerlineSubsystem> Subsystem;
    TWeakObjectPtr<UPrimitiveComponent> Shape;
    TWeakObjectPtr<UPhysicsAsset> PhysicsAsset;
    TWeakObjectPtr<USceneComponent> Muzzle;
    FName MuzzleSocket;
    tracerline::unreal::Body Body;
    tracerline::unreal::RestPose RestPose;
    bool bHasReadShapes = false;
    /** On the server: its id while no player has it. */
    uint32 OwnId = 0;
    bool bRespawned = false;
};
