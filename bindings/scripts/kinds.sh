# shellcheck shell=bash disable=SC2034,SC2154 # Its variables are shared with the script that sources it.
# The kinds of release archive.

dist=${TRACERLINE_DIST:-$work/dist}
all_kinds=(c unreal unity godot)
platforms=(windows-x86_64 linux-x86_64 macos-universal)

# Sets the one folder in a kind's archive, and the archive's extension.
describe() {
    extension=tar.gz
    case $1 in
    c) folder=tracerline ;;
    unreal) folder=Plugins ;;
    # Unity's package manager takes a tarball whose one folder has this name.
    unity) folder=package extension=tgz ;;
    godot) folder=addons/tracerline ;;
    *) fail "there is no archive of the kind '$1', only: ${all_kinds[*]}" ;;
    esac
}
