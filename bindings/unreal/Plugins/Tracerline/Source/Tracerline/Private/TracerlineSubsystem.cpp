// The match's life: its start, its players and targets, and each tick.
#include "TracerlineSubsystem.h"

#include "Engine/Engine.h"
#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "TracerlinePlayerComponent.h"
#include "TracerlineSettings.h"
#include "TracerlineTargetComponent.h"
#include "TracerlineWeapons.h"

namespace Tracerline {

/** Passes the match's messages and questions on to the players' components. */
class FPlayerRelay final : public tracerline::unreal::Transport, public tracerline::Rules {
public:
    explicit FPlayerRelay(UTracerlineSubsystem& InSubsystem) : Subsystem(InSubsystem) {}

    virtual void to_client(uint32 Client, tracerline::unreal::Channel Channel, tracerline::Bytes Message) override {
        if (UTracerlinePlayerComponent* Player = Subsystem.FindPlayer(Client)) {
            Player->SendToClient(Channel, Message);
        }
    }

    virtual void to_server(tracerline::unreal::Channel Channel, tracerline::Bytes Message) override {
        if (UTracerlinePlayerComponent* Player = Subsystem.FindLocalPlayer()) {
            Player->SendToServer(Channel, Message);
        }
    }

    virtual void judge(const TlShot& Shot, TlVerdict& Verdict, TlTerms& Terms) override {
        const FTracerlineSource Source =
            Subsystem.Describe({Shot.shooter, 0, 0, static_cast<uint16>(Shot.weapon), Shot.style, 0});
        FTracerlineTerms Requested;
        Requested.Style = Source.Style;
        Requested.LeastExtraSpread = Verdict.least_extra_spread;
        Requested.Fuse = Shot.fuse;
        const auto* Locked = Shot.lock == TL_LOCK_TARGET ? Subsystem.FindTarget(Shot.lock_target) : nullptr;
        Requested.Lock = Locked != nullptr ? Locked->GetOwner() : nullptr;
        FTracerlineTerms Given = Requested;
        UTracerlinePlayerComponent* Player = Subsystem.FindPlayer(Shot.shooter);
        Verdict.refuse = Player != nullptr && Player->JudgeShot(Source.Weapon, Requested, Given) ? 0 : 1;
        Verdict.style = Subsystem.GetNames().ToId(Given.Style);
        Verdict.least_extra_spread = Given.LeastExtraSpread;
        Terms.extra_damage = Given.DamageScale - 1;
    }

private:
    UTracerlineSubsystem& Subsystem;
};

} // namespace Tracerline

