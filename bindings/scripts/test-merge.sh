# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test merge [KIND...]: packages for Linux, and merges that with archives in the shape of the other platforms'.

# shellcheck source=bindings/scripts/test-archives.sh
. "$root/bindings/scripts/test-archives.sh"

# Each library in these is one line of text: its own name.
package_other_platforms() (
    # shellcheck disable=SC2317 # The staging functions call it.
    build() {
        local library
        built=$scratch/libraries
        mkdir -p "$built"
        for library in "${c_libraries[@]}" "${prefix}tracerline_godot.$shared"; do
            echo "$library" >"$built/$library"
        done
    }
    describe "$1"
    export CARGO_BUILD_TARGET
    for CARGO_BUILD_TARGET in x86_64-pc-windows-msvc aarch64-apple-darwin; do
        choose_platform
        "stage_$1" "$scratch/$system/$folder"
        tar -C "$scratch/$system" -czf "$scratch/parts/tracerline-$1-$version-$system-$processor.$extension" "$folder"
    done
)

has_every_platform() {
    local files platform
    files=$(tar -tzf "$1")
    for platform in "${platforms[@]}"; do
        grep -q -E "/$platform/(lib/)?(lib)?tracerline_(c|godot)\.(dll|lib|so|dylib|a)$" <<<"$files" ||
            fail "$1 has no library for $platform"
    done
}

refuses_another_commit() {
    describe unity
    echo "// changed" >>"$scratch/windows/$folder/Runtime/Context.cs"
    tar -C "$scratch/windows" -czf "$scratch/parts/tracerline-unity-$version-windows-x86_64.$extension" "$folder"
    { "$root/bindings/package" --merge "$scratch/parts" unity 2>&1 || true; } | grep -o 'another .*/Context.cs'
}

test_merge() {
    local kind archive
    [ $# != 0 ] || set -- "${all_kinds[@]}"
    dist=$scratch/dist
    export TRACERLINE_DIST=$dist
    mkdir "$scratch/parts"
    for kind; do
        TRACERLINE_DIST=$scratch/parts "$root/bindings/package" --debug "$kind" >/dev/null
        package_other_platforms "$kind"
        archive=$("$root/bindings/package" --merge "$scratch/parts" "$kind")
        step "$kind: every platform is in it" has_every_platform "$archive"
        case $kind in
        c) archive_c ;;
        unity) step "unity: parts that differ are refused" refuses_another_commit ;;
        esac
    done
}
