#include "TracerlineTargetComponent.h"

#include "Components/SkeletalMeshComponent.h"
#include "Engine/World.h"
#include "GameFramework/Character.h"
#include "GameFramework/Controller.h"
#include "Net/UnrealNetwork.h"
#include "PhysicsEngine/BodySetup.h"
#include "PhysicsEngine/PhysicsAsset.h"
#include "PhysicsEngine/SkeletalBodySetup.h"
#include "TracerlinePlayerComponent.h"
#include "TracerlineSubsystem.h"

namespace Tracerline {

static void AddShapes(tracerline::unreal::Body& Body, const FKAggregateGeom& Shapes, int32 Bone, uint32 Zone) {
    const auto Placed = [&](const FVector& Center, const FQuat& Rotation) {
        return tracerline::unreal::Element{Bone, Zone, ToLibrary(Center), ToLibrary(Rotation)};
    };
    for (const FKSphereElem& Sphere : Shapes.SphereElems) {
        Body.add_sphere(Placed(Sphere.Center, FQuat::Identity), Sphere.Radius);
    }
    for (const FKSphylElem& Capsule : Shapes.SphylElems) {
        Body.add_capsule(Placed(Capsule.Center, Capsule.Rotation.Quaternion()), Capsule.Radius, Capsule.Length);
    }
    for (const FKTaperedCapsuleElem& Tapered : Shapes.TaperedCapsuleElems) {
        const tracerline::unreal::Element Element = Placed(Tapered.Center, Tapered.Rotation.Quaternion());
        Body.add_tapered_capsule(Element, Tapered.Radius0, Tapered.Radius1, Tapered.Length);
    }
    for (const FKBoxElem& Box : Shapes.BoxElems) {
        Body.add_box(Placed(Box.Center, Box.Rotation.Quaternion()), {Box.X, Box.Y, Box.Z});
    }
    // The library has no hulls, so each becomes its bounding box.
    for (const FKConvexElem& Hull : Shapes.ConvexElems) {
        const FTransform Transform = Hull.GetTransform();
        Body.add_box(Placed(Transform.TransformPosition(Hull.ElemBox.GetCenter()), Transform.GetRotation()),
                     ToLibrary(Hull.ElemBox.GetSize() * Transform.GetScale3D().GetAbs()));
    }
}

static UPrimitiveComponent* DefaultShapeOf(const AActor& Actor) {
    if (const ACharacter* Character = Cast<ACharacter>(&Actor);
        Character != nullptr && Character->GetMesh() != nullptr) {
        return Character->GetMesh();
    }
    UPrimitiveComponent* Mesh = Actor.FindComponentByClass<USkeletalMeshComponent>();
    return Mesh != nullptr ? Mesh : Cast<UPrimitiveComponent>(Actor.GetRootComponent());
}

} // namespace Tracerline

UTracerlineTargetComponent::UTracerlineTargetComponent() {
    SetIsReplicatedByDefault(true);
    Zones.Add(TEXT("head"), TEXT("head"));
}

void UTracerlineTargetComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
    Super::GetLifetimeReplicatedProps(OutLifetimeProps);
    DOREPLIFETIME(UTracerlineTargetComponent, Team);
    DOREPLIFETIME(UTracerlineTargetComponent, Id);
    DOREPLIFETIME(UTracerlineTargetComponent, Life);
    DOREPLIFETIME(UTracerlineTargetComponent, bAlive);
}

void UTracerlineTargetComponent::BeginPlay() {
    Super::BeginPlay();
    if (!Shape.IsValid()) {
        SetShape(Tracerline::DefaultShapeOf(*GetOwner()));
    }
    Subsystem = GetWorld()->GetSubsystem<UTracerlineSubsystem>();
    if (Subsystem.IsValid()) {
        Subsystem->AddTarget(*this);
    }
}

void UTracerlineTargetComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    if (Subsystem.IsValid()) {
        Subsystem->RemoveTarget(*this);
        if (Subsystem->GetMatch() != nullptr) {
            Subsystem->GetMatch()->forget(OwnId);
        }
    }
    // If its level streams in again, it is a new target.
    OwnId = 0;
    Super::EndPlay(EndPlayReason);
}

