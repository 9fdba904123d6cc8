fn main() -> std::process::ExitCode {
    clguard::cli::main()
}
