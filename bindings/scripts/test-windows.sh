# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test windows [c|godot]...: builds for Windows on Linux, with no tool of Microsoft's, and runs under Wine.

mingw=x86_64-w64-mingw32

build_for_windows() {
    has "$mingw-gcc" || "$root/.ci/install" gcc-mingw-w64-x86-64-win32
    need_windows_target
    export CARGO_BUILD_TARGET=x86_64-pc-windows-msvc
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=$windows_flags
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$root/bindings/windows/link
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=$wine
    export WINDOWS_RUNTIME=$scratch/runtime.o
    "$mingw-as" -o "$WINDOWS_RUNTIME" "$root/bindings/windows/runtime.s"
    choose_platform
}

start_wine() {
    need_wine
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all
    # Wine would offer to download its .NET and its browser, and would add to the desktop's menus.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    mkdir "$WINEPREFIX"
    # The server is this prefix's own, and ends Wine's other processes only when it is asked this way.
    "$wineserver" --persistent
    trap '"$wineserver" --kill; "$wineserver" --wait; rm -rf "$scratch"' EXIT
    "$wine" wineboot --init &>"$scratch/wineboot.txt" || fail "Wine did not start: $(<"$scratch/wineboot.txt")"
}

# windows_program NAME SOURCE LIBRARIES...
windows_program() {
    "$mingw-gcc" -std=c99 -D_UCRT -Wall -Wextra -Werror -I "$scratch/tracerline/include" -c "$2" -o "$scratch/$1.o"
    "$root/bindings/windows/link" /nologo "/out:$scratch/$1.exe" "$scratch/$1.o" "${@:3}"
}

flights_have_the_pinned_hash() {
    local output
    output=$(cargo test --quiet --locked --target-dir "$target" --manifest-path "$root/Cargo.toml" -p tracerline-sim \
        --test same_flights) || fail "$output"
    grep 'ok\. [1-9]' <<<"$output"
}

windows_c() {
    local lib=$scratch/tracerline/lib program system_libraries
    stage_c "$scratch/tracerline"
    # Those that the CMake package gives a game on Windows.
    read -ra system_libraries < <(grep -o '"kernel32;[^"]*' "$lib/cmake/tracerline/tracerline-config.cmake" |
        sed 's/"//; s/;\|$/.lib /g')
    windows_program static "$root/bindings/c/three_players.c" "$lib/tracerline_c.lib" "${system_libraries[@]}"
    step "three players, static" plays_the_case "$wine" "$scratch/static.exe" "$weapons"
    cp "$lib/tracerline_c.dll" "$scratch"
    for program in three_players claims refusals; do
        windows_program "$program" "$root/bindings/c/$program.c" "$lib/tracerline_c.dll.lib"
    done
    step "three players, as a DLL" plays_the_case "$wine" "$scratch/three_players.exe" "$weapons"
    step "claims and checks, as a DLL" "$wine" "$scratch/claims.exe"
    step "refusals, as a DLL" "$wine" "$scratch/refusals.exe"
    step "the flights' hash" flights_have_the_pinned_hash
}

# Debian has no Godot for Windows, so this goes only as far as Godot does before it calls the extension.
windows_godot() {
    local addon=$scratch/addon library symbol
    stage_godot "$addon"
    library=$(sed -n 's/^windows.x86_64 = "\(.*\)"/\1/p' "$addon/tracerline.gdextension")
    symbol=$(sed -n 's/^entry_symbol = "\(.*\)"/\1/p' "$addon/tracerline.gdextension")
    windows_program load "$root/bindings/windows/load.c"
    step "the Godot extension loads" "$wine" "$scratch/load.exe" "Z:$addon/$library" "$symbol"
}

test_windows() {
    local part
    [ $# != 0 ] || set -- c godot
    for part; do has "windows_$part" || fail "usage: bindings/test windows [c|godot]..."; done
    start_wine
    build_for_windows
    for part; do "windows_$part"; done
}
