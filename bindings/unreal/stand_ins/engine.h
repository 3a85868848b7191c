// Stand-ins for the Engine module and Niagara. See core.h.

// File: Engine/EngineTypes.h
#include "UObject/Object.h"

enum ECollisionChannel { ECC_Visibility };
enum ECollisionResponse { ECR_Block };
enum ENetMode { NM_Standalone, NM_DedicatedServer, NM_ListenServer, NM_Client };
enum class ESpawnActorCollisionHandlingMethod : uint8 { AlwaysSpawn };
namespace ECollisionEnabled {
enum Type { QueryOnly };
}
namespace EEndPlayReason {
enum Type { Destroyed };
}
namespace EWorldType {
enum Type { Game, PIE };
}

template <typename T> struct TEnumAsByte {
    TEnumAsByte(T Value);
    operator T() const;
};

// File: Engine/HitResult.h
#include "UObject/Object.h"

class AActor;
class UPhysicalMaterial;
class UPrimitiveComponent;

struct FHitResult {
    FHitResult();
    FHitResult(AActor* InActor, UPrimitiveComponent* InComponent, const FVector& HitLoc, const FVector& HitNorm);
    AActor* GetActor() const;
    UPrimitiveComponent* GetComponent() const;
    FVector Location, ImpactNormal;
    uint8 bBlockingHit : 1;
    TWeakObjectPtr<UPhysicalMaterial> PhysMaterial;
};

// File: CollisionQueryParams.h
#include "CoreMinimal.h"

class AActor;
#define SCENE_QUERY_STAT(Name) FName()

struct FCollisionQueryParams {
    FCollisionQueryParams();
    FCollisionQueryParams(FName InTraceTag, bool bInTraceComplex);
    void AddIgnoredActor(const AActor* InIgnoreActor);
    bool bReturnPhysicalMaterial;
};

// File: PhysicalMaterials/PhysicalMaterial.h
#include "UObject/Object.h"

class UPhysicalMaterial : public UObject {};

// File: Engine/DataAsset.h
#include "UObject/Object.h"

class UPrimaryDataAsset : public UObject {};

// File: Engine/DeveloperSettings.h
#include "UObject/Object.h"

class UDeveloperSettings : public UObject {};

// File: Engine/NetSerialization.h
#include "CoreMinimal.h"

template <int32 MaxNum, typename T> bool SafeNetSerializeTArray_Default(FArchive& Ar, TArray<T>& Array);

// File: Net/UnrealNetwork.h
#define DOREPLIFETIME(Class, Property) static_cast<void>(sizeof(Class::Property) + sizeof(&OutLifetimeProps))

// File: Subsystems/WorldSubsystem.h
#include "Engine/EngineTypes.h"

struct TStatId {};
#define RETURN_QUICK_DECLARE_CYCLE_STAT(Class, Group) return TStatId()

class UWorldSubsystem : public UObject {
public:
    using Super = UWorldSubsystem;
    virtual void Deinitialize();
    virtual void OnWorldBeginPlay(UWorld& InWorld);

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const;
};

class UTickableWorldSubsystem : public UWorldSubsystem {
public:
    using Super = UTickableWorldSubsystem;
    virtual void Tick(float DeltaTime);
    virtual TStatId GetStatId() const = 0;
};

// File: Components/ActorComponent.h
#include "Engine/EngineTypes.h"

class AActor;

class UActorComponent : public UObject {
public:
    using Super = UActorComponent;
    AActor* GetOwner() const;
    ENetMode GetNetMode() const;
    void RegisterComponent();
    virtual void BeginPlay();
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason);

protected:
    void SetIsReplicatedByDefault(bool bNewReplicates);
};

// File: Components/SceneComponent.h
#include "Components/ActorComponent.h"

class USceneComponent : public UActorComponent {
public:
    const FTransform& GetComponentTransform() const;
    FVector GetComponentScale() const;
    virtual FVector GetSocketLocation(FName InSocketName) const;
    void SetWorldLocation(FVector NewLocation);
};

// File: Components/PrimitiveComponent.h
#include "Components/SceneComponent.h"

class UBodySetup;

