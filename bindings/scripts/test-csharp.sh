# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test csharp: the Unity package, on .NET and on Mono. Stand-ins take the place of the engine.

# The SDK's compiler alone, with no references but those given.
csc() {
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9 -optimize -warnaserror "$@"
}

# The SDK has no reference assembly of .NET Standard 2.1. It has 2.0's, and the spans that 2.1 took in.
for_the_standard() {
    csc -target:library "-out:$scratch/$1.dll" "-doc:$scratch/$1.xml" -nowarn:1591 \
        "-r:$sdk/"{ref/netstandard,ref/mscorlib,Sdks/Microsoft.NET.Sdk/tools/net472/System.Memory}.dll "${@:2}"
}

within_the_standard() {
    local package=$scratch/package
    # With no stand-ins, so the components' logic cannot use the engine. The components fill in its fields.
    for_the_standard logic -unsafe -nowarn:649 "$package"/{Runtime,Components/Logic}/*.cs
    for_the_standard all -unsafe "$package"/{Runtime,Components,Components/Logic,Netcode}/*.cs \
        "$scratch"/csharp/StandIns/*.cs
}

# for_mono FILE REFERENCES SOURCES...: with no version's symbols, so for the oldest Unity that the package claims.
# Only mscorlib is there, since the other class libraries would take minutes to compile ahead of time.
for_mono() {
    local name references=()
    for name in mscorlib $2; do references+=("-r:$scratch/mono/$name.dll"); done
    csc "-out:$scratch/mono/$1" "${references[@]}" "${@:3}"
}

# Unity's editor runs on Mono. As there, each assembly definition is built alone, and only the first has unsafe code.
build_for_mono() {
    local package=$scratch/package library
    mkdir "$scratch/mono"
    library=$(dirname "$(command -v mono)")/../lib/mono/4.5
    cp "$package"/Plugins/*/*."$shared" "$library/mscorlib.dll" "$scratch/mono"
    for_mono Engine.dll "" -target:library "$scratch"/csharp/StandIns/*.cs
    for_mono Tracerline.dll "" -target:library -unsafe "$package"/Runtime/*.cs
    for_mono Components.dll "Engine Tracerline" -target:library "$package"/Components/{,Logic/}*.cs
    for_mono Netcode.dll "Engine Tracerline Components" -target:library "$package"/Netcode/*.cs
    for_mono Tests.exe "Engine Tracerline Components Netcode" "$scratch"/csharp/*.cs "$package"/Samples~/*/*.cs
}

# As under IL2CPP, no code can be made at run time.
with_no_jit() {
    MONO_PATH=$scratch/mono mono --aot=full "$scratch"/mono/*.{dll,exe} &>"$scratch/aot" || fail "$(<"$scratch/aot")"
    MONO_PATH=$scratch/mono mono --full-aot "$scratch/mono/Tests.exe"
}

the_recording_replays() {
    cargo run --quiet --locked --manifest-path "$root/Cargo.toml" -- replay "$scratch"/build/*.tlr 2>&1 |
        grep -x 'events    2 recorded, 0 differ'
}

# Builds the tests and the package in $scratch/package, for the newest Unity that it claims.
build_for_dotnet() {
    mkdir "$scratch/csharp"
    cp -r "$root"/bindings/csharp/{*.*,StandIns} "$scratch/csharp"
    from_manual unity csharp 1 >"$scratch/csharp/Health.cs"
    from_manual unity csharp 2 >"$scratch/csharp/FirstShot.cs"
    (cd "$scratch" && dotnet msbuild csharp -restore -nologo -verbosity:quiet -p:UseSharedCompilation=false \
        -p:OutDir=../build/ -p:Package=../package)
}

test_csharp() {
    need_dotnet
    need_mono
    stage_unity "$scratch/package"
    build_for_dotnet
    step "the package has what an import needs" dotnet "$scratch/build/Tests.dll" --package "$scratch/package"
    step "the package keeps to C# 9 and .NET Standard 2.1" within_the_standard
    step "three players, in Unity's axes" plays_the_case dotnet "$scratch/build/Tests.dll" "$weapons"
    step "the package, for the newest Unity" dotnet "$scratch/build/Tests.dll"
    step "the manager's recording" the_recording_replays
    build_for_mono
    step "three players, on Mono" plays_the_case mono "$scratch/mono/Tests.exe" "$weapons"
    step "the package, for the oldest Unity, on Mono" mono "$scratch/mono/Tests.exe"
    step "the package, compiled ahead of time" with_no_jit
}
