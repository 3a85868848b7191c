//! Writes the C header and the C# declarations from the source of `tracerline-c`. With `--check`, only compares.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use cbindgen::{DocumentationStyle, Language, RenameRule, Style};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The order in which the header presents the modules. Those that are not named come last.
const MODULES: [&str; 28] = [
    "status",
    "space",
    "context",
    "weapons",
    "environment",
    "claim",
    "settings",
    "level",
    "poses",
    "actor",
    "shot",
    "shooter",
    "change",
    "encounter",
    "rules",
    "event",
    "authority",
    "projectile",
    "server",
    "resolver",
    "checks",
    "history",
    "effect",
    "viewer",
    "client",
    "pool",
    "command",
    "clock",
];
/// Fields hold these as plain numbers, since a caller may set any value, so no function's signature leads to them.
const LOOSE_ENUMS: [&str; 5] = ["TlAxis", "TlShape", "TlTargetFlag", "TlLock", "TlChangeKind"];

fn main() -> Fallible<ExitCode> {
    let check = env::args().any(|argument| argument == "--check");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let sources = sources(&root.join("crates/tracerline-c/src"))?;
    let outputs = [
        ("crates/tracerline-c/include/tracerline.h", header(&sources)?),
        ("bindings/unity/Runtime/Native.g.cs", csharp(&sources)?),
    ];
    let mut code = ExitCode::SUCCESS;
    for (path, text) in outputs {
        if !check {
            fs::write(root.join(path), text)?;
        } else if fs::read_to_string(root.join(path))?.replace("\r\n", "\n") != text {
            eprintln!("{path} is out of date; run: cargo run --manifest-path bindings/generate/Cargo.toml");
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}

fn sources(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    // The crate's root would bring every module in a second time, and csbindgen complains of the enum of parts.
    files.retain(|file| !file.ends_with("lib.rs") && !file.ends_with("part.rs"));
    let rank = |file: &Path| MODULES.iter().position(|name| file.file_stem().is_some_and(|stem| stem == *name));
    files.sort_by_key(|file| (rank(file).unwrap_or(MODULES.len()), file.clone()));
    Ok(files)
}

fn header(sources: &[PathBuf]) -> Fallible<String> {
    let mut config = cbindgen::Config {
        language: Language::C,
        cpp_compat: true,
        style: Style::Both,
        usize_is_size_t: true,
        line_length: 120,
        tab_width: 4,
        documentation_style: DocumentationStyle::C99,
        header: Some(include_str!("../preface.txt").replace("\r\n", "\n").trim_end().into()),
        include_guard: Some("TRACERLINE_H".into()),
        no_includes: true,
        sys_includes: ["stdbool.h", "stddef.h", "stdint.h"].map(String::from).into(),
        ..Default::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.include = LOOSE_ENUMS.map(String::from).into();
    let builder = sources.iter().fold(cbindgen::Builder::new().with_config(config), cbindgen::Builder::with_src);
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn csharp(sources: &[PathBuf]) -> Fallible<String> {
    let file = env::temp_dir().join(format!("tracerline-{}.cs", std::process::id()));
    sources
        .iter()
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .always_included_types(LOOSE_ENUMS.into_iter().chain([
            "TlRay",
            "TlRayHit",
            "TlVerdict",
            "TlEncounter",
            "TlDecision",
        ]))
        .csharp_namespace("Tracerline")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("tracerline_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("TL_"))
        .generate_csharp_file(&file)?;
    let text = fs::read_to_string(&file)?;
    fs::remove_file(&file)?;
    Ok(text.lines().map(|line| as_csharp_writes_it(line.trim_end()) + "\n").collect())
}

/// Hides the raw functions and the fields that the package sets itself, and puts the other fields in Pascal case.
fn as_csharp_writes_it(line: &str) -> String {
    if line.contains("partial class Native") {
        return line.replace("public", "internal");
    }
    if INNER_TYPES.iter().any(|name| line.starts_with("    public ") && line.split(' ').any(|word| word == *name)) {
        return line.replace("public", "internal");
    }
    let field = line.strip_prefix("        public ").filter(|rest| !rest.contains(['(', '=']) && rest.ends_with(';'));
    let Some((kind, name)) = field.and_then(|field| field.rsplit_once(' ')) else { return line.into() };
    // A `ulong` of such a name is a count, and each `nuint` is the length that goes with a pointer.
    let bare = name.trim_start_matches('@').trim_end_matches(';');
    // A kind that the game sets is a plain number in C.
    let named = (HIDDEN_FIELDS.contains(&bare) && kind != "ulong") || (bare == "kind" && kind == "uint");
    if named || kind.contains('*') || kind.starts_with("fixed") || kind == "nuint" {
        return format!("        internal {kind} {name}");
    }
    let words = name.trim_start_matches('@').split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
    format!("        public {kind} {}", words.collect::<String>())
}

/// The package has interfaces, spans and properties in their stead.
const INNER_TYPES: [&str; 7] = ["TlContext", "TlChecked", "TlLevel", "TlRules", "TlFilter", "TlPoses", "TlTargetFlag"];

/// The package sets these itself, or gives them a property of a better type.
const HIDDEN_FIELDS: [&str; 28] = [
    "size",
    "reserved",
    "shape",
    "flags",
    "rides",
    "ignore_count",
    "hit",
    "has_listener",
    "listener",
    "friendly_fire",
    "ignore_rate",
    "refuse",
    "clamped",
    "splash",
    "predicted",
    "own",
    "enabled",
    "claimed",
    "suspected",
    "padding",
    "has_owner",
    "owner_id",
    "has_weapon",
    "weapon_id",
    "lock",
    "lock_target",
    "pass",
    "remote",
];
