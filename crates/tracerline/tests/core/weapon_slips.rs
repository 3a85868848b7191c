//! Weapons files as designers type them, and files that would take too much memory.

use tracerline::*;

fn gun_with(lines: &str) -> Result<Weapons, FileError> {
    Weapons::from_toml(format!("[weapon.gun]\nspeed = 900\ndamage = 25\n{lines}\n"))
}

fn refusal(lines: &str) -> String {
    gun_with(lines).expect_err(lines).to_string()
}

#[test]
fn a_slip_gets_its_cause_and_a_spelling_that_is_read() {
    for (typed, cause, right) in [
        ("spread = 25,5", "not a comma", "spread = 25.5"),
        ("spread = 0,125", "not a comma", "spread = 0.125"),
        ("range = 1,200", "it is 1.200", "range = 1200"),
        ("range = 1.200,5", "not a comma", "range = 1200.5"),
        ("range = 1,200.5", "no comma", "range = 1200.5"),
        ("range = 12 000", "gap", "range = 12000"),
        ("min_speed = 300 m/s", "no unit", "min_speed = 300"),
        ("min_speed = 360 km/h", "no unit", "min_speed = 100"),
        ("lifetime = 250ms", "no unit", "lifetime = 0.25"),
        ("spread = 1,5°", "no unit", "spread = 1.5"),
        ("lead = 50%", "percentage", "lead = 0.5"),
        ("spread = 2.5f", "no `f`", "spread = 2.5"),
        ("spread = .243", "each side", "spread = 0.243"),
        ("spread = 5.", "each side", "spread = 5"),
        ("pellets = 08", "leading zero", "pellets = 8"),
        ("gravity_scale = −0.5", "minus", "gravity_scale = -0.5"),
        ("rate = 600 // rpm", "starts with #", "rate = 600 # rpm"),
        ("// Bob's gun", "starts with #", "# Bob's gun"),
        ("rate = 600 /* rpm */", "starts with #", "rate = 600 # rpm"),
        ("rate = 600;", "semicolon", "rate = 600"),
        ("rate = 600,", "comma", "rate = 600"),
        ("rate: 600", "one =", "rate = 600"),
        ("rate 600", "one =", "rate = 600"),
        ("rate\u{a0}= 600", "non-breaking", "rate = 600"),
        ("max rewind = 0.2", "_ between", "max_rewind = 0.2"),
        ("affects = “all”", "straight", "affects = \"all\""),
        ("rate_group = ‘main hand’", "straight", "rate_group = \"main hand\""),
        ("affects = \"all", "closing quote", "affects = \"all\""),
        ("affects = all", "needs quotes", "affects = \"all\""),
        ("rate_group = 9mm", "needs quotes", "rate_group = \"9mm\""),
        ("remote = True", "lower case", "remote = true"),
        ("remote = yes", "true or false", "remote = true"),
        ("priority = [head, neck]", "needs quotes", "priority = [\"head\", \"neck\"]"),
        ("drag = { model = G7, bc = .243 }", "needs quotes", "drag = { model = \"G7\", bc = 0.243 }"),
        ("zones = { head = 2,5, leg = x0.8 }", "not a comma", "zones = { head = 2.5, leg = 0.8 }"),
        ("zones = { head = 2 leg = 1 }", "comma is missing", "zones = { head = 2, leg = 1 }"),
        ("zones = { upper arm = 1 }", "needs quotes", "zones = { \"upper arm\" = 1 }"),
        ("zones = [head = 2]", "curly", "zones = {head = 2}"),
        ("falloff = [(10, 1), (50, .5)]", "square", "falloff = [[10, 1], [50, 0.5]]"),
        ("falloff = [[10 1] [50 0.5]]", "comma is missing", "falloff = [[10, 1], [50, 0.5]]"),
        ("[material.Old Wood]", "needs quotes", "[material.\"Old Wood\"]"),
        ("[material.béton]", "needs quotes", "[material.\"béton\"]"),
        ("[material wood]", "a dot", "[material.wood]"),
        ("[material.wood", "brackets", "[material.wood]"),
    ] {
        let message = refusal(typed);
        assert!(message.starts_with("line 4: ") && message.contains(cause), "{typed}: {message}");
        assert!(message.ends_with(&format!("write `{right}`")), "{typed}: {message}");
        assert_eq!(gun_with(right).err(), None);
    }
}

#[test]
fn a_name_with_a_space_or_a_dot_is_shown_in_quotes() {
    for name in ["Assault Rifle", "5.56mm", "7.62x39", "5.56 NATO", ".50cal", "gun.v1.2", "St. Elmo's Fire", "狙撃銃"]
    {
        let message = refusal(&format!("[weapon.{name}]\nspeed = 1\ndamage = 1"));
        assert!(message.starts_with("line 4: ") && message.contains(&format!("`[weapon.\"{name}\"]`")), "{message}");
    }
}

