#pragma once

#include "Abilities/GameplayAbilityTargetTypes.h"
#include "Engine/NetSerialization.h"

#include "TracerlineTargetData.generated.h"

/** The shots of one frame, on their way to the server. */
USTRUCT()
struct TRACERLINEABILITIES_API FTracerlineTargetData : public FGameplayAbilityTargetData {
    GENERATED_BODY()

    UPROPERTY()
    TArray<uint8> Shots;

    virtual UScriptStruct* GetScriptStruct() const override { return StaticStruct(); }

    bool NetSerialize(FArchive& Ar, UPackageMap* /*Map*/, bool& bOutSuccess) {
        bOutSuccess = SafeNetSerializeTArray_Default<2047>(Ar, Shots);
        return true;
    }
};

template <>
struct TStructOpsTypeTraits<FTracerlineTargetData> : public TStructOpsTypeTraitsBase2<FTracerlineTargetData> {
    enum { WithNetSerializer = true };
};
