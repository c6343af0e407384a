fn main() -> std::process::ExitCode {
    voicemap::cli::main()
}
