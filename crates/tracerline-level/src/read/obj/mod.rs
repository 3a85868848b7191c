//! Wavefront OBJ.

mod keyword;
mod statements;

use std::borrow::Cow;
use std::collections::HashMap;

use tracerline::text::excerpt;

use self::keyword::{Keyword, Unknown};
use super::budget::Budget;
use super::polygon::triangulate;
use super::{BYTES_PER_NAME, open_part};
use crate::limits::MAX_FACE_CORNERS;
use crate::mesh::{check_coordinate, check_material_name, check_triangle_count};
use crate::{Cause, LevelError, Mesh, Part};

/// An entry of `Reader::parts`, with the spare room of a map that is growing.
const BYTES_PER_PART: usize = 64;

/// `bytes` have been paid from `budget`.
pub fn read(bytes: Cow<'_, [u8]>, budget: &Budget) -> Result<Mesh, LevelError> {
    let mut reader = Reader::default();
    let read = statements::each(&bytes, budget, |statement, line| {
        reader.statement(statement, line, budget).map_err(|cause| cause.at_line(line))
    });
    // Only a file with vertices and faces is plainly an OBJ. In any other, the first strange line is the cause.
    let is_obj = !reader.vertices.is_empty() && (read.is_err() || !reader.faces.is_empty());
    if !is_obj && let Some(refusal) = reader.unknown.refusal() {
        return Err(refusal);
    }
    read?;
    // The text and the triangles of the largest file do not fit together.
    if let Cow::Owned(bytes) = bytes {
        budget.refund(bytes.len());
    }
    reader.finish(budget)
}

struct Face {
    line: u32,
    corner_count: u32,
    part: Part,
}

/// Names by number, so that a long name is not hashed again for every part.
#[derive(Default)]
struct Names(HashMap<String, u32>);

impl Names {
    fn number(&mut self, name: &str, budget: &Budget) -> Result<u32, Cause> {
        if name.is_empty() {
            return Ok(0);
        }
        if let Some(&number) = self.0.get(name) {
            return Ok(number);
        }
        budget.spend(name.len() + BYTES_PER_NAME)?;
        let number = self.0.len() as u32 + 1;
        self.0.insert(name.to_owned(), number);
        Ok(number)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PartKey {
    object: u32,
    group: u32,
    material: u32,
}

#[derive(Default)]
struct Reader {
    vertices: Vec<[f64; 3]>,
    /// Cut into triangles at the end, since a face may come before its vertices.
    faces: Vec<Face>,
    /// The vertex indices of all faces, one after another.
    corners: Vec<u32>,
    triangle_count: usize,
    names: Names,
    material: String,
    current: PartKey,
    parts: HashMap<PartKey, Part>,
    unknown: Unknown,
    mesh: Mesh,
}

impl Reader {
    fn statement(&mut self, statement: &str, line: usize, budget: &Budget) -> Result<(), Cause> {
        let statement = statement.trim();
        if statement.is_empty() {
            return Ok(());
        }
        let (word, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let rest = rest.trim_start();
        match Keyword::of(word) {
            Some(Keyword::Vertex) => budget.push(&mut self.vertices, vertex(rest)?)?,
            Some(Keyword::Face) => self.face(rest, line, budget)?,
            Some(Keyword::Object) => (self.current.object, self.current.group) = (self.names.number(rest, budget)?, 0),
            Some(Keyword::Group) => self.current.group = self.names.number(rest, budget)?,
            Some(Keyword::Material) => {
                check_material_name(rest)?;
                (self.current.material, self.material) = (self.names.number(rest, budget)?, rest.to_owned());
            }
            Some(Keyword::FreeFormSurface) => {
                return Err(Cause::malformed("free-form surfaces are not supported; export them as polygons"));
            }
            Some(Keyword::Ignored) => {}
            None => self.unknown.skip(word, line)?,
        }
        Ok(())
    }

    fn face(&mut self, words: &str, line: usize, budget: &Budget) -> Result<(), Cause> {
        let mut corner_count = 0;
        for word in words.split_whitespace() {
            budget.push(&mut self.corners, vertex_index(word, self.vertices.len())?)?;
            corner_count += 1;
            Cause::check_limit(corner_count, MAX_FACE_CORNERS, "corners in a face")?;
        }
        if corner_count < 3 {
            return Err(Cause::malformed(format!("a face needs 3 corners, and this has {corner_count}")));
        }
        self.triangle_count += corner_count - 2;
        check_triangle_count(self.triangle_count)?;
        let part = self.current_part(budget)?;
        budget.push(&mut self.faces, Face { line: line as u32, corner_count: corner_count as u32, part })
    }

    fn current_part(&mut self, budget: &Budget) -> Result<Part, Cause> {
        if let Some(&part) = self.parts.get(&self.current) {
            return Ok(part);
        }
        budget.spend(BYTES_PER_PART)?;
        let part = open_part(&mut self.mesh, &self.material, budget)?;
        self.parts.insert(self.current, part);
        Ok(part)
    }

    fn finish(mut self, budget: &Budget) -> Result<Mesh, LevelError> {
        budget.reserve(&mut self.mesh.triangles, self.triangle_count)?;
        let (mut corners, mut outline) = (self.corners.iter(), Vec::new());
        for face in self.faces {
            let line = face.line as usize;
            outline.clear();
            for &index in corners.by_ref().take(face.corner_count as usize) {
                outline.push(*self.vertices.get(index as usize).ok_or_else(|| {
                    let why = format!("there is no vertex {}; the file has {}", index + 1, self.vertices.len());
                    Cause::malformed(why).at_line(line)
                })?);
            }
            for corners in triangulate(&outline) {
                self.mesh.push(corners, face.part).map_err(|cause| cause.at_line(line))?;
            }
        }
        if let Some(warning) = self.unknown.warning() {
            self.mesh.warn(|| warning);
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
fn vertex_index(word: &str, vertices_so_far: usize) -> Result<u32, Cause> {
    let number = word.split('/').next().unwrap_or(word);
    match number.parse::<i32>() {
        Ok(0) => Err(Cause::malformed("there is no vertex 0; they are counted from 1")),
        Ok(number @ 1..) => Ok(number.unsigned_abs() - 1),
        Ok(back) => (vertices_so_far as u32).checked_add_signed(back).ok_or_else(|| {
            Cause::malformed(format!("there is no vertex {back}; only {vertices_so_far} come before this face"))
        }),
        Err(_) => Err(Cause::malformed(format!("{:?} is not a vertex number", excerpt(word)))),
    }
}
