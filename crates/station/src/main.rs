fn main() -> std::process::ExitCode {
    bridge_station::cli::main()
}
