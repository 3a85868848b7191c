# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test csharp: the C# classes of the Unity package, on .NET and on Mono.

# The SDK's compiler alone, with no references but those given.
csc() {
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9 -optimize -warnaserror "$@"
}

# The SDK has no reference assembly of .NET Standard 2.1. It has 2.0's, and the spans that 2.1 took in.
within_the_standard() {
    csc -target:library -unsafe "-out:$scratch/standard.dll" "-doc:$scratch/standard.xml" -nowarn:1591 \
        "-r:$sdk/"{ref/netstandard,ref/mscorlib,Sdks/Microsoft.NET.Sdk/tools/net472/System.Memory}.dll \
        "$scratch"/package/Runtime/*.cs
}

# Unity's editor runs on Mono. As there, the package is an assembly of its own, and the game has no unsafe code.
build_for_mono() {
    local library
    mkdir "$scratch/mono"
    library=$(dirname "$(command -v mono)")/../lib/mono/4.5
    csc -target:library -unsafe "-out:$scratch/mono/Tracerline.dll" "-r:$library/mscorlib.dll" \
        "$scratch"/package/Runtime/*.cs
    csc "-out:$scratch/mono/Tests.exe" "-r:$library/mscorlib.dll" "-r:$scratch/mono/Tracerline.dll" \
        "$scratch"/csharp/*.cs
    cp "$scratch"/package/Plugins/*/*."$shared" "$library/mscorlib.dll" "$scratch/mono"
}

# As under IL2CPP, no code can be made at run time.
with_no_jit() {
    MONO_PATH=$scratch/mono mono --aot=full "$scratch"/mono/{mscorlib.dll,Tracerline.dll,Tests.exe} &>"$scratch/aot" ||
        fail "$(<"$scratch/aot")"
    MONO_PATH=$scratch/mono mono --full-aot "$scratch/mono/Tests.exe"
}

test_csharp() {
    need_dotnet
    need_mono
    stage_unity "$scratch/package"
    mkdir "$scratch/csharp"
    cp "$root"/bindings/csharp/*.* "$scratch/csharp"
    from_manual unity csharp 1 >"$scratch/csharp/FirstShot.cs"
    from_manual unity csharp 2 >"$scratch/csharp/RaycastLevel.cs"
    step "the package keeps to C# 9 and .NET Standard 2.1" within_the_standard
    dotnet msbuild "$scratch/csharp" -restore -nologo -verbosity:quiet -p:UseSharedCompilation=false \
        "-p:OutDir=$scratch/build/" "-p:Package=$scratch/package"
    step "three players, in Unity's axes" plays_the_case dotnet "$scratch/build/Tests.dll" "$weapons"
    step "the package" dotnet "$scratch/build/Tests.dll"
    build_for_mono
    step "three players, on Mono" plays_the_case mono "$scratch/mono/Tests.exe" "$weapons"
    step "the package, on Mono" mono "$scratch/mono/Tests.exe"
    step "the package, compiled ahead of time" with_no_jit
}
