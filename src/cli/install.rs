//! `clguard install` and `uninstall`. A receipt lists each file and folder that was made, so that
//! exactly those are removed.

use super::{library, output, write};
use crate::driver::loader::{self, FILENAMES_VARIABLE, Loader, VENDORS_VARIABLE};
use crate::event::Severity;
use crate::settings::etc_folder;
use crate::spec::text::escaped;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Registration {
    Layer,
    Icd,
}

#[derive(clap::Args)]
pub struct Args {
    /// A layer (.lay) or an ICD (.icd). By default `install` registers a layer, and `uninstall` removes both
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Registration>,
    /// Work under this folder and not in /etc and /usr/local
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
    /// The libclguard.so to install
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

struct Installation {
    library: PathBuf,
    etc: PathBuf,
    dry_run: bool,
    /// In the order in which they were made.
    made: Vec<PathBuf>,
}

impl Installation {
    fn open(args: &Args) -> Result<Self> {
        let prefix = std::path::absolute(args.prefix.as_deref().unwrap_or(Path::new("/usr/local")))?;
        let is_listable =
            prefix.to_str().is_some_and(|text| !text.contains(|c: char| c == ':' || c.is_control()));
        ensure!(
            is_listable,
            "loaders cannot take the prefix `{}`: it has a colon or a control character",
            prefix.display()
        );
        let library = prefix.join("lib/clguard").join(library::FILE_NAME);
        let mut installation =
            Self { etc: etc_folder(&library), library, dry_run: args.dry_run, made: Vec::new() };
        if installation.receipt().exists() {
            let receipt =
                std::fs::read_to_string(installation.receipt()).context("cannot read the receipt")?;
            installation.made =
                receipt.lines().filter(|line| line.starts_with('/')).map(PathBuf::from).collect();
        }
        Ok(installation)
    }

    fn receipt(&self) -> PathBuf {
        self.etc.join("clguard/installed")
    }

    fn manifest(&self, registration: Registration) -> PathBuf {
        self.etc.join(match registration {
            Registration::Layer => "OpenCL/layers/clguard.lay",
            Registration::Icd => "clguard/vendors/clguard.icd",
        })
    }

    fn announce(&self, verb: &str, path: &Path) -> Result<()> {
        output::print(&format!(
            "{}{verb} {}\n",
            if self.dry_run { "would " } else { "" },
            escaped(&path.display().to_string())
        ))
    }

    /// What an interrupted `install` was in the middle of writing.
    fn partial_files(&self) -> Vec<PathBuf> {
        let layer = self.manifest(Registration::Layer);
        let icd = self.manifest(Registration::Icd);
        let mut partial = Vec::new();
        for file in [&self.library, &layer, &icd, &self.receipt()] {
            partial.extend(write::partial_files_beside(file));
            partial.extend(self.older_partial_files_beside(file));
        }
        partial
    }

    /// Older releases gave them a name that other programs use too, so only our own folders are searched.
    fn older_partial_files_beside(&self, file: &Path) -> Vec<PathBuf> {
        let own_folder = file.parent().filter(|folder| self.made.iter().any(|made| made == folder));
        let Some(Ok(entries)) = own_folder.map(Path::read_dir) else { return Vec::new() };
        let paths = entries.flatten().map(|entry| entry.path());
        paths.filter(|path| has_older_partial_name(path) && path.is_file()).collect()
    }

    fn remove(&self, file: &Path) -> Result<()> {
        self.announce("remove", file)?;
        if self.dry_run {
            return Ok(());
        }
        std::fs::remove_file(file).with_context(|| format!("cannot remove `{}`", file.display()))
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        if std::fs::read(path).is_ok_and(|present| present == bytes) {
            return self.announce("keep", path);
        }
        if self.dry_run {
            return self.announce("write", path);
        }
        self.create_folders_for(&self.receipt())?;
        self.create_folders_for(path)?;
        if !self.made.iter().any(|made| made == path) {
            self.made.push(path.into());
        }
        self.save_receipt()?;
        write::replace(path, bytes)?;
        self.announce("write", path)
    }

    fn create_folders_for(&mut self, file: &Path) -> Result<()> {
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            if let Err(error) = std::fs::create_dir(folder) {
                let is_denied = error.kind() == std::io::ErrorKind::PermissionDenied;
                let advice = if is_denied { "; use sudo, or --prefix" } else { "" };
                bail!("cannot make `{}`: {error}{advice}", folder.display());
            }
            self.made.push(folder.into());
        }
        self.save_receipt()
    }

    /// Fails if `path` holds something else, which is not from an earlier installation.
    fn ensure_replaceable(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let is_ours = self.made.iter().any(|made| made == path);
        if !is_ours && std::fs::read(path).is_ok_and(|present| present != bytes) {
            bail!("`{}` exists and `clguard install` did not write it; it is left alone", path.display());
        }
        Ok(())
    }

