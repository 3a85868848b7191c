#pragma once

#include "TracerlineLibrary.h"

/** Between an FName and the library's id for a zone, a material, a style or a cue. None is 0. */
class TRACERLINE_API FTracerlineNames {
public:
    void Learn(std::string_view WeaponsFile);
    std::string Spell(FName Name);
    uint32 ToId(FName Name);
    FName ToName(uint32 Id);

private:
    tracerline::unreal::Names Spellings;
    TMap<FName, uint32> Ids;
    TMap<uint32, FName> Names;
};
