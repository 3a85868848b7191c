//! What the server node and the client node do alike: start on first use, load weapons, and report failures.

use std::cell::RefCell;

use godot::classes::FileAccess;
use godot::global::Error as Code;
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use tracerline::{Error, Warning, WarningKind, Weapon, WeaponId, Weapons};

use crate::batch::Batcher;
use crate::failure::{Failure, Fallible};
use crate::level::Physics;
use crate::names::Names;
use crate::outbox::{Listeners, Outbox};
use crate::poses::Poses;

/// A server or a client of the core, with what it knows of the scene.
pub struct Running<T> {
    pub core: T,
    pub names: RefCell<Names>,
    pub poses: Poses,
    pub physics: Physics,
    pub listeners: Listeners,
    pub outbox: Outbox,
    pub batcher: Batcher,
    /// The kinds of warning that have been printed.
    warned: Vec<WarningKind>,
}

#[derive(Default)]
pub enum State<T> {
    #[default]
    Idle,
    Running(Box<Running<T>>),
    /// It is out on a call that runs a script.
    Lent,
}

pub trait Half {
    type Core;

    fn make(&self, weapons: Weapons) -> Fallible<Self::Core>;
    /// The weapons file, the state and the last error.
    fn fields(&mut self) -> (&GString, &mut State<Self::Core>, &mut GString);
    fn table(core: &Self::Core) -> &Weapons;
    fn warnings(core: &Self::Core) -> impl Iterator<Item = Warning>;
    fn add_weapon(core: &mut Self::Core, weapon: Weapon) -> Result<WeaponId, Error>;

    fn begin(&mut self) -> Fallible<Box<Running<Self::Core>>> {
        let weapons = read_weapons(self.fields().0)?;
        let names = Names::of(&weapons);
        let core = self.make(weapons)?;
        Ok(Box::new(Running {
            core,
            names: names.into(),
            poses: Poses::new()?,
            physics: Physics::new()?,
            listeners: Listeners::new(),
            outbox: Outbox::default(),
            batcher: Batcher::new(),
            warned: Vec::new(),
        }))
    }

    /// After a failure, what was running goes on.
    fn restart(&mut self) -> Code {
        let begun = if matches!(self.fields().1, State::Lent) { Err(busy()) } else { self.begin() };
        code(self.report(begun).map(|running| *self.fields().1 = State::Running(running)))
    }

    /// Takes the core out, and starts it if need be. The caller puts it back.
    fn lend(&mut self) -> Fallible<Box<Running<Self::Core>>> {
        match std::mem::replace(self.fields().1, State::Lent) {
            State::Idle => self.begin().inspect_err(|_| *self.fields().1 = State::Idle),
            State::Running(running) => Ok(running),
            State::Lent => Err(busy()),
        }
    }

    fn report<T>(&mut self, result: Fallible<T>) -> Result<T, Code> {
        result.map_err(|failure| {
            failure.print();
            *self.fields().2 = failure.message.as_str().into();
            failure.code
        })
    }

    /// Prints each kind once. A step or a frame calls it.
    fn print_warnings(running: &mut Running<Self::Core>) {
        for warning in Self::warnings(&running.core) {
            if !running.warned.contains(&warning.kind()) {
                running.warned.push(warning.kind());
                godot_warn!("Tracerline: {warning}");
            }
        }
    }

    /// Runs a call that has a result.
    fn ask<T>(&mut self, work: impl FnOnce(&mut Running<Self::Core>) -> Fallible<T>) -> Result<T, Code> {
        let result = self.lend().and_then(|mut running| {
            let result = work(&mut running);
            *self.fields().1 = State::Running(running);
            result
        });
        self.report(result)
    }

    /// Runs a call that gives only its error code.
    fn run(&mut self, work: impl FnOnce(&mut Running<Self::Core>) -> Fallible) -> Code {
        code(self.ask(work))
    }

    fn names_of_weapons(&mut self) -> PackedStringArray {
        let name = |(_, weapon): (WeaponId, &Weapon)| GString::from(&weapon.name);
        self.ask(|running| Ok(Self::table(&running.core).iter().map(name).collect())).unwrap_or_default()
    }

    fn append_weapons(&mut self, text: &GString) -> Code {
        self.run(|running| {
            let loaded = parse(text.to_string().as_bytes())?;
            // Tried on a copy first, so that a file is taken whole or not at all.
            let mut table = Self::table(&running.core).clone();
            loaded.iter().try_for_each(|(_, weapon)| table.add(weapon.clone()).map(drop))?;
            for (_, weapon) in loaded.iter() {
                Self::add_weapon(&mut running.core, weapon.clone())?;
            }
            running.names.get_mut().learn(Self::table(&running.core));
            Ok(())
        })
    }
}

pub fn code(result: Result<(), Code>) -> Code {
    result.err().unwrap_or(Code::OK)
}

/// Emits the signals that a call has left in the node's outbox.
pub fn emit<T: Half + GodotClass + Bounds<Declarer = DeclUser>>(node: &mut Gd<T>) {
    let mut outbox = Outbox::default();
    let mut swap = |outbox: &mut Outbox| {
        if node.is_instance_valid()
            && let State::Running(running) = node.bind_mut().fields().1
        {
            std::mem::swap(&mut running.outbox, outbox);
        }
    };
    swap(&mut outbox);
    outbox.emit();
    // Its memory goes back for the next call.
    swap(&mut outbox);
}

/// The signal of this name, if its events come in batches.
pub fn batched(signals: &[&'static str], name: &StringName, names: &mut Names) -> Fallible<&'static str> {
    let found = signals.iter().copied().find(|signal| names.word(signal) == name);
    found.ok_or_else(|| Failure::invalid(format!("there is no batch of `{name}`, only of {}", signals.join(", "))))
}

fn busy() -> Failure {
    Failure::new(Code::ERR_BUSY, "the server cannot be called from its own `judge`, `shows` or `meet`")
}

fn parse(file: &[u8]) -> Fallible<Weapons> {
    let weapons = Weapons::from_toml(file).map_err(|error| Failure::new(Code::ERR_PARSE_ERROR, error.to_string()))?;
    for warning in weapons.warnings() {
        godot_warn!("Tracerline: in the weapons file, {warning}");
    }
    Ok(weapons)
}

fn read_weapons(path: &GString) -> Fallible<Weapons> {
    if path.is_empty() {
        return Ok(Weapons::new());
    }
    if !FileAccess::file_exists(path) {
        let cause = "there is no such file; if an export has left it out, add *.toml to the preset's filter";
        return Err(Failure::new(Code::ERR_FILE_NOT_FOUND, cause).within(path));
    }
    parse(FileAccess::get_file_as_bytes(path).as_slice()).map_err(|failure| failure.within(path))
}
