// Stands in for the build tool's types, so that the plugin's Build.cs files can be compiled. They are not run.
using System;
using System.Collections.Generic;

namespace UnrealBuildTool;

public enum UnrealTargetPlatform { Win64, Linux, Mac }

public class BuildException(string format, params object[] arguments) : Exception(string.Format(format, arguments));

public record ReadOnlyTargetRules(UnrealTargetPlatform Platform);

public class ModuleRules(ReadOnlyTargetRules target)
{
    public enum ModuleType { CPlusPlus, External }
    public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

    public ReadOnlyTargetRules Target { get; } = target;
    public string ModuleDirectory { get; } = "";
    public ModuleType Type { get; set; }
    public PCHUsageMode PCHUsage { get; set; }
    public List<string> PublicDependencyModuleNames { get; } = [];
    public List<string> PrivateDependencyModuleNames { get; } = [];
    public List<string> PublicSystemIncludePaths { get; } = [];
    public List<string> PublicSystemLibraries { get; } = [];
    public List<string> PublicAdditionalLibraries { get; } = [];
}
