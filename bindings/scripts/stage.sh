# shellcheck shell=bash
# Builds each binding and lays it out as it is shipped. The tests and the release archives both start from these.

# shellcheck source=bindings/scripts/tools.sh
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# "dev" or "release".
profile=${profile:-dev}
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$root/Cargo.toml")

# Sets the names of the platform to build for: this one, or Cargo's CARGO_BUILD_TARGET.
choose_platform() {
    triple=${CARGO_BUILD_TARGET:-$(rustc -vV | sed -n 's/^host: //p')}
    processor=${triple%%-*}
    processor=${processor/aarch64/arm64}
    case $triple in
    *-windows-msvc) system=windows prefix='' shared=dll c_libraries=(tracerline_c.{lib,dll,dll.lib}) ;;
    *-apple-darwin) system=macos prefix=lib shared=dylib c_libraries=(libtracerline_c.{a,dylib}) processor=universal ;;
    *-linux-gnu) system=linux prefix=lib shared=so c_libraries=(libtracerline_c.{a,so}) ;;
    *) fail "there is no layout for $triple" ;;
    esac
}
choose_platform

# build MANIFEST ARGUMENTS...; sets `built` to the folder with the result.
build() {
    local cargo=(cargo build --quiet --locked --profile "$profile" --target-dir "$target" --manifest-path "$root/$1")
    local folder=${profile/dev/debug}
    if [ "$system" = macos ]; then
        "${cargo[@]}" "${@:2}" --target x86_64-apple-darwin --target aarch64-apple-darwin
        built=$target/universal-apple-darwin/$folder
        join_processors "$target"/{x86_64,aarch64}-apple-darwin/"$folder"
    else
        "${cargo[@]}" "${@:2}"
        built=$target/${CARGO_BUILD_TARGET:+$triple/}$folder
    fi
}

# join_processors INTEL ARM: makes a universal library in `built` of each that is in both folders.
join_processors() {
    local path name
    mkdir -p "$built"
    for path in "$1"/libtracerline_*.{a,dylib}; do
        name=${path##*/}
        [ -f "$2/$name" ] || continue
        lipo -create -output "$built/$name" "$path" "$2/$name"
        if [[ $name = *.dylib ]]; then
            # Cargo leaves the build's own path as the name that a game would load it by.
            install_name_tool -id "@rpath/$name" "$built/$name"
            codesign --force --sign - "$built/$name"
        fi
    done
}

start_folder() {
    rm -rf "$1"
    mkdir -p "$1"
    cp "$root"/LICENSE-{MIT,APACHE} "$1"
}

# A prefix for CMake: include/ and lib/.
stage_c() {
    local crate=$root/crates/tracerline-c package=$1/lib/cmake/tracerline library
    build Cargo.toml -p tracerline-c
    start_folder "$1"
    mkdir -p "$package"
    cp -r "$crate/include" "$1"
    for library in "${c_libraries[@]}"; do cp "$built/$library" "$1/lib"; done
    cp "$crate/cmake/tracerline-config.cmake" "$package"
    sed "s/@VERSION@/$version/" "$crate/cmake/tracerline-config-version.cmake.in" \
        >"$package/tracerline-config-version.cmake"
}

# The folder that an Unreal project keeps as Plugins: the plugin with the library in it, and the optional one beside it.
stage_unreal() {
    local plugin library=$1/Tracerline/Source/ThirdParty/TracerlineLibrary
    build Cargo.toml -p tracerline-c
    for plugin in Tracerline TracerlineAbilities; do
        start_folder "$1/$plugin"
        cp -r "$root/bindings/unreal/Plugins/$plugin/Source" "$1/$plugin"
        sed "s/\"VersionName\": \"[^\"]*\"/\"VersionName\": \"$version\"/" \
            "$root/bindings/unreal/Plugins/$plugin/$plugin.uplugin" >"$1/$plugin/$plugin.uplugin"
    done
    cp -r "$root/crates/tracerline-c/include" "$library"
    cp -r "$root/bindings/unreal/logic" "$library/include/tracerline/unreal"
    mkdir -p "$library/lib/$system-$processor"
    # The static one.
    cp "$built/${c_libraries[0]}" "$library/lib/$system-$processor"
}

# A Unity package, with the native library in it.
stage_unity() {
    local plugins=$1/Plugins/$system-$processor
    build Cargo.toml -p tracerline-c
    start_folder "$1"
    cp -r "$root"/bindings/unity/{Runtime,Components,Netcode,Samples~} "$1"
    cp "$root/bindings/unity/README.md" "$1"
    sed "s/\"version\": \"[^\"]*\"/\"version\": \"$version\"/" "$root/bindings/unity/package.json" >"$1/package.json"
    mkdir -p "$plugins"
    cp "$built/${prefix}tracerline_c.$shared" "$plugins"
    write_metas "$1"
}

# Unity ignores any file of a packed package that has no .meta. A file's GUID follows from its path, so it is stable.
# A folder whose name ends in a tilde is not imported, and must have none.
write_metas() {
    local path platform unity_os cpu=${processor/arm64/ARM64}
    case $system in
    windows) platform=Win64 unity_os=Windows ;;
    macos) platform=OSXUniversal unity_os=OSX cpu=AnyCPU ;;
    linux) platform=Linux64 unity_os=Linux ;;
    esac
    (cd "$1" && find . -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -print) | while read -r path; do
        {
            echo 'fileFormatVersion: 2'
            echo "guid: $(echo "tracerline $path" | git hash-object --stdin | cut -c1-32)"
            if [ -d "$1/$path" ]; then
                echo 'folderAsset: yes'
            elif [[ $path = *.$shared ]]; then
                sed "s/@PLATFORM@/$platform/; s/@OS@/$unity_os/; s/@CPU@/$cpu/" \
                    "$root/bindings/unity/plugin.meta.in"
            fi
        } >"$1/$path.meta"
    done
}

# The folder that a Godot project keeps as addons/tracerline.
stage_godot() {
    build bindings/godot/Cargo.toml
    start_folder "$1"
    cp -r "$root"/bindings/godot/{tracerline.gdextension,README.md,nodes,demo} "$1"
    mkdir -p "$1/bin/$system-$processor"
    cp "$built/${prefix}tracerline_godot.$shared" "$1/bin/$system-$processor"
}

# Does what the editor does when it first opens a project that has the add-on.
import_godot_project() {
    # With this list made beforehand, Godot 4.6 does not crash as it leaves.
    mkdir -p "$1/.godot"
    echo res://addons/tracerline/tracerline.gdextension >"$1/.godot/extension_list.cfg"
    HOME=$1/.godot "$GODOT" --headless --no-header --path "$1" --import
}
