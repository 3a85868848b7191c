//! Weapons files as editors save them, and the mistakes that people make in them.

use tracerline::*;

const FILE: &str = "# Тяжёлая винтовка 🎯\n[weapon.\"狙撃銃\"]\nspeed = 900.0\ndamage = 25\npellets = 2\ndrag = { model = \"G7\", bc = 0.243 }\n";

#[test]
fn every_way_of_saving_gives_the_same_weapon() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let (marked, windows) = (format!("\u{feff}{FILE}"), format!("\u{feff}{}", FILE.replace('\n', "\r\n")));
    let plain = Weapons::from_toml(FILE).unwrap();
    for bytes in [
        marked.clone().into_bytes(),
        windows.clone().into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(FILE, u16::to_le_bytes),
        FILE.replace('\n', "\r").into(),
        FILE.replace("G7", "g7").replace("900.0", "900").replace("= 2\n", "= 2.0\n").trim_end().into(),
    ] {
        let weapons = Weapons::from_toml(bytes).unwrap();
        assert_eq!(weapons.fingerprint(weapons.id("狙撃銃").unwrap()), plain.fingerprint(WeaponId(0)));
    }
}

#[test]
fn a_mistake_gets_its_line_its_key_and_its_cause() {
    for (line, said) in [
        ("sprad = 1", ["weapon.gun.sprad", "`spread`"]),
        ("rate = '600'", ["weapon.gun.rate", "a number"]),
        ("rate = 1e9", ["weapon.gun.rate", "to 60000"]),
        ("range = nan", ["weapon.gun.range", "nan"]),
        ("pellets = 1.5", ["weapon.gun.pellets", "whole"]),
        ("pellets = 5000", ["weapon.gun.pellets", "to 1024"]),
        ("lifetime = 601", ["weapon.gun.lifetime", "to 600"]),
        ("drag = { model = 'G8', bc = 0.2 }", ["weapon.gun.drag.model", "not a drag model"]),
        ("drag = { model = 'G1', per_second = 0.2 }", ["weapon.gun.drag.per_second", "bc"]),
        ("falloff = [[50, 1], [10, 0.5]]", ["weapon.gun.falloff", "10 follows 50"]),
        ("ricochet = { angle = 15, count = 999, restitution = 0.5 }", ["weapon.gun.ricochet.count", "to 200"]),
        ("splash = { radius = 4 }", ["weapon.gun.splash", "damage"]),
        ("min_speed = 901", ["weapon.gun.min_speed", "to 900"]),
        ("[wepon.other]", ["wepon", "`weapon`"]),
        ("speed = 5", ["speed", "duplicate"]),
    ] {
        let error =
            Weapons::from_toml(format!("[weapon.gun]\nspeed = 900\ndamage = 25\n{line}\n")).unwrap_err().to_string();
        assert!(error.contains("line 4") && said.iter().all(|words| error.contains(words)), "{line}: {error}");
    }
}

#[test]
fn what_is_not_a_weapons_file_is_refused() {
    let (huge, deep) = (vec![b' '; (16 << 20) + 1], format!("a = {}", "[".repeat(100_000)));
    for (bytes, said) in [
        (&b""[..], "no weapon"),
        (b"\n# caf\xe9\n", "UTF-8"),
        (b"[weapon.gun]\ndamage = 1", "speed"),
        (b"[weapon.gun]\nspeed = 'instant'\ndamage = 1\ngravity_scale = 1", "no effect"),
        (&huge, "16 MiB"),
        (deep.as_bytes(), "line 1"),
    ] {
        let error = Weapons::from_toml(bytes).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_weapon_built_in_code_is_the_same_as_one_that_was_read() {
    let mut weapon = Weapon::new("狙撃銃", Speed::Finite(900.0), 25.0);
    (weapon.pellets, weapon.drag) = (2, Some(Drag::G7 { bc: 0.243 }));
    let mut weapons = Weapons::from_toml(FILE).unwrap();
    assert_eq!((weapons.add(weapon), weapons.len()), (Ok(WeaponId(0)), 1));
}
