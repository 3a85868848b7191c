//! Wavefront OBJ.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use tracerline::text;

use super::excerpt;
use super::polygon::triangulate;
use crate::limits::MAX_FACE_CORNERS;
use crate::mesh::{check_coordinate, check_material_name, check_triangle_count};
use crate::{Cause, LevelError, Mesh, Part};

/// Statements that add no surface. Any other is refused: a mistyped `v` would shift every later index.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "vc",
    "vw",
    "s",
    "l",
    "p",
    "mtllib",
    "maplib",
    "usemap",
    "mg",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "cstype",
    "deg",
    "bmat",
    "step",
    "curv",
    "curv2",
    "parm",
    "end",
];

pub fn read(bytes: &[u8]) -> Result<Mesh, LevelError> {
    let text = decode(bytes)?;
    let mut reader = Reader::default();
    let mut lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    while let Some((first_line, number)) = lines.next() {
        let mut statement = Cow::Borrowed(without_comment(first_line));
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(line, _)| without_comment(line)));
        }
        reader.statement(&statement, number).map_err(|cause| cause.at_line(number))?;
    }
    reader.finish()
}

/// Older exporters write comments and names in a code page. Release 0.1 reads a line that is not UTF-8 as Latin-1, and
/// stored files must keep opening with the same names, so that is kept. Nothing else is guessed.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LevelError> {
    text::decode(bytes).or_else(|error| {
        // Broken UTF-16, or no text at all.
        if bytes.contains(&0) {
            return Err(Cause::malformed(error.to_string()).at_line(error.line));
        }
        let mut text = String::with_capacity(bytes.len());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
            match str::from_utf8(line) {
                Ok(line) => text.push_str(line),
                Err(_) => text.extend(line.iter().copied().map(char::from)),
            }
        }
        Ok(text.into())
    })
}

fn without_comment(line: &str) -> &str {
    // Joined files carry byte-order marks in the middle, and old ones end in a control character.
    let line =
        line.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}' | '\0'));
    // Names such as `Material #25` are common, so in a name only a `#` that stands alone starts a comment.
    let holds_name = matches!(line.split_whitespace().next(), Some("usemtl" | "o" | "g"));
    let comment = if holds_name { line.find(" # ") } else { line.find('#') };
    line[..comment.unwrap_or(line.len())].trim_end()
}

struct Face {
    line: usize,
    corners: Range<usize>,
    part: Part,
}

/// Names by number, so that a long name is not hashed again for every part.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn number(&mut self, name: &str) -> usize {
        let next = self.0.len() + 1;
        if name.is_empty() { 0 } else { *self.0.entry(name.to_owned()).or_insert(next) }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PartKey {
    object: usize,
    group: usize,
    material: usize,
}

#[derive(Default)]
struct Reader {
    vertices: Vec<[f64; 3]>,
    /// Cut into triangles at the end, since a face may come before its vertices.
    faces: Vec<Face>,
    corners: Vec<usize>,
    triangle_count: usize,
    names: Names,
    material: String,
    current: PartKey,
    parts: HashMap<PartKey, Part>,
    mesh: Mesh,
}

impl Reader {
    fn statement(&mut self, statement: &str, line: usize) -> Result<(), Cause> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let rest = rest.trim();
        match keyword {
            "v" => self.vertices.push(vertex(rest)?),
            "f" | "fo" => self.face(rest, line)?,
            "o" => (self.current.object, self.current.group) = (self.names.number(rest), 0),
            "g" => self.current.group = self.names.number(rest),
            "usemtl" => {
                check_material_name(rest)?;
                (self.current.material, self.material) = (self.names.number(rest), rest.to_owned());
            }
            "surf" => return Err(Cause::malformed("free-form surfaces are not supported; export them as polygons")),
            _ if keyword.is_empty() || IGNORED.contains(&keyword) => {}
            _ => return Err(Cause::malformed(format!("{:?} is not an OBJ statement", excerpt(keyword)))),
        }
        Ok(())
    }

    fn face(&mut self, words: &str, line: usize) -> Result<(), Cause> {
        let start = self.corners.len();
        for word in words.split_whitespace() {
            self.corners.push(vertex_index(word, self.vertices.len())?);
            Cause::check_limit(self.corners.len() - start, MAX_FACE_CORNERS, "corners in a face")?;
        }
        let corners = start..self.corners.len();
        if corners.len() < 3 {
            return Err(Cause::malformed(format!("a face needs 3 corners, and this has {}", corners.len())));
        }
        self.triangle_count += corners.len() - 2;
        check_triangle_count(self.triangle_count)?;
        let part = *self.parts.entry(self.current).or_insert_with(|| self.mesh.open_part(&self.material));
        self.faces.push(Face { line, corners, part });
        Ok(())
    }

    fn finish(mut self) -> Result<Mesh, LevelError> {
        let mut outline = Vec::new();
        for face in self.faces {
            outline.clear();
            for &index in &self.corners[face.corners] {
                outline.push(*self.vertices.get(index).ok_or_else(|| {
                    let why = format!("there is no vertex {}; the file has {}", index + 1, self.vertices.len());
                    Cause::malformed(why).at_line(face.line)
                })?);
            }
            for corners in triangulate(&outline) {
                self.mesh.push(corners, face.part).map_err(|cause| cause.at_line(face.line))?;
            }
        }
        Ok(self.mesh)
    }
}

/// The first three numbers. A weight or a colour may follow them.
fn vertex(words: &str) -> Result<[f64; 3], Cause> {
    let mut words = words.split_whitespace();
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| Cause::malformed("a vertex needs 3 coordinates"))?;
        let value = word.parse().map_err(|_| {
            let hint = if word.contains(',') { "; use a decimal point, and spaces between numbers" } else { "" };
            Cause::malformed(format!("{:?} is not a number{hint}", excerpt(word)))
        })?;
        check_coordinate(value).map(|()| value)
    };
    Ok([coordinate()?, coordinate()?, coordinate()?])
}

/// Counted from 0, from a corner such as `7`, `7/2/5` or `-1`.
fn vertex_index(word: &str, vertices_so_far: usize) -> Result<usize, Cause> {
    let number = word.split('/').next().unwrap_or(word);
    match number.parse::<isize>() {
        Ok(0) => Err(Cause::malformed("there is no vertex 0; they are counted from 1")),
        Ok(number @ 1..) => Ok(number.unsigned_abs() - 1),
        Ok(back) => vertices_so_far.checked_add_signed(back).ok_or_else(|| {
            Cause::malformed(format!("there is no vertex {back}; only {vertices_so_far} come before this face"))
        }),
        Err(_) => Err(Cause::malformed(format!("{:?} is not a vertex number", excerpt(word)))),
    }
}
