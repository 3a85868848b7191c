#include "TracerlineNames.h"

void FTracerlineNames::Learn(std::string_view WeaponsFile) {
    Spellings.learn(WeaponsFile);
    Ids.Reset();
}

std::string FTracerlineNames::Spell(FName Name) { return Spellings.spell(TCHAR_TO_UTF8(*Name.ToString())); }

uint32 FTracerlineNames::ToId(FName Name) {
    if (Name.IsNone()) {
        return 0;
    }
    const uint32* Known = Ids.Find(Name);
    return Known != nullptr ? *Known : Ids.Add(Name, tracerline::name(Spell(Name)));
}

FName FTracerlineNames::ToName(uint32 Id) {
    if (const FName* Known = Names.Find(Id)) {
        return *Known;
    }
    const char* Text = Spellings.text(Id);
    return Text != nullptr ? Names.Add(Id, FName(UTF8_TO_TCHAR(Text))) : FName();
}
