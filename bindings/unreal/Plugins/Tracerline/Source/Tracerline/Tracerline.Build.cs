using UnrealBuildTool;

public class Tracerline : ModuleRules
{
    public Tracerline(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(
            new[] { "Core", "CoreUObject", "DeveloperSettings", "Engine", "PhysicsCore", "TracerlineLibrary" });
        PrivateDependencyModuleNames.AddRange(new[] { "NetCore", "Niagara" });
    }
}