class UPrimitiveComponent : public USceneComponent {
public:
    virtual UBodySetup* GetBodySetup();
    virtual void SetCollisionEnabled(ECollisionEnabled::Type NewType);
    virtual void SetCollisionResponseToAllChannels(ECollisionResponse NewResponse);
};

// File: Components/BoxComponent.h
#include "Components/PrimitiveComponent.h"

class UBoxComponent : public UPrimitiveComponent {
public:
    void InitBoxExtent(const FVector& InBoxExtent);
};

// File: Components/SkeletalMeshComponent.h
#include "Components/PrimitiveComponent.h"

class UPhysicsAsset;
struct FActorComponentTickFunction;
enum class EVisibilityBasedAnimTickOption : uint8 { AlwaysTickPoseAndRefreshBones, OnlyTickPoseWhenRendered };

class USkeletalMeshComponent : public UPrimitiveComponent {
public:
    EVisibilityBasedAnimTickOption VisibilityBasedAnimTickOption;
    UPhysicsAsset* GetPhysicsAsset() const;
    int32 GetBoneIndex(FName BoneName) const;
    FName GetParentBone(FName BoneName) const;
    FTransform GetBoneTransform(int32 BoneIndex, const FTransform& LocalToWorld) const;
    virtual void TickPose(float DeltaTime, bool bNeedsValidRootMotion);
    virtual void RefreshBoneTransforms(FActorComponentTickFunction* TickFunction);
};

// File: PhysicsEngine/BodySetup.h
#include "UObject/Object.h"

struct FKSphereElem {
    FVector Center;
    float Radius;
};

struct FKSphylElem {
    FVector Center;
    FRotator Rotation;
    float Radius, Length;
};

struct FKTaperedCapsuleElem {
    FVector Center;
    FRotator Rotation;
    float Radius0, Radius1, Length;
};

struct FKBoxElem {
    FVector Center;
    FRotator Rotation;
    float X, Y, Z;
};

struct FKConvexElem {
    FBox ElemBox;
    FTransform GetTransform() const;
};

struct FKAggregateGeom {
    TArray<FKSphereElem> SphereElems;
    TArray<FKSphylElem> SphylElems;
    TArray<FKTaperedCapsuleElem> TaperedCapsuleElems;
    TArray<FKBoxElem> BoxElems;
    TArray<FKConvexElem> ConvexElems;
};

class UBodySetup : public UObject {
public:
    FName BoneName;
    FKAggregateGeom AggGeom;
};

// File: PhysicsEngine/SkeletalBodySetup.h
#include "PhysicsEngine/BodySetup.h"

class USkeletalBodySetup : public UBodySetup {};

// File: PhysicsEngine/PhysicsAsset.h
#include "UObject/Object.h"

class USkeletalBodySetup;

class UPhysicsAsset : public UObject {
public:
    TArray<TObjectPtr<USkeletalBodySetup>> SkeletalBodySetups;
};

// File: GameFramework/Actor.h
#include "Components/SceneComponent.h"

class AActor : public UObject {
public:
    using Super = AActor;
    template <typename T> T* FindComponentByClass() const;
    USceneComponent* GetRootComponent() const;
    bool SetRootComponent(USceneComponent* NewRootComponent);
    AActor* GetAttachParentActor() const;
    const FTransform& GetActorTransform() const;
    FRotator GetActorRotation() const;
    bool SetActorLocationAndRotation(FVector NewLocation, FRotator NewRotation);
    virtual FVector GetVelocity() const;
    virtual void GetActorEyesViewPoint(FVector& OutLocation, FRotator& OutRotation) const;
    float GetSimpleCollisionHalfHeight() const;
    virtual void SetActorHiddenInGame(bool bNewHidden);
    void SetActorTickEnabled(bool bEnabled);
    void SetActorEnableCollision(bool bNewActorEnableCollision);
    virtual void ForceNetUpdate();
    bool HasAuthority() const;
    ENetMode GetNetMode() const;
    bool Destroy();

protected:
    virtual void BeginPlay();
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason);

    // The plugin's actors must not shadow these.
    TObjectPtr<AActor> Owner, Instigator;
    TArray<FName> Tags;
};