void UTracerlineTargetComponent::SetShape(UPrimitiveComponent* InShape) {
    Shape = InShape;
    bHasReadShapes = false;
}

void UTracerlineTargetComponent::SetMuzzle(USceneComponent* Component, FName Socket) {
    Muzzle = Component;
    MuzzleSocket = Socket;
}

void UTracerlineTargetComponent::SetAlive(bool bInAlive) {
    bRespawned = bRespawned || (bInAlive && !bAlive);
    bAlive = bInAlive;
    GetOwner()->ForceNetUpdate();
}

bool UTracerlineTargetComponent::Fire(const FTracerlineAim& Aim) {
    return PullTrigger(tracerline::unreal::Pull::Once, Aim) > 0;
}

int32 UTracerlineTargetComponent::Trigger(bool bDown, const FTracerlineAim& Aim) {
    return PullTrigger(bDown ? tracerline::unreal::Pull::Held : tracerline::unreal::Pull::Released, Aim);
}

void UTracerlineTargetComponent::Detonate(FName Weapon) {
    if (Subsystem.IsValid()) {
        Subsystem->Detonate(*this, Weapon);
    }
}

int32 UTracerlineTargetComponent::PullTrigger(tracerline::unreal::Pull Pull, const FTracerlineAim& Aim) {
    if (!Subsystem.IsValid()) {
        return 0;
    }
    if (Subsystem->GetAbilityMatch() != nullptr && FindPlayer() != nullptr) {
        Subsystem->Report({TL_STATUS_INVALID, "on the Abilities route a player fires with the Fire Projectiles task"});
        return 0;
    }
    return Subsystem->Fire(*this, Pull, Aim, 0);
}

UTracerlinePlayerComponent* UTracerlineTargetComponent::FindPlayer() const {
    const APawn* Pawn = Cast<APawn>(GetOwner());
    const AController* Controller = Pawn != nullptr ? Pawn->GetController() : nullptr;
    return Controller != nullptr ? Controller->FindComponentByClass<UTracerlinePlayerComponent>() : nullptr;
}

void UTracerlineTargetComponent::TakeId(tracerline::unreal::Match& Match, uint32 PlayerId) {
    if (PlayerId == 0 && OwnId == 0) {
        OwnId = Match.new_id();
    }
    const uint32 Wanted = PlayerId != 0 ? PlayerId : OwnId;
    if (std::exchange(bRespawned, false) || Id != Wanted) {
        Id = Wanted;
        Life = Match.next_life(Id);
        GetOwner()->ForceNetUpdate();
    }
}

void UTracerlineTargetComponent::ReadShapes() {
    FTracerlineNames& Names = Subsystem->GetNames();
    const FName Unzoned = TEXT("body");
    Body = {};
    const USkeletalMeshComponent* Mesh = Cast<USkeletalMeshComponent>(Shape.Get());
    PhysicsAsset = Mesh != nullptr ? Mesh->GetPhysicsAsset() : nullptr;
    if (Mesh != nullptr && PhysicsAsset.IsValid()) {
        for (const USkeletalBodySetup* Setup : PhysicsAsset->SkeletalBodySetups) {
            const int32 Bone = Setup != nullptr ? Mesh->GetBoneIndex(Setup->BoneName) : INDEX_NONE;
            if (Setup == nullptr || Bone == INDEX_NONE) {
                continue;
            }
            FName Zoned = Setup->BoneName;
            while (!Zoned.IsNone() && !Zones.Contains(Zoned)) {
                Zoned = Mesh->GetParentBone(Zoned);
            }
            Tracerline::AddShapes(Body, Setup->AggGeom, Bone, Names.ToId(Zoned.IsNone() ? Unzoned : Zones[Zoned]));
        }
    } else if (const UBodySetup* Setup = Shape.IsValid() ? Shape->GetBodySetup() : nullptr) {
        Tracerline::AddShapes(Body, Setup->AggGeom, INDEX_NONE, Names.ToId(Unzoned));
    }
    bHasReadShapes = true;
    RestPose.restart();
    ReadLimbs();
    if (Body.hitboxes().empty() || Body.left_out() > 0) {
        UE_LOG(LogTracerline, Warning, TEXT("%s needs a physics asset or simple collision, of 1 to 256 shapes."),
               *GetOwner()->GetName());
    }
}