bool UTracerlineSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const {
    return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

TStatId UTracerlineSubsystem::GetStatId() const {
    RETURN_QUICK_DECLARE_CYCLE_STAT(UTracerlineSubsystem, STATGROUP_Tickables);
}

void UTracerlineSubsystem::OnWorldBeginPlay(UWorld& InWorld) {
    Super::OnWorldBeginPlay(InWorld);
    const UTracerlineSettings& Project = *GetDefault<UTracerlineSettings>();
    tracerline::Context Context;
    Report(Context.set_space(tracerline::unreal_space));

    tracerline::unreal::MatchSettings Settings(Context);
    Settings.has_authority = InWorld.GetNetMode() != NM_Client;
    Settings.has_view = InWorld.GetNetMode() != NM_DedicatedServer;
    Settings.environment.gravity = Tracerline::ToLibrary(Project.Gravity);
    Settings.environment.friendly_fire = Project.bFriendlyFire ? 1 : 0;
    Settings.server.claims.enabled = Project.bClaims ? 1 : 0;
    Settings.server.claims.slack = Project.ClaimSlack;
    Settings.server.claims.window = Project.ClaimWindow;
    Settings.client.capacity = static_cast<uint32>(Project.MaxTracers);
    Settings.sends_per_second = Project.SendsPerSecond;
    Settings.bytes_per_second = Project.BytesPerSecond;
    OnConfigure.Broadcast(Settings);

    if (Project.Route == ETracerlineRoute::Link) {
        LinkMatch = MakeUnique<tracerline::unreal::LinkMatch>(Context, Settings);
        Match = LinkMatch.Get();
    } else {
        AbilityMatch = MakeUnique<tracerline::unreal::AbilityMatch>(Context, Settings);
        Match = AbilityMatch.Get();
    }
    if (!Report(Match->start())) {
        Stop();
        return;
    }
    Crosshair = tracerline::unreal::Crosshair(Context);
    Level.Start(InWorld, Project.CoverChannel, Project.bTraceComplex);
    if (UTracerlineWeapons* Weapons = Project.Weapons.LoadSynchronous()) {
        LoadWeapons(Weapons);
    }
}

void UTracerlineSubsystem::Deinitialize() {
    Stop();
    Super::Deinitialize();
}

void UTracerlineSubsystem::Stop() {
    Match = nullptr;
    LinkMatch.Reset();
    AbilityMatch.Reset();
}

bool UTracerlineSubsystem::Report(const tracerline::Status& Status) {
    if (!Status && LastFailure != Status.message()) {
        LastFailure = Status.message();
        UE_LOG(LogTracerline, Error, TEXT("%s"), UTF8_TO_TCHAR(Status.message()));
    }
    return static_cast<bool>(Status);
}

bool UTracerlineSubsystem::LoadWeapons(UTracerlineWeapons* Weapons) {
    if (Match == nullptr || Weapons == nullptr) {
        return Report({TL_STATUS_NULL, "LoadWeapons needs an asset, and a world that has begun play"});
    }
    const std::string File = TCHAR_TO_UTF8(*Weapons->Definitions);
    if (!Report(Match->context().load_weapons(std::string_view(File)))) {
        return false;
    }
    LoadedWeapons.Add(Weapons);
    Names.Learn(File);
    WeaponIds.Reset();
    for (const auto& Material : Weapons->Materials) {
        Level.NameMaterial(Material.Key, Names.ToId(Material.Value));
    }
    // A name may now stand for a newer definition.
    for (const FJoinedPlayer& Player : Players) {
        if (Player.Component.IsValid()) {
            GiveWeapons(*Player.Component.Get());
        }
    }
    return true;
}

std::optional<uint32> UTracerlineSubsystem::FindWeapon(FName Weapon) {
    if (const uint32* Known = WeaponIds.Find(Weapon)) {
        return *Known;
    }
    if (Match == nullptr) {
        return std::nullopt;
    }
    const tracerline::Result<uint32> Found = Match->context().find_weapon(Names.Spell(Weapon).c_str());
    return Report(Found) ? std::optional<uint32>(WeaponIds.Add(Weapon, *Found)) : std::nullopt;
}

void UTracerlineSubsystem::GiveWeapons(const UTracerlinePlayerComponent& Player) {
    const uint32 Id = FindPlayerId(&Player);
    if (Id == 0 || Match == nullptr) {
        return;
    }
    std::vector<uint32> Held;
    for (const FName& Name : Player.Weapons) {
        if (const std::optional<uint32> Weapon = FindWeapon(Name)) {
            Held.push_back(*Weapon);
        }
    }
    Report(Match->give(Id, Held));
}

void UTracerlineSubsystem::CoverChanged(const FBox& Box) {
    if (Match != nullptr && Match->settings().has_authority) {
        Report(Match->authority().level_changed(Tracerline::ToLibrary(Box)));
    }
    if (Match != nullptr && Match->settings().has_view) {
        Report(Match->viewer().level_changed(Tracerline::ToLibrary(Box)));
    }
}

void UTracerlineSubsystem::AddTarget(UTracerlineTargetComponent& Target) {
    Targets.AddUnique(&Target);
    bTargetsChanged = true;
}

void UTracerlineSubsystem::RemoveTarget(UTracerlineTargetComponent& Target) {
    Targets.RemoveSwap(&Target);
    bTargetsChanged = true;
}

UTracerlineTargetComponent* UTracerlineSubsystem::FindTarget(uint32 Id) const { return TargetsById.FindRef(Id).Get(); }

uint32 UTracerlineSubsystem::FindPlayerId(const UTracerlinePlayerComponent* Player) const {
    const auto Matches = [&](const FJoinedPlayer& Joined) { return Joined.Component.Get() == Player; };
    const FJoinedPlayer* Found = Player != nullptr ? Players.FindByPredicate(Matches) : nullptr;
    return Found != nullptr ? Found->Id : 0;
}

UTracerlinePlayerComponent* UTracerlineSubsystem::FindPlayer(uint32 Id) const {
    const FJoinedPlayer* Found = Players.FindByPredicate([&](const FJoinedPlayer& Joined) { return Joined.Id == Id; });
    return Found != nullptr ? Found->Component.Get() : nullptr;
}

UTracerlinePlayerComponent* UTracerlineSubsystem::FindLocalPlayer() const {
    const APlayerController* Controller = GEngine->GetFirstLocalPlayerController(GetWorld());
    return Controller != nullptr ? Controller->FindComponentByClass<UTracerlinePlayerComponent>() : nullptr;
}

void UTracerlineSubsystem::Tick(float DeltaTime) {
    Super::Tick(DeltaTime);
    if (Match == nullptr) {
        return;
    }
    const tracerline::unreal::MatchSettings& Settings = Match->settings();
    if (Settings.has_authority) {
        UpdatePlayers();
    }
    GatherPoses(Settings.has_authority ? Settings.has_view : Match->needs_limbs());
    if (Settings.has_authority) {
        Step();
    }
    if (Settings.has_view) {
        Draw();
    }
    Match->take_warnings(
        [](const char* Message) { UE_LOG(LogTracerline, Warning, TEXT("%s"), UTF8_TO_TCHAR(Message)); });
}

// Controllers are looked for in each tick, since one that comes by seamless travel may not begin play again.
void UTracerlineSubsystem::UpdatePlayers() {
    for (int32 Index = Players.Num() - 1; Index >= 0; Index--) {
        if (!Players[Index].Component.IsValid()) {
            Report(Match->leave(Players[Index].Id));
            Match->forget(Players[Index].Id);
            Players.RemoveAt(Index);
        }
    }
    for (auto It = GetWorld()->GetPlayerControllerIterator(); It; ++It) {
        const APlayerController* Controller = It->Get();
        auto* Player = Controller != nullptr ? Controller->FindComponentByClass<UTracerlinePlayerComponent>() : nullptr;
        if (Player == nullptr || FindPlayerId(Player) != 0) {
            continue;
        }
        const uint32 Id = Match->new_id();
        if (Report(Match->join(Id, GetWorld()->GetTimeSeconds()))) {
            Players.Add({Player, Id});
            GiveWeapons(*Player);
        }
    }
}

void UTracerlineSubsystem::GatherPoses(bool bReadLimbs) {
    const bool bRenewIgnored = std::exchange(bTargetsChanged, false);
    if (bRenewIgnored) {
        Level.ClearIgnored();
    }
    TargetsById.Reset();
    Poses.begin(GetWorld()->GetTimeSeconds());
    // By index, since an animation's notify may spawn or destroy a target meanwhile.
    for (int32 Index = 0; Index < Targets.Num(); Index++) {
        UTracerlineTargetComponent* Target = Targets[Index].Get();
        if (Target == nullptr) {
            continue;
        }
        if (bRenewIgnored) {
            Level.Ignore(Target->GetOwner());
        }
        if (Match->settings().has_authority) {
            Target->TakeId(*Match, FindPlayerId(Target->FindPlayer()));
        }
        if (Target->GetId() != 0) {
            TargetsById.Add(Target->GetId(), Target);
            Target->AddPose(Poses, bReadLimbs);
        }
    }
}

void UTracerlineSubsystem::Step() {
    const double Now = GetWorld()->GetTimeSeconds();
    for (const FJoinedPlayer& Player : Players) {
        const UTracerlineTargetComponent* Pawn = FindTarget(Player.Id);
        const double RoundTrip = Player.Component.IsValid() ? Player.Component->GetRoundTrip() : 0;
        Report(Match->describe(Player.Id, Pawn != nullptr && Pawn->IsAlive(), RoundTrip, Now));
    }
    Tracerline::FPlayerRelay Relay(*this);
    Report(Match->step(Now, Poses.poses(), &Level, &Relay, Relay));
    for (const TlEvent& Event : Match->events()) {
        BroadcastEvent(Event);
    }
}

void UTracerlineSubsystem::Draw() {
    const UTracerlinePlayerComponent* Player = FindLocalPlayer();
    if (Player == nullptr) {
        return;
    }
    FVector Camera;
    FRotator Facing;
    Player->GetController()->GetPlayerViewPoint(Camera, Facing);
    const double Now = GetWorld()->GetTimeSeconds();
    Tracerline::FPlayerRelay Relay(*this);
    Report(Match->draw(Now, Tracerline::ToLibrary(Camera), Player->GetRoundTrip(), Poses.poses(), &Level, Relay));
    OnFrame.Broadcast(Match->viewer().tracers(), Camera);
    for (const TlEffect& Effect : Match->effects()) {
        BroadcastEffect(Effect);
    }
}
