using UnrealBuildTool;

public class TracerlineAbilities : ModuleRules
{
    public TracerlineAbilities(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(
            new[] { "Core", "CoreUObject", "DeveloperSettings", "Engine", "Tracerline", "TracerlineLibrary" });
        PublicDependencyModuleNames.AddRange(new[] { "GameplayAbilities", "GameplayTags", "GameplayTasks" });
        PrivateDependencyModuleNames.AddRange(new[] { "NetCore", "PhysicsCore" });
    }
}
