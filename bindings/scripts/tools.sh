# shellcheck shell=bash
# Finds or installs the tools that the bindings need. Whatever is not a system package goes into one private folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
work=$target/bindings
tools=${TRACERLINE_TOOLS:-$work/tools}
mkdir -p "$work" "$tools"

fail() {
    echo "error: $*" >&2
    exit 2
}

has() { command -v "$1" >/dev/null; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs each Debian package, unless there is a command of its name.
need_packages() {
    local name missing=()
    for name in "$@"; do has "$name" || missing+=("$name"); done
    [ ${#missing[@]} = 0 ] && return
    has apt-get || fail "install these first: ${missing[*]}"
    "$root/.ci/install" "${missing[@]}"
}

# from_conda FOLDER WHAT_ELSE_WOULD_DO ARGUMENTS...
from_conda() {
    local folder=$tools/$1 otherwise=$2
    shift 2
    [ -e "$folder/.complete" ] && return
    has micromamba || fail "$otherwise, or install micromamba so that this script can"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null
    touch "$folder/.complete"
}

# Sets `sdk` to the folder of the newest SDK.
need_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
    export MSBUILDDISABLENODEREUSE=1
    if ! has dotnet; then
        from_conda dotnet "install the .NET SDK 10" dotnet-sdk=10
        export DOTNET_ROOT=$tools/dotnet/lib/dotnet
        PATH=$DOTNET_ROOT:$PATH
    fi
    sdk=$(dotnet --list-sdks | sed -n '$s|^\([^ ]*\) \[\(.*\)\]|\2/\1|p')
    [ -n "$sdk" ] || fail "the dotnet on PATH has no SDK"
}

# Debian 12's is too old: the SDK's compiler cannot read the spans of its class library.
need_mono() {
    has mono && [[ $(mono --version) = *"version 6.1"[2-9]* ]] && return
    from_conda mono "install Mono 6.12 or later" mono=6.12
    PATH=$tools/mono/bin:$PATH
}

# Fixed versions, since each lays code out a little differently.
need_formatters() {
    need_packages clang-format-14
    if [ ! -x "$tools/gdtoolkit/bin/gdlint" ]; then
        python3 -m venv "$tools/gdtoolkit"
        "$tools/gdtoolkit/bin/pip" install --quiet --disable-pip-version-check 'gdtoolkit==4.5.*'
    fi
    PATH=$tools/gdtoolkit/bin:$PATH
}

# Sets `windows_flags` to what rustc needs to find the standard library for Windows.
# shellcheck disable=SC2034
need_windows_target() {
    local triple=x86_64-pc-windows-msvc version
    windows_flags=
    [ -d "$(rustc --print sysroot)/lib/rustlib/$triple" ] && return
    version=$(rustc --version | cut -d' ' -f2)
    from_conda "windows-$version" "run 'rustup target add $triple'" --no-deps "rust-std-$triple=$version"
    windows_flags=--sysroot=$tools/windows-$version
}

# Sets `wine` and `wineserver`: to those on PATH, or a private copy of Debian's. Rust's programs need Wine 9 or later.
# shellcheck disable=SC2034
need_wine() {
    wine=wine wineserver=wineserver
    has wine && [[ $(wine --version) =~ ^wine-(9|[1-9][0-9])\. ]] && return
    wine=$tools/wine/root/usr/lib/x86_64-linux-gnu/wine/wine wineserver=${wine}server
    [ -e "$tools/wine/.complete" ] && return
    from_unstable "$tools/wine" "put Wine 9 or later on PATH" wine64
    relocate_wine "$tools/wine"
}

# Wine starts its own programs again and again, so each must name that suite's loader itself.
relocate_wine() {
    local libraries=$1/root/usr/lib/x86_64-linux-gnu program
    need_packages patchelf
    for program in "$libraries"/wine/wine{,server}; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
        patchelf --force-rpath --set-rpath "$libraries" "$program"
    done
    # The server looks for its tables one folder too deep, and then only where an installed Wine has them.
    ln -sfn . "$1/root/usr/share/wine/wine"
    # Wine needs this among its own DLLs, which it knows by a mark in their headers.
    cp "$1/root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$libraries/wine/x86_64-windows"
    printf 'Wine builtin DLL\0' | dd "of=$libraries/wine/x86_64-windows/zlib1.dll" bs=1 seek=64 conv=notrunc status=none
    touch "$1/.complete"
}

need_actionlint() {
    has actionlint && return
    from_conda actionlint "install actionlint" actionlint
    PATH=$tools/actionlint/bin:$PATH
}

# Sets `GODOT`: to its own value, or a godot on PATH, or a private copy of Debian's.
need_godot() {
    [ -n "${GODOT:-}" ] && return
    if has godot; then
        GODOT=godot
    else
        GODOT=$tools/godot/godot
        [ -x "$GODOT" ] || unpack_godot "$tools/godot"
    fi
}

# Only Debian's unstable suite has Godot 4.
unpack_godot() {
    local folder=$1 loader libraries
    from_unstable "$folder" "set GODOT to a Godot 4.3 or later, or put one on PATH as 'godot'" godot
    loader=$(find "$folder/root/usr/lib" -name 'ld-linux*.so.*' -type f -print -quit)
    libraries=$(dirname "$loader")
    printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' \
        "$loader" "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot" >"$folder/godot"
    chmod +x "$folder/godot"
}

# from_unstable FOLDER WHAT_ELSE_WOULD_DO PACKAGES...: unpacks packages of Debian's unstable suite into FOLDER/root.
# They need that suite's C library, so nothing of them is installed.
from_unstable() {
    local folder=$1 otherwise=$2 state=$1/apt mirror package
    has apt-get || fail "$otherwise"
    mirror=$(debian_mirror)
    [ -n "$mirror" ] || { as_root apt-get -qq update && mirror=$(debian_mirror); }
    [ -n "$mirror" ] || fail "apt has no Debian mirror here; $otherwise"
    rm -rf "$folder"
    mkdir -p "$state"/{lists/partial,cache/archives/partial,empty} "$folder/root"
    touch "$state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$state/sources.list"
    local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
        -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/empty"
        -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Debug::NoLocking=true)
    # The machine's hooks are for its own lists and cache.
    printf '#clear APT::Update::%s;\n' Post-Invoke Post-Invoke-Success >"$state/apt.conf"
    echo '#clear Acquire::IndexTargets::deb::DEP-11;' >>"$state/apt.conf"
    "${apt[@]}" -c "$state/apt.conf" update
    "${apt[@]}" install --download-only --no-install-recommends "${@:3}"
    for package in "$state"/cache/archives/*.deb; do dpkg-deb -x "$package" "$folder/root"; done
    rm -rf "$state"
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt fills in the field.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p
}
