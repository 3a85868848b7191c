# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test godot: the add-on, in a headless Godot.

# Godot goes on after an error in a script, so its output is searched for one.
in_godot() {
    local log
    log=$(mktemp "$scratch/log.XXXXXX")
    if ! HOME=$scratch timeout 120 "$GODOT" --headless --no-header --path "${project:-$scratch/demo}" "$@" 2>"$log" ||
        grep -E 'ERROR|WARNING' "$log" | grep -v -E "${allowed:-^$}" >/dev/null; then
        cat "$log" >&2
        return 1
    fi
}

# over_enet ARGUMENTS_OF_THE_HOST...
over_enet() {
    # It runs in real time. A stall can keep a player's place from the server, which then rightly refuses a shot.
    local allowed='WARNING.*Tracerline: .*refused'
    rm -f "$scratch/demo/port"
    in_godot --script tests/over_enet.gd -- --port=0 "$@" >"$scratch/server.txt" &
    server=$!
    until [ -s "$scratch/demo/port" ]; do
        kill -0 "$server"
        sleep 0.1
    done
    in_godot --script tests/over_enet.gd -- --client "--port=$(<"$scratch/demo/port")"
    wait "$server"
    server=
    tail -n 1 "$scratch/server.txt"
}

# godot_test NAME ARGUMENTS...
godot_test() {
    in_godot --fixed-fps 60 --script "tests/$1.gd" -- "${@:2}"
}

# For tests that make a game's mistakes on purpose, which the library warns of.
godot_test_with_mistakes() {
    allowed='WARNING.*Tracerline: |Tracerline: .*It is skipped' godot_test "$@"
}

first_shot_in_godot() {
    from_manual godot-classes gdscript 1 >"$scratch/demo/first_shot.gd"
    printf '[gd_scene format=3]\n[ext_resource type="Script" path="res://first_shot.gd" id="1"]\n%s\n%s\n' \
        '[node name="First" type="Node3D"]' 'script = ExtResource("1")' >"$scratch/demo/first_shot.tscn"
    in_godot --fixed-fps 60 --quit-after 10 first_shot.tscn | diff <(echo "actor 2 takes 25") -
}

# The pack is run from a folder that holds only what an export puts there.
exported_game() {
    local game=$scratch/game
    mkdir "$game"
    echo 'weapon.bow = { speed = 60, damage = 50 }' >"$scratch/demo/more_weapons.toml"
    echo 'password = "not for players"' >"$scratch/demo/other.toml"
    cp "$root/bindings/godot/tests/export_presets.cfg" "$scratch/demo"
    in_godot --export-pack Linux "$game/game.pck" >/dev/null
    mkdir -p "$game/addons/tracerline"
    cp -r "$scratch/demo/addons/tracerline/bin" "$game/addons/tracerline"
    project=$game in_godot --main-pack "$game/game.pck" --fixed-fps 60 --script tests/exported.gd
}

# As a user's would be, once the editor has opened it.
make_project() {
    mkdir "$scratch/demo"
    cp -r "$root"/bindings/godot/tests{,/project.godot} "$scratch/demo"
    cp -r "$root/bench/in_godot" "$scratch/demo"
    rm "$scratch"/demo/{tests,in_godot}/project.godot
    stage_godot "$scratch/demo/addons/tracerline"
    import_godot_project "$scratch/demo" >/dev/null
}

# It runs in lockstep, and times nothing.
hits_are_kept() {
    GODOT=$GODOT in_godot --script in_godot/main.gd -- --parts=kept --only-claims --shots=120 | grep '^| [sli]'
}

test_godot() {
    local physics
    need_godot
    make_project
    step "the demo, as a listen host and a client over ENet" over_enet --host --bots=0
    step "the demo, as a dedicated server and a client" over_enet --dedicated --bots=1
    step "the demo, from an exported pack" exported_game
    step "the manual's example" first_shot_in_godot
    for physics in GodotPhysics3D "Jolt Physics"; do
        printf '[physics]\n3d/physics_engine="%s"\n' "$physics" >"$scratch/demo/override.cfg"
        step "three players, on $physics" plays_the_case godot_test three_players "$weapons"
        step "hitboxes and the level, on $physics" godot_test_with_mistakes world
        step "the nodes that do the wiring, on $physics" godot_test_with_mistakes wiring
    done
    step "changes to flights" godot_test_with_mistakes abilities
    step "the server and the client" godot_test_with_mistakes nodes
    step "frames between ticks" in_godot --fixed-fps 100 --script tests/drawn.gd
    step "hits are kept under each way of drawing" hits_are_kept
}
