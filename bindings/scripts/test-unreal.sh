# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test unreal: runs the plugin's engine-free logic, and compiles and lints the rest against stand-ins.
# No part of Unreal is used.

library_in_plugins=Tracerline/Source/ThirdParty/TracerlineLibrary

# The manual must have the table that the model prints.
measures_view_time() {
    "$1" | tr -d '\r' >"$scratch/table"
    grep -Fxf "$scratch/table" "$root/docs/unreal.md" | diff "$scratch/table" -
}

# runs_logic PLUGINS CMAKE_ARGUMENTS...
runs_logic() {
    local programs=$scratch/logic
    need_packages cmake
    cmake -S "$root/bindings/unreal/tests" -B "$scratch/logic-build" "-DLIBRARY=$1/$library_in_plugins" \
        "-DPLATFORM=$system-$processor" -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_DEBUG=$programs" \
        -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreadedDLL --no-warn-unused-cli "${@:2}" >/dev/null
    cmake --build "$scratch/logic-build" --config Debug --parallel 2 >/dev/null
    step "Unreal: bodies, poses, names and the pool" "$programs/parts"
    step "Unreal: the view time, in a model" measures_view_time "$programs/view_time"
    step "Unreal: matches, by both routes" "$programs/matches"
}

# Cuts the stand-ins into headers, and leaves an empty one for each that the header tool would write.
write_engine() {
    local path
    sed -n 's|^// File: ||p' "$root"/bindings/unreal/stand_ins/*.h | while read -r path; do
        mkdir -p "$(dirname "$1/$path")"
    done
    awk -v folder="$1" 'FNR == 1 { file = "" }
        /^\/\/ File: / { file = folder "/" $3; print "#pragma once" >file; next }
        file != "" { print >file }' "$root"/bindings/unreal/stand_ins/*.h
    for path in "$plugins"/*/Source/*/Public/*.h; do touch "$1/$(basename "$path" .h).generated.h"; done
}

# Each file alone. The first plugin must not need the second.
compiles_sources() {
    printf '%s\0' "$plugins"/Tracerline/Source/*/Private/*.cpp |
        xargs -0 -n1 -P2 clang++-14 "${flags[@]}" -fsyntax-only
    printf '%s\0' "$plugins"/TracerlineAbilities/Source/*/Private/*.cpp |
        xargs -0 -n1 -P2 clang++-14 "${flags[@]}" -I"$abilities" -fsyntax-only
}

# All files as one, as Unreal's unity builds join them.
lints_sources() {
    printf '#include "%s"\n' "$plugins"/*/Source/*/Private/*.cpp >"$scratch/unity.cpp"
    clang-tidy-14 --quiet --config-file="$root/bindings/unreal/.clang-tidy" --checks=-bugprone-suspicious-include \
        "$scratch/unity.cpp" -- "${flags[@]}" -I"$abilities"
}

compiles_build_rules() {
    local runtime references
    need_dotnet
    runtime=$(dotnet --list-runtimes | sed -n 's|^Microsoft.NETCore.App \([^ ]*\) \[\(.*\)\]|\2/\1|p' | tail -n1)
    references=("-r:$runtime"/System.{Private.CoreLib,Runtime}.dll)
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -target:library -warnaserror -out:"$scratch/rules.dll" \
        "${references[@]}" "$root/bindings/unreal/stand_ins/UnrealBuildTool.cs" \
        "$plugins"/*/Source/*/*.Build.cs "$library"/*.Build.cs
}

descriptors_name_their_modules() {
    local plugin
    for plugin in Tracerline TracerlineAbilities; do
        python3 -m json.tool "$plugins/$plugin/$plugin.uplugin" >"$scratch/descriptor"
        grep -q "\"VersionName\": \"$version\"" "$scratch/descriptor"
        grep -q "\"Name\": \"$plugin\"" "$scratch/descriptor"
        grep -q "class $plugin : ModuleRules" "$plugins/$plugin/Source/$plugin/$plugin.Build.cs"
    done
}

test_unreal() {
    local plugins=$scratch/Plugins library abilities flags
    library=$plugins/$library_in_plugins
    abilities=$plugins/TracerlineAbilities/Source/TracerlineAbilities/Public
    flags=(-std=c++20 -fno-exceptions -Wall -Wextra -Wpedantic -Wshadow -Werror -isystem "$scratch/engine"
        -DWITH_EDITOR=1 -DWITH_DEV_AUTOMATION_TESTS=1
        -I"$library/include" -I"$plugins/Tracerline/Source/Tracerline/Public")
    need_packages make g++ clang-14 clang-tidy-14 python3
    stage_unreal "$plugins"
    write_engine "$scratch/engine"

    runs_logic "$plugins" \
        "-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
    step "the plugin's sources, against stand-ins" compiles_sources
    step "their lints" lints_sources
    step "the header tool's rules" \
        awk -f "$root/bindings/unreal/reflection.awk" "$plugins"/*/Source/*/Public/*.h
    step "the build rules, against a stand-in" compiles_build_rules
    step "the descriptors" descriptors_name_their_modules
}
