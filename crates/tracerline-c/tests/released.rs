//! The header keeps everything that has been released. Lines are only ever added to `released.txt`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Other structs hold these by value, so they cannot grow.
const FIXED: [&str; 7] = ["TlVec3", "TlVec3f", "TlQuat", "TlBounds", "TlSource", "TlClaimSettings", "TlTolerance"];

/// One line for each constant, enum value, field with its place, and function.
fn declarations(header: &str) -> Vec<String> {
    let lines = header.lines().map(str::trim).skip_while(|line| !line.starts_with("#include"));
    let (mut found, mut fields_of, mut function) = (Vec::new(), None, String::new());
    for line in lines.filter(|line| !line.starts_with("//")).map(|line| line.replace("struct ", "")) {
        if let Some(name) = line.strip_prefix("typedef ").and_then(|rest| rest.strip_suffix(" {")) {
            fields_of = Some((name.to_owned(), 0));
        } else if let Some((name, count)) = fields_of.take_if(|_| line.starts_with('}')) {
            found.extend(FIXED.contains(&name.as_str()).then(|| format!("{name} has {count} fields")));
        } else if let Some((name, place)) = &mut fields_of {
            found.push(format!("{name} {place}: {line}"));
            *place += 1;
        } else if line.starts_with("TL_") || line.starts_with("#define TL_") || line.ends_with(" TlHandle;") {
            found.push(line);
        } else if line.contains("tl_") || !function.is_empty() {
            function += &line;
            if line.ends_with(';') { found.push(std::mem::take(&mut function)) } else { function.push(' ') }
        }
    }
    found
}

#[test]
fn the_header_has_only_grown() {
    let present = declarations(include_str!("../include/tracerline.h"));
    let list = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released.txt");
    fs::write(&list, present.join("\n") + "\n").unwrap();
    let present: BTreeSet<&str> = present.iter().map(String::as_str).collect();
    let released: BTreeSet<&str> = include_str!("released.txt").lines().collect();
    let (lost, new): (Vec<_>, Vec<_>) =
        (released.difference(&present).collect(), present.difference(&released).collect());
    assert!(lost.is_empty(), "the header has lost or changed these: {lost:#?}");
    assert!(new.is_empty(), "add these to released.txt, as in {}: {new:#?}", list.display());
}