    fn save_receipt(&self) -> Result<()> {
        let lines: String = self.made.iter().map(|path| format!("{}\n", path.display())).collect();
        write::replace(&self.receipt(), format!("# What `clguard uninstall` removes.\n{lines}").as_bytes())
    }
}

/// `.tmp` and six letters or digits.
fn has_older_partial_name(path: &Path) -> bool {
    let Some(random) = path.file_name().and_then(|name| name.to_str()?.strip_prefix(".tmp")) else {
        return false;
    };
    random.len() == 6 && random.chars().all(|c| c.is_ascii_alphanumeric())
}

pub fn install(args: Args) -> Result<u8> {
    let mut installation = Installation::open(&args)?;
    let registration = args.mode.unwrap_or(Registration::Layer);
    let source = library::find(args.library.as_deref())?;
    let target = match &source {
        // A package keeps its own copy up to date.
        library::LibrarySource::File(path)
            if args.prefix.is_none() && path.starts_with("/usr/lib/clguard") =>
        {
            path.clone()
        }
        _ => installation.library.clone(),
    };
    let manifest = installation.manifest(registration);
    let library_bytes = source.read()?;
    let manifest_line = format!("{}\n", target.display());
    installation.ensure_replaceable(&target, &library_bytes)?;
    installation.ensure_replaceable(&manifest, manifest_line.as_bytes())?;
    for file in installation.partial_files() {
        installation.remove(&file)?;
    }
    installation.write(&target, &library_bytes)?;
    installation.write(&manifest, manifest_line.as_bytes())?;

    let loader = Loader::system();
    print_activation(&activation_commands(registration, &loader, &target, &manifest)?, &target)?;
    if registration == Registration::Layer {
        warn_if_layer_is_ignored(&loader);
    }
    Ok(0)
}

/// The shell commands that make the loader find the installation; empty if it needs none.
fn activation_commands(
    registration: Registration,
    loader: &Loader,
    library: &Path,
    manifest: &Path,
) -> Result<String> {
    let folder = manifest.parent().unwrap_or(manifest).display().to_string();
    Ok(match registration {
        Registration::Layer if !loader.reads_lay_files => {
            export("OPENCL_LAYERS", &library.display().to_string())
        }
        Registration::Layer if folder == "/etc/OpenCL/layers" => String::new(),
        Registration::Layer => export("OPENCL_LAYER_PATH", &folder),
        Registration::Icd => {
            let mut commands = export(VENDORS_VARIABLE, &format!("{folder}/"));
            commands += &format!("  unset {FILENAMES_VARIABLE}\n");
            let drivers = std::env::join_paths(loader.real_vendors())?;
            if loader::variable(VENDORS_VARIABLE).is_some() || loader::variable(FILENAMES_VARIABLE).is_some()
            {
                commands += &export("CLGUARD_VENDORS", &drivers.display().to_string());
            }
            commands
        }
    })
}

fn export(name: &str, value: &str) -> String {
    format!("  export {name}='{}'\n", value.replace('\'', r"'\''"))
}

fn print_activation(commands: &str, library: &Path) -> Result<()> {
    let how = if commands.is_empty() {
        "The loader needs no variable.".into()
    } else {
        format!("To activate it:\n{commands}")
    };
    let config = crate::settings::system_file(library).display().to_string();
    output::print(&format!("\n{}\nIts system config file is {}\n", how.trim_end(), escaped(&config)))
}

fn warn_if_layer_is_ignored(loader: &Loader) {
    if !loader.has_layers {
        output::tell(
            Severity::Warning,
            "the loader in use has no layers and would ignore this; `clguard install --mode icd` works",
        );
    } else if !loader.reads_lay_files {
        output::tell(
            Severity::Warning,
            "the loader in use ignores .lay files; layer mode works with OPENCL_LAYERS, as above, and so does `--mode icd`",
        );
    }
}

pub fn uninstall(args: Args) -> Result<u8> {
    let mut installation = Installation::open(&args)?;
    // Whatever a receipt says, no file but ours is removed.
    let mut files = Vec::new();
    let mut other_mode_stays = false;
    for registration in [Registration::Layer, Registration::Icd] {
        let manifest = installation.manifest(registration);
        if args.mode.is_none_or(|mode| mode == registration) {
            files.push(manifest);
        } else {
            other_mode_stays = installation.made.contains(&manifest);
        }
    }
    if !other_mode_stays {
        files.push(installation.library.clone());
    }
    files.retain(|file| installation.made.contains(file));
    files.extend(installation.partial_files());
    if !other_mode_stays {
        files.push(installation.receipt());
    }
    files.retain(|file| file.exists());
    if files.is_empty() {
        output::print("nothing is installed here\n")?;
        return Ok(0);
    }
    for file in &files {
        installation.remove(file)?;
    }
    if args.dry_run {
        return Ok(0);
    }
    for folder in installation.made.iter().rev() {
        // A folder that holds someone else's file stays.
        let _ = std::fs::remove_dir(folder);
    }
    if other_mode_stays {
        installation.made.retain(|path| path.exists());
        installation.save_receipt()?;
    }
    Ok(0)
}
