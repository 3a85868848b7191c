#pragma once

#include "Engine/DeveloperSettings.h"
#include "GameplayTagContainer.h"

#include "TracerlineAbilitySettings.generated.h"

/** What the names of the weapons file stand for in the ability system. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Tracerline Abilities"))
class TRACERLINEABILITIES_API UTracerlineAbilitySettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    /** The set-by-caller magnitude of a hit's gameplay effect that gets the damage. */
    UPROPERTY(Config, EditAnywhere, Category = "Effects")
    FGameplayTag DamageMagnitude;

    /** A shooter that has a tag fires in its style, which chooses among the weapon's impact cues. The first counts. */
    UPROPERTY(Config, EditAnywhere, Category = "Cues")
    TMap<FGameplayTag, FName> Styles;

    /** By weapon. Each screen executes it on the shooter when the shot leaves the gun. */
    UPROPERTY(Config, EditAnywhere, Category = "Cues", meta = (Categories = "GameplayCue"))
    TMap<FName, FGameplayTag> FireCues;

    /** By the cue that the weapon names for the material and the style. "default" stands in for any other. */
    UPROPERTY(Config, EditAnywhere, Category = "Cues", meta = (Categories = "GameplayCue"))
    TMap<FName, FGameplayTag> ImpactCues;

    /** By weapon. */
    UPROPERTY(Config, EditAnywhere, Category = "Cues", meta = (Categories = "GameplayCue"))
    TMap<FName, FGameplayTag> BlastCues;
};