// File: GameFramework/Pawn.h
#include "GameFramework/Actor.h"

class AController;

class APawn : public AActor {
public:
    AController* GetController() const;
};

// File: GameFramework/Character.h
#include "GameFramework/Pawn.h"

class USkeletalMeshComponent;

class ACharacter : public APawn {
public:
    USkeletalMeshComponent* GetMesh() const;
};

// File: GameFramework/Controller.h
#include "GameFramework/Actor.h"

class AController : public AActor {
public:
    template <typename T> T* GetPlayerState() const;
    virtual void GetPlayerViewPoint(FVector& Location, FRotator& Rotation) const;
};

// File: GameFramework/PlayerController.h
#include "GameFramework/Controller.h"

class APlayerController : public AController {};

// File: GameFramework/PlayerState.h
#include "GameFramework/Actor.h"

class APlayerState : public AActor {
public:
    float GetPingInMilliseconds() const;
};

// File: GameFramework/WorldSettings.h
#include "GameFramework/Actor.h"

class AWorldSettings : public AActor {};

// File: GameFramework/DamageType.h
#include "UObject/Object.h"

class UDamageType : public UObject {};

// File: Kismet/GameplayStatics.h
#include "Engine/HitResult.h"
#include "Templates/SubclassOf.h"

class AController;
class UDamageType;

struct UGameplayStatics {
    static float ApplyPointDamage(AActor* DamagedActor, float BaseDamage, const FVector& HitFromDirection,
                                  const FHitResult& HitInfo, AController* EventInstigator, AActor* DamageCauser,
                                  TSubclassOf<UDamageType> DamageTypeClass);
};

// File: Engine/World.h
#include "CollisionQueryParams.h"
#include "GameFramework/Actor.h"

class APlayerController;
class AWorldSettings;
struct FHitResult;

struct FActorSpawnParameters {
    AActor* Owner;
    ESpawnActorCollisionHandlingMethod SpawnCollisionHandlingOverride;
};

struct FConstPlayerControllerIterator {
    explicit operator bool() const;
    FConstPlayerControllerIterator& operator++();
    const TWeakObjectPtr<APlayerController>* operator->() const;
};

class UWorld : public UObject {
public:
    ENetMode GetNetMode() const;
    double GetTimeSeconds() const;
    float GetDeltaSeconds() const;
    AWorldSettings* GetWorldSettings() const;
    FConstPlayerControllerIterator GetPlayerControllerIterator() const;
    template <typename T> T* GetSubsystem() const;
    template <typename T> static T* GetSubsystem(const UWorld* World);
    template <typename T> T* SpawnActor();
    template <typename T> T* SpawnActor(UClass* Class, const FActorSpawnParameters& SpawnParameters);
    bool LineTraceSingleByChannel(FHitResult& OutHit, const FVector& Start, const FVector& End,
                                  ECollisionChannel TraceChannel, const FCollisionQueryParams& Params) const;
};

// File: Engine/Engine.h
class APlayerController;
class UWorld;

struct UEngine {
    APlayerController* GetFirstLocalPlayerController(const UWorld* InWorld);
};
extern UEngine* GEngine;

// File: Tests/AutomationCommon.h
#include "Engine/EngineTypes.h"

class FAutomationTestBase;

struct FTestWorldWrapper {
    bool CreateTestWorld(EWorldType::Type WorldType);
    bool BeginPlayInTestWorld();
    bool TickTestWorld(float DeltaTime);
    UWorld* GetTestWorld() const;
    void ForwardErrorMessages(FAutomationTestBase* AutomationTest) const;
};

// File: NiagaraComponent.h
#include "Components/PrimitiveComponent.h"

class UNiagaraSystem;

class UNiagaraComponent : public UPrimitiveComponent {
public:
    UNiagaraSystem* GetAsset() const;
};

// File: NiagaraDataInterfaceArrayFunctionLibrary.h
#include "CoreMinimal.h"

class UNiagaraComponent;

struct UNiagaraDataInterfaceArrayFunctionLibrary {
    static void SetNiagaraArrayPosition(UNiagaraComponent* NiagaraSystem, FName OverrideName,
                                        const TArray<FVector>& ArrayData);
};