void UTracerlineTargetComponent::ReadLimbs() {
    const USkeletalMeshComponent* Mesh = Cast<USkeletalMeshComponent>(Shape.Get());
    const FVector Scale = Shape.IsValid() ? Shape->GetComponentScale() : FVector::OneVector;
    Body.pose(Tracerline::ToLibrary(Scale), [&](int32 Bone) {
        if (Mesh == nullptr || Bone == INDEX_NONE) {
            return tracerline::unreal::Transform{};
        }
        const FTransform Transform = Mesh->GetBoneTransform(Bone, FTransform::Identity);
        return tracerline::unreal::Transform{Tracerline::ToLibrary(Transform.GetLocation()),
                                             Tracerline::ToLibrary(Transform.GetRotation()),
                                             Tracerline::ToLibrary(Transform.GetScale3D())};
    });
}

// Gives whether the bones may have moved.
bool UTracerlineTargetComponent::RefreshOnServer(USkeletalMeshComponent& Mesh) {
    const EVisibilityBasedAnimTickOption Option = Mesh.VisibilityBasedAnimTickOption;
    if (Option == EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones) {
        return true;
    }
    const bool bMoving = !GetOwner()->GetVelocity().IsNearlyZero(1);
    if (!RestPose.is_due(GetWorld()->GetTimeSeconds(), GetOwner()->GetSimpleCollisionHalfHeight(), bMoving)) {
        return false;
    }
    if (Option == EVisibilityBasedAnimTickOption::OnlyTickPoseWhenRendered && GetNetMode() == NM_DedicatedServer) {
        Mesh.TickPose(GetWorld()->GetDeltaSeconds(), false);
    }
    Mesh.RefreshBoneTransforms(nullptr);
    return true;
}

void UTracerlineTargetComponent::AddPose(tracerline::unreal::PoseSet& Poses, bool bReadLimbs) {
    const AActor& Owner = *GetOwner();
    USkeletalMeshComponent* Mesh = Cast<USkeletalMeshComponent>(Shape.Get());
    if (!bHasReadShapes || (Mesh != nullptr && Mesh->GetPhysicsAsset() != PhysicsAsset.Get())) {
        ReadShapes();
    }
    const bool bRefreshed = Mesh != nullptr && GetNetMode() != NM_Client && RefreshOnServer(*Mesh);
    if (bReadLimbs || bRefreshed || Mesh == nullptr) {
        ReadLimbs();
    }

    // The mesh and not the capsule, since the mesh is what is smoothed and drawn.
    const FTransform& Place = Shape.IsValid() ? Shape->GetComponentTransform() : Owner.GetActorTransform();
    FVector Eye;
    FRotator Facing;
    Owner.GetActorEyesViewPoint(Eye, Facing);
    TlTarget Target{};
    Target.id = Id;
    Target.life = Life;
    Target.team = static_cast<uint32>(FMath::Clamp(Team, 0, 65535));
    Target.material = Subsystem->GetNames().ToId(CoverMaterial);
    Target.position = Tracerline::ToLibrary(Place.GetLocation());
    Target.rotation = Tracerline::ToLibrary(Place.GetRotation());
    Target.eye_offset = Tracerline::ToLibrary(Eye - Place.GetLocation());
    if (Muzzle.IsValid()) {
        Target.muzzle_offset = Tracerline::ToLibrary(Muzzle->GetSocketLocation(MuzzleSocket) - Place.GetLocation());
    }
    // Its own shots pass through a vehicle that it is attached to.
    if (const AActor* Parent = Owner.GetAttachParentActor()) {
        const UTracerlineTargetComponent* Vehicle = Parent->FindComponentByClass<UTracerlineTargetComponent>();
        Target.rides = Vehicle != nullptr ? Vehicle->Id : 0;
        Target.flags = Target.rides != 0 ? static_cast<uint32>(TL_TARGET_FLAG_RIDING) : 0;
    }
    Poses.add(Target, Owner.GetVelocity().Size(), bAlive ? Body.hitboxes() : tracerline::Span<const TlHitbox>());
}
