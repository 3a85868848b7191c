#include "TracerlineTracer.h"

#include "Components/SceneComponent.h"

ATracerlineTracer::ATracerlineTracer() {
    SetRootComponent(CreateDefaultSubobject<USceneComponent>(TEXT("Root")));
    SetActorEnableCollision(false);
}

void ATracerlineTracer::ActivateTracer_Implementation(const FTracerlineSource& /*Source*/) {}

void ATracerlineTracer::DeactivateTracer_Implementation() {}
