# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test archives [KIND...]: uses what bindings/package has made, and builds no Rust. It is written for Linux,
# Windows and macOS, with CMake, a C compiler, the .NET SDK and Godot.

# shellcheck source=bindings/scripts/kinds.sh
. "$root/bindings/scripts/kinds.sh"
# shellcheck source=bindings/scripts/test-csharp.sh
. "$root/bindings/scripts/test-csharp.sh"
# shellcheck source=bindings/scripts/test-godot.sh
. "$root/bindings/scripts/test-godot.sh"
# shellcheck source=bindings/scripts/test-unreal.sh
. "$root/bindings/scripts/test-unreal.sh"

# macOS has none.
has timeout || timeout() { "${@:2}"; }

# unpack KIND FOLDER: takes the archive with all platforms in it, or else this platform's.
unpack() {
    local archive unpacked
    describe "$1"
    archive=$dist/tracerline-$1-$version.$extension
    [ -f "$archive" ] || archive=$dist/tracerline-$1-$version-$system-$processor.$extension
    [ -f "$archive" ] || fail "there is no $archive: run bindings/package $1"
    unpacked=$(mktemp -d "$scratch/unpacked.XXXXXX")
    tar -C "$unpacked" -xzf - <"$archive"
    mkdir -p "$(dirname "$2")"
    mv "$unpacked/$folder" "$2"
}

archive_c() {
    local prefix=$scratch/c programs=$scratch/programs
    need_packages cmake
    unpack c "$prefix"
    [ -d "$prefix/lib" ] || prefix=$prefix/$system-$processor
    cmake -S "$root/bindings/c" -B "$scratch/cmake" "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_BUILD_TYPE=Release \
        "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=$programs" >/dev/null
    cmake --build "$scratch/cmake" --config Release --target three_players three_players_shared
    [ "$system" != windows ] || cp "$prefix/lib/tracerline_c.dll" "$programs"
    step "C: three players, static" plays_the_case "$programs/three_players" "$weapons"
    step "C: three players, shared" plays_the_case "$programs/three_players_shared" "$weapons"
}

archive_unreal() {
    unpack unreal "$scratch/Plugins"
    runs_logic "$scratch/Plugins"
}

archive_unity() {
    need_dotnet
    unpack unity "$scratch/package"
    build_for_dotnet
    step "Unity: what an import needs" dotnet "$scratch/build/Tests.dll" --package "$scratch/package"
    step "Unity: three players" plays_the_case dotnet "$scratch/build/Tests.dll" "$weapons"
    step "Unity: the package" dotnet "$scratch/build/Tests.dll"
}

archive_godot() {
    # shellcheck disable=SC2317 # test_godot calls it.
    stage_godot() { unpack godot "$1"; }
    test_godot
}

test_archives() {
    local kind
    [ $# != 0 ] || set -- "${all_kinds[@]}"
    for kind; do
        describe "$kind"
        "archive_$kind"
    done
}
