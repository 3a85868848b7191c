//! One scheme on one side, in a process of its own. It plays a frame for each line that it is sent, and answers each.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use serde::de::DeserializeOwned;

use crate::battle::Battle;
use crate::scheme::{Counts, Scheme, Side, name_of};
use crate::script::{Load, Script};
use crate::{ours, rival};

const CRATES: usize = 20;

#[derive(clap::Args, Clone, Copy)]
pub struct Part {
    pub scheme: Scheme,
    pub side: Side,
    pub load: Load,
    pub ticks: usize,
    /// The server's, for our client.
    pub port: u16,
    #[arg(action = clap::ArgAction::Set)]
    pub is_frozen: bool,
    #[arg(action = clap::ArgAction::Set)]
    pub notes_hits: bool,
}

impl Part {
    /// Its first answer is its port.
    pub fn play(self) -> Result {
        let battle = Battle { tick: 0, is_frozen: self.is_frozen };
        let script = Script::new(&battle, self.load, self.ticks + 1)?;
        let mut app = battle.into_app(if self.scheme.has_crates() { CRATES } else { 0 })?;
        app.insert_resource(script).insert_resource(Counts { found: self.notes_hits.then(Vec::new), ..default() });
        let mut port = 0;
        match (self.scheme, self.side) {
            (scheme, Side::Server) if scheme.is_ours() => port = ours::add_server(&mut app, scheme)?,
            (scheme, Side::Client) if scheme.is_ours() => ours::add_client(&mut app, scheme, self.port)?,
            (scheme, side) if Scheme::RIVALS.contains(&scheme) => rival::add_to(&mut app, scheme, side),
            _ => {}
        }
        app.finish();
        app.cleanup();
        // Waking threads for each system would cost more than most schemes do.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        println!("{port}");
        for order in std::io::stdin().lines() {
            if order? == "frame" {
                app.update();
                println!("null");
            } else {
                println!("{}", serde_json::to_string(app.world().resource::<Counts>())?);
            }
        }
        Ok(())
    }
}

/// The process of a [`Part`], as the one that started it sees it.
pub struct Contestant {
    pub part: Part,
    pub port: u16,
    child: Child,
    orders: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Contestant {
    pub fn start(part: Part) -> Result<Self> {
        let Part { scheme, side, load, ticks, port, is_frozen, notes_hits } = part;
        let line =
            format!("play {} {} {load} {ticks} {port} {is_frozen} {notes_hits}", name_of(&scheme), name_of(&side));
        let mut command = Command::new(std::env::current_exe()?);
        let mut child = command.args(line.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (orders, answers) = child.stdin.take().zip(child.stdout.take()).ok_or("a process has no pipes")?;
        let mut contestant = Self { part, port: 0, child, orders, answers: BufReader::new(answers) };
        contestant.port = contestant.answer()?;
        Ok(contestant)
    }

    pub fn frame(&mut self) -> Result {
        self.orders.write_all(b"frame\n")?;
        self.answer()
    }

    pub fn counts(&mut self) -> Result<Counts> {
        self.orders.write_all(b"counts\n")?;
        self.answer()
    }

    /// The processor time that all its threads have had, as Linux counts it.
    pub fn microseconds(&self) -> Result<f64> {
        let mut total = 0.0;
        for thread in std::fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            let figures = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            total += figures.split(' ').next().unwrap_or_default().parse::<f64>()? / 1000.0;
        }
        Ok(total)
    }

    fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            return Err(format!("{} stopped with no answer", name_of(&self.part.scheme)).into());
        }
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Contestant {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
