#pragma once

#include "Components/ActorComponent.h"
#include "TracerlineLibrary.h"
#include "TracerlineTypes.h"

#include "TracerlinePlayerComponent.generated.h"

class APlayerController;
class UTracerlineSubsystem;

/** Add it to the player controller. Its RPCs carry the link, and nobody sees a shot without it. */
UCLASS(Blueprintable, ClassGroup = Tracerline, meta = (BlueprintSpawnableComponent))
class TRACERLINE_API UTracerlinePlayerComponent : public UActorComponent {
    GENERATED_BODY()

public:
    UTracerlinePlayerComponent();

    /** The server refuses any other. The ability task adds its own. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline")
    TArray<FName> Weapons;

    UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Tracerline")
    void SetWeapons(const TArray<FName>& InWeapons);

    UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Tracerline")
    void AddWeapon(FName Weapon);

    /**
     * On the server, for each shot over the link that has passed the checks. Spend ammunition here, and return false
     * to refuse it. The library is busy meanwhile, so do not fire or change weapons.
     */
    UFUNCTION(BlueprintNativeEvent, Category = "Tracerline")
    bool JudgeShot(FName Weapon, const FTracerlineTerms& Requested, FTracerlineTerms& Terms);
    virtual bool JudgeShot_Implementation(FName Weapon, const FTracerlineTerms& Requested, FTracerlineTerms& Terms);

    /** On the server: whether its claims have leaned on the tolerance as a cheat's do. */
    UFUNCTION(BlueprintPure, BlueprintAuthorityOnly, Category = "Tracerline")
    bool IsSuspected() const;

    APlayerController* GetController() const;
    /** In seconds. */
    double GetRoundTrip() const;

    void SendToClient(tracerline::unreal::Channel Channel, tracerline::Bytes Message);
    void SendToServer(tracerline::unreal::Channel Channel, tracerline::Bytes Message);

private:
    UFUNCTION(Server, Unreliable)
    void ServerUnreliable(const TArray<uint8>& Message);
    void ServerUnreliable_Implementation(const TArray<uint8>& Message);

    UFUNCTION(Server, Reliable)
    void ServerReliable(const TArray<uint8>& Message);
    void ServerReliable_Implementation(const TArray<uint8>& Message);

    UFUNCTION(Client, Unreliable)
    void ClientUnreliable(const TArray<uint8>& Message);
    void ClientUnreliable_Implementation(const TArray<uint8>& Message);

    UFUNCTION(Client, Reliable)
    void ClientReliable(const TArray<uint8>& Message);
    void ClientReliable_Implementation(const TArray<uint8>& Message);

    /** Null before the match has started. */
    UTracerlineSubsystem* FindSubsystem() const;
    const TArray<uint8>& Buffered(tracerline::Bytes Message);
    void ReceiveOnServer(const TArray<uint8>& Message);
    void ReceiveOnClient(const TArray<uint8>& Message);

    TArray<uint8> Buffer;
};