#[test]
fn other_slips_get_their_cause() {
    for (typed, said) in [
        ("[weapon.ray]\nspeed = instant", "line 5: a word needs quotes; write `speed = \"instant\"`"),
        ("[weapon.Assault Rifle.zones]", "write `[weapon.\"Assault Rifle\".zones]`"),
        ("falloff = [\n  [10, 1],\n  [50, .5], // far\n]", "line 6: a comment starts with #; write `[50, 0.5], # far`"),
        ("zones = { head = 2\nrate = 5", "the `{` of line 4 is not closed"),
        ("falloff = [[10, 1,0]]", "decimals follow a point"),
        ("rate =", "`rate` has no value"),
        ("rate = 60*10", "one number"),
        ("min_speed = 2700 fps", "leave out `fps`"),
        ("Close quarters", "a comment starts with #"),
        ("rate = \"600 rpm\"", "without quotes, but is \"600 rpm\"; write `600`"),
        ("remote = 1", "write `true`"),
        ("priority = \"head\"", "write `[\"head\"]`"),
        ("impacts = { Material.001 = 'dust' }", "needs quotes: `\"Material.001\"`"),
        ("[material.Material.001]\nresistance = 1", "`[material.\"Material.001\"]`"),
        ("[rifle]\nspeed = 1", "write `[weapon.rifle]`"),
        ("[[weapon.rifle]]\nspeed = 1", "write `[weapon.rifle]`"),
        ("[material.wood]\nrate = 1", "is a key of a weapon"),
        ("[weapon.gun.impacts]\nrate = 1", "`weapon.gun.impacts.rate` is a key of the weapon; move it up"),
        ("[weapon.b]\nspeed = 1\n[weapon.b.zones]\ndamage = 1", "`weapon.b.zones.damage` is a key of the weapon"),
        ("range = 1e300", "is 1e300, but"),
    ] {
        assert!(refusal(typed).contains(said), "{typed}: {}", refusal(typed));
    }
}

#[test]
fn what_is_valid_but_probably_not_meant_gets_a_warning() {
    let warnings = |lines: &str| gun_with(lines).unwrap().warnings().map(ToString::to_string).collect::<Vec<_>>();
    for (typed, said) in [
        ("[weapon.gun.zones]\nhead = 2\nrate = 900", "line 6: `weapon.gun.zones.rate` is taken as a zone"),
        ("[weapon.gun.impacts]\naffects = 'all'", "line 5: `weapon.gun.impacts.affects` is taken as a material"),
        ("impacts = { Default = 'dust' }", "for all other materials, write `default`"),
        ("impacts = { defualt = 'dust' }", "write `default`"),
        ("styles.hot = { TARGET = 'burn' }", "for targets, write `target`"),
        ("[material.Default]\nresistance = 1", "write `default`"),
    ] {
        assert!(matches!(&warnings(typed)[..], [only] if only.contains(said)), "{typed}: {:?}", warnings(typed));
    }
    assert!(
        warnings("zones.head = 2\nimpacts = { default = 'a', Default = 'b', lead = 'c', target = 'd' }").is_empty()
    );
}

#[test]
fn no_mangled_line_panics_or_hangs() {
    for line in ["zones = { a\"\u{a0} 0' 2.5'c' = 1 )", "affects = ’a\\’"] {
        assert!(refusal(line).starts_with("line 4: "));
    }
    let pieces: Vec<char> = "[]{}(),.=:;#/\\\"'“’ \n-e5x%é\u{a0}".chars().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let lines = ["zones = { a.b = 2.5, 'c' = 1 }", "[weapon.\"a\".zones]", "falloff = [[1, 2],\n[3, 4]]", "a = \"b\""];
    let mut refused = 0;
    for _ in 0..20_000 {
        let mut line: Vec<char> = rng.choice(lines).unwrap().chars().collect();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..line.len());
            line.splice(at..at + rng.usize(..2), [pieces[rng.usize(..pieces.len())]]);
        }
        refused += usize::from(gun_with(&String::from_iter(line)).is_err());
    }
    assert!(refused > 10_000);
}

#[test]
fn a_message_quotes_only_the_start_of_what_is_long() {
    let long = "k".repeat(100_000);
    for lines in [
        format!("{long} = 1"),
        format!("{long} {long}"),
        format!("rate = '{long}'"),
        format!("zones.{long} = -1"),
        format!("[weapon.{long}]\nspeed = 1\ndamage = 1"),
        format!("[material.{long}.{long}]\nresistance = 1"),
    ] {
        assert!(refusal(&lines).len() < 600);
    }
}

#[test]
fn what_would_take_gigabytes_is_refused_before_it_does() {
    let many = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let drills = many(4000, &|number| format!("[weapon.w{number}]\nspeed = 1\ndamage = 1\npenetration = 1\n"));
    for (lines, said) in [
        (format!("falloff = [{}]", "[1,1],".repeat(2_500_000)), "`falloff` has over 4096 entries"),
        (format!("a = [{}]", "{},".repeat(5_000_000)), "`a` has over 4096 entries"),
        (many(200_000, &|number| format!("[weapon.w{number}]\n")), "`weapon` has over 4096 entries"),
        (format!("{drills}[material.{}]\nresistance = 1", "m".repeat(1 << 20)), "limit of 1900 MB of memory"),
    ] {
        let mut message = String::new();
        let memory = allocation_counter::measure(|| message = refusal(&lines));
        assert!(message.contains(said) && memory.bytes_max < 60_000_000, "{} bytes: {message}", memory.bytes_max);
    }
}
