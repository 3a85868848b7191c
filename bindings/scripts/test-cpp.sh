# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test cpp: the same as for C, with the C++ wrapper.

# shellcheck source=bindings/scripts/test-c.sh
. "$root/bindings/scripts/test-c.sh"

test_cpp() {
    cmake_project cpp
    step "three players, in Unreal's units" plays_the_case checked "$scratch/build/three_players" "$weapons"
    step "the wrapper" checked "$scratch/build/wrapper"
    step "rewind and other queries" checked "$scratch/build/queries"
    step "abilities" checked "$scratch/build/abilities"
    step "the manual's example" first_shot_hits
    step "the ability-system sample" checked "$scratch/build/ability_game"
}
