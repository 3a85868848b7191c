#pragma once

#include "Engine/DataAsset.h"

#include "TracerlineWeapons.generated.h"

class UPhysicalMaterial;

/** A weapons file, and the physical materials that its names stand for. */
UCLASS(BlueprintType)
class TRACERLINE_API UTracerlineWeapons : public UPrimaryDataAsset {
    GENERATED_BODY()

public:
    /** The text of a weapons file. It is in metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline", meta = (MultiLine = true))
    FString Definitions = TEXT("[weapon.rifle]\nspeed = 900\ndamage = 25\nrate = 600\nzones = { head = 2 }\n");

    /** Any other physical material is "default". */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Tracerline")
    TMap<TObjectPtr<UPhysicalMaterial>, FName> Materials;

#if WITH_EDITOR
    virtual EDataValidationResult IsDataValid(FDataValidationContext& Context) const override;
#endif
};
