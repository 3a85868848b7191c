use std::fs::{self, File};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use tracerline_level::Mesh;
use tracerline_level::limits::MAX_FILE_BYTES;

use crate::support::*;

/// Writes the square with its buffer at `uri`. Returns its path and the bytes that belong in the buffer.
fn write_square(folder: &Path, uri: &str) -> (PathBuf, Vec<u8>) {
    let mut json = sample_json("square.gltf");
    let embedded = std::mem::replace(&mut json["buffers"][0]["uri"], uri.into());
    let path = folder.join("Square.GLTF");
    fs::write(&path, json.to_string()).unwrap();
    (path, BASE64_STANDARD.decode(embedded.as_str().unwrap().split_once(',').unwrap().1).unwrap())
}

#[test]
fn buffers_are_found_however_their_names_are_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    for (uri, name) in [
        ("a%20b.bin", "a b.bin"),
        ("c d.bin", "c d.bin"),
        ("地図.bin", "地図.bin"),
        ("%E2%98%83.bin", "☃.bin"),
        ("100%.bin", "100%.bin"),
        ("data\\e.bin", "data/e.bin"),
        ("./data/../f.bin", "f.bin"),
    ] {
        let (path, buffer) = write_square(folder.path(), uri);
        assert_refused(Mesh::read(&path), "Square.GLTF: buffers[0].uri: cannot read the buffer");
        fs::write(folder.path().join(name), buffer).unwrap();
        assert_eq!(Mesh::read(&path).unwrap().area(), 1.0);
    }
}

#[test]
fn only_regular_files_are_opened() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.obj")).unwrap();
    assert_refused(Mesh::read(folder.path().join("folder.obj")), "folder.obj: not a regular file");
    assert_refused(Mesh::read(write_square(folder.path(), "folder.obj").0), "not a regular file");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.obj");
    File::create(&huge).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert_refused(Mesh::read(&huge), "huge.obj: more than the limit of 1073741824 bytes");
    assert_refused(Mesh::read(write_square(folder.path(), "huge.obj").0), "more than the limit of 1073741824 bytes");
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.obj");
    assert_eq!(Mesh::read(&path).unwrap_err().file.as_ref(), Some(&path));
    fs::write(&path, "v 0 0 0\nf 1 1 x").unwrap();
    assert_refused(Mesh::read(&path), "map.obj: line 2: \"x\" is not a vertex number");
    assert_refused(Mesh::read(folder.path().join("map.fbx")), "map.fbx: not a level file");
}
