// Run it in the editor, from Tools > Test Automation, or with the command: Automation RunTests Tracerline
#include "Misc/AutomationTest.h"

#if WITH_DEV_AUTOMATION_TESTS

#include "Components/BoxComponent.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Tests/AutomationCommon.h"
#include "TracerlineSubsystem.h"
#include "TracerlineTargetComponent.h"
#include "TracerlineWeapons.h"

namespace Tracerline {

/** A cube of 1 m that blocks every channel. */
static AActor* SpawnCube(UWorld& World, const FVector& Location) {
    AActor* Actor = World.SpawnActor<AActor>();
    UBoxComponent* Box = NewObject<UBoxComponent>(Actor);
    Box->InitBoxExtent(FVector(50, 50, 50));
    Box->SetCollisionEnabled(ECollisionEnabled::QueryOnly);
    Box->SetCollisionResponseToAllChannels(ECR_Block);
    Box->SetWorldLocation(Location);
    Actor->SetRootComponent(Box);
    Box->RegisterComponent();
    return Actor;
}

static UTracerlineTargetComponent* SpawnTarget(UWorld& World, const FVector& Location) {
    UTracerlineTargetComponent* Target = NewObject<UTracerlineTargetComponent>(SpawnCube(World, Location));
    Target->RegisterComponent();
    return Target;
}

} // namespace Tracerline

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FTracerlineShotTest, "Tracerline.A shot hits a target, and cover stops it",
                                 EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FTracerlineShotTest::RunTest(const FString& /*Parameters*/) {
    FTestWorldWrapper Wrapper;
    if (!Wrapper.CreateTestWorld(EWorldType::Game) || !Wrapper.BeginPlayInTestWorld()) {
        Wrapper.ForwardErrorMessages(this);
        return false;
    }
    UWorld& World = *Wrapper.GetTestWorld();
    UTracerlineSubsystem* Subsystem = World.GetSubsystem<UTracerlineSubsystem>();
    UTracerlineWeapons* Weapons = NewObject<UTracerlineWeapons>(&World);
    Weapons->Definitions = TEXT("weapon.TestRifle = { speed = 100, damage = 25 }");
    if (!TestTrue(TEXT("The weapons load"), Subsystem != nullptr && Subsystem->LoadWeapons(Weapons))) {
        return false;
    }

    // High up, clear of anything that the project's game mode spawns.
    const FVector Start(0, 0, 50000);
    UTracerlineTargetComponent* Shooter = Tracerline::SpawnTarget(World, Start);
    const UTracerlineTargetComponent* Victim = Tracerline::SpawnTarget(World, Start + FVector(2000, 0, 0));
    FTracerlineAim Aim;
    Aim.Weapon = TEXT("testrifle");
    Aim.Direction = FVector(1, 0, 0);

    // Gives the first event of a kind in the half second after a shot.
    const auto FireAndFind = [&](TlEventKind Kind) {
        Wrapper.TickTestWorld(0.02F);
        TestTrue(TEXT("The trigger fires"), Shooter->Fire(Aim));
        std::optional<TlEvent> Found;
        for (int32 Frame = 0; Frame < 25; Frame++) {
            Wrapper.TickTestWorld(0.02F);
            for (const TlEvent& Event : Subsystem->GetMatch()->events()) {
                if (!Found && Event.kind == Kind) {
                    Found = Event;
                }
            }
        }
        return Found.value_or(TlEvent{});
    };

    const TlEvent Hit = FireAndFind(TL_EVENT_KIND_HIT);
    TestTrue(TEXT("The victim is hit"), Subsystem->FindTarget(Hit.target) == Victim);
    TestEqual(TEXT("The damage"), Hit.damage, 25.0, 0.001);
    TestEqual(TEXT("The hit is on its near face"), Hit.at.x, 1950.0, 1.0);

    const AActor* Wall = Tracerline::SpawnCube(World, Start + FVector(1000, 0, 0));
    const TlEvent Strike = FireAndFind(TL_EVENT_KIND_STRIKE);
    TestTrue(TEXT("The wall is struck"),
             Subsystem->GetCover().FindComponent(Strike.surface) == Wall->GetRootComponent());
    TestEqual(TEXT("The strike is on its near face"), Strike.at.x, 950.0, 1.0);
    TestTrue(TEXT("Nothing is hit behind it"), FireAndFind(TL_EVENT_KIND_HIT).kind != TL_EVENT_KIND_HIT);
    return true;
}

#endif
