#include "TracerlineWeapons.h"

#include "Misc/DataValidation.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "TracerlineLibrary.h"

#if WITH_EDITOR
EDataValidationResult UTracerlineWeapons::IsDataValid(FDataValidationContext& Context) const {
    const std::string File = TCHAR_TO_UTF8(*Definitions);
    const tracerline::Status Loaded = tracerline::Context().load_weapons(std::string_view(File));
    if (!Loaded) {
        Context.AddError(FText::FromString(UTF8_TO_TCHAR(Loaded.message())));
        return EDataValidationResult::Invalid;
    }
    return EDataValidationResult::Valid;
}
#endif
