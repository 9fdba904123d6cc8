//! `clguard install` and `uninstall`. A receipt lists each file and folder that was made, so that
//! exactly those are removed.

use super::{library, output, write};
use crate::driver::loader::{self, FILENAMES_VARIABLE, Loader, VENDORS_VARIABLE};
use crate::event::Severity;
use crate::settings::etc_folder;
use crate::spec::text::escaped;
use anyhow::{Context, Result, ensure};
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
        let (layer, icd) = (self.manifest(Registration::Layer), self.manifest(Registration::Icd));
        [&self.library, &layer, &icd, &self.receipt()]
            .into_iter()
            .flat_map(|file| [write::partial_files_beside(file), self.older_partial_files_beside(file)])
            .flatten()
            .collect()
    }

    /// Older releases gave them a name that other programs use too, so only our own folders are searched.
    fn older_partial_files_beside(&self, file: &Path) -> Vec<PathBuf> {
        let own_folder = file.parent().filter(|folder| self.made.iter().any(|made| made == folder));
        let Some(Ok(entries)) = own_folder.map(Path::read_dir) else { return Vec::new() };
        let is_partial = |path: &PathBuf| {
            let random = path.file_name().and_then(|name| name.to_str()?.strip_prefix(".tmp"));
            random
                .is_some_and(|random| random.len() == 6 && random.chars().all(|c| c.is_ascii_alphanumeric()))
                && path.is_file()
        };
        entries.flatten().map(|entry| entry.path()).filter(is_partial).collect()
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
        for file in [&self.receipt(), path] {
            let missing: Vec<&Path> =
                file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
            for folder in missing.into_iter().rev() {
                std::fs::create_dir(folder).map_err(|error| {
                    let advice = if error.kind() == std::io::ErrorKind::PermissionDenied {
                        "; use sudo, or --prefix"
                    } else {
                        ""
                    };
                    anyhow::anyhow!("cannot make `{}`: {error}{advice}", folder.display())
                })?;
                self.made.push(folder.into());
            }
            self.save()?;
        }
        if !self.made.iter().any(|made| made == path) {
            self.made.push(path.into());
        }
        self.save()?;
        write::replace(path, bytes)?;
        self.announce("write", path)
    }

    fn save(&self) -> Result<()> {
        let lines: String = self.made.iter().map(|path| format!("{}\n", path.display())).collect();
        write::replace(&self.receipt(), format!("# What `clguard uninstall` removes.\n{lines}").as_bytes())
    }
}

pub fn install(args: Args) -> Result<u8> {
    let (mut installation, registration) =
        (Installation::open(&args)?, args.mode.unwrap_or(Registration::Layer));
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
    let files =
        [(target.clone(), source.read()?), (manifest.clone(), format!("{}\n", target.display()).into())];
    for (path, bytes) in &files {
        let is_foreign =
            !installation.made.contains(path) && std::fs::read(path).is_ok_and(|present| present != *bytes);
        ensure!(
            !is_foreign,
            "`{}` exists and `clguard install` did not write it; it is left alone",
            path.display()
        );
    }
    installation.partial_files().iter().try_for_each(|file| installation.remove(file))?;
    files.iter().try_for_each(|(path, bytes)| installation.write(path, bytes))?;

    let loader = Loader::system();
    let parent = manifest.parent().unwrap_or(&manifest).display().to_string();
    let export = |name: &str, value: &str| format!("  export {name}='{}'\n", value.replace('\'', r"'\''"));
    let variables = match registration {
        Registration::Layer if !loader.reads_lay_files => {
            export("OPENCL_LAYERS", &target.display().to_string())
        }
        Registration::Layer if parent == "/etc/OpenCL/layers" => String::new(),
        Registration::Layer => export("OPENCL_LAYER_PATH", &parent),
        Registration::Icd => {
            let is_redirected = [VENDORS_VARIABLE, FILENAMES_VARIABLE]
                .into_iter()
                .any(|name| loader::variable(name).is_some());
            let drivers = std::env::join_paths(loader.real_vendors())?.display().to_string();
            let drivers = if is_redirected { export("CLGUARD_VENDORS", &drivers) } else { String::new() };
            format!(
                "{}  unset {FILENAMES_VARIABLE}\n{drivers}",
                export(VENDORS_VARIABLE, &format!("{parent}/"))
            )
        }
    };
    let how = if variables.is_empty() {
        "The loader needs no variable.".into()
    } else {
        format!("To activate it:\n{variables}")
    };
    let config = crate::settings::system_file(&target).display().to_string();
    output::print(&format!("\n{}\nIts system config file is {}\n", how.trim_end(), escaped(&config)))?;
    match (registration, loader.has_layers, loader.reads_lay_files) {
        (Registration::Icd, ..) | (_, true, true) => {}
        (_, false, _) => output::tell(
            Severity::Warning,
            "the loader in use has no layers and would ignore this; `clguard install --mode icd` works",
        ),
        _ => output::tell(
            Severity::Warning,
            "the loader in use ignores .lay files; layer mode works with OPENCL_LAYERS, as above, and so does `--mode icd`",
        ),
    }
    Ok(0)
}

pub fn uninstall(args: Args) -> Result<u8> {
    let mut installation = Installation::open(&args)?;
    let (going, staying): (Vec<_>, Vec<_>) = [Registration::Layer, Registration::Icd]
        .into_iter()
        .partition(|&kind| args.mode.is_none_or(|mode| mode == kind));
    let is_last = staying.iter().all(|&kind| !installation.made.contains(&installation.manifest(kind)));
    // Whatever a receipt says, no file but ours is removed.
    let mut files: Vec<PathBuf> = going.iter().map(|&kind| installation.manifest(kind)).collect();
    files.extend(is_last.then(|| installation.library.clone()));
    files.retain(|file| installation.made.contains(file));
    files.extend(installation.partial_files());
    files.extend(is_last.then(|| installation.receipt()));
    files.retain(|file| file.exists());
    if files.is_empty() {
        return output::print("nothing is installed here\n").map(|()| 0);
    }
    files.iter().try_for_each(|file| installation.remove(file))?;
    if !args.dry_run {
        // A folder that holds someone else's file stays.
        installation.made.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
        installation.made.retain(|path| path.exists());
        (!is_last).then(|| installation.save()).transpose()?;
    }
    Ok(0)
}
