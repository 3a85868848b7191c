//! Reads the files that the command line names, and prints their warnings.

use std::path::Path;

use tracerline::Weapons;
use tracerline_level::Mesh;
use tracerline_sim::SimError;

use crate::output::tell;

pub fn read_weapons(path: &Path) -> Result<Weapons, SimError> {
    let weapons = tracerline_sim::read_weapons(path)?;
    weapons.warnings().for_each(|warning| tell("warning", format!("{}: {warning}", path.display())));
    Ok(weapons)
}

pub fn read_level(path: &Path) -> Result<Mesh, SimError> {
    let mesh = Mesh::read(path)?;
    mesh.warnings().for_each(|warning| tell("warning", format!("{}: {warning}", path.display())));
    Ok(mesh)
}
