//! `clguard generate`: the pages that are made from the tables.

use super::output;
use crate::event::{Blame, Rule};
use crate::rules::catalog;
use crate::settings::table::SETTINGS;
use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Page {
    /// The man page
    Man,
    /// A completion script
    Completions { shell: clap_complete::Shell },
    /// docs/rules.md
    Rules,
    /// docs/settings.md
    Settings,
}

pub fn main(page: Page, all: &clap::Command) -> Result<u8> {
    let mut commands = visible_commands(all);
    let mut bytes = Vec::new();
    match page {
        Page::Man => man(&commands, &mut bytes)?,
        Page::Completions { shell } => clap_complete::generate(shell, &mut commands, "clguard", &mut bytes),
        Page::Rules => bytes = rules().into(),
        Page::Settings => bytes = settings().into(),
    }
    output::print(&String::from_utf8(bytes)?)?;
    Ok(0)
}

/// Completion scripts would offer the hidden ones too.
fn visible_commands(all: &clap::Command) -> clap::Command {
    let visible = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    clap::Command::new("clguard")
        .version(env!("CARGO_PKG_VERSION"))
        .about(all.get_about().cloned().unwrap_or_default())
        .subcommands(visible)
}

/// One page for all commands, with the settings once.
fn man(root: &clap::Command, out: &mut Vec<u8>) -> Result<()> {
    let page = clap_mangen::Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in leaf_commands(root) {
        let name = format!("clguard {}", command.get_name());
        let keeps_settings = command.get_name() == "run";
        let mut command = command.bin_name(&name).term_width(76).mut_args(|arg| {
            let is_hidden = arg.get_help_heading().is_some() && !keeps_settings;
            arg.hide(is_hidden)
        });
        let help = command.render_long_help().to_string().replace('\\', "\\e").replace('\n', "\n\\&");
        out.extend(format!(".SH \"{}\"\n.nf\n{help}\n.fi\n", name.to_uppercase()).bytes());
    }
    Ok(())
}

/// The commands that can be run, with names such as `profile diff`.
fn leaf_commands(root: &clap::Command) -> Vec<clap::Command> {
    let mut leaves = Vec::new();
    for command in root.get_subcommands() {
        if !command.has_subcommands() {
            leaves.push(command.clone());
        }
        for inner in command.get_subcommands() {
            leaves.push(inner.clone().name(format!("{} {}", command.get_name(), inner.get_name())));
        }
    }
    leaves
}

fn rules() -> String {
    let mut out = String::from(
        "# Rules\n\n<!-- Made by `clguard generate rules`. Edit src/rules/catalog.rs. -->\n\n\
         Ids are stable. An *error* breaks the specification. A *warning* is legal but very likely a bug, or rests on\n\
         a weak source. A *note* informs. The severity below is a rule's highest: a finding is only a warning where the\n\
         specification is unclear or has changed, or where a query's type is not from Khronos. Sections are those of the\n\
         unified OpenCL API specification.\n",
    );
    for (blame, title) in [(Blame::Application, "Application"), (Blame::Driver, "Driver")] {
        out += &format!(
            "\n## {title}\n\n| Rule | Severity | Section | Meaning | Fix |\n|---|---|---|---|---|\n"
        );
        for rule in catalog::ALL.iter().filter(|rule| rule.blame == blame) {
            let Rule { id, severity, section, explanation, fix, .. } = rule;
            out += &format!("| `{id}` | {} | {section} | {explanation} | {fix} |\n", severity.name());
        }
    }
    out
}

fn settings() -> String {
    let rows = SETTINGS.iter().map(|setting| {
        format!("| `{}` | `{}` | {} |\n", setting.key, setting.values.replace('|', "\\|"), setting.help)
    });
    include_str!("settings_page.md").replace("{rows}\n", &rows.collect::<String>())
}
