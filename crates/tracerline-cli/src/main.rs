//! The `tracerline` command.

mod arguments;
mod check;
mod files;
mod matches;
mod output;
mod plot;
mod range;
mod recording;
mod report;
mod run;
mod udp;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use output::{Failure, Output};

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut output = Output::new(arguments.json);
    let done = execute(arguments.command.unwrap_or(Command::Match(arguments.default)), &mut output);
    match done.and(output.flush().map_err(Failure::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Expectation) => ExitCode::from(1),
        // A reader such as `head` has all that it wants.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            output::tell("error", &failure);
            ExitCode::from(2)
        }
    }
}

fn execute(command: Command, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Match(arguments) => matches::play(&arguments, output),
        Command::Run(arguments) => run::run(&arguments, output),
        Command::Report(arguments) => report::report(&arguments, output),
        Command::Replay(arguments) => report::replay(&arguments, output),
        Command::Check(arguments) => check::check(&arguments, output),
        Command::Range(arguments) => range::range(&arguments, output),
        Command::Serve(arguments) => udp::serve(&arguments, output),
        Command::Bots(arguments) => udp::bots(&arguments, output),
        Command::Key(arguments) => udp::key(&arguments),
        Command::Token(arguments) => udp::token(&arguments),
    }
}
