fn main() -> std::process::ExitCode {
    tenantgate::main()
}
