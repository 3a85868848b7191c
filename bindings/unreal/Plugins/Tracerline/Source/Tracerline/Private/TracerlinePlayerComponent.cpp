#include "TracerlinePlayerComponent.h"

#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "GameFramework/PlayerState.h"
#include "TracerlineSubsystem.h"

UTracerlinePlayerComponent::UTracerlinePlayerComponent() { SetIsReplicatedByDefault(true); }

UTracerlineSubsystem* UTracerlinePlayerComponent::FindSubsystem() const {
    UTracerlineSubsystem* Subsystem = UWorld::GetSubsystem<UTracerlineSubsystem>(GetWorld());
    return Subsystem != nullptr && Subsystem->GetMatch() != nullptr ? Subsystem : nullptr;
}

APlayerController* UTracerlinePlayerComponent::GetController() const { return Cast<APlayerController>(GetOwner()); }

double UTracerlinePlayerComponent::GetRoundTrip() const {
    const APlayerState* State = GetController() != nullptr ? GetController()->GetPlayerState<APlayerState>() : nullptr;
    return State != nullptr ? State->GetPingInMilliseconds() / 1000.0 : 0;
}

void UTracerlinePlayerComponent::SetWeapons(const TArray<FName>& InWeapons) {
    Weapons = InWeapons;
    if (UTracerlineSubsystem* Subsystem = FindSubsystem()) {
        Subsystem->GiveWeapons(*this);
    }
}

void UTracerlinePlayerComponent::AddWeapon(FName Weapon) {
    if (!Weapons.Contains(Weapon)) {
        TArray<FName> All = Weapons;
        All.Add(Weapon);
        SetWeapons(All);
    }
}

bool UTracerlinePlayerComponent::JudgeShot_Implementation(FName /*Weapon*/, const FTracerlineTerms& Requested,
                                                          FTracerlineTerms& Terms) {
    Terms = Requested;
    return true;
}

bool UTracerlinePlayerComponent::IsSuspected() const {
    const UTracerlineSubsystem* Subsystem = FindSubsystem();
    return Subsystem != nullptr &&
           Subsystem->GetMatch()->authority().claim_counts(Subsystem->FindPlayerId(this))->suspected != 0;
}

const TArray<uint8>& UTracerlinePlayerComponent::Buffered(tracerline::Bytes Message) {
    Buffer.Reset();
    Buffer.Append(Message.data(), static_cast<int32>(Message.size()));
    return Buffer;
}

// For a listen server's own player, the engine runs each of these RPCs in place.
void UTracerlinePlayerComponent::SendToClient(tracerline::unreal::Channel Channel, tracerline::Bytes Message) {
    if (Channel == tracerline::unreal::Channel::Reliable) {
        ClientReliable(Buffered(Message));
    } else {
        ClientUnreliable(Buffered(Message));
    }
}

void UTracerlinePlayerComponent::SendToServer(tracerline::unreal::Channel Channel, tracerline::Bytes Message) {
    if (Channel == tracerline::unreal::Channel::Reliable) {
        ServerReliable(Buffered(Message));
    } else {
        ServerUnreliable(Buffered(Message));
    }
}

void UTracerlinePlayerComponent::ServerUnreliable_Implementation(const TArray<uint8>& Message) {
    ReceiveOnServer(Message);
}

void UTracerlinePlayerComponent::ServerReliable_Implementation(const TArray<uint8>& Message) {
    ReceiveOnServer(Message);
}

void UTracerlinePlayerComponent::ClientUnreliable_Implementation(const TArray<uint8>& Message) {
    ReceiveOnClient(Message);
}

void UTracerlinePlayerComponent::ClientReliable_Implementation(const TArray<uint8>& Message) {
    ReceiveOnClient(Message);
}

void UTracerlinePlayerComponent::ReceiveOnServer(const TArray<uint8>& Message) {
    const UTracerlineSubsystem* Subsystem = FindSubsystem();
    if (Subsystem == nullptr) {
        return;
    }
    const uint32 Id = Subsystem->FindPlayerId(this);
    const tracerline::Status Status = Subsystem->GetMatch()->receive_from_client(Id, Tracerline::ToLibrary(Message));
    if (!Status) {
        // Verbose, or a client could fill the server's log.
        UE_LOG(LogTracerline, Verbose, TEXT("From player %u: %s"), Id, UTF8_TO_TCHAR(Status.message()));
    }
}

void UTracerlinePlayerComponent::ReceiveOnClient(const TArray<uint8>& Message) {
    // A second local player's messages come here too, and so do those for a controller that has no connection yet.
    UTracerlineSubsystem* Subsystem = FindSubsystem();
    if (Subsystem != nullptr && Subsystem->FindLocalPlayer() == this) {
        Subsystem->Report(Subsystem->GetMatch()->receive_from_server(Tracerline::ToLibrary(Message)));
    }
}
